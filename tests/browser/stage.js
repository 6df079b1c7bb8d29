// The programs of one test: the service, Chromium, and whatever else it starts.
/** @import {BrowserContext} from "playwright-core" */
/** @import {Wire} from "./wire.js" */
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

const inTree = (/** @type {string} */ path) =>
  fileURLToPath(new URL(`../../${path}`, import.meta.url));
const PROGRAM = process.env.SAMEPULSE_PROGRAM ?? inTree("build/bin/samepulse");
/** As in the C++ tests, the environment overrules the folder that CMake was given. */
export const SHARED =
  process.env.SAMEPULSE_SHARED ?? process.env.SAMEPULSE_USUAL_SHARED ?? inTree("../shared");

/** Only a failure waits this long. */
export const PATIENCE_MS = 120_000;
/** The name under which a service with `--lan` is reached. It leads to loopback. */
export const LAN_NAME = "samepulse.test";

/**
 * @param {string} what
 * @param {() => Promise<boolean> | boolean} holds
 */
export async function until(what, holds) {
  const end = performance.now() + PATIENCE_MS;
  while (!(await holds())) {
    assert.ok(performance.now() < end, `Waited in vain until ${what}`);
    await sleep(100);
  }
}

/**
 * What a program prints first, or an empty text if it ends before that.
 * @param {ReturnType<Stage["start"]>} program
 */
export async function firstLine({ child }) {
  const lines = createInterface(child.stdout);
  const [line = ""] = await Promise.race([once(lines, "line"), once(lines, "close")]);
  return String(line);
}

function findChromium() {
  const onPath = (process.env.PATH ?? "")
    .split(delimiter)
    .map((folder) => join(folder, "chromium"));
  const path = process.env.CHROMIUM ?? onPath.find(existsSync);
  assert.ok(path, "No chromium on PATH. Install it, or name it in CHROMIUM.");
  return path;
}

export class Stage {
  folder = mkdtempSync(join(tmpdir(), "samepulse-browser-"));
  /** With no camera weights, whatever the user has installed. */
  #environment = {
    ...process.env,
    SAMEPULSE_MODELS: this.path("models"),
    XDG_CONFIG_HOME: this.path("config"),
    XDG_STATE_HOME: this.path("state-home"),
    // With no attempts, --lan asks no name server.
    RES_OPTIONS: "attempts:0",
  };
  /** @type {(() => unknown)[]} */
  #cleanUps = [() => rmSync(this.folder, { recursive: true, force: true, maxRetries: 5 })];
  /** Uncaught errors, and breaches of the content security policy. @type {string[]} */
  #faults = [];
  /** @type {BrowserContext | undefined} */
  #context;

  /**
   * Runs a test's body, and then stops all that it started.
   * @param {(stage: Stage) => Promise<void>} body
   */
  static of(body) {
    return async () => {
      const stage = new Stage();
      try {
        await body(stage);
        assert.deepEqual(stage.#faults, []);
      } catch (error) {
        await stage.#printPages();
        throw error;
      } finally {
        for (const cleanUp of stage.#cleanUps.reverse()) await cleanUp();
      }
    };
  }

  /** @param {string} name */
  path(name) {
    return join(this.folder, name);
  }

  /** @param {() => unknown} cleanUp */
  atEnd(cleanUp) {
    this.#cleanUps.push(cleanUp);
  }

  /**
   * @param {string} name The file to write.
   * @param {string[]} flags
   */
  simulate(name, ...flags) {
    execFileSync(PROGRAM, ["simulate", "-o", this.path(name), ...flags], { stdio: "pipe" });
    return this.path(name);
  }

  /** Installs a camera network. @param {string} file */
  addModel(file) {
    execFileSync(PROGRAM, ["models", "add", file], { env: this.#environment, stdio: "pipe" });
  }

  /** @param {string[]} words Of a `samepulse` command that runs until it is stopped. */
  start(...words) {
    return this.#spawn(PROGRAM, words);
  }

  /** @param {string} command As a page shows it, for a shell. */
  paste(command) {
    return this.#spawn("sh", ["-c", `exec ${command}`]);
  }

  /**
   * @param {string} program
   * @param {string[]} words
   */
  #spawn(program, words) {
    const child = spawn(program, words, {
      env: this.#environment,
      stdio: ["ignore", "pipe", "inherit"],
    });
    const ended = once(child, "exit");
    this.atEnd(() => child.kill("SIGKILL") && ended);
    return { child, ended };
  }

  /** @param {string[]} flags */
  async serve(...flags) {
    const port = flags.includes("--port") ? [] : ["--port", "0"];
    const service = this.start("serve", ...port, "--state", this.path("state"), ...flags);
    const line = await firstLine(service);
    const link = /https?:\S+#login=\S+/.exec(line)?.[0];
    assert.ok(link, `The service printed no login link: ${line}`);
    return { ...service, link, origin: new URL(link).origin };
  }

  /**
   * @param {{video?: string, authority?: string, wire?: Wire}} [options] The camera's file, whom to
   *   trust, and the way to the service.
   */
  async launch({ video, authority, wire } = {}) {
    const home = this.path("home");
    const database = join(home, ".pki", "nssdb");
    mkdirSync(database, { recursive: true });
    if (authority) {
      const certutil = (/** @type {string[]} */ ...words) =>
        execFileSync("certutil", ["-d", `sql:${database}`, ...words]);
      certutil("-N", "--empty-password");
      certutil("-A", "-t", "C,,", "-n", "samepulse", "-i", authority);
    }
    const rules = [
      ...(wire ? [wire.rule] : []),
      ...[LAN_NAME, "localhost"].map((name) => `MAP ${name} 127.0.0.1`),
      "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    ];
    const browser = await chromium.launch({
      executablePath: findChromium(),
      env: { ...process.env, HOME: home },
      args: [
        "--disable-gpu",
        "--no-proxy-server",
        `--host-resolver-rules=${rules.join(", ")}`,
        "--use-fake-ui-for-media-stream",
        "--use-fake-device-for-media-stream",
        ...(video ? [`--use-file-for-fake-video-capture=${video}`] : []),
      ],
    });
    this.atEnd(() => browser.close());
    // Animations would take the processor from the camera.
    const context = await browser.newContext({
      reducedMotion: "reduce",
      viewport: { width: 1000, height: 800 },
    });
    context.setDefaultTimeout(PATIENCE_MS);
    context.on("weberror", (fault) => this.#faults.push(String(fault.error().stack)));
    context.on("console", (message) => {
      if (/Content.Security.Policy/i.test(message.text())) this.#faults.push(message.text());
    });
    this.#context = context;
    return context;
  }

  async #printPages() {
    console.error(this.#faults.join("\n"));
    for (const page of this.#context?.pages() ?? []) {
      console.error(
        `${page.url()}\n${await page.evaluate(() => document.body.innerText).catch(String)}`,
      );
    }
  }
}
