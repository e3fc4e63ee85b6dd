const PLAYER_HTML = `
  <div class="stages"></div>
  <div class="key">
    <span><i data-side="left"></i>left</span><span><i data-side="right"></i>right</span>
    <span class="floor-note" hidden></span>
    <span class="hint">Drag to orbit · scroll to zoom · double-click to reset</span>
  </div>
  <div class="bar">
    <button class="play" type="button"></button>
    <input class="scrub" type="range" min="0" step="any" aria-label="Time" />
    <output class="clock" aria-live="off"></output>
    <select class="speed" aria-label="Speed">
      <option value="1">Full speed</option>
      <option value="0.5">½ speed</option>
      <option value="0.25">¼ speed</option>
      <option value="0.1">⅒ speed</option>
    </select>
    <select class="layout" aria-label="Layout">
      <option value="beside">Side by side</option>
      <option value="overlaid">Overlaid</option>
    </select>
    <label><input class="trails" type="checkbox" checked />Trails</label>
    <label class="stepping" title="Stretch the timing to match the first motion's">
      <input class="in-step" type="checkbox" />In step
    </label>
  </div>
  <div class="angles">
    <div class="bar">
      <label>Angle of the <select class="joint"></select></label>
      <span class="readings"></span>
    </div>
    <canvas class="plot" role="img" aria-label="The joint's angle over time"></canvas>
  </div>`;

/** Users' words only ever become text nodes, here. */
function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

/** Plays motions on one clock, under one camera. */
class Player {
  time = 0; // seconds
  rested = 0; // seconds
  actors = [];
  playing = false;
  jointIsChosen = false;

  constructor(parent) {
    this.root = element("div", "player");
    this.root.innerHTML = PLAYER_HTML;
    parent.append(this.root);
    for (const swatch of this.root.querySelectorAll("[data-side]")) {
      swatch.style.background = LOOK.body[swatch.dataset.side];
    }
    this.part("floor-note").textContent = LOOK.floorNote;
    this.listenToControls();
    this.listenToOrbit(this.part("stages"));
    new ResizeObserver(() => this.redraw()).observe(this.root);
    this.play(!matchMedia("(prefers-reduced-motion: reduce)").matches);
  }

  part(name) {
    return this.root.querySelector(`.${name}`);
  }

  /** `continuing` keeps the time and the view, for a new version of the same motion. */
  show({ camera, actors, spans = [] }, continuing = false) {
    this.actors = actors.map((data) => (data instanceof Actor ? data : new Actor(data)));
    Object.assign(this, { camera, spans, time: continuing ? this.time : 0 });
    if (!continuing) {
      const joints = new Set(this.actors.flatMap((actor) => [...actor.angles.keys()]));
      this.part("joint").replaceChildren(...[...joints].map((joint) => new Option(joint)));
      this.part("angles").hidden = !joints.size;
      this.travelling = Boolean(this.actors[0].ground);
      this.part("floor-note").hidden = !this.travelling;
      this.part("trails").checked = !this.travelling; // they would hide the prints
      this.jointIsChosen = false;
      this.resetView();
    }
    this.part("layout").hidden = this.actors.length !== 2;
    if (!this.jointIsChosen) this.part("joint").value = Plot.mostTelling(this.actors) ?? "";
    this.arrange();
    this.retime();
  }

