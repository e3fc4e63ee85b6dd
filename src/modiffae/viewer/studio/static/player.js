const REACH = 20; // pixels from a point within which a click means it

/** The page's player, which can also draw a file's named points, or its skinned character. */
export class StudioPlayer extends Player {
  constructor(parent, onPoint) {
    super(parent);
    let pressed;
    parent.addEventListener("pointerdown", (event) => (pressed = event), true);
    parent.addEventListener("pointerup", ({ x, y }) => {
      if (!this.actors[0]?.named || Math.hypot(x - pressed.x, y - pressed.y) > 4) return;
      const off = (dot) => Math.hypot(dot.x - x, dot.y - y);
      const [nearest] = this.dots.filter((dot) => off(dot) < REACH).sort((a, b) => off(a) - off(b));
      if (nearest) onPoint(nearest.name);
    });
  }

  /** Load the character of the file `id`, if it has one. Gives the reason if that cannot be. */
  async dress(id, fetchFile) {
    if (!this.actors[0].skin) return null;
    if (this.dressedAs !== id) {
      [this.dressedAs, this.character, this.trouble] = [id, null, null];
      try {
        const { loadCharacter } = await import("./character.js");
        this.character = await loadCharacter((await fetchFile()).content);
      } catch (error) {
        this.trouble = `Only the character's skeleton can be shown: ${error.message}`;
      }
      this.redraw();
    }
    return this.trouble;
  }

  drawBody(stage, actor, time) {
    if (actor.named) this.drawNames(stage, actor, time);
    else if (actor.skin && this.character) this.character.draw(stage, actor, time);
    else super.drawBody(stage, actor, time);
  }

  drawNames(stage, actor, time) {
    const [{ pen }, { names, labels }, focus] = [stage, actor.named, actor.focusAt(time)];
    const points = (actor.named.numbers ??= new Float32Array(unpacked(actor.named.points)));
    const corner = pen.canvas.getBoundingClientRect();
    stage.drawGhost(actor.solidsAt(time));
    Object.assign(pen, { fillStyle: LOOK.ink, font: "11px system-ui" });
    const dots = names.map((name, at) => {
      const along = (axis) => (frame) => points[3 * (frame * names.length + at) + axis];
      const place = focus.map((origin, axis) => actor.blend(time, along(axis)) - origin);
      const [x, y] = stage.project(place);
      pen.textAlign = x < stage.centre[0] ? "right" : "left";
      pen.fillRect(x - 2, y - 2, 4, 4);
      pen.fillText(` ${labels[at]} `, x, y);
      return { name, x: x + corner.x, y: y + corner.y };
    });
    if (actor === this.actors[0]) this.dots = dots;
  }
}
