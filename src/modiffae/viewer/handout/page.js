const main = document.querySelector("main");
const player = new Player(main);
player.show(JSON.parse(document.getElementById("scene").textContent));
main.querySelector(".still").remove();

const changes = [...document.querySelectorAll(".changes button")];
changes.forEach((button, index) => {
  Object.assign(button, { disabled: false, ariaPressed: index === player.cue, title: "Show me" });
  button.addEventListener("click", () => {
    player.showCue(index);
    if (player.cues[index].time === null) player.play(true);
    for (const each of changes) each.ariaPressed = each === button;
    player.part("stages").scrollIntoView({ block: "nearest" });
  });
});
