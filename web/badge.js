/** @import {Status} from "./link.js" */
import { element, setText } from "./dom.js";

/**
 * Each has its own word and shape, so that colour is never the only sign.
 * @type {Record<string, [label: string, icon: string, tone: string]>}
 */
const BADGES = {
  locked: ["Locked", "lock", "plain"],
  enrolling: ["Enrolling", "hourglass", "busy"],
  trusted: ["Trusted", "shield", "good"],
  doubt: ["In doubt", "question", "warning"],
  unknown: ["Unknown", "unplugged", "plain"],
  accept: ["Matched", "check", "good"],
  reject: ["No match", "cross", "bad"],
  retry: ["Try again", "again", "warning"],
  paired: ["Paired", "plus", "plain"],
  recovered: ["Back in", "again", "warning"],
  revoked: ["Revoked", "cross", "plain"],
  refused: ["Refused", "cross", "bad"],
  up: ["Live", "pulse", "good"],
  down: ["Offline", "unplugged", "bad"],
};

/**
 * Makes `target` show a state, a decision or an event.
 * @param {HTMLElement} target
 * @param {string} name
 */
export function setBadge(target, name) {
  if (target.dataset.badge === name) return;
  const [label, icon, tone] = BADGES[name] ?? [name, "pulse", "plain"];
  Object.assign(target.dataset, { badge: name, icon, tone });
  setText(target, label);
}

/**
 * Shows the link's status in the page's header, and the page's `[data-status]` banner for it.
 * @param {Status} [status] None, if there is no link.
 */
export function showLinkStatus(status) {
  const badge = element("#status");
  badge.hidden = !status || status === "revoked";
  setBadge(badge, status === "up" ? "up" : "down");
  for (const banner of document.querySelectorAll("[data-status]")) {
    banner.toggleAttribute("hidden", banner.getAttribute("data-status") !== status);
  }
}
