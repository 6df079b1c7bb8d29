import assert from "node:assert/strict";
import { test } from "node:test";

import { Dashboard } from "./dashboard.js";
import { Phone, PIN } from "./phone.js";
import { Stage, until } from "./stage.js";
import { Wire } from "./wire.js";

const [RING, EARPHONE, BAND] = ["ring", "earphone", "band"].map((name) => `Simulated ${name}`);

test(
  "the demo unlocks by PIN, vouches, locks the chain, tells it all plainly, and trusts nothing once the service is silent",
  Stage.of(async (stage) => {
    const service = await stage.serve("--demo");
    const wire = await Wire.to(stage, service.origin);
    const context = await stage.launch({ wire });
    const dashboard = await Dashboard.open(context, service.link);
    const { code } = await dashboard.offer("Phone", "Phone", "PIN");

    const phone = await Phone.open(context, `${service.origin}/phone`);
    await phone.page.getByLabel("Pairing code").fill(` ${code.toLowerCase()} `);
    await phone.page.keyboard.press("Enter");
    await phone.says("New PIN");
    await phone.page.keyboard.type(PIN);
    await phone.page.keyboard.press("Tab");
    await phone.page.keyboard.type(`${PIN}\n`);
    await phone.says("3 wearables ask to be unlocked");
    for (const { page } of [dashboard, phone]) await page.getByText("Simulated demo").waitFor();

    await phone.unlock("314159");
    await phone.says("Wrong PIN");
    const verdicts = await phone.lookAt([RING, EARPHONE, BAND], PIN);
    assert.deepEqual(verdicts, { [RING]: "Matched", [EARPHONE]: "Matched", [BAND]: "No match" });
    assert.deepEqual(await phone.cameras(), []);

    await dashboard.shows(RING, "Trusted");

    // A vouch looks like a look, and is offered only while it can work.
    const vouch = phone.button(`Let ${RING} vouch for those that ask`);
    const vouching = dashboard.page.getByRole("switch", { name: "Vouching" });
    const result = (/** @type {string} */ name) =>
      phone.page.locator("#results li", { hasText: name });
    assert.ok(await vouch.isHidden());
    await vouching.press("Space");
    await vouch.click();
    await phone.says(`${RING} is vouching for ${BAND}`);
    assert.ok(await phone.page.getByRole("progressbar").isVisible());
    assert.ok(await vouch.isHidden());
    await dashboard.card(RING).getByRole("progressbar", { name: "Time used" }).waitFor();
    await phone.tap("Cancel");
    await result(BAND).getByText("cancelled").waitFor();

    const toOwner = dashboard.card(BAND).getByRole("button", { name: "Owner" });
    await toOwner.press("Enter");
    await dashboard.card(BAND).getByRole("button", { name: "Owner", pressed: true }).waitFor();
    assert.ok(await toOwner.evaluate((button) => button === document.activeElement));

    await vouch.click();
    await dashboard.card(BAND).getByText(`Vouched for by ${RING}`).waitFor();
    await phone.says("Nothing to unlock");
    assert.equal(await phone.page.getByRole("button", { name: "vouch" }).count(), 0);

    // Nothing locks without a word.
    await dashboard.page.getByRole("button", { name: "Revoke Phone" }).click();
    await dashboard.page.getByText(`This locks ${RING}, ${EARPHONE} and ${BAND}.`).waitFor();
    await dashboard.page.keyboard.press("Escape");
    await vouching.press("Space");
    await dashboard.page.getByText(`This locks ${BAND}.`).waitFor();
    await dashboard.page.keyboard.press("Escape");

    // A card off the screen gets no wave, and claims nothing of it.
    await dashboard.shows(EARPHONE, "Trusted");
    await dashboard.page.setViewportSize({ width: 1000, height: 100 });
    await dashboard.page.evaluate(() => scrollTo(0, 0));
    await dashboard.card(EARPHONE).locator("path:not([d])").waitFor({ state: "attached" });
    assert.deepEqual(
      await dashboard.card(EARPHONE).locator(".quality, .evidence").allInnerTexts(),
      ["–", "–"],
    );
    await dashboard.page.setViewportSize({ width: 1000, height: 1200 });

    await dashboard.card(RING).getByRole("button", { name: "Nobody" }).click();
    await dashboard.shows(RING, "Locked");
    await dashboard.shows(BAND, "Locked");
    await dashboard.shows(EARPHONE, "Trusted");
    const ticks = () => dashboard.page.locator("#guide .done:visible").count();
    assert.equal(await ticks(), 3, "a take-off is no hand-over");

    await result(EARPHONE).getByText("Matched").waitFor();
    await dashboard.card(EARPHONE).getByRole("button", { name: "Stranger" }).click();
    await phone.page
      .getByRole("listitem", { name: EARPHONE })
      .getByText(/^(In doubt|Locked)$/)
      .waitFor();
    assert.equal(await phone.page.locator("#results li").count(), 0);
    await until("the guide ticks the hand-over", async () => (await ticks()) === 4);

    await dashboard.card(RING).getByText("No pulse").waitFor();
    const height = await dashboard
      .card(RING)
      .locator("path")
      .evaluate((line) => line.getBoundingClientRect().height);
    assert.ok(height < 15, "with no pulse, the line is flat");
    for (const { page } of [dashboard, phone])
      assert.doesNotMatch(await page.locator("body").innerText(), /token|\bholes?\b|proof|score/i);

    // The sockets stay open, and only the silence tells.
    wire.silence(true);
    for (const { page } of [dashboard, phone]) {
      await page.locator("#status", { hasText: "Offline" }).waitFor();
      const states = await page.locator("#wearables .badge").allTextContents();
      assert.deepEqual(states, ["Unknown", "Unknown", "Unknown"]);
    }
    wire.silence(false);
    await dashboard.shows(RING, "Locked");
  }),
);
