import { ask, hold, isAway, text } from "./connection.js";
import { StudioPlayer } from "./player.js";

const $ = (id) => document.getElementById(id);
const start = JSON.parse($("start").textContent);
const player = new StudioPlayer($("stand"), chooseJoint);
const example = () => ({ id: "example", name: "example" });
const works = []; // the choices for each recording that was opened, as choices.py reads them
let work = { model: start.model, mode: "set", strength: 1, targets: {}, free: {}, joints: {} };
const readable = new WeakSet(); // the works that have been shown
let shown, editable, running, stale, away;

function say(words, tone = "hint") {
  $("message").lastChild.textContent = words;
  $("message").dataset.tone = tone;
}

function sayAway() {
  away = true;
  say("The studio is not answering. Your work is kept here, and goes on when it is back.", "error");
}

/** The next recording often needs the same edit, but nothing that was meant for one person. */
function open(clip) {
  works.push((work = { ...structuredClone(work), clip }));
  Object.assign(work, { force: false, naming: false, title: "", note: "", format: "" });
  return refresh();
}

/** One request at a time, so that a dragged slider builds up no backlog. */
function refresh() {
  stale = document.body.ariaBusy = true;
  return (running ||= (async () => {
    while (stale) {
      stale = false;
      await update(work).catch(reportError);
    }
    running = document.body.ariaBusy = false;
  })());
}

async function update(asked) {
  const subject = JSON.stringify([asked.clip, asked.mode === "compare" && asked.reference]);
  const answer = await ask("show", asked, sayAway).then(
    ({ content }) => JSON.parse(text(content)),
    (error) => ({ text: error.message, tone: "error" }),
  );
  away = false;
  if (asked !== work) return;
  say(answer.text, answer.tone);
  if (answer.readable || !shown) readable.add(work);
  if (!readable.has(work)) {
    works.splice(works.indexOf(work), 1);
    work = shown.work;
  }
  const option = (each, at) => new Option(`${at + 1}. ${each.clip.name}`, "", false, each === work);
  $("recordings").replaceChildren(...works.map(option));
  if (!answer.html || asked !== work) return;
  const fresh = Object.assign(document.createElement("template"), { innerHTML: answer.html });
  [...fresh.content.children].forEach(replacePart);
  fillFields();
  if (answer.editable) editable = work;
  $("back").hidden = !editable || editable === work;
  $("back").textContent = `Back to ${editable?.clip.name}`;
  $("stand").hidden = !answer.scene;
  const continuing = shown?.subject === subject;
  shown = { work, subject: answer.scene && subject };
  if (!answer.scene) return;
  player.show(answer.scene, continuing);
  const trouble = await player.dress(work.clip.id, () => ask("character", work, sayAway));
  if (trouble) say(`${answer.text} ${trouble}`, "warning");
}

function replacePart(part) {
  const controls = () => [...$(part.id).querySelectorAll("input, select, textarea, button")];
  const focused = controls().indexOf(document.activeElement);
  morph($(part.id), part);
  if (focused >= 0) (controls()[focused] ?? controls().at(-1))?.focus();
}

/** Replace only what differs, so that a control stays while it is used. */
function morph(old, fresh) {
  const [olds, news] = [[...old.childNodes], [...fresh.childNodes]];
  const alike = olds.length === news.length && old.cloneNode().isEqualNode(fresh.cloneNode());
  if (alike) olds.forEach((child, at) => child.isEqualNode(news[at]) || morph(child, news[at]));
  else old.replaceWith(fresh);
}

/** The object in `work` that a field's name leads to, and the key in it. */
function placeOf(name) {
  const [first, ...rest] = name.split("/");
  if (Array.isArray(work[first])) return [work[first][rest[0]], rest[1]];
  return rest.length ? [work[first], rest.join("/")] : [work, first];
}

