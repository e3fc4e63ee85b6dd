/** Turns the camera by a drag, and zooms and pans it by two fingers, the wheel or Shift. */
function listenToGestures(stages, player) {
  const pointers = new Map(); // where each is, by its id
  const on = (type, act) =>
    stages.addEventListener(type, (event) => player.view && act(event), { passive: false });
  const magnify = (factor, place) => player.view.magnify(factor, player.metresFromMiddle(place));
  const move = (from, to) =>
    player.view.move(...to.map((pixels, axis) => (pixels - from[axis]) / player.scale));

  function pinch(from, to, other) {
    const middle = (place) => place.map((pixels, axis) => (pixels + other[axis]) / 2);
    const spread = ([x, y]) => Math.hypot(x - other[0], y - other[1]) + 1;
    move(middle(from), middle(to));
    magnify(spread(to) / spread(from), middle(to));
  }

  on("pointerdown", ({ pointerId, clientX, clientY }) => {
    stages.setPointerCapture(pointerId);
    pointers.set(pointerId, [clientX, clientY]);
  });
  for (const type of ["pointerup", "pointercancel"]) {
    on(type, ({ pointerId }) => pointers.delete(pointerId));
  }
  on("pointermove", ({ pointerId, pointerType, clientX, clientY, shiftKey, buttons }) => {
    const [from, to] = [pointers.get(pointerId), [clientX, clientY]];
    if (!from) return;
    const other = [...pointers.values()].find((place) => place !== from);
    pointers.set(pointerId, to);
    if (other) pinch(from, to, other);
    else if (shiftKey || buttons > 1) move(from, to);
    // One finger going up or down scrolls the page.
    else player.view.turn(to[0] - from[0], pointerType === "touch" ? 0 : to[1] - from[1]);
    player.redraw();
  });
  on("touchmove", (event) => event.touches.length > 1 && event.preventDefault());
  on("contextmenu", (event) => event.preventDefault());
  on("wheel", (event) => {
    event.preventDefault();
    // A pinch on a touchpad comes as small turns of the wheel, with Ctrl.
    magnify(Math.exp(-event.deltaY / (event.ctrlKey ? 150 : 800)), [event.clientX, event.clientY]);
    player.redraw();
  });
  on("dblclick", () => player.resetView());
}
