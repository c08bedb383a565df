// Links and embeds that a release has made must always open the same question. They are never made again.

import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { ROOT } from "../sources.ts";
import { expect, test } from "./support.ts";

interface Saved {
  what: string;
  link: string;
  embed: string;
  /** The question, as that release's page gave it for the program. */
  command: string;
  files: Record<string, string>;
}

const SAVED: Saved[] = ["links.json", "more-links.json"].flatMap((name) =>
  JSON.parse(readFileSync(join(ROOT, "tests/data/format-1", name), "utf8")),
);

for (const { what, link, embed, command, files } of SAVED) {
  test(`an old link and embed of ${what} ask what they asked`, async ({ user, page }) => {
    const expectSameQuestion = async (address: string) => {
      await page.goto(address);
      await user.settled();
      await user.button("Share").click();
      expect(await user.copy("Command line")).toBe(command);
      for (const [name, text] of Object.entries(files)) expect(String(await user.download(`Save ${name}`))).toBe(text);
    };
    await expectSameQuestion(user.here(link));

    const blog = test.info().outputPath("blog.html");
    writeFileSync(blog, `<!doctype html>${user.here(embed)}`);
    await page.goto(pathToFileURL(blog).href);
    const frame = page.frameLocator("iframe");
    await expect(frame.getByRole("img")).toBeVisible();
    await expect(frame.getByRole("navigation")).toHaveCount(0);
    const whole = await frame.getByRole("link", { name: "Open in speedfactor" }).getAttribute("href");
    await expectSameQuestion(whole ?? "");
  });
}
