/** @import {Device, Result} from "./protocol.js" */
/** @import {Roster} from "./roster.js" */
import { setBadge } from "./badge.js";
import { element, fromTemplate, Rows, sentence, setText } from "./dom.js";

function makeRow() {
  const root = fromTemplate("#result-row");
  /** @param {Result} result */
  const update = ({ name, decision, reason }) => {
    setText(element(".name", root), name);
    setText(element(".reason", root), sentence(reason));
    setBadge(element(".badge", root), decision);
  };
  return { root, update };
}

/**
 * Whether the wearable is still as the result left it.
 * @param {Result & {then?: Device}} result
 * @param {Device | undefined} wearable
 */
function stillHolds({ decision, then }, wearable) {
  if (!wearable || wearable.matching) return false;
  if (decision === "accept") return wearable.state === "enrolling" || wearable.state === "trusted";
  return wearable.state === then?.state && wearable.connected === then?.connected;
}

/** How each wearable's last match ended. Once it has changed since, that is gone for good. */
export class Results {
  #rows = new Rows(element("#results"), makeRow);
  /** @type {(Result & {then?: Device})[]} */
  #results = [];
  #roster;

  /** @param {Roster} roster */
  constructor(roster) {
    this.#roster = roster;
  }

  /** @param {Result} result */
  add(result) {
    this.#results.push({ ...result, then: this.#roster.get(result.id) });
    this.noteChange();
  }

  clear() {
    this.#results = [];
    this.noteChange();
  }

  noteChange() {
    this.#results = this.#results.filter((each) => stillHolds(each, this.#roster.get(each.id)));
    this.#rows.show(this.#results);
  }
}
