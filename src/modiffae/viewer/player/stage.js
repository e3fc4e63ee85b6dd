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
  static NARROWEST = 2.2; // metres of a journey that a small stage shows, rather than shrink it all
  badges = []; // where those that are drawn lie, in pixels

  /** `along` is how many metres along X a traveller is from the focus. */
  constructor(canvas, camera, view, along = null) {
    const { pen, width, height } = freshPen(canvas);
    Object.assign(this, { pen, width, height, camera, view });
    this.scale = view.zoom * Stage.fit(camera, width, height, along !== null);
    const [right, down] = [view.pan[0], view.pan[1] + (camera.above - camera.below) / 2];
    this.centre = [width / 2 + this.scale * right, height / 2 + this.scale * down];
    if (along !== null) this.follow(along);
  }

  /** Pixels a metre at which the motion fills a stage. */
  static fit(camera, width, height, travelling) {
    const across = travelling ? Math.min(camera.across, Stage.NARROWEST) : camera.across;
    return Math.min((0.98 * width) / across, (0.96 * height) / (camera.above + camera.below));
  }

  /** Keeps a traveller in sight, but stands still if the whole floor is. */
  follow(along) {
    const [from, to] = [0, along].map((x) => this.project([x, 0, 0]));
    const slack = Math.max((this.scale * this.camera.across - this.width) / 2, 0);
    this.centre[0] -= clamp(to[0] - from[0], -slack, slack);
    this.centre[1] -= to[1] - from[1];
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

  drawHalo(balls, strong) {
    this.fill([hull(this.discs(balls))], LOOK.halo + (strong ? "50" : "22"));
    if (!strong) return;
    this.pen.closePath();
    Object.assign(this.pen, { strokeStyle: LOOK.halo, lineWidth: 2 });
    this.pen.stroke();
  }

  /** A `number` on the rim of one of the `halos`, where it is clearest of all `solids`. */
  drawBadge(halos, number, strong, solids) {
    const body = solids.flatMap(({ balls }) => this.discs(balls));
    const clearance = ([x, y]) => {
      const taken = this.badges.some(([a, b]) => Math.hypot(x - a, y - b) < 20);
      return taken ? 0 : body.reduce((sum, [a, b]) => sum + Math.hypot(x - a, y - b), 0);
    };
    // Only to the sides, or it would wander around the rim as the body moves.
    const sides = ([x, y, radius]) => [-1, 1].map((way) => [x + way * (radius + 4), y]);
    const rims = halos.flatMap((balls) => this.discs(balls)).flatMap(sides);
    const [x, y] = rims.reduce((best, at) => (clearance(at) > clearance(best) ? at : best));
    this.badges.push([x, y]);
    this.fill([hull([[x, y, 9]])], strong ? LOOK.badge : LOOK.faintInk);
    this.pen.font = "bold 12px system-ui";
    Object.assign(this.pen, { textAlign: "center", fillStyle: "#fff" });
    this.pen.fillText(number, x, y + 4);
  }

  /** An arrowhead above all `balls`. */
  drawPointer(balls) {
    const discs = this.discs(balls);
    const x = discs.reduce((sum, disc) => sum + disc[0], 0) / discs.length;
    const y = Math.min(...discs.map(([, y, radius]) => y - radius)) - 4;
    const corner = (right, up) => [x + right, y - up];
    this.fill([[corner(0, 0), corner(-6, 9), corner(6, 9)]], LOOK.ink);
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