function fillFields() {
  for (const field of document.querySelectorAll(".controls [name]")) {
    const [holder, key] = placeOf(field.name);
    const value = holder?.[key] ?? (field.name.startsWith("free/") || "");
    const typing = field.type === "number" && field === document.activeElement && field.value;
    const ticked = field.disabled ? field.defaultChecked : value;
    if (field.type === "radio") field.checked = field.value === value;
    else if (field.type === "checkbox") field.checked = ticked;
    else if (!typing && field.value !== `${value}`) field.value = value;
    if (field.selectedIndex < 0) field.selectedIndex = 0;
  }
}

function take({ target: field, type }) {
  if (!field.matches(".controls [name]")) return;
  const { rangeOverflow: over, rangeUnderflow: under } = field.validity;
  if (type === "change" && (over || under)) field.value = over ? field.max : field.min;
  else if (type !== (field.type === "number" ? "change" : "input")) return;
  if (field.type === "number") field.value ||= field.defaultValue;
  const [holder, key] = placeOf(field.name);
  holder[key] = field.type === "checkbox" ? field.checked : field.value;
  if (holder === work.joints) work.naming = true;
  fillFields();
  if (!["title", "note", "format"].includes(field.name)) refresh();
}

/** A click on a point answers the first list that is blank. */
function chooseJoint(point) {
  const list = [...$("joints").querySelectorAll("select")].find((each) => !each.value);
  if (list) take({ target: Object.assign(list, { value: point }), type: "input" });
}

async function receive(blobs, role) {
  const large = blobs.find(({ size }) => size > start.limit);
  if (large) return say(`${large.name}: is over the limit of ${start.limit / 1e6} MB.`, "error");
  const ending = (...ends) => (file) => ends.some((end) => file.name.toLowerCase().endsWith(end));
  const model = blobs.filter(ending("model.json", ".safetensors"));
  if (model.length) Object.assign(work, { model: "opened", model_files: model.map(hold) });
  if (role === "model") return model.length ? refresh() : say("It holds no model.", "error");
  let files = blobs.filter((blob) => !model.includes(blob)).map(hold);
  if (files.some(ending(".gltf"))) {
    const beside = files.filter((file) => !ending(...start.readable)(file));
    files = files.filter(ending(...start.readable)).map((file) => ({ ...file, beside }));
  }
  if (role === "reference" && files.length) work.reference = files.slice(0, 1);
  else if (role !== "clip") work[role] = [...(work[role] ?? []), ...files];
  if (role !== "clip" || !files.length) return refresh();
  const refusals = [];
  for (const file of files) {
    await open(file);
    if (work.clip !== file) refusals.push($("message").lastChild.textContent);
  }
  if (refusals.length) say(refusals.join(" "), "error");
}

async function download() {
  say("Making the file…");
  const { content, facts } = await ask("download", work, sayAway);
  const href = URL.createObjectURL(new Blob([content]));
  Object.assign(document.createElement("a"), { href, download: facts.name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
  say(`Downloaded ${facts.name}. ${facts.losses}`, facts.losses ? "warning" : "hint");
}

const CLICKS = {
  download: () => download().catch((error) => say(error.message, "error")),
  example: () => open(example()),
  back: () => refresh((work = editable)),
  fold: () => ($("fold").ariaExpanded = !($("panel").hidden = !$("panel").hidden)),
};
addEventListener("click", ({ target }) => {
  const [role, at] = target.dataset.remove?.split("/") ?? [];
  if (role) refresh(work[role].splice(at, 1));
  CLICKS[target.id]?.();
});
for (const type of ["input", "change"]) addEventListener(type, take);
$("panel").addEventListener("submit", (event) => event.preventDefault());
$("panel").addEventListener("change", ({ target }) => {
  if (target.id === "recordings") refresh((work = works[target.selectedIndex]));
  if (!target.files?.length) return;
  receive([...target.files], target.dataset.role);
  target.value = "";
});
for (const type of ["dragover", "dragleave", "drop"]) {
  addEventListener(type, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.toggle("receiving", type === "dragover");
    const role = event.target.closest?.("#change")?.querySelector("[data-role]")?.dataset.role;
    if (type === "drop") receive([...event.dataTransfer.files], role ?? "clip");
  });
}
setInterval(async () => ((await isAway()) ? sayAway() : away && refresh()), 2000);
open(start.clip ?? example());
