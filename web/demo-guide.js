/** @import {Device} from "./protocol.js" */
/** @import {Roster} from "./roster.js" */
import { element } from "./dom.js";

/** How far a wearable has come in the story. */
const [LOCKED, UNLOCKED, TRUSTED, HANDED_OVER, CAUGHT] = [0, 1, 2, 3, 4];

/**
 * @param {number} stage
 * @param {Device} wearable
 */
function nextStage(stage, { state, wearer }) {
  if (!state) return stage;
  if (state === "locked") return stage === HANDED_OVER && wearer === "stranger" ? CAUGHT : LOCKED;
  if (stage >= TRUSTED && stage !== CAUGHT) return wearer === "stranger" ? HANDED_OVER : TRUSTED;
  return state === "trusted" ? TRUSTED : UNLOCKED;
}

/** The demo's story, which ticks each step off when it has seen it happen. */
export class DemoGuide {
  #root = element("#guide");
  /** By the id of a simulated wearable. @type {Map<number, {stage: number, furthest: number}>} */
  #stories = new Map();

  /** @param {Roster} roster */
  update(roster) {
    this.#root.hidden = !roster.demo;
    let reached = LOCKED;
    for (const wearable of roster.wearables.filter(({ simulated }) => simulated)) {
      const story = this.#stories.get(wearable.id) ?? { stage: LOCKED, furthest: LOCKED };
      story.stage = nextStage(story.stage, wearable);
      story.furthest = Math.max(story.furthest, story.stage);
      this.#stories.set(wearable.id, story);
      reached = Math.max(reached, story.furthest);
    }
    const done = [
      roster.all.some(({ kind }) => kind === "phone"),
      ...[UNLOCKED, TRUSTED, CAUGHT].map((stage) => reached >= stage),
    ];
    this.#root.querySelectorAll("li").forEach((step, index) => {
      element(".done", step).hidden = !done[index];
      step.setAttribute("aria-current", index === done.indexOf(false) ? "step" : "false");
    });
  }
}
