// What a user does with the page.

import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { chromium, expect, type Locator, type Page } from "@playwright/test";
import type * as v from "valibot";
import { toHash } from "../src/link.ts";
import type { State } from "../src/state.ts";
import { chromiumPath, PAGE } from "./places.ts";

export type Linked = v.InferInput<typeof State>;

/** An address that is only ever written down, and never visited. */
export const HOME = "https://example.org/odds.html";

export class User {
  readonly answer: Locator;
  readonly sentences: Locator;
  readonly alerts: Locator;

  constructor(
    readonly page: Page,
    readonly address: string,
  ) {
    this.answer = page.getByRole("region", { name: "Answer" });
    this.sentences = this.answer.locator(".sentences");
    this.alerts = page.getByRole("alert");
  }

  async hasCores(cores: number) {
    await this.page.addInitScript((value) => Object.defineProperty(navigator, "hardwareConcurrency", { value }), cores);
  }

  /** From the next visit on, tells the most workers that have played trials at one time. */
  async watchWorkers(): Promise<() => Promise<number>> {
    await this.page.addInitScript(`{
      const playing = new Set();
      self.mostAtOnce = 0;
      Worker = class extends Worker {
        constructor(url) {
          super(url);
          this.addEventListener("message", () => playing.delete(this));
        }
        postMessage(request) {
          if (request.call === "play") mostAtOnce = Math.max(mostAtOnce, playing.add(this).size);
          super.postMessage(request);
        }
      };
    }`);
    return () => this.page.evaluate("mostAtOnce");
  }

  async follow(state?: Linked) {
    await this.page.goto(this.address + (state ? toHash({ trials: 1000, ...state }) : ""));
  }

  async open(state?: Linked) {
    await this.follow(state);
    await this.settled();
  }

  /** On a busy machine a run may pause before its end, and is then taken on. */
  async settled() {
    const isIdle = () => expect(this.answer).toHaveAttribute("aria-busy", "false", { timeout: 150_000 });
    await isIdle();
    if (await this.answer.getByText(/^Paused after/).isVisible()) {
      await this.button("Keep going").click();
      await expect(this.button("Keep going")).toHaveCount(0);
      await isIdle();
    }
    await expect(this.page.locator("main[aria-busy=true]")).toHaveCount(0);
  }

  button(name: string | RegExp) {
    return this.page.getByRole("button", { name, exact: true });
  }

  box(name: string) {
    return this.page.getByRole("textbox", { name, exact: true });
  }

  list(name: string) {
    return this.page.getByRole("combobox", { name, exact: true });
  }

  async choose(name: string) {
    await this.page.getByRole("radio", { name, exact: true }).check();
  }

  async pick(list: string, typed: string) {
    await this.list(list).fill(typed);
    await this.page.keyboard.press("Enter");
  }

  async type(box: string, text: string) {
    await this.box(box).fill(text);
    await this.page.keyboard.press("Tab");
  }

  async download(button: string): Promise<Buffer> {
    const [file] = await Promise.all([this.page.waitForEvent("download"), this.button(button).click()]);
    return readFileSync(await file.path());
  }

  async upload(label: string, name: string, text: string | Buffer) {
    await this.page.getByLabel(label).setInputFiles({ name, mimeType: "text/plain", buffer: Buffer.from(text) });
  }

  /** Opens a fold by the start of its heading. */
  async unfold(name: string) {
    await this.page
      .locator("details:not([open]) > summary")
      .filter({ hasText: new RegExp(`^${name}`) })
      .click();
  }

  tick(name: string) {
    return this.page.getByRole("checkbox", { name, exact: true });
  }

  /** Opens Share, and from a disk says where the page is. Its links are then for `here` to bring back. */
  async share() {
    await this.button("Share").click();
    if (this.address.startsWith("file:")) await this.type("This page's address on the web", HOME);
  }

  here(text: string): string {
    return text.replace(HOME, this.address);
  }

  /** In the Share dialog. */
  async copy(what: string): Promise<string> {
    await this.button(what).click();
    return this.box(what).inputValue();
  }
}

/** For a script that is not a test. */
export async function withUser(work: (user: User) => Promise<void>): Promise<void> {
  const browser = await chromium.launch({ executablePath: chromiumPath() });
  try {
    await work(new User(await browser.newPage(), pathToFileURL(PAGE).href));
  } finally {
    await browser.close();
  }
}
