/** Plays motions on one clock, under one camera. */
class Player {
  time = 0; // seconds
  rested = 0; // seconds
  actors = [];
  cells = [];
  cues = []; // for each main change: where and when it shows best, and the parts to mark
  cue = 0; // the one that is pointed out
  playing = false;
  jointIsChosen = false;

  constructor(parent) {
    this.root = element("div", "player");
    this.root.innerHTML = CONTROLS;
    parent.append(this.root);
    for (const swatch of this.root.querySelectorAll("[data-side]")) {
      swatch.style.background = LOOK.body[swatch.dataset.side];
    }
    this.part("floor-note").textContent = LOOK.floorNote;
    this.part("other-note").textContent = LOOK.otherNote;
    this.listenToControls();
    listenToGestures(this.part("stages"), this);
    listenToKeys(this);
    new ResizeObserver(() => this.fitCells()).observe(this.part("stages"));
    this.play(!matchMedia("(prefers-reduced-motion: reduce)").matches);
  }

  part(name) {
    return this.root.querySelector(`.${name}`);
  }

  /** Takes `Scene.data()`. `continuing` keeps the time and the view, for a new version of the same
   * motion. Otherwise it opens on the main change, if there is one. */
  show({ camera, actors, clock, spans = [], cues = [] }, continuing = false) {
    continuing &&= Boolean(this.view);
    const recast = !continuing || actors.length !== this.actors.length;
    this.actors = actors.map((data) => (data instanceof Actor ? data : new Actor(data)));
    this.camera = continuing ? drawnBack(this.camera, camera) : camera;
    this.travelling = Boolean(this.actors[0].ground);
    this.root.classList.toggle("travelling", this.travelling);
    Object.assign(this, { clock, spans, cues, cue: 0 });
    if (!continuing) this.startAfresh();
    if (recast) {
      const copied = !this.travelling && this.actors.some((actor) => actor.toCopy);
      this.part("in-step").checked = cues.length ? cues[0].time !== null : copied;
    }
    if (!this.jointIsChosen) this.part("joint").value = Plot.mostTelling(this.actors) ?? "";
    this.offerControls();
    this.arrange();
    this.retime();
    if (!continuing && cues.length) this.showCue(0);
  }

  startAfresh() {
    const joints = new Set(this.actors.flatMap((actor) => [...actor.angles.keys()]));
    this.part("joint").replaceChildren(...[...joints].map((joint) => new Option(joint)));
    this.part("trails").checked = !this.travelling && !this.cues.length; // they would hide things
    Object.assign(this, { time: 0, jointIsChosen: false });
    this.resetView();
  }

  /** Only those that would do something. */
  offerControls() {
    const { actors, clock } = this;
    const retimed = ({ inStep, rate }) =>
      inStep?.some((time, at) => Math.abs(time - clock[at]) > 0.5 / rate);
    const offered = {
      layout: actors.length === 2,
      stepping: actors.some(retimed),
      marking: this.cues.some((cue) => cue.halos.length),
      angle: this.part("joint").length,
      angles: this.part("joint").length,
      other: actors.some((actor) => actor.others.length),
      whose: actors.some((actor) => actor.inCompany),
      "floor-note": this.travelling,
    };
    for (const [name, wanted] of Object.entries(offered)) this.part(name).hidden = !wanted;
  }

  /** Stops at a change of posture. One of timing only shows when played, each at its own pace. */
  showCue(index) {
    const { time } = this.cues[index];
    this.cue = index;
    this.part("in-step").checked = time !== null;
    this.retime();
    if (time === null) this.time = 0;
    else this.seek(time);
    this.resetView();
  }

  /** The changes whose body parts are marked. */
  marked() {
    if (!this.part("marks").checked) return [];
    return this.cues.map(({ halos }, at) => ({ halos, number: at + 1, strong: at === this.cue }));
  }

  retime() {
    const inStep = this.part("in-step").checked && !this.part("stepping").hidden;
    for (const actor of this.actors) actor.clock = inStep ? this.clock : null;
    this.seconds = inStep ? this.clock.at(-1) : Math.max(...this.actors.map((one) => one.seconds));
    this.time = Math.min(this.time, this.seconds);
    this.part("scrub").max = this.seconds;
    this.replot();
  }

  replot() {
    const joint = this.part("joint").value;
    this.plot = joint ? new Plot(this.actors, joint, this.seconds, this.spans) : null;
    this.redraw();
  }

  /** One cell for each motion, or one for both with the first as a ghost. */
  arrange() {
    const overlaid = this.actors.length === 2 && this.part("layout").value === "overlaid";
    const shown = this.actors.slice(overlaid ? 1 : 0);
    for (const cell of this.cells.splice(shown.length)) cell.root.remove();
    shown.forEach((actor, at) => {
      if (!this.cells[at]) this.part("stages").append((this.cells[at] = new Cell()).root);
      this.cells[at].cast(actor, overlaid ? this.actors[0] : null);
    });
    this.fitCells();
  }

