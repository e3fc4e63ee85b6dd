const TAB = `/tabs/${crypto.randomUUID()}`;
const blobs = new Map();

const post = (path, body) => fetch(`${TAB}/${path}`, { method: "POST", body });

/** Hold on to a user's file, which is sent whenever the server lacks it. */
export function hold(blob) {
  const id = crypto.randomUUID();
  blobs.set(id, blob);
  return { id, name: blob.name };
}

/** The answer to `work` as it is now. It waits while the server is away, and tells `onAway`. */
export async function ask(path, work, onAway) {
  const body = JSON.stringify(work, (_, value) => (value === "" ? undefined : value));
  for (;;) {
    let response, content;
    try {
      response = await post(path, body);
      content = await response.blob();
      if (response.status === 409) {
        const { absent } = JSON.parse(await content.text());
        if (!absent.every((id) => blobs.has(id))) throw new Refusal("Open the file again.");
        await Promise.all(absent.map((id) => send(id)));
        continue;
      }
    } catch (error) {
      if (error instanceof Refusal) throw error;
      onAway();
      await new Promise((done) => setTimeout(done, 500));
      continue;
    }
    if (response.ok) return { content, facts: JSON.parse(response.headers.get("Facts")) };
    if (response.status === 400) throw new Refusal(JSON.parse(await content.text()).refusal);
    throw new Refusal("Something went wrong. The studio's terminal has details.");
  }
}

async function send(id) {
  if (!(await post(`files/${id}`, blobs.get(id))).ok) throw new Refusal("The file was refused.");
}

export class Refusal extends Error {}
export const isAway = () => fetch("/", { method: "HEAD" }).then(() => false, () => true);

addEventListener("pagehide", () => navigator.sendBeacon(`${TAB}/forget`));
