/** @import {BrowserContext, Page} from "playwright-core" */
/** @import {Stage} from "./stage.js" */

/** The dashboard, as its owner uses it. */
export class Dashboard {
  /** @param {Page} page */
  constructor(page) {
    this.page = page;
  }

  /**
   * @param {BrowserContext} context
   * @param {string} link
   */
  static async open(context, link) {
    const page = await context.newPage();
    await page.goto(link);
    await page.locator("#status", { hasText: "Live" }).waitFor();
    return new Dashboard(page);
  }

  /** @param {string} name */
  card(name) {
    return this.page.getByRole("listitem", { name, exact: true });
  }

  /** @param {string} name */
  state(name) {
    return this.card(name).locator(".badge").innerText();
  }

  /**
   * @param {string} name
   * @param {string | RegExp} state
   */
  shows(name, state) {
    return this.card(name).locator(".badge", { hasText: state }).waitFor();
  }

  /**
   * Makes a code. The dialog stays open until the code is used.
   * @param {"Wearable" | "Phone"} kind
   * @param {string} name
   * @param {"Passkey" | "PIN"} [proof]
   */
  async offer(kind, name, proof) {
    await this.page.getByRole("button", { name: "Pair a wearable" }).click();
    const dialog = this.page.getByRole("dialog");
    await dialog.getByRole("radio", { name: kind, exact: true }).check();
    await dialog.getByLabel("Name").fill(name);
    if (proof) await dialog.getByRole("radio", { name: new RegExp(`^${proof}`) }).check();
    await dialog.getByRole("button", { name: "Make a code" }).click();
    await dialog.locator("#code").waitFor();
    const text = async (/** @type {string} */ id) => (await dialog.locator(id).textContent()) ?? "";
    return { code: await text("#code"), link: await text("#link") };
  }

  /**
   * Plays a recording as a new wearable, with the command that the dialog shows.
   * @param {Stage} stage
   * @param {string} name
   * @param {string} recording
   * @param {(command: string) => string} [adjust]
   */
  async stream(stage, name, recording, adjust = (command) => command) {
    await this.offer("Wearable", name);
    await this.page.getByLabel("A serial port or a recording").fill(recording);
    stage.paste(adjust((await this.page.locator("#stream-line").textContent()) ?? ""));
    await this.card(name).getByText("Asks to be unlocked").waitFor();
  }

  /** Pairs a wearable over HTTP, and gives its token. @param {string} name */
  async pairWearable(name) {
    const { code } = await this.offer("Wearable", name);
    const { token } = await this.page.evaluate(async (body) => {
      const headers = { "Content-Type": "application/json" };
      return (await fetch("/api/pair", { method: "POST", headers, body })).json();
    }, JSON.stringify({ code }));
    return String(token);
  }
}
