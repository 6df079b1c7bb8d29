// Each place where a new user could get stuck says what to do next, and that works.
import assert from "node:assert/strict";
import { test } from "node:test";

import { Dashboard } from "./dashboard.js";
import { fakeBluetooth } from "./fake-sensor.js";
import { Phone, PIN } from "./phone.js";
import { firstLine, Stage } from "./stage.js";

test(
  "the command on the login page gives a link that logs in",
  Stage.of(async (stage) => {
    const { page } = await Dashboard.open(await stage.launch(), (await stage.serve("--demo")).link);
    await page.getByRole("button", { name: "Log out" }).click();
    const command = await page.locator("#new-link", { hasText: "--demo" }).innerText();
    await page.goto(await firstLine(stage.paste(command)));
    await page.locator("#status", { hasText: "Live" }).waitFor();
  }),
);

test(
  "the Bluetooth page spends a code only on a sensor",
  Stage.of(async (stage) => {
    const context = await stage.launch();
    const dashboard = await Dashboard.open(context, (await stage.serve()).link);
    const page = await context.newPage();
    await page.addInitScript(fakeBluetooth);
    await page.goto((await dashboard.offer("Wearable", "Band")).link.replace("#", "?no-adapter#"));
    await page.getByText("no Bluetooth adapter").waitFor();
    await page.evaluate(() => history.replaceState(null, "", location.pathname + location.hash));
    await page.getByRole("button", { name: "Try again" }).click();

    const choose = page.getByRole("button", { name: "Choose a sensor" });
    await choose.click();
    await page.getByText("No sensor was chosen").waitFor();
    assert.equal(await page.evaluate(() => localStorage.getItem("samepulse.wearables")), null);
    await page.evaluate(() => (Reflect.get(window, "sensor").service = "6e400001"));
    await choose.click();
    await dashboard.shows("Band", "Locked");

    await page.getByRole("button", { name: "Disconnect and lock" }).click();
    await page.evaluate(() => (location.hash = "code=AAAAA-AAAAA"));
    await page.getByText("The code is wrong").waitFor();
    await page.getByRole("button", { name: "Back to your wearables" }).click();
    await choose.waitFor();
  }),
);

test(
  "a phone asks for no PIN while it has no camera, spends none on a busy one, and a bad link leads back home",
  Stage.of(async (stage) => {
    const { link, origin } = await stage.serve();
    const context = await stage.launch();
    const dashboard = await Dashboard.open(context, link);
    await dashboard.stream(
      stage,
      "Ring",
      stage.simulate(`Zoë's $(ring) | 1.csv`, "--duration=300"),
    );
    const phone = await Phone.withPin(context, dashboard, "Phone");
    await phone.says("1 wearable asks to be unlocked");

    await phone.page.evaluate(() => {
      navigator.mediaDevices.enumerateDevices = async () => [];
      navigator.mediaDevices.dispatchEvent(new Event("devicechange"));
    });
    await phone.says("This device has no camera. Plug one in");
    assert.ok(await phone.pinField.isHidden());
    assert.ok(await phone.button("Unlock").isDisabled());
    await phone.page.evaluate(() =>
      Reflect.deleteProperty(navigator.mediaDevices, "enumerateDevices"),
    );
    await phone.pinField.waitFor();

    await phone.page.evaluate(() => {
      const { mediaDevices } = navigator;
      const { getUserMedia } = mediaDevices;
      mediaDevices.getUserMedia = () => {
        Object.assign(mediaDevices, { getUserMedia });
        return Promise.reject(new DOMException("Device in use", "NotReadableError"));
      };
    });
    await phone.unlock(PIN);
    await phone.says("Another program was using the camera");
    assert.doesNotMatch(phone.sent.join(), /"look"/);
    await phone.unlock();
    await phone.says("No face");
    assert.equal(await phone.pinField.inputValue(), "");
    await phone.tap("Cancel");

    await phone.page.goto(`${origin}/phone#code=AAAAA-AAAAA`);
    await phone.says("The code is wrong");
    await phone.tap("Back to your wearables");
    await phone.says("1 wearable asks to be unlocked");
  }),
);
