/** One joint's angle over time, for every motion. */
class Plot {
  static MARGIN = { left: 46, right: 22, top: 8, bottom: 22 };
  static PAGE = 20; // seconds of a long journey that are shown at once, or its steps would merge

  /** `spans` are the [start, end] seconds of repetitions. */
  constructor(actors, joint, seconds, spans) {
    this.curves = actors.map((actor) => ({ actor, degrees: actor.angles.get(joint) ?? [] }));
    let [low, high] = [Infinity, -Infinity];
    for (const { degrees } of this.curves) {
      for (const value of degrees.filter(Number.isFinite)) {
        [low, high] = [Math.min(low, value), Math.max(high, value)];
      }
    }
    this.step = roundStep(Math.max(high - low, 10) / 3);
    // A knee that straightens a little too far gets no row of its own.
    this.low = Math.floor(low / this.step + 0.15) * this.step;
    this.high = Math.max(Math.ceil(high / this.step) * this.step, this.low + this.step);
    const paged = actors[0].ground && seconds > 1.5 * Plot.PAGE;
    Object.assign(this, { seconds: paged ? Plot.PAGE : seconds, paged, start: 0, spans });
  }

  static colour(index) {
    return LOOK.curves[index % LOOK.curves.length];
  }

  /** The joint that differs most between the first and last motions, or else moves most. */
  static mostTelling(actors) {
    const [first, last] = [actors[0], actors.at(-1)];
    const interest = (joint) => {
      const at = (actor, share) =>
        actor.angles.get(joint)?.[Math.round(share * (actor.frames - 1))];
      let sum = 0;
      for (let share = 0; share < 1; share += 0.01) {
        sum += Math.abs(at(first, share) - at(last, share)) || 0;
        sum += 0.001 * Math.abs(at(first, share) - at(first, 0.005)) || 0;
      }
      return sum;
    };
    return [...first.angles.keys()].sort((a, b) => interest(b) - interest(a))[0];
  }

  /** The first and last second that it shows. */
  ends() {
    return [this.start, this.start + this.seconds];
  }

  timeAt(x, width) {
    const { left, right } = Plot.MARGIN;
    const most = this.paged ? 0.999 : 1; // a drag must not turn page after page
    return this.start + clamp((x - left) / (width - left - right), 0, most) * this.seconds;
  }

  draw(canvas, time) {
    const { pen, width, height } = freshPen(canvas);
    const { left, right, top, bottom } = Plot.MARGIN;
    this.start = this.paged ? time - (time % this.seconds) : 0;
    const x = (seconds) =>
      left + ((width - left - right) * (seconds - this.start)) / (this.seconds || 1);
    const y = (degrees) =>
      top + ((height - top - bottom) * (this.high - degrees)) / (this.high - this.low);
    pen.font = "11px system-ui, sans-serif";
    this.drawSpans(pen, x, y);
    this.drawAxes(pen, x, y, width);
    this.curves.forEach(({ actor, degrees }, index) => {
      const last = Math.min(this.ends()[1], (actor.clock ?? [actor.seconds]).at(-1));
      const points = Array.from({ length: 2 * width + 1 }, (_, at) => {
        const then = this.start + ((last - this.start) * at) / (2 * width);
        return [x(then), y(last < this.start ? NaN : actor.blend(then, (frame) => degrees[frame]))];
      });
      pen.setLineDash(index === 0 && this.curves.length > 1 ? [5, 5] : []);
      strokeThrough(pen, points, Plot.colour(index), 2);
    });
    pen.setLineDash([]);
    const playhead = [this.low, this.high].map((degrees) => [x(time), y(degrees)]);
    strokeThrough(pen, playhead, LOOK.ink, 1);
  }

  /** For each curve, its line, its title and the angle at that `time`. */
  readings(time) {
    return this.curves.map(({ actor, degrees }, index, curves) => {
      const now = actor.blend(time, (frame) => degrees[frame]);
      const line = element("i", index === 0 && curves.length > 1 ? "dashed" : "");
      line.style.borderColor = Plot.colour(index);
      const value = element("b", "", Number.isFinite(now) ? `${Math.round(now)}°` : "–");
      return element("span", "", line, element("span", "name", actor.title), value);
    });
  }

  drawSpans(pen, x, y) {
    if (this.spans.length < 2) return;
    pen.textAlign = "left";
    this.spans.forEach(([start, end], index) => {
      pen.fillStyle = index % 2 ? "transparent" : LOOK.floor;
      pen.fillRect(x(start), y(this.high), x(end) - x(start), y(this.low) - y(this.high));
      pen.fillStyle = LOOK.faintInk;
      if (x(end) - x(start) > 20) pen.fillText(index + 1, x(start) + 4, y(this.high) + 13);
    });
  }

  drawAxes(pen, x, y, width) {
    pen.fillStyle = LOOK.faintInk;
    pen.textAlign = "right";
    for (let degrees = this.low; degrees <= this.high; degrees += this.step) {
      const rule = this.ends().map((seconds) => [x(seconds), y(degrees)]);
      strokeThrough(pen, rule, LOOK.grid, 1);
      pen.fillText(`${degrees}°`, x(0) - 7, y(degrees) + 4);
    }
    pen.textAlign = "center";
    const step = roundStep(((this.seconds || 1) * 80) / (width + 1));
    for (let seconds = this.start; seconds <= this.ends()[1]; seconds += step) {
      pen.fillText(`${+seconds.toFixed(3)} s`, x(seconds), y(this.low) + 16);
    }
  }
}

/** The smallest of 1, 2, 5, 10, 20… (or their tenths) that is at least `least`. */
function roundStep(least) {
  const power = 10 ** Math.floor(Math.log10(least));
  return power * [1, 2, 5, 10].find((factor) => factor * power >= least * 0.999);
}
