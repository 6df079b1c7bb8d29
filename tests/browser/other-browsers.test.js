// The pages' story, in one tab, since a look ends when its page is hidden.
/** @import {Tab} from "./other-browsers.js" */
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import { drawCamera, timeFrames } from "./drawn-camera.js";
import { SteppedWearable } from "./in-step.js";
import { firefox, webkit } from "./other-browsers.js";
import { MOST_LOOKS, PIN } from "./phone.js";
import { Stage, until } from "./stage.js";

/** @param {Tab} tab */
function userOf(tab) {
  /** Runs a function in the page. @type {(action: Function, ...values: unknown[]) => Promise<any>} */
  const run = async (action, ...values) =>
    JSON.parse(
      await tab.evaluate(
        `(async () => JSON.stringify(await (${action})(...${JSON.stringify(values)}) ?? null))()`,
      ),
    );
  /** Of the first element that shows. @type {(selector: string) => Promise<string>} */
  const text = (selector) =>
    run((/** @type {string} */ wanted) => {
      const all = [.../** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll(wanted))];
      return all.find((each) => each.getClientRects().length > 0)?.innerText ?? "";
    }, selector);
  /** @type {(pattern: RegExp, selector?: string) => Promise<void>} */
  const sees = (pattern, selector = "body") =>
    until(`${selector} shows ${pattern}`, async () => pattern.test(await text(selector))).catch(
      async (error) => assert.fail(`${error.message}:\n${await text("body")}`),
    );
  /** @type {(selector: string, properties?: object) => Promise<void>} */
  const set = (selector, properties) =>
    run(
      (/** @type {string} */ wanted, /** @type {object | null} */ changes) => {
        const found = /** @type {HTMLElement} */ (document.querySelector(wanted));
        return changes ? void Object.assign(found, changes) : found.click();
      },
      selector,
      properties,
    );
  return {
    run,
    text,
    sees,
    tap: (/** @type {string} */ selector) => set(selector),
    fill: (/** @type {string} */ selector, /** @type {string} */ value) => set(selector, { value }),
  };
}

/**
 * @param {(stage: Stage) => Promise<Tab>} launch
 * @param {"passkey" | "pin"} proof
 */
const story = (launch, proof) =>
  Stage.of(async (stage) => {
    const recording = stage.simulate("ring.csv", "--seed=1", "--duration=400");
    const skin = stage.simulate("skin.csv", "--seed=1", "--duration=400", "--sensor=camera");
    const { link, origin } = await stage.serve();
    const tab = await launch(stage);
    const user = userOf(tab);
    const fitsItsWidth = () => user.run(() => document.documentElement.scrollWidth <= innerWidth);
    /** @type {(kind: string, name: string) => Promise<string>} */
    const offer = async (kind, name) => {
      await user.tap(kind === "phone" ? "#pair-phone" : ".pair-wearable");
      await user.fill("dialog[open] [name=name]", name);
      if (kind === "phone") await user.tap(`dialog[open] [value=${proof}]`);
      await user.tap("dialog[open] form .primary");
      await user.sees(/\w{5}/, "#code");
      return user.text("#code");
    };

    await tab.go(link);
    await user.sees(/No wearables yet/);
    const body = JSON.stringify({ code: await offer("wearable", "Ring") });
    const { token } = await (await fetch(`${origin}/api/pair`, { method: "POST", body })).json();
    const startMs = Date.now();
    new SteppedWearable(stage, { origin, token, recording });
    await user.sees(/Asks to be unlocked/);

    await tab.go(`${origin}/phone#code=${await offer("phone", "Phone")}`);
    await user.sees(/Pair as “Phone”/);
    if (proof === "pin") {
      for (const name of ["pin", "again"]) await user.fill(`#proof-form [name=${name}]`, PIN);
    }
    await user.tap("#proof-form .primary");
    const unlock = async () => {
      await user.sees(/1 wearable asks to be unlocked/);
      await user.fill("#pin", PIN);
      await user.tap("#unlock");
      await user.sees(/./, "#advice");
    };

    if (launch === webkit) await user.run(timeFrames);
    // The browser's own fake camera shows a pattern, which in WebKit is mostly black.
    await unlock();
    await user.sees(/No face|Too dark/, "#advice");
    assert.ok(await fitsItsWidth());
    await user.tap("#cancel");

    const rows = readFileSync(skin, "utf8").match(/^\d.*/gm) ?? [];
    await user.run(
      drawCamera,
      rows.map((row) => row.split(",").map(Number)),
      startMs,
    );
    for (let look = 0; look < MOST_LOOKS && !/Matched/.test(await user.text("#results")); ++look) {
      await unlock();
      await user.sees(/^$/, "#cancel");
      console.log(await user.text("#results"), await user.text("#problem"));
    }
    assert.match(await user.text("#results"), /Matched/);

    await tab.go(origin);
    await user.sees(/Matched/, "#history");
    await user.run(() => document.querySelector("#wearables li")?.scrollIntoView());
    await until("the wave is drawn", () =>
      user.run(() => Number(document.querySelector(".wave path")?.getAttribute("d")?.length) > 100),
    );
    assert.ok(await fitsItsWidth());
    await user.tap("[aria-label='Revoke Phone']");
    await user.sees(/This locks Ring/, "dialog[open]");
    await user.tap("dialog[open] .danger");
    await user.sees(/Locked/, "#wearables .badge");

    await tab.go(`${origin}/bluetooth`);
    await user.sees(/This browser has no Bluetooth/);
  });

test("Firefox pairs, unlocks by a passkey and a look, and revokes", story(firefox, "passkey"));
// WebKitGTK has no passkeys.
test("WebKit pairs, unlocks by a PIN and a look, and revokes", story(webkit, "pin"));
