/** @import {Page} from "playwright-core" */
import assert from "node:assert/strict";
import { test } from "node:test";

import { Dashboard } from "./dashboard.js";
import { fakeBluetooth, rawFrame } from "./fake-sensor.js";
import { Phone } from "./phone.js";
import { Stage, until } from "./stage.js";

/** @param {Page} page */
const fitsItsWidth = (page) =>
  page.evaluate(() => document.documentElement.scrollWidth <= innerWidth);

test(
  "the dashboard needs a login link, which works once",
  Stage.of(async (stage) => {
    const { link, origin } = await stage.serve();
    const context = await stage.launch();
    const { page } = await Dashboard.open(context, link);
    assert.equal(page.url(), `${origin}/`);
    await page.reload();
    await page.getByText("No wearables yet").waitFor();

    await page.getByRole("button", { name: "Log out" }).click();
    await page.getByText("samepulse serve --new-link").waitFor();
    await page.goto(link);
    await page.locator("#login-problem", { hasText: /link|code/ }).waitFor();
    assert.equal(await page.evaluate(() => localStorage.length), 0);
  }),
);

test(
  "names stay text, and the camera films only from an accepted passkey to the look's end",
  Stage.of(async (stage) => {
    const name = `<img src=x onerror=alert(1)><b>"Ring"</b>&amp;${"w".repeat(18)}`;
    const { link } = await stage.serve();
    const context = await stage.launch();
    const dashboard = await Dashboard.open(context, link);
    await dashboard.page.setViewportSize({ width: 320, height: 800 });
    const phone = await Phone.open(context, (await dashboard.offer("Phone", "<b>Phone</b>")).link);
    await phone.says("Pair as “<b>Phone</b>”");
    await phone.pairWithPasskey();
    await phone.says("Nothing to unlock");
    await phone.page.getByRole("button", { name: "Unlock" }).click({ force: true });

    await dashboard.stream(stage, name, stage.simulate("ring.csv", "--duration=900"));
    await phone.says("1 wearable asks to be unlocked");
    await dashboard.page.locator("#history").getByText(name).waitFor();
    for (const { page } of [dashboard, phone]) {
      await page.locator("#wearables").getByText(name, { exact: true }).waitFor();
      assert.equal(await page.locator("main img[onerror], main b").count(), 0);
      assert.ok(await fitsItsWidth(page));
    }

    await phone.forge(true);
    await phone.unlock();
    await phone.page.locator("#problem", { hasText: /passkey/i }).waitFor();
    assert.deepEqual(await phone.cameras(), ["tested"]);
    await phone.forge(false);

    // As Safari does, when the tap lies too far back.
    await phone.page.evaluate(() => {
      navigator.credentials.get = () => {
        Reflect.deleteProperty(navigator.credentials, "get");
        return Promise.reject(new DOMException("No user gesture", "NotAllowedError"));
      };
    });
    await phone.unlock();
    await phone.tap("Use passkey");
    await phone.says("No face");
    assert.deepEqual(await phone.cameras(), ["tested", "tested", "live"]);
    await phone.tap("Cancel");
    await until("the camera is off", async () => (await phone.cameras())[2] === "ended");

    await phone.unlock();
    await phone.says("No face");
    await phone.page.evaluate(() => {
      Object.defineProperty(document, "hidden", { value: true });
      document.dispatchEvent(new Event("visibilitychange"));
    });
    await phone.says("this page was hidden");
    await until("the camera is off", async () => (await phone.cameras())[4] === "ended");

    const closedFor = await phone.page.evaluate(() => {
      /** @type {WebSocket} */
      const socket = Reflect.get(window, "sockets").latest;
      socket.send(new Uint8Array(100));
      return new Promise((resolve) =>
        socket.addEventListener("close", ({ reason }) => resolve(reason)),
      );
    });
    assert.equal(closedFor, "messages must be text");

    await dashboard
      .card(name)
      .getByRole("button", { name: `Revoke ${name}` })
      .waitFor();
    await dashboard.page.getByRole("button", { name: "Revoke <b>Phone</b>" }).click();
    await dashboard.page.getByRole("dialog").getByRole("button", { name: "Revoke" }).click();
    await phone.says("This phone is no longer paired");
  }),
);

test(
  "the Bluetooth page forwards Polar and UART sensors, and says why others can't be used",
  Stage.of(async (stage) => {
    const context = await stage.launch();
    const dashboard = await Dashboard.open(context, (await stage.serve()).link);
    const card = dashboard.card("Band");
    const page = await context.newPage();
    await page.addInitScript(fakeBluetooth);
    let requests = 0;
    page.on("websocket", (socket) =>
      socket.on("framesent", ({ payload }) => (requests += Number(payload.includes("unlock")))),
    );
    await page.goto((await dashboard.offer("Wearable", "Band")).link);

    const choose = async (/** @type {string} */ service) => {
      await page.evaluate((uuid) => (Reflect.get(window, "sensor").service = uuid), service);
      await page.getByRole("button", { name: "Choose a sensor" }).click();
    };
    const pulse = (/** @type {number} */ row) => Math.round(1000 * Math.exp(Math.sin(0.15 * row)));
    /**
     * Plays ten rows at a time, at 50 a second, until the dashboard draws them, and the bridge has
     * renewed its request.
     * @param {(rows: number[]) => Uint8Array} encode
     */
    const play = async (encode) => {
      const start = performance.now();
      let sent = 0;
      requests = 0;
      await until("the dashboard draws the wave", async () => {
        for (; 20 * (sent + 10) < performance.now() - start; sent += 10) {
          const bytes = encode(Array.from({ length: 10 }, (_, row) => sent + row));
          await page.evaluate((all) => Reflect.get(window, "sensor").notify(all), [...bytes]);
        }
        const outline = (await card.locator(".wave path").getAttribute("d")) ?? "";
        return new Set(outline.match(/ [\d.]+/g)).size > 20 && requests > 1;
      });
      await card.getByText("Asks to be unlocked").waitFor();
      await page.locator("#state", { hasText: "Locked" }).waitFor();
      await page.getByText("Waiting for the sensor").waitFor();
      await page.evaluate(() => Reflect.get(window, "sensor").drop());
      await page.getByText("The sensor disconnected").waitFor();
      await card.getByText("Not connected.").waitFor();
    };

    await choose("0000180d");
    await page.getByRole("alert").getByText("no waveform").waitFor();

    await page.evaluate(() => (Reflect.get(window, "sensor").isOnCharger = true));
    await choose("fb005c80");
    await page.getByRole("alert").getByText("take it off the charger").waitFor();
    await page.evaluate(() =>
      Object.assign(Reflect.get(window, "sensor"), { isOnCharger: false, commands: [] }),
    );

    await choose("fb005c80");
    await play((rows) =>
      rawFrame(
        10n ** 18n + BigInt(rows[9]) * 20_000_000n,
        rows.map((row) => [-pulse(row), -pulse(row), -pulse(row), 5]),
      ),
    );
    const start = [2, 1, 0, 1, 55, 0, 1, 1, 22, 0, 4, 1, 4];
    assert.deepEqual(await page.evaluate(() => Reflect.get(window, "sensor").commands), [
      [1, 1],
      start,
      [3, 1],
      start,
      [1, 2],
    ]);

    await choose("6e400001");
    await play((rows) =>
      Buffer.from(rows.map((row) => `IR[${pulse(row)}] R[${pulse(row)}]\r\n`).join("")),
    );
  }),
);
