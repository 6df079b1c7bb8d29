// Firefox and WebKit, which Playwright drives only in builds of its own.
/** @import {AddressInfo} from "node:net" */
/** @import {Readable} from "node:stream" */
/** @import {Stage} from "./stage.js" */
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { createInterface } from "node:readline";
import WebSocket from "ws";

import { until } from "./stage.js";

/**
 * One tab.
 * @typedef {object} Tab
 * @property {(address: string) => Promise<unknown>} go
 * @property {(expression: string) => Promise<string>} evaluate As on a tap. It must give a text.
 */

const FIREFOX_SETTINGS = {
  "media.navigator.streams.fake": true,
  "media.navigator.permission.disabled": true,
  "security.webauth.webauthn_enable_softtoken": true,
  "security.webauth.webauthn_enable_usbtoken": false,
  "ui.prefersReducedMotion": 1,
  // It must reach nothing but the service.
  "network.dns.disabled": true,
  "network.trr.mode": 5,
  "network.proxy.type": 0,
  "network.captive-portal-service.enabled": false,
  "network.connectivity-service.enabled": false,
};

/** BiDi has no command for one. It keeps keys, verifies its user, and consents. */
const ADD_AUTHENTICATOR = `Cc["@mozilla.org/webauthn/service;1"].getService(Ci.nsIWebAuthnService)
  .addVirtualAuthenticator("ctap2", "internal", true, true, true, true)`;

/**
 * Starts a program with a home of its own, and ends it with the stage.
 * @param {Stage} stage
 * @param {string[]} command
 * @param {object} [environment]
 */
async function start(stage, [program, ...words], environment = {}) {
  const home = stage.path("home");
  mkdirSync(home, { recursive: true });
  const env = { PATH: process.env.PATH, HOME: home, ...environment };
  const child = spawn(program, words, { env, stdio: ["ignore", "pipe", "pipe"] });
  await once(child, "spawn");
  const ended = once(child, "exit");
  stage.atEnd(() => child.kill() && ended);
  return child;
}

/**
 * @param {Readable} output
 * @param {RegExp} pattern
 * @returns {Promise<string>} Its first match.
 */
function printed(output, pattern) {
  return new Promise((resolve, reject) => {
    createInterface(output)
      .on("line", (line) => pattern.test(line) && resolve(String(pattern.exec(line)?.[0])))
      .on("close", () => reject(new Error(`It ended before it printed ${pattern}`)));
  });
}

/**
 * By WebDriver BiDi, which it speaks itself.
 * @param {Stage} stage
 * @returns {Promise<Tab>}
 */
export async function firefox(stage) {
  const profile = stage.path("profile");
  mkdirSync(profile);
  const settings = Object.entries(FIREFOX_SETTINGS);
  writeFileSync(
    `${profile}/user.js`,
    settings.map(([name, value]) => `user_pref("${name}", ${value});\n`).join(""),
  );
  const program = process.env.FIREFOX ?? "firefox-esr";
  const flags = ["--headless", "--no-remote", "--profile", profile, "--remote-debugging-port=0"];
  const { stdout, stderr } = await start(stage, [
    program,
    ...flags,
    "--remote-allow-system-access",
  ]);
  stdout.resume();
  const socket = new WebSocket(`${await printed(stderr, /ws:\/\/\S+/)}/session`);
  await once(socket, "open");
  stage.atEnd(() => socket.terminate());

  let id = 0;
  /** With no events subscribed to, the next message is the answer. @type {(method: string, params: object) => Promise<any>} */
  const call = async (method, params) => {
    socket.send(JSON.stringify({ id: ++id, method, params }));
    const answer = JSON.parse(String((await once(socket, "message"))[0]));
    assert.equal(answer.type, "success", answer.message);
    return answer.result;
  };
  await call("session.new", { capabilities: {} });
  /** @type {(context: string, expression: string) => Promise<string>} */
  const evaluate = async (context, expression) => {
    const options = { target: { context }, awaitPromise: true, userActivation: true };
    const { result, exceptionDetails } = await call("script.evaluate", { expression, ...options });
    assert.equal(exceptionDetails?.text, undefined);
    return result.value;
  };
  const { contexts } = await call("browsingContext.getTree", { "moz:scope": "chrome" });
  assert.notEqual(
    await evaluate(contexts[0].context, "typeof Cc"),
    "undefined",
    "This Firefox is too old to be given an authenticator. Install the one of bookworm-security.",
  );
  await evaluate(contexts[0].context, ADD_AUTHENTICATOR);
  const { context } = await call("browsingContext.create", { type: "tab" });
  await call("browsingContext.setViewport", { context, viewport: { width: 390, height: 800 } });
  return {
    go: (url) => call("browsingContext.navigate", { context, url, wait: "complete" }),
    evaluate: (expression) => evaluate(context, expression),
  };
}

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = /** @type {AddressInfo} */ (server.address());
  await once(server.close(), "close");
  return port;
}

/**
 * WebKitGTK's MiniBrowser, by classic WebDriver.
 * @param {Stage} stage
 * @returns {Promise<Tab>}
 */
export async function webkit(stage) {
  const screen = await start(stage, ["Xvfb", "-displayfd", "1", "-screen", "0", "500x950x24"]);
  const port = await freePort();
  const driver = await start(stage, ["WebKitWebDriver", "--host=127.0.0.1", `--port=${port}`], {
    DISPLAY: `:${await printed(screen.stdout, /\d+/)}`,
    NO_AT_BRIDGE: "1",
    WEBKIT_DISABLE_COMPOSITING_MODE: "1",
  });
  for (const output of [screen.stderr, driver.stdout, driver.stderr]) output.resume();

  /** @type {(method: string, path: string, body?: object) => Promise<any>} */
  const call = async (method, path, body) => {
    const address = `http://127.0.0.1:${port}${path}`;
    const answer = await fetch(address, { method, body: JSON.stringify(body) });
    const { value } = await answer.json();
    assert.ok(answer.ok, JSON.stringify(value));
    return value;
  };
  await until("WebKit's driver answers", () => call("GET", "/status").then(Boolean, () => false));
  const args = ["--automation", "--enable-mock-capture-devices=true"];
  const { sessionId } = await call("POST", "/session", {
    capabilities: { alwaysMatch: { "webkitgtk:browserOptions": { args } } },
  });
  const session = `/session/${sessionId}`;
  stage.atEnd(() => call("DELETE", session));
  return {
    go: (url) => call("POST", `${session}/url`, { url }),
    evaluate: (expression) =>
      call("POST", `${session}/execute/sync`, { script: `return ${expression}`, args: [] }),
  };
}
