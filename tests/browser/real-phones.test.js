// What real phones do that a desktop's browser doesn't.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import { Dashboard } from "./dashboard.js";
import { Phone, PIN } from "./phone.js";
import { LAN_NAME, Stage } from "./stage.js";

test(
  "by address a PIN works and a passkey says why not, and a socket that never opens blames the certificate",
  Stage.of(async (stage) => {
    const { link } = await stage.serve("--demo", "--lan", "--hostname", LAN_NAME);
    const authority = stage.path(`state/certificates/${LAN_NAME}/authority.crt`);
    const context = await stage.launch({ authority });
    const dashboard = await Dashboard.open(context, link);
    /** @param {"Passkey" | "PIN"} proof */
    const byAddress = async (proof) =>
      (await dashboard.offer("Phone", "Phone", proof)).link.replace(LAN_NAME, "127.0.0.1");

    const phone = await Phone.open(context, await byAddress("Passkey"));
    await phone.says(`Passkeys work only when this page is opened at ${LAN_NAME}`);
    await dashboard.page.keyboard.press("Escape");
    await phone.page.goto(await byAddress("PIN"));
    await phone.pairWithPin();
    await phone.says("3 wearables ask to be unlocked");
    await phone.unlock(PIN);
    await phone.page.locator("#filming").waitFor();

    await phone.blockSockets(true);
    await phone.says("doesn’t trust its certificate");
    const saving = phone.page.waitForEvent("download");
    await phone.page.getByRole("link", { name: "its authority" }).click();
    assert.deepEqual(readFileSync(await (await saving).path()), readFileSync(authority));
    await phone.blockSockets(false);
    await phone.says("3 wearables ask to be unlocked");
    assert.ok(await phone.page.getByText("its certificate").isHidden());
  }),
);

test(
  "a phone that its browser has forgotten gets back in with its passkey, which may be slow",
  Stage.of(async (stage) => {
    const context = await stage.launch();
    const dashboard = await Dashboard.open(context, (await stage.serve("--demo")).link);
    const phone = await Phone.open(context, (await dashboard.offer("Phone", "Phone")).link);
    await phone.pairWithPasskey();
    await phone.page.evaluate(() => localStorage.removeItem("samepulse.phone"));
    await phone.page.reload();
    await phone.says("this browser has forgotten it");

    await phone.forge(true);
    await phone.tap("Get back in with your passkey");
    await phone.says("not the one that was paired");
    await phone.forge(false);
    await phone.tap("Get back in with your passkey");
    await phone.says("3 wearables ask to be unlocked");
    await dashboard.page.locator("#history").getByText("got back in with its passkey").waitFor();

    // The browser gives up after a minute, by when the service has dropped its challenge.
    await phone.page.evaluate(() => {
      const { credentials } = navigator;
      const [get, now] = [credentials.get.bind(credentials), performance.now.bind(performance)];
      let stale = "";
      credentials.get = async (options) => {
        const challenge = String(options?.publicKey?.challenge);
        if (stale && challenge !== stale) return get(options);
        stale = challenge;
        performance.now = () => now() + 60_000;
        throw new DOMException("Timed out", "NotAllowedError");
      };
    });
    await phone.unlock();
    await phone.tap("Use passkey");
    await phone.page.locator("#filming").waitFor();
  }),
);