  /** In step, each motion is stretched over the first: by repetitions, if it has `spans`. */
  retime() {
    const first = this.actors[0];
    const differ = this.actors.some((actor) => actor.seconds !== first.seconds);
    const inStep = differ && this.part("in-step").checked;
    const marks = (actor, spans) =>
      [0, ...spans.flat(), actor.seconds].map((time) => Math.min(time, actor.seconds));
    for (const actor of this.actors) {
      const paired = actor.spans?.length === this.spans.length;
      const own = marks(actor, paired ? actor.spans : []);
      const pace = marks(first, paired ? this.spans : []).map((time, at) => [time, own[at]]);
      actor.pace = inStep ? pace : null;
    }
    this.seconds = Math.max(...this.actors.map((actor) => actor.playerTime(actor.seconds)));
    this.time = Math.min(this.time, this.seconds);
    this.part("scrub").max = this.seconds;
    this.part("stepping").hidden = !differ;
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
    const ghost = overlaid ? this.actors[0] : null;
    const [shown, stages] = [this.actors.slice(overlaid ? 1 : 0), this.part("stages")];
    while (stages.children.length > shown.length) stages.lastChild.remove();
    while (stages.children.length < shown.length) {
      stages.append(element("figure", "", element("canvas", ""), element("figcaption", "")));
    }
    this.cells = shown.map((actor, index) => {
      const [canvas, caption] = stages.children[index].children;
      caption.replaceChildren(element("b", "", actor.title));
      if (actor.synthetic) caption.append(element("span", "tag", "synthetic"));
      if (ghost) caption.append(element("span", "", `with ${ghost.title} in grey`));
      if (ghost?.synthetic) caption.append(element("span", "tag", "synthetic"));
      const distance = element("span", "distance");
      if (actor.journey) caption.append(distance);
      return { actor, ghost, canvas, distance };
    });
    // Journeys lie one above the other, so that their strides line up.
    const rows = this.travelling ? Math.min(shown.length, 3) : Math.ceil(shown.length / 4);
    stages.style.gridTemplateColumns = `repeat(${Math.ceil(shown.length / rows)}, 1fr)`;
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

  resetView() {
    this.view = { azimuth: this.camera.azimuth, elevation: this.camera.elevation, zoom: 1 };
    this.redraw();
  }

  redraw() {
    this.request ??= requestAnimationFrame((now) => {
      this.request = null;
      if (!this.actors.length) return;
      if (this.playing && this.seconds) {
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
      this.draw();
    });
  }

  draw() {
    for (const cell of this.cells) this.drawCell(cell);
    this.part("scrub").value = this.time;
    this.part("clock").value = `${this.time.toFixed(2)} / ${this.seconds.toFixed(2)} s`;
    if (this.plot) {
      this.plot.draw(this.part("plot"), this.time);
      this.part("readings").replaceChildren(...this.plot.curves.map(this.reading, this));
    }
    this.root.dispatchEvent(new Event("drawn", { bubbles: true }));
  }

  drawCell({ actor, ghost, canvas, distance }) {
    const time = this.time;
    const stage = new Stage(canvas, this.camera, this.view);
    const [solids, focus] = [actor.solidsAt(time), actor.focusAt(time)];
    const corners = actor.ground && actor.floorAt(time);
    const marks = (of) => of.journey.marksAt(Math.min(of.ownTime(time), of.seconds));
    if (corners) stage.drawGround(focus, corners);
    else stage.drawDisc(focus);
    stage.drawShadow(solids, corners ? LOOK.faintShadow : LOOK.shadow);
    if (ghost?.journey) stage.drawMarks(marks(ghost), focus, corners, GHOST);
    if (actor.journey) stage.drawMarks(marks(actor), focus, corners);
    const origin = actor.isVersion || corners ? focus : ghost?.focusAt(time);
    // On a long route, the other walker may be far from this part of the floor.
    const near = (axis) =>
      Math.abs(ghost.routeAt(time)[axis] - focus[axis]) < LOOK.floorInSight[axis];
    if (ghost && (!ghost.journey || [0, 1].every(near))) {
      stage.drawGhost(ghost.solidsAt(time, origin));
    }
    if (this.part("trails").checked) stage.drawTrails(actor, time);
    this.drawBody(stage, actor, time);
    if (!actor.journey) return;
    const place = actor.routeAt(time);
    distance.textContent = `${place[2].toFixed(1)} m`;
    if (actor.journey.outline) actor.journey.drawMap(stage.pen, stage.width - 20, 24, place);
  }

  drawBody(stage, actor, time) {
    stage.drawSolids(actor.solidsAt(time));
  }

  reading({ actor, degrees }, index, curves) {
    const now = actor.blend(this.time, (frame) => degrees[frame]);
    const line = element("i", index === 0 && curves.length > 1 ? "dashed" : "");
    line.style.borderColor = Plot.colour(index);
    const value = element("b", "", Number.isFinite(now) ? `${now.toFixed(0)}°` : "–");
    return element("span", "", line, element("span", "name", actor.title), value);
  }

  listenToControls() {
    const on = (name, event, act) => this.part(name).addEventListener(event, act);
    on("play", "click", () => this.play(!this.playing));
    on("scrub", "input", (event) => this.seek(event.target.valueAsNumber));
    on("layout", "change", () => this.arrange());
    on("in-step", "change", () => this.retime());
    on("trails", "change", () => this.redraw());
    on("joint", "change", () => {
      this.jointIsChosen = true;
      this.replot();
    });
    for (const type of ["pointerdown", "pointermove"]) {
      on("plot", type, ({ buttons, offsetX, target }) => {
        if (buttons === 1 && this.plot) this.seek(this.plot.timeAt(offsetX, target.clientWidth));
      });
    }
    addEventListener("keydown", (event) => {
      if (event.target !== document.body || !this.actors.length) return;
      const frames = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
      if (frames) this.seek(this.time + frames / this.actors[0].rate);
      else if (event.key === " ") this.play(!this.playing);
      else return;
      event.preventDefault();
    });
  }

  listenToOrbit(stages) {
    let last = null;
    stages.addEventListener("pointerdown", (event) => {
      stages.setPointerCapture(event.pointerId);
      last = event;
    });
    stages.addEventListener("lostpointercapture", () => (last = null));
    stages.addEventListener("pointermove", (event) => {
      if (last?.pointerId !== event.pointerId || !this.view) return;
      this.view.azimuth -= (event.clientX - last.clientX) / 130;
      this.view.elevation = clamp(this.view.elevation + (event.clientY - last.clientY) / 200, 0, 1.5);
      last = event;
      this.redraw();
    });
    stages.addEventListener("wheel", (event) => {
      if (!this.view) return;
      event.preventDefault();
      this.view.zoom = clamp(this.view.zoom * Math.exp(-event.deltaY / 800), 0.3, 5);
      this.redraw();
    });
    stages.addEventListener("dblclick", () => this.camera && this.resetView());
  }
}
