// The main flows in the stock Firefox, over WebDriver BiDi, from the file on disk.

import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "@playwright/test";
import { type Browser, launch, type Page } from "puppeteer-core";
import { toHash } from "../src/link.ts";
import { firefoxPath, PAGE } from "./places.ts";
import { scenario, shell } from "./support.ts";
import { HOME, type Linked } from "./user.ts";

const ADDRESS = pathToFileURL(PAGE).href;
const DOWNLOADS = join(tmpdir(), `speedfactor-downloads-${process.pid}`);
const SAVED = join(DOWNLOADS, "scenario.toml");
let browser: Browser;
let page: Page;
let troubles: string[];

test.beforeAll(async () => {
  mkdirSync(DOWNLOADS);
  browser = await launch({
    browser: "firefox",
    executablePath: firefoxPath(),
    defaultViewport: { width: 1280, height: 900 },
    extraPrefsFirefox: { "browser.download.folderList": 2, "browser.download.dir": DOWNLOADS },
  });
});
test.afterAll(async () => {
  await browser.close();
  rmSync(DOWNLOADS, { recursive: true });
});
test.beforeEach(async () => {
  troubles = [];
  page = await browser.newPage();
  page.on("pageerror", (error) => void troubles.push(String(error)));
});
test.afterEach(async () => {
  await page.close();
  expect(troubles).toEqual([]);
});

const open = (state: Linked) => page.goto(ADDRESS + toHash({ trials: 500, ...state }));
const button = (name: string) =>
  `::-p-xpath(//button[not(@disabled)][normalize-space()="${name}" or @aria-label="${name}"])`;
const field = (name: string) =>
  `::-p-xpath(//*[@id=//label[normalize-space()="${name}"]/@for or @aria-label="${name}"][self::input or self::textarea])`;
const textOf = (selector: string) => page.evaluate((own) => document.querySelector(own)?.textContent ?? "", selector);

async function click(selector: string): Promise<void> {
  await (await page.waitForSelector(selector))?.click();
}

async function enter(name: string, text: string): Promise<void> {
  await click(field(name));
  await page.$eval(field(name), (own) => (own as HTMLInputElement).select());
  await page.keyboard.type(text);
  await page.keyboard.press("Enter");
}

async function expectAnswer(words: RegExp): Promise<void> {
  await expect.poll(() => textOf(".answer[aria-busy=false]"), { timeout: 60_000 }).toMatch(words);
}

async function copy(what: string): Promise<string> {
  await click(button(what));
  await page.waitForSelector(field(what));
  return page.$eval(field(what), (own) => (own as HTMLTextAreaElement).value);
}

/** The sentence on the page is the one that the program gives for the page's own command. */
async function expectProgramAgrees(): Promise<void> {
  await click(button("Share"));
  const told = shell(await copy("Command line")).replace(/\s+/g, " ");
  expect(told).toContain(await textOf(".sentences p"));
}

test("Firefox answers a matchup, tells a round, and shares a link that opens", async () => {
  await page.goto(ADDRESS);
  await expectAnswer(/58\.3%/);
  await enter("Weapon", "halberd");
  await expect.poll(() => page.$eval(".answer img", (own) => own.naturalWidth > 0 && own.src)).toMatch(/Halberd/);
  await click('::-p-xpath(//button[starts-with(@aria-label, "Fighter rolls 6, Mage rolls 1")])');
  await expect.poll(() => textOf(".account")).toContain("Why:");
  await expectProgramAgrees();
  await enter("This page's address on the web", HOME);
  const link = await copy("Link");
  await page.evaluate(() => history.back());
  await page.waitForSelector("dialog", { hidden: true });
  await page.goto("about:blank");
  await page.goto(`${link.replace(HOME, ADDRESS)}).`);
  await expect.poll(() => textOf(".account")).toContain("halberd");
});

test("Firefox edits a fight, undoes a removal, and has the program's figures", async () => {
  await open({ tab: "fight" });
  await expectAnswer(/Party wins/);
  await expectProgramAgrees();
  await click(button("Close"));
  await click(button("Remove Thief"));
  await page.waitForSelector(button("Remove Thief"), { hidden: true });
  await click(button("Undo"));
  await page.waitForSelector(button("Remove Thief"));
  await click(`::-p-xpath((//button[.="Paste or import"])[2])`);
  await click("dialog textarea");
  await page.keyboard.type("Brute (AC 5; HD 4; hp 19; D 1-10)");
  await click(button("Add these"));
  await click(button("Done"));
  await expectAnswer(/Brute/);
});

test("Firefox ticks a house rule, and saves and opens a fight under it", async () => {
  await open({ tab: "house", house: { text: "" } });
  await enter("Its name", "Thursday");
  await click(field("Maximum damage on a 20"));
  await expectAnswer(/“Thursday” is By the book.*most damage/);
  await click(button("Fight"));
  await enter("Rules", "thursday");
  await expectAnswer(/Thursday.*Party wins/);
  const said = await textOf(".sentences");

  await click(button("Save"));
  await expect.poll(() => existsSync(SAVED) && readFileSync(SAVED, "utf8")).toContain("max-damage-on-20");
  await page.goto("about:blank");
  await open({ tab: "fight", house: { text: "" } });
  await (await page.waitForSelector("input[type=file]"))?.uploadFile(SAVED);
  await expect.poll(() => textOf(".sentences")).toBe(said);
});

test("Firefox plays an adventure, and shows it in a blog", async () => {
  await open({ tab: "fight", trials: 200, fight: { text: scenario("ruined-keep") } });
  await expectAnswer(/Sanctum/);
  await expectProgramAgrees();
  await enter("This page's address on the web", HOME);
  const blog = test.info().outputPath("blog.html");
  writeFileSync(blog, `<!doctype html>${(await copy("Embed snippet")).replace(HOME, ADDRESS)}`);
  await page.goto(pathToFileURL(blog).href);
  const frame = await (await page.waitForSelector("iframe"))?.contentFrame();
  await frame?.waitForSelector(".answer[aria-busy=false] img");
  expect(await frame?.$eval("html", (own) => own.scrollHeight - own.clientHeight)).toBe(0);
});
