/** A route and the marks that it leaves on the floor, as packing.py packs them. */
class Journey {
  constructor({ marks, markSize, route, outline }) {
    const rows = new Float32Array(unpacked(marks));
    this.marks = Array.from({ length: rows.length / markSize }, (_, at) => {
      const [from, until, ink, ...rest] = rows.subarray(at * markSize, (at + 1) * markSize);
      const discs = Array.from({ length: rest.length / 3 }, (_, i) => rest.slice(3 * i, 3 * i + 3));
      return { from, until, ink, discs };
    });
    this.route = new Float32Array(unpacked(route)); // X, Y and metres covered, for each frame
    this.outline = outline;
  }

  /** `time` is on the motion's own clock. */
  marksAt(time) {
    return this.marks.filter(({ from, until }) => from <= time && time <= until);
  }

  /** The whole route from above, as overview.py draws it, with a dot at `place`. */
  drawMap(pen, right, top, place) {
    const axes = [0, 1].map((axis) => this.outline.map((point) => point[axis]));
    const high = axes.map((values) => Math.max(...values));
    const sizes = axes.map((values, axis) => Math.max(high[axis] - Math.min(...values), 0.1));
    const scale = Math.min(...sizes.map((size, axis) => LOOK.map[axis] / size));
    const pixels = ([x, y]) => [right + scale * (x - high[0]), top - scale * (y - high[1])];
    strokeThrough(pen, this.outline.map(pixels), LOOK.inks[0], 1.5);
    pen.beginPath();
    pen.arc(...pixels(place), 3.5, 0, 2 * Math.PI);
    pen.fillStyle = LOOK.ink;
    pen.fill();
  }
}
