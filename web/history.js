/** @import {Entry, HistoryPage} from "./protocol.js" */
import { setBadge } from "./badge.js";
import { element, find, fromTemplate, sentence, setText } from "./dom.js";

/** After this many new entries, the list starts again from its first page. */
const MOST_FRESH = 1000;

/** @param {Entry} entry */
function row({ time, device, event, reason }) {
  const root = fromTemplate("#history-row");
  const date = new Date(1000 * time);
  const stamp = find("time", HTMLTimeElement, root);
  stamp.dateTime = date.toISOString();
  const today = date.toDateString() === new Date().toDateString();
  setText(
    stamp,
    date.toLocaleString([], { dateStyle: today ? undefined : "medium", timeStyle: "medium" }),
  );
  setBadge(element(".badge", root), event);
  setText(element(".name", root), device);
  setText(element(".reason", root), sentence(reason));
  return root;
}

/** What has happened, newest first, a page at a time. */
export class HistoryList {
  #list = element("#history");
  #more = element("#older");
  #getPage;
  #attempt;
  /** Those that came on the socket since the first page was asked for. @type {Entry[]} */
  #fresh = [];
  /** Where the next page starts, if there is one. @type {number | null} */
  #older = null;

  /**
   * @param {(path: string) => Promise<HistoryPage>} getPage
   * @param {(action: () => Promise<unknown>) => void} attempt Runs it, and shows why it failed.
   */
  constructor(getPage, attempt) {
    this.#getPage = getPage;
    this.#attempt = attempt;
    this.#more.onclick = () => attempt(() => this.#loadOlder());
  }

  load() {
    this.#attempt(async () => {
      this.#fresh = [];
      const { history, older } = await this.#getPage("/api/history");
      const key = (/** @type {Entry} */ { time, device, event }) => `${time} ${event} ${device}`;
      const known = new Set(history.map(key));
      const entries = [...this.#fresh.filter((entry) => !known.has(key(entry))), ...history];
      this.#list.replaceChildren(...entries.map(row));
      this.#showExtent(older);
    });
  }

  /** @param {Entry} entry */
  add(entry) {
    this.#list.prepend(row(entry));
    this.#showExtent(this.#older);
    if (this.#fresh.unshift(entry) >= MOST_FRESH) this.load();
  }

  async #loadOlder() {
    const from = this.#older;
    const { history, older } = await this.#getPage(`/api/history/${from}`);
    // A second click, or a fresh start, may have come first.
    if (from !== this.#older) return;
    const rows = history.map(row);
    this.#list.append(...rows);
    rows[0]?.scrollIntoView({ block: "nearest" });
    this.#showExtent(older);
  }

  /** @param {number | null} older */
  #showExtent(older) {
    this.#older = older;
    const count = this.#list.childElementCount;
    if (older === null && document.activeElement === this.#more) this.#list.focus();
    this.#more.hidden = older === null;
    element("#history-end").hidden = count === 0;
    setText(element("#extent"), older === null ? `${count} in all` : `The latest ${count}`);
  }
}
