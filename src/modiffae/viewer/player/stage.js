const DIRECTIONS = Array.from({ length: 48 }, (_, at) => [
  Math.cos((at * Math.PI) / 24),
  Math.sin((at * Math.PI) / 24),
]);

const GHOST = `${LOOK.faintInk}55`;

/** The outline around discs, each [x, y, radius]. */
function hull(discs) {
  return DIRECTIONS.map(([dx, dy]) => {
    const reach = ([x, y, radius]) => x * dx + y * dy + radius;
    const [x, y, radius] = discs.reduce((best, disc) => (reach(disc) > reach(best) ? disc : best));
    return [x + radius * dx, y + radius * dy];
  });
}

/** Draws a body as pose.py does, on a plain canvas so that it needs no graphics card. */
class Stage {
  /** `view` has the camera's azimuth and elevation in radians, and its zoom. */
  constructor(canvas, camera, view) {
    const { pen, width, height } = freshPen(canvas);
    const tall = camera.above + camera.below;
    this.scale = view.zoom * Math.min((0.94 * width) / camera.across, (0.9 * height) / tall);
    this.centre = [width / 2, 0.52 * height + (this.scale * (camera.above - camera.below)) / 2];
    Object.assign(this, { pen, width, camera, view });
  }

  /** Pixels across and down, and pixels a metre there. */
  project([x, y, z]) {
    const { azimuth, elevation } = this.view;
    const { distance, height } = this.camera;
    const rightward = y * Math.cos(azimuth) - x * Math.sin(azimuth);
    const forward = x * Math.cos(azimuth) + y * Math.sin(azimuth);
    const upward = z - height / 2;
    const near = forward * Math.cos(elevation) + upward * Math.sin(elevation);
    const down = forward * Math.sin(elevation) - upward * Math.cos(elevation);
    const zoom = (this.scale * distance) / Math.max(distance - near, distance / 4);
    return [this.centre[0] + zoom * rightward, this.centre[1] + zoom * down, zoom];
  }

  /** Several outlines are filled as one shape, so that a see-through colour stays even. */
  fill(outlines, colour) {
    this.pen.beginPath();
    for (const outline of outlines) {
      this.pen.moveTo(outline[0][0], outline[0][1]);
      for (const [x, y] of outline) this.pen.lineTo(x, y);
    }
    this.pen.fillStyle = colour;
    this.pen.fill();
  }

  onFloor(outline) {
    return outline.map(([x, y]) => this.project([x, y, 0]));
  }

  discs(balls) {
    return balls.map((ball) => {
      const [x, y, zoom] = this.project(ball);
      return [x, y, ball[3] * zoom, zoom];
    });
  }

  drawDisc(focus) {
    const radius = this.camera.floorRadius;
    this.fill([this.onFloor(hull([[0, 0, radius]]))], LOOK.floor);
    this.drawGrid(focus, LOOK.gridStep, [-radius, -radius], [radius, radius], (_, offset) => {
      const half = Math.sqrt(Math.max(radius ** 2 - offset ** 2, 0));
      return [-half, half];
    });
  }

  drawGround(focus, [low, high]) {
    this.fill([this.onFloor([low, [high[0], low[1]], high, [low[0], high[1]]])], LOOK.floor);
    this.drawGrid(focus, LOOK.groundStep, low, high, (axis) => [low[1 - axis], high[1 - axis]]);
  }

  /** The room's lines between two corners. `span` says where each begins and ends. */
  drawGrid(focus, step, low, high, span) {
    for (const axis of [0, 1]) {
      const first = Math.ceil((focus[axis] + low[axis]) / step) * step - focus[axis];
      for (let offset = first; offset < high[axis]; offset += step) {
        const ends = span(axis, offset).map((along) => (axis ? [along, offset] : [offset, along]));
        strokeThrough(this.pen, this.onFloor(ends), LOOK.grid, 1);
      }
    }
  }

  drawShadow(solids, colour) {
    const flat = ({ balls }) => this.onFloor(hull(balls.map(([x, y, , radius]) => [x, y, radius])));
    this.fill(solids.map(flat), colour);
  }

  /** Cut off at the floor's corners. With a `colour`, all are drawn in that one. */
  drawMarks(marks, focus, [low, high], colour) {
    const cut = (point) => point.map((value, axis) => clamp(value, low[axis], high[axis]));
    const flat = ({ discs }) =>
      this.onFloor(hull(discs.map(([x, y, r]) => [x - focus[0], y - focus[1], r])).map(cut));
    if (colour) return this.fill(marks.map(flat), colour);
    LOOK.inks.forEach((ink, at) => this.fill(marks.filter((m) => m.ink === at).map(flat), ink));
  }

  drawGhost(solids) {
    const outlines = solids.map(({ balls }) => hull(this.discs(balls)));
    this.fill(outlines, GHOST);
  }

  drawTrails(actor, time) {
    const PIECES = 28;
    const now = actor.focusAt(time);
    for (const [point, side] of actor.tips) {
      const path = Array.from({ length: PIECES + 1 }, (_, at) => {
        const then = time - LOOK.trailSeconds * (1 - at / PIECES);
        const focus = actor.focusAt(then);
        return this.project(actor.pointAt(point, then).map((v, i) => v + focus[i] - now[i]));
      });
      for (let at = 1; at <= PIECES; at++) {
        strokeThrough(this.pen, path.slice(at - 1, at + 1), LOOK.trails[side], (4 * at) / PIECES);
      }
    }
  }

  drawSolids(solids) {
    const nearness = ({ discs }) => {
      const zooms = discs.map((disc) => disc[3]);
      return Math.min(...zooms) + Math.max(...zooms);
    };
    const seen = solids.map(({ side, balls }) => ({ side, discs: this.discs(balls) }));
    for (const { side, discs } of seen.sort((a, b) => nearness(a) - nearness(b))) {
      LOOK.coats.forEach((share, coat) => {
        const [dx, dy] = LOOK.light.map((part) => part * (1 - share));
        const lit = discs.map(([x, y, r]) => [x + dx * r, y + dy * r, share * r]);
        this.fill([hull(lit)], LOOK.shades[side][coat]);
      });
    }
  }
}
