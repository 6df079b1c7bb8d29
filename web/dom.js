// Everything that reaches a page goes through textContent, so that it stays text.

const MOST_NAMES = 8;

/**
 * @template {Element} T
 * @param {string} selector
 * @param {new () => T} type
 * @param {ParentNode} [root]
 * @returns {T}
 */
export function find(selector, type, root = document) {
  const found = root.querySelector(selector);
  if (!(found instanceof type)) throw new Error(`The page has no ${type.name} at ${selector}`);
  return found;
}

/**
 * @param {string} selector
 * @param {ParentNode} [root]
 */
export const element = (selector, root) => find(selector, HTMLElement, root);

/**
 * A new copy of a template's element.
 * @param {string} selector
 */
export function fromTemplate(selector) {
  return element("*", document.importNode(find(selector, HTMLTemplateElement).content, true));
}

/**
 * Leaves equal text alone, which keeps selections, and keeps screen readers from repeating it.
 * @param {Element} target
 * @param {string} text
 */
export function setText(target, text) {
  if (target.textContent !== text) target.textContent = text;
}

/**
 * @param {string} text As the service words it: lower case, with no full stop.
 */
export function sentence(text) {
  if (!text) return "";
  return text.charAt(0).toUpperCase() + text.slice(1) + (/[.?!]$/.test(text) ? "" : ".");
}

/**
 * "Ring, Band and Earphone". A long list is cut short.
 * @param {{name: string}[]} devices
 */
export function listNames(devices) {
  const names = devices.slice(0, MOST_NAMES).map(({ name }) => name);
  if (devices.length > MOST_NAMES) names.push(`${devices.length - MOST_NAMES} more`);
  return new Intl.ListFormat("en-GB").format(names);
}

/** @param {unknown} error */
export const describe = (error) => sentence(error instanceof Error ? error.message : String(error));

/**
 * Runs what the user asked for, and shows in `alert` why it failed.
 * @param {Element} alert
 * @param {() => Promise<unknown>} action
 */
export async function attempt(alert, action) {
  setText(alert, "");
  try {
    await action();
  } catch (error) {
    setText(alert, describe(error));
  }
}

/**
 * Handles a form, one submission at a time. Failures show in its own alert.
 * @param {HTMLFormElement} form
 * @param {(field: (name: string) => string) => Promise<unknown>} action
 */
export function onSubmit(form, action) {
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    if (form.hasAttribute("aria-busy")) return;
    form.setAttribute("aria-busy", "true");
    const fields = new FormData(form);
    await attempt(element("[role=alert]", form), () =>
      action((name) => String(fields.get(name) ?? "")),
    );
    form.removeAttribute("aria-busy");
  });
}

/**
 * Shows the page's one `[data-view]` with this name.
 * @param {string} name
 */
export function showView(name) {
  for (const view of document.querySelectorAll("[data-view]")) {
    view.toggleAttribute("hidden", view.getAttribute("data-view") !== name);
  }
}

/**
 * A list with a row for each item. Rows stay in place while they are updated, and so does the focus.
 * @template {{id: number}} Item
 * @template {{root: HTMLElement, update: (item: Item) => void, dispose?: () => void}} Row
 */
export class Rows {
  #list;
  #create;
  /** @type {Map<number, Row>} */
  #rows = new Map();

  /**
   * @param {Element} list
   * @param {(item: Item) => Row} create
   */
  constructor(list, create) {
    this.#list = list;
    this.#create = create;
  }

  /** @param {number} id */
  get(id) {
    return this.#rows.get(id);
  }

  /** @param {Item[]} items */
  show(items) {
    const wanted = new Set(items.map(({ id }) => id));
    for (const [id, row] of this.#rows) {
      if (wanted.has(id)) continue;
      row.dispose?.();
      row.root.remove();
      this.#rows.delete(id);
    }
    for (const item of items) {
      let row = this.#rows.get(item.id);
      if (!row) {
        row = this.#create(item);
        this.#rows.set(item.id, row);
        this.#list.append(row.root);
      }
      row.update(item);
    }
  }
}
