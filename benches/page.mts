// The page's speed on one worker, as a share of the program's on one thread: `npm run bench`, in web.
// Each is timed from the question to the finished answer.

import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { PROGRAM } from "../web/tests/places.ts";
import { withUser } from "../web/tests/user.ts";

const FIGHTS = ["scenarios/party.toml", "../scenarios/party-vs-gnolls.toml"];
const TRIALS = 400_000;
const TURNS = 5;
const VISITS = 9;

async function timed(work: () => unknown): Promise<number> {
  const began = performance.now();
  await work();
  return performance.now() - began;
}

await withUser(async (user) => {
  const times: number[] = [];
  for (let visit = 0; visit < VISITS; visit++) {
    // A context of its own has nothing cached.
    const page = await user.page.context().browser()?.newPage();
    await page?.goto(user.address);
    const answered = await page?.waitForFunction(() => document.querySelector(".answer img") && performance.now(), null, { polling: 10 });
    times.push(Number(await answered?.jsonValue()));
    await page?.close();
  }
  times.sort((a, b) => a - b);
  const [least, median, most] = [0, (VISITS - 1) / 2, VISITS - 1].map((nth) => times[nth]?.toFixed());
  console.log(`the first answer comes after ${median} ms, from ${least} to ${most}`);

  await user.hasCores(1);
  await user.open({ tab: "fight" });
  for (const fight of FIGHTS) {
    const path = fileURLToPath(new URL(fight, import.meta.url));
    const text = readFileSync(path, "utf8");
    const ratios = [];
    for (let seed = 0; seed < TURNS; seed++) {
      const native = await timed(() => execFileSync(PROGRAM, ["run", path, `--trials=${TRIALS}`, `--seed=${seed}`, "--threads=1"], { stdio: "ignore" }));
      const page = await timed(async () => {
        await user.follow({ tab: "fight", trials: TRIALS, seed, fight: { text } });
        for (const isBusy of [true, false]) {
          await user.page.waitForFunction((selector) => document.querySelector(selector), `.answer[aria-busy=${isBusy}]`, { polling: 20 });
        }
      });
      ratios.push(native / page);
    }
    const median = ratios.sort((a, b) => a - b)[(TURNS - 1) / 2] ?? 0;
    console.log(`${fight}: the page's speed to the program's is ${median.toFixed(2)}`);
  }
});
