// Markup that several pages share. A page marks the place of each part with `data-part`, and
// imports this before it looks for anything in them.

/**
 * @param {string} tag
 * @param {Record<string, string>} attributes
 * @param {(Node | string)[]} children
 */
function make(tag, attributes, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

/**
 * @param {Record<string, string>} attributes
 * @param {(Node | string)[]} children
 */
const banner = (attributes, ...children) =>
  make("div", { class: "banner", role: "status", hidden: "", ...attributes }, ...children);

/** @type {Record<string, HTMLElement>} */
const PARTS = {
  distrusted: banner(
    { "data-status": "distrusted" },
    make(
      "span",
      {},
      "The service answers, but its live connection doesn’t open. Most likely this browser doesn’t trust its certificate: tapping through a warning isn’t enough. If the service made its own, install ",
      make("a", { href: "/authority.crt" }, "its authority"),
      ". On an iPhone, then turn it on in Settings › General › About › Certificate Trust Settings.",
    ),
  ),
  replaced: banner(
    { id: "replaced", "data-status": "replaced" },
    make("span", {}, "This page is open somewhere else, so it no longer updates here."),
    make("button", { type: "button" }, "Use it here"),
  ),
  unstored: banner(
    { id: "unstored" },
    "A recent change, such as revoking a device, isn’t stored yet. It has taken effect, but a restart of the service would undo it. The disk may be full: see the service’s log.",
  ),
  code: make(
    "label",
    { class: "field" },
    "Pairing code",
    make("input", {
      name: "code",
      class: "code",
      required: "",
      autocomplete: "off",
      autocapitalize: "off",
      spellcheck: "false",
    }),
  ),
};

for (const [name, part] of Object.entries(PARTS))
  document.querySelector(`[data-part=${name}]`)?.replaceWith(part);