  /** In the grid that shows them largest. Journeys lie one above the other while there is room, so
   * that their strides line up. */
  fitCells() {
    const [stages, count] = [this.part("stages"), this.cells.length];
    const [CAPTION, LOWEST_LANE] = [36, 125]; // pixels
    const merit = (columns) => {
      const height = stages.clientHeight / Math.ceil(count / columns) - CAPTION;
      if (this.travelling && height > LOWEST_LANE) return 1e6 / columns;
      return Stage.fit(this.camera, stages.clientWidth / columns, height, this.travelling);
    };
    const options = this.cells.map((_, at) => Math.ceil(count / (at + 1)));
    const [columns] = options.sort((a, b) => merit(b) - merit(a));
    stages.style.gridTemplateColumns = `repeat(${columns}, minmax(0, 1fr))`;
    this.root.style.setProperty("--cells", count);
    this.redraw();
  }

  play(playing) {
    this.playing = playing;
    this.lastTick = null;
    this.part("play").textContent = playing ? "Pause" : "Play";
    this.redraw();
  }

  seek(time) {
    this.time = clamp(time, 0, this.seconds);
    this.play(false);
  }

  step(frames) {
    this.seek(this.time + frames / this.actors[0].rate);
  }

  /** `bearing` is radians from the front towards the left. A traveller's front turns with them. */
  lookFrom(bearing) {
    const facing = this.travelling ? this.actors[0].facingAt(this.time) : 0;
    this.view = new View(this.camera, bearing, facing);
    this.redraw();
  }

  /** From the right, and if it already does, from the left. */
  lookFromSide() {
    this.lookFrom((this.view.bearing === -Math.PI / 2 ? 1 : -1) * (Math.PI / 2));
  }

  resetView() {
    this.lookFrom(this.cues[this.cue]?.azimuth ?? null);
  }

  /** Pixels a metre, as last drawn. */
  get scale() {
    return this.cells[0].stage?.scale || 1;
  }

  /** For a place in the window: how far it is from the middle of the nearest stage. */
  metresFromMiddle([x, y]) {
    const offsets = this.cells.map(({ canvas }) => {
      const box = canvas.getBoundingClientRect();
      return [x - box.x - box.width / 2, y - box.y - box.height / 2];
    });
    const [nearest] = offsets.sort((a, b) => Math.hypot(...a) - Math.hypot(...b));
    return nearest.map((pixels) => pixels / this.scale);
  }

  redraw() {
    this.request ??= requestAnimationFrame((now) => {
      this.request = null;
      if (!this.actors.length) return;
      if (this.playing && this.seconds) this.advance(now);
      this.draw();
    });
  }

  advance(now) {
    const elapsed = Math.min((now - (this.lastTick ?? now)) / 1000, 0.25);
    // Journeys rest at their end, where all the prints can be compared.
    const rests = this.travelling && this.time === this.seconds && this.rested < LOOK.rest;
    this.rested = rests ? this.rested + elapsed : 0;
    const next = this.time + elapsed * this.part("speed").value;
    const stops = rests || (this.travelling && this.time < this.seconds);
    this.time = stops ? Math.min(next, this.seconds) : next % this.seconds;
    this.lastTick = now;
    this.redraw();
  }

  draw() {
    for (const cell of this.cells) cell.draw(this);
    this.part("scrub").value = this.time;
    this.part("scrub").ariaValueText = `${this.time.toFixed(2)} seconds`;
    this.part("clock").value = `${this.time.toFixed(2)} / ${this.seconds.toFixed(2)} s`;
    this.part("front").ariaPressed = this.view.bearing === 0;
    this.part("side").ariaPressed = Math.abs(this.view.bearing) === Math.PI / 2;
    if (this.plot) {
      this.plot.draw(this.part("plot"), this.time);
      this.part("readings").replaceChildren(...this.plot.readings(this.time));
    }
    this.root.dispatchEvent(new Event("drawn", { bubbles: true }));
  }

  /** A subclass may paint something else into `stage.pen`. */
  drawBody(stage, actor, time) {
    stage.drawSolids(actor.solidsAt(time));
  }

  listenToControls() {
    const on = (name, type, act) =>
      this.part(name).addEventListener(type, (event) => this.view && act(event));
    on("play", "click", () => this.play(!this.playing));
    on("scrub", "input", (event) => this.seek(event.target.valueAsNumber));
    on("front", "click", () => this.lookFrom(0));
    on("side", "click", () => this.lookFromSide());
    on("reset", "click", () => this.resetView());
    on("layout", "change", () => this.arrange());
    on("in-step", "change", () => this.retime());
    on("trails", "change", () => this.redraw());
    on("marks", "change", () => this.redraw());
    on("joint", "change", () => {
      this.jointIsChosen = true;
      this.replot();
    });
    for (const type of ["pointerdown", "pointermove"]) {
      on("plot", type, ({ buttons, offsetX, target }) => {
        if (buttons === 1 && this.plot) this.seek(this.plot.timeAt(offsetX, target.clientWidth));
      });
    }
  }
}

/** The `next` camera, but no nearer than the `last`, so that a dragged slider shakes nothing. */
function drawnBack(last, next) {
  const sizes = ["height", "distance", "floorRadius", "across", "above", "below"];
  const largest = sizes.map((size) => [size, Math.max(last[size], next[size])]);
  return { ...next, ...Object.fromEntries(largest) };
}
