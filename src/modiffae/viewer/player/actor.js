/** One motion, as page.py packs it. Lengths are metres, with Z up. */
class Actor {
  constructor(data) {
    Object.assign(this, data);
    this.points = new Int16Array(unpacked(data.points));
    this.focus = new Float32Array(unpacked(data.focus));
    this.journey = data.journey && new Journey(data.journey);
    this.angles = new Map(
      Object.entries(data.angles).map(([name, text]) => [name, new Float32Array(unpacked(text))]),
    );
    this.pointCount = this.points.length / (3 * this.frames);
    this.seconds = (this.frames - 1) / this.rate;
  }

  /** `pace` holds pairs of [the player's time, this motion's], between which it is stretched. */
  ownTime(time) {
    return along(this.pace, time, 0);
  }

  playerTime(time) {
    return along(this.pace, time, 1);
  }

  /** Blends the two nearest frames, which keeps slow motion smooth. */
  blend(time, valueAt) {
    const place = clamp(this.ownTime(time) * this.rate, 0, this.frames - 1);
    const before = Math.floor(place);
    const share = place - before;
    return share ? valueAt(before) * (1 - share) + valueAt(before + 1) * share : valueAt(before);
  }

  /** The spot on the floor that the camera stays over. */
  focusAt(time) {
    return [0, 1, 2].map((axis) => this.blend(time, (frame) => this.focus[3 * frame + axis]));
  }

  /** X, Y and the metres covered, for a motion that travels. */
  routeAt(time) {
    return [0, 1, 2].map((at) => this.blend(time, (frame) => this.journey.route[3 * frame + at]));
  }

  /** The low and high corners of the ground that is in sight, measured from the focus. */
  floorAt(time) {
    const [focus, sight] = [this.focusAt(time), LOOK.floorInSight];
    const seen = (value, axis) => clamp(value - focus[axis], -sight[axis], sight[axis]);
    return this.ground.map((corner) => corner.map(seen));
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

  /** The solids that are seen, each with balls [x, y, z, radius] measured from `origin`. */
  solidsAt(time, origin = this.focusAt(time)) {
    const focus = this.focusAt(time);
    const place = (point) => this.pointAt(point, time).map((v, i) => v + focus[i] - origin[i]);
    return this.solids
      .map(({ side, balls }) => ({
        side,
        balls: balls.map(([point, radius]) => [...place(point), radius]),
      }))
      .filter(({ balls }) => balls.flat().every(Number.isFinite));
  }
}

function unpacked(base64) {
  const letters = atob(base64);
  const bytes = new Uint8Array(letters.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = letters.charCodeAt(at);
  return bytes.buffer;
}

/** Reads off the line through `pairs`, from column `from` to the other. No pairs change nothing. */
function along(pairs, value, from) {
  if (!pairs) return value;
  const next = pairs.findIndex((pair) => pair[from] > value);
  if (next <= 0) return pairs.at(next)[1 - from];
  const [low, high] = [pairs[next - 1], pairs[next]];
  const share = (value - low[from]) / (high[from] - low[from]);
  return low[1 - from] + share * (high[1 - from] - low[1 - from]);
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
