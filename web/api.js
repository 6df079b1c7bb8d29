const PATIENCE_MS = 15_000;
const LARGE_FILE_MS = 180_000;

/** A request that the service turned down or, with status 0, didn't answer. */
export class Refusal extends Error {
  /**
   * @param {string} message
   * @param {number} status
   */
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

/** @typedef {"GET" | "POST" | "DELETE"} Method */

/**
 * Calls the service. What it throws has a message for people.
 * @param {Method} method
 * @param {string} path
 * @param {{token?: string, body?: object, patienceMs?: number}} [options]
 */
async function send(method, path, { token, body, patienceMs = PATIENCE_MS } = {}) {
  const headers = new Headers();
  if (token) headers.set("Authorization", `Bearer ${token}`);
  if (body) headers.set("Content-Type", "application/json");
  const response = await fetch(path, {
    method,
    headers,
    body: JSON.stringify(body),
    signal: AbortSignal.timeout(patienceMs),
  }).catch(() => {
    throw new Refusal("The service doesn't answer. Check that it is running.", 0);
  });
  if (response.ok) return response;
  const { error = response.statusText } = await response.json().catch(() => ({}));
  throw new Refusal(error, response.status);
}

/**
 * The same, and gives its JSON answer.
 * @param {Parameters<typeof send>} call
 * @returns {Promise<any>}
 */
export async function request(...call) {
  return (await send(...call)).json();
}

/**
 * The bytes of a large file.
 * @param {string} path
 * @param {string} [token]
 */
export async function fetchFile(path, token) {
  const response = await send("GET", path, { token, patienceMs: LARGE_FILE_MS });
  return response.arrayBuffer().catch(() => {
    throw new Refusal("The connection broke during a download. Try again.", 0);
  });
}

/**
 * Saves what the service has at `path` as a file. A plain link would carry no credential.
 * @param {string} path
 * @param {string} token
 * @param {string} name
 */
export async function download(path, token, name) {
  const href = URL.createObjectURL(await (await send("GET", path, { token })).blob());
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), PATIENCE_MS);
}

/**
 * Calls `use` with VALUE whenever the address ends in `#name=VALUE`, now or later. The secret is
 * taken out of the address bar and the tab's history first. Tells whether there was one now.
 * @param {string} name
 * @param {(value: string) => void} use
 */
export function onSecretInAddress(name, use) {
  const take = () => {
    const value = new URLSearchParams(location.hash.slice(1)).get(name);
    if (!value) return false;
    history.replaceState(null, "", location.pathname);
    use(value);
    return true;
  };
  addEventListener("hashchange", take);
  return take();
}
