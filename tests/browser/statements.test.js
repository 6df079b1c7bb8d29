// What a page says is true now, and nothing is lost without a word. demo.test.js has the cases that
// need a match.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import { Dashboard } from "./dashboard.js";
import { Phone, PIN } from "./phone.js";
import { Stage, until } from "./stage.js";

test(
  "a lost connection is forgotten once it is back, and a wait counts down from its failure",
  Stage.of(async (stage) => {
    const context = await stage.launch();
    const dashboard = await Dashboard.open(context, (await stage.serve("--demo")).link);
    const phone = await Phone.withPin(context, dashboard, "Phone");
    await phone.says("3 wearables ask to be unlocked");
    await phone.unlock(PIN);
    await phone.page.locator("#filming").waitFor();
    await phone.blockSockets(true);
    await phone.says("Not connected");
    await phone.blockSockets(false);
    await phone.says("3 wearables ask to be unlocked");
    assert.equal(await phone.page.locator("#problem").innerText(), "");

    for (let failure = 0; failure < 5; ++failure) {
      await phone.unlock("000000");
      await until("the PIN is judged", async () => (await phone.pinField.inputValue()) === "");
      await phone.says("Wrong PIN");
    }
    const title = phone.page.getByRole("heading", { name: /^Try again in \d+ s$/ });
    const seconds = async () => Number(/\d+/.exec(await title.innerText()));
    const first = await seconds();
    assert.ok(await phone.button("Unlock").isDisabled());
    await dashboard.page.getByText(/may try again in \d+ s/).waitFor();
    await until("the wait counts down", async () => (await seconds()) < first);
  }),
);

test(
  "a new link asks before it replaces a pairing, and logging out needs no service",
  Stage.of(async (stage) => {
    const service = await stage.serve();
    const context = await stage.launch();
    const dashboard = await Dashboard.open(context, service.link);
    const phone = await Phone.withPin(context, dashboard, "Old");
    const { link } = await dashboard.offer("Phone", "New");
    await phone.page.goto(link);
    await phone.says("It is paired as “Old”");
    await phone.says("the old pairing is revoked, and the wearables that it unlocked will lock");
    await phone.tap("Keep the old one");
    await phone.page.locator("#status", { hasText: "Live" }).waitFor();
    await phone.page.goto(link);
    await phone.tap("Replace it");
    const revokeOld = dashboard.page.getByLabel("Revoke Old");
    await revokeOld.waitFor({ state: "attached" });
    await phone.pairWithPasskey();
    await revokeOld.waitFor({ state: "detached" });

    const otherTab = await Dashboard.open(context, service.origin);
    service.child.kill();
    await service.ended;
    await dashboard.page.getByRole("button", { name: "Log out" }).click();
    await dashboard.page.getByText("The service couldn't be told").waitFor();
    await otherTab.page.getByText("Log in with your link").waitFor();
    await stage.serve("--port", new URL(service.origin).port);
    await dashboard.page.reload();
    await dashboard.page.getByText("Log in with your link").waitFor();
  }),
);

test(
  "the warning of a full disk lasts as long as the disk is full",
  Stage.of(async (stage) => {
    const service = await stage.serve();
    const context = await stage.launch();
    const dashboard = await Dashboard.open(context, service.link);
    await dashboard.pairWearable("Ring");
    const phone = await Phone.withPin(context, dashboard, "Phone");
    const limitFiles = (/** @type {string} */ bytes) =>
      execFileSync("prlimit", [`--pid=${service.child.pid}`, `--fsize=${bytes}:`]);
    const warnings = [dashboard, phone].map(({ page }) => page.getByText("isn’t stored yet"));

    limitFiles("0");
    await dashboard.page.getByRole("button", { name: "Revoke Ring" }).click();
    await dashboard.page.getByRole("dialog").getByRole("button", { name: "Revoke" }).click();
    await dashboard.page.reload();
    for (const warning of warnings) await warning.waitFor();
    limitFiles("unlimited");
    for (const warning of warnings) await warning.waitFor({ state: "hidden" });
  }),
);

test(
  "the history says where it stops, pages, and exports names as text",
  Stage.of(async (stage) => {
    const { page } = await Dashboard.open(await stage.launch(), (await stage.serve()).link);
    await page.evaluate(async () => {
      const headers = { Authorization: `Bearer ${localStorage.getItem("samepulse.owner")}` };
      /** @type {(method: string, path: string, body?: object) => Promise<any>} */
      const call = async (method, path, body) => {
        const answer = await fetch(path, { method, headers, body: JSON.stringify(body) });
        return answer.status === 429 ? call(method, path, body) : answer.json();
      };
      for (let number = 0; number < 101; ++number) {
        const { code } = await call("POST", "/api/codes", { kind: "app", name: `=${number}` });
        await call("DELETE", `/api/devices/${(await call("POST", "/api/pair", { code })).id}`);
      }
    });
    await page.reload();
    await page.getByText("The latest 200").waitFor();
    await page.getByRole("button", { name: "Show older" }).click();
    await page.getByText("202 in all").waitFor();
    const names = Array.from({ length: 202 }, (_, index) => `=${Math.floor(index / 2)}`);
    assert.deepEqual((await page.locator("#history .name").allTextContents()).reverse(), names);

    const saving = page.waitForEvent("download");
    await page.getByRole("button", { name: "Export as CSV" }).click();
    const [, ...rows] = readFileSync(await (await saving).path(), "utf8")
      .trim()
      .split("\r\n");
    assert.deepEqual(
      rows.map((row) => row.split(",")[1]),
      names.map((name) => `'${name}`),
    );
  }),
);
