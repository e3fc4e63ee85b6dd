/** One motion's caption and stage, with perhaps another as its ghost. */
class Cell {
  canvas = element("canvas", "");
  caption = element("figcaption", "");
  distance = element("span", "distance");
  root = element("figure", "", this.caption, this.canvas);

  cast(actor, ghost) {
    Object.assign(this, { actor, ghost });
    const title = Object.assign(element("b", "", actor.title), { title: actor.title });
    const tag = (name, words) => element("span", `tag ${name}`, words);
    const parts = [
      title,
      actor.toCopy && tag("copy", "Copy this"),
      actor.synthetic && tag("", "synthetic"),
      ghost && element("span", "ghost", `with ${ghost.title} in grey`),
      ghost?.synthetic && tag("", "synthetic"),
      actor.journey && this.distance,
    ];
    this.caption.replaceChildren(...parts.filter(Boolean));
  }

  draw(player) {
    const { actor, canvas } = this;
    const { time, camera, view } = player;
    const focus = actor.focusAt(time);
    const along = actor.ground && (actor.journey ? actor.routeAt(time)[0] : 0) - focus[0];
    const stage = (this.stage = new Stage(canvas, camera, view, along));
    const solids = actor.solidsAt(time);
    this.drawFloor(stage, solids, time);
    // Someone else is always behind, so as never to hide the person whom it is about.
    stage.drawSolids(actor.solidsAt(time, focus, actor.others));
    this.drawGhost(stage, time);
    const halos = player.marked().map(({ number, halos, strong }) => {
      const seen = halos.map((halo) => actor.haloAt(time, halo)).filter((balls) => balls.length);
      return { number, seen, strong };
    });
    for (const { seen, strong } of halos) seen.forEach((balls) => stage.drawHalo(balls, strong));
    if (player.part("trails").checked) stage.drawTrails(actor, time);
    player.drawBody(stage, actor, time);
    for (const { seen, number, strong } of halos) {
      if (seen.length) stage.drawBadge(seen, number, strong, solids);
    }
    if (actor.inCompany) this.pointOut(stage, time);
    if (!actor.journey) return;
    const place = actor.routeAt(time);
    this.distance.textContent = `${place[2].toFixed(1)} m`;
    if (actor.journey.outline) actor.journey.drawMap(stage.pen, stage.width - 16, 8, place);
  }

  drawFloor(stage, solids, time) {
    const { actor, ghost } = this;
    const [focus, corners] = [actor.focusAt(time), actor.ground && actor.floorAt(time)];
    const marks = (of) => of.journey.marksAt(Math.min(of.ownTime(time), of.seconds));
    if (corners) stage.drawGround(focus, corners);
    else stage.drawDisc(focus);
    stage.drawShadow(solids, corners ? LOOK.faintShadow : LOOK.shadow);
    if (ghost?.journey) stage.drawMarks(marks(ghost), focus, corners, GHOST);
    if (actor.journey) stage.drawMarks(marks(actor), focus, corners);
  }

  drawGhost(stage, time) {
    const { actor, ghost } = this;
    if (!ghost) return;
    const focus = actor.focusAt(time);
    // On a long route, the other walker may be far from this part of the floor.
    const near = (axis) =>
      Math.abs(ghost.routeAt(time)[axis] - focus[axis]) < LOOK.floorInSight[axis];
    if (ghost.journey && ![0, 1].every(near)) return;
    const origin = actor.isVersion || actor.ground ? focus : ghost.focusAt(time);
    stage.drawGhost(ghost.solidsAt(time, origin));
  }

  /** Among several people, the one whose angles are shown. */
  pointOut(stage, time) {
    const shoulders = { joints: ["left shoulder", "right shoulder"], radius: 0.36 };
    const balls = this.actor.haloAt(time, shoulders);
    if (balls.length) stage.drawPointer(balls);
  }
}
