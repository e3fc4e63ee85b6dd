/** One motion, as page.py packs it. Lengths are metres, with Z up. */
class Actor {
  constructor(data) {
    const bytes = (text) => {
      const letters = atob(text);
      const found = new Uint8Array(letters.length);
      for (let at = 0; at < found.length; at++) found[at] = letters.charCodeAt(at);
      return found.buffer;
    };
    Object.assign(this, data);
    this.points = new Int16Array(bytes(data.points));
    this.focus = new Float32Array(bytes(data.focus));
    this.angles = new Map(
      Object.entries(data.angles).map(([joint, text]) => [joint, new Float32Array(bytes(text))]),
    );
    this.pointCount = this.points.length / (3 * this.frames);
    this.seconds = (this.frames - 1) / this.rate;
  }

  /** Blends the two nearest frames, which keeps slow motion smooth. */
  blend(time, valueAt) {
    const place = clamp(time * this.rate, 0, this.frames - 1);
    const before = Math.floor(place);
    const share = place - before;
    return share ? valueAt(before) * (1 - share) + valueAt(before + 1) * share : valueAt(before);
  }

  /** The spot on the floor that the camera stays over. */
  focusAt(time) {
    return [0, 1, 2].map((axis) => this.blend(time, (frame) => this.focus[3 * frame + axis]));
  }

  /** Measured from the focus; NaN in a gap. */
  pointAt(point, time) {
    const GAP = -32768;
    return [0, 1, 2].map((axis) =>
      this.blend(time, (frame) => {
        const steps = this.points[3 * (frame * this.pointCount + point) + axis];
        return steps === GAP ? NaN : steps * this.step;
      }),
    );
  }

  /** The solids that are seen, each with its balls as [x, y, z, radius]. */
  solidsAt(time) {
    return this.solids
      .map(({ side, balls }) => ({
        side,
        balls: balls.map(([point, radius]) => [...this.pointAt(point, time), radius]),
      }))
      .filter(({ balls }) => balls.every(([x]) => Number.isFinite(x)));
  }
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
