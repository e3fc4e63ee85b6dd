function unpacked(base64) {
  const letters = atob(base64);
  const bytes = new Uint8Array(letters.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = letters.charCodeAt(at);
  return bytes.buffer;
}

function clamp(value, low, high) {
  return Math.min(Math.max(value, low), high);
}

/** A cleared pen for `canvas`, in CSS pixels and as sharp as the screen. */
function freshPen(canvas) {
  const [width, height] = [canvas.clientWidth, canvas.clientHeight];
  const density = window.devicePixelRatio;
  const wanted = [Math.round(width * density), Math.round(height * density)];
  if (canvas.width !== wanted[0] || canvas.height !== wanted[1]) {
    [canvas.width, canvas.height] = wanted;
  }
  const pen = canvas.getContext("2d");
  pen.setTransform(density, 0, 0, density, 0, 0);
  pen.clearRect(0, 0, width, height);
  pen.lineCap = pen.lineJoin = "round";
  return { pen, width, height };
}

/** Lifts the pen at gaps. */
function strokeThrough(pen, points, colour, width) {
  let down = false;
  pen.beginPath();
  for (const [x, y] of points) {
    if (down) pen.lineTo(x, y);
    else pen.moveTo(x, y);
    down = Number.isFinite(x + y);
  }
  pen.strokeStyle = colour;
  pen.lineWidth = width;
  pen.stroke();
}

/** Users' words only ever become text nodes, here. */
function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}
