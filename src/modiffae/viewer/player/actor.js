/** One motion, as packing.py packs it. Lengths are metres, with Z up. */
class Actor {
  constructor(data) {
    Object.assign(this, data);
    this.points = new Int16Array(unpacked(data.points));
    this.focus = new Float32Array(unpacked(data.focus));
    this.journey = data.journey && new Journey(data.journey);
    this.angles = new Map(
      Object.entries(data.angles).map(([name, text]) => [name, new Float32Array(unpacked(text))]),
    );
    this.solids = data.solids.filter(({ side }) => side !== "other");
    this.others = data.solids.filter(({ side }) => side === "other"); // of anyone but the subject
    this.pointCount = this.points.length / (3 * this.frames);
    this.seconds = (this.frames - 1) / this.rate;
  }

  /** In step, `clock` has the player's time for each of this motion's times `inStep`. */
  ownTime(time) {
    return this.clock ? interpolate(time, this.clock, this.inStep) : time;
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
  solidsAt(time, origin = this.focusAt(time), solids = this.solids) {
    const focus = this.focusAt(time);
    const place = (point) => this.pointAt(point, time).map((v, i) => v + focus[i] - origin[i]);
    return solids
      .map(({ side, balls }) => ({
        side,
        balls: balls.map(([point, radius]) => [...place(point), radius]),
      }))
      .filter(({ balls }) => balls.flat().every(Number.isFinite));
  }

  /** Radians from X towards Y. In eighths of a turn, so that a straight walk is seen squarely. */
  facingAt(time) {
    const [left, right] = this.haloAt(time, { joints: ["left hip", "right hip"], radius: 0 });
    const facing = right ? Math.atan2(right[0] - left[0], left[1] - right[1]) : 0;
    return (Math.round(facing / (Math.PI / 4)) * Math.PI) / 4;
  }

  /** The balls [x, y, z, radius] of a halo, at those of its joints that are seen. */
  haloAt(time, { joints, radius }) {
    return joints
      .filter((joint) => joint in this.joints)
      .map((joint) => [...this.pointAt(this.joints[joint], time), radius])
      .filter((ball) => ball.every(Number.isFinite));
  }
}

/** Reads `to` off at the place where `value` is in `from`, which never falls. */
function interpolate(value, from, to) {
  let [low, high] = [0, from.length - 1];
  if (value >= from[high]) return to[high];
  if (value < from[low]) return to[low];
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    [low, high] = from[middle] <= value ? [middle, high] : [low, middle];
  }
  return to[low] + ((value - from[low]) / (from[high] - from[low])) * (to[high] - to[low]);
}
