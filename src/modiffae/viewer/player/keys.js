const KEYS = {
  " ": (player) => player.play(!player.playing),
  p: (player) => player.play(!player.playing),
  ArrowLeft: (player) => player.step(-1),
  ArrowRight: (player) => player.step(1),
  ",": (player) => player.step(-1),
  ".": (player) => player.step(1),
  "Shift+ArrowLeft": ({ view }) => view.turn(-17, 0),
  "Shift+ArrowRight": ({ view }) => view.turn(17, 0),
  "Shift+ArrowUp": ({ view }) => view.turn(0, -17),
  "Shift+ArrowDown": ({ view }) => view.turn(0, 17),
  "+": ({ view }) => view.magnify(1.2),
  "=": ({ view }) => view.magnify(1.2),
  "-": ({ view }) => view.magnify(1 / 1.2),
  j: ({ view }) => view.move(-0.1, 0),
  l: ({ view }) => view.move(0.1, 0),
  i: ({ view }) => view.move(0, -0.1),
  k: ({ view }) => view.move(0, 0.1),
  f: (player) => player.lookFrom(0),
  s: (player) => player.lookFromSide(),
  r: (player) => player.resetView(),
};

/** Whether `key` means something to `control`. Who has just `clicked` a control is done with it,
 * and expects space and the arrows to play and step, except on a slider that they may fine-tune. */
function isNative(key, control, clicked) {
  const is = (selector) => control.matches?.(selector);
  const arrow = key.startsWith("Arrow");
  if (is("select")) return (key.length === 1 || arrow) && !(clicked && (arrow || key === " "));
  if (is("[type=range]")) return arrow && !is(".player .scrub");
  if (is("[type=radio]") && arrow) return !clicked;
  if (is("button, summary, [type=checkbox], [type=radio], [type=file], [role=button]")) {
    return key === " " && !clicked;
  }
  return is("input, textarea") || control.isContentEditable;
}

/** On the whole window, so that no control outside the player takes its keys away. */
function listenToKeys(player) {
  let clicked = null;
  addEventListener("pointerdown", ({ target }) => {
    clicked = target.closest?.("label")?.control ?? target;
  });
  addEventListener("keydown", (event) => {
    const { target, ctrlKey, metaKey, altKey, shiftKey } = event;
    if (!event.key || event.key === "Shift" || ctrlKey || metaKey || altKey) return;
    if (!player.view || event.defaultPrevented) return;
    const named = event.key.length > 1;
    const key = named ? (shiftKey ? "Shift+" : "") + event.key : event.key.toLowerCase();
    if (!KEYS[key] || isNative(key, target, target.contains?.(clicked))) {
      clicked = null; // the keyboard is in charge again, so a typed choice may hold a space
      return;
    }
    event.preventDefault();
    KEYS[key](player);
    player.redraw();
  });
  addEventListener("keyup", (event) => {
    // Firefox presses a button as the key comes up.
    if (event.key === " " && event.target.contains?.(clicked)) event.preventDefault();
  });
}
