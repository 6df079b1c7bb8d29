// Command lines for the owner to paste into a shell.
/** @import {About} from "./protocol.js" */
import { attempt, element, setText } from "./dom.js";

/**
 * Quotes a word for a POSIX shell. Only a leading `~/` keeps its meaning.
 * @param {string} word
 * @returns {string}
 */
function quote(word) {
  if (word.startsWith("~/")) return `~/${quote(word.slice(2))}`;
  return /^[\w./:-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

/**
 * @param {string} flag
 * @param {string | undefined} value
 */
const ifGiven = (flag, value) => (value ? [flag, value] : []);

/** @param {About} about */
export function newLinkCommand({ program = "samepulse", demo, state }) {
  return [
    program,
    "serve",
    "--new-link",
    ...(demo ? ["--demo"] : []),
    ...ifGiven("--state", state),
  ];
}

/**
 * @param {About} about
 * @param {{source: string, origin: string, code: string}} pairing
 */
export function streamCommand({ program = "samepulse", authority }, { source, origin, code }) {
  const flags = ["--to", origin, "--code", code, ...ifGiven("--authority", authority)];
  return [program, "stream", source.replace(/^-/, "./-"), ...flags];
}

/**
 * @param {About} about
 * @param {{origin: string, code: string}} pairing
 */
export function appCommand({ authority }, { origin, code }) {
  const body = JSON.stringify({ code });
  return ["curl", `${origin}/api/pair`, "--json", body, ...ifGiven("--cacert", authority)];
}

/** A line of text with a button that copies it. */
export class Copyable {
  #text;
  #button;

  /**
   * @param {string} selector Of its `code` element, which the button follows.
   * @param {Element} alert
   */
  constructor(selector, alert) {
    this.#text = element(selector);
    this.#button = element(`${selector} + button`);
    this.#button.onclick = () =>
      attempt(alert, async () => {
        await navigator.clipboard.writeText(this.#text.textContent ?? "");
        setText(this.#button, "Copied");
      });
  }

  /** @param {string[]} words */
  show(words) {
    const spans = words.map((textContent) =>
      Object.assign(document.createElement("span"), { textContent }),
    );
    this.#text.replaceChildren(...spans.flatMap((span) => [" ", span]).slice(1));
    setText(this.#button, "Copy");
  }

  /** @param {string[]} words */
  showCommand(words) {
    this.show(words.map(quote));
  }
}
