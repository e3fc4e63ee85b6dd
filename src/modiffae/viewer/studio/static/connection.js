const TAB = `/tabs/${crypto.randomUUID()}`;
const contents = new Map();

const post = (path, body) => fetch(`${TAB}/${path}`, { method: "POST", body }).catch(() => null);
export const text = (content) => new TextDecoder().decode(content);
export const isAway = () => fetch("/", { method: "HEAD" }).then(() => false, () => true);

/** Keep a copy of a user's file, which is sent whenever the server lacks it. */
export function hold(file) {
  const id = crypto.randomUUID();
  contents.set(id, file.arrayBuffer().catch(() => null));
  return { id, name: file.name };
}

/** The answer to `work` as it is now. It waits while the server is away, and tells `onAway`. */
export async function ask(path, work, onAway) {
  const body = JSON.stringify(work, (_, value) => (value === "" ? undefined : value));
  for (;;) {
    const response = await post(path, body);
    const content = await response?.arrayBuffer().catch(() => null);
    if (!content) await new Promise((done) => setTimeout(done, 500, onAway()));
    else if (response.ok) return { content, facts: JSON.parse(response.headers.get("Facts")) };
    else if (response.status === 409) await Promise.all(JSON.parse(text(content)).map(send));
    else if (response.status === 400) throw new Error(text(content));
    else throw new Error("Something went wrong. The studio's terminal has details.");
  }
}

async function send({ id, name }) {
  const content = await contents.get(id);
  const response = content && (await post(`files/${id}`, new Blob([content])));
  if (content && response?.ok !== false) return;
  throw new Error(`${name}: is not at hand; open it again.`);
}

addEventListener("pagehide", () => navigator.sendBeacon(`${TAB}/forget`));
