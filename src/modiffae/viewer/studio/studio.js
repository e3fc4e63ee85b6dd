const message = element("div", "message", "Opening…");
const stand = element("div", "stand");
const room = element("div", "room", message, stand);
const player = new Player(stand);
let original = null;
let limit = null;
message.role = "status";

function say(text, tone) {
  message.textContent = text;
  message.dataset.tone = tone;
}

/** What screen.py sends, by name. */
const FEEDS = {
  limit: (data) => (limit = data),
  message: ({ text, tone }) => say(text, tone),
  original(data) {
    if (data.clip === original?.clip) return; // viser remakes elements when a panel moves
    original = { ...data, actor: new Actor(data.actor) };
    player.show({ ...original, actors: [original.actor] });
  },
  edit({ clip, actor, camera, spans, strength }) {
    if (clip !== original?.clip) return;
    // The camera only ever draws back, so that the picture holds still under a dragged slider.
    for (const size of ["across", "above", "below"]) {
      original.camera[size] = Math.max(original.camera[size], camera?.[size] ?? 0);
    }
    const edits = actor ? [{ ...actor, spans }] : [];
    player.show({ ...original, actors: [original.actor, ...edits] }, true);
    room.dataset.strength = strength ?? "";
  },
};

customElements.define(
  "studio-feed",
  class extends HTMLElement {
    connectedCallback() {
      if (this.textContent) FEEDS[this.getAttribute("name")](JSON.parse(this.textContent));
      this.textContent = "";
    }
  },
);

// The player takes the place of viser's 3D view, between whatever panels are docked.
new MutationObserver(() => {
  if (room.isConnected) return;
  const view = document.querySelector("#root canvas[data-engine]")?.parentElement.parentElement;
  if (!view) return;
  view.classList.add("covered");
  view.after(room);
}).observe(document.body, { childList: true, subtree: true, attributeFilter: ["data-engine"] });

// The server refuses a large file too, but the browser would still read and send all of it.
addEventListener(
  "change",
  (event) => {
    const file = event.target.files?.[0];
    if (!file || !limit || file.size <= limit.bytes) return;
    event.stopPropagation();
    say(`${file.name}: ${limit.refusal}`, "error");
  },
  { capture: true },
);

for (const type of ["dragover", "dragleave", "drop"]) {
  addEventListener(type, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    room.classList.toggle("receiving", type === "dragover");
    const input = document.querySelector("input[type=file]");
    if (type !== "drop" || !input) return;
    if (event.dataTransfer.files.length !== 1) return say("Drop one file at a time.", "warning");
    input.files = event.dataTransfer.files;
    input.dispatchEvent(new Event("change", { bubbles: true }));
  });
}
