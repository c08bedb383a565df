// Shares a question's trials among the workers, and reports as the figures firm up.
// The engine says which trials it wants. It says so again and again, as what they show decides the next.

import type { Played, Question, Want } from "#engine";
import { CORES, players } from "./pool.ts";

export interface Listener {
  progress(trials: number): void;
  played(played: Played): void;
}

const FIRST_FIGHTS = 16;
const FIRST_MATCHUPS = 100_000;
const MOST_GROWTH = 32;
const BATCH_MS = 150;
const FIRST_REPORT_MS = 300;
const LONGEST_SILENCE_MS = 4000;

/** A fight may be of any size, and must be timed first. A matchup is one round between two. */
function firstBatch({ subject, rules }: Question): number {
  if (subject.kind !== "matchup" || /\D/.test(subject.level + subject.distance)) return FIRST_FIGHTS;
  const cases = subject.attackers.length * subject.spells.length * rules.length;
  return Math.ceil(FIRST_MATCHUPS / Math.max(cases, 1));
}

/** The batches of one want, which come back in any order. Only an unbroken run of them can be used. */
class Batches {
  private readonly early = new Map<number, { to: number; share: string }>();
  private readonly shares: string[] = [];
  private joined: Promise<unknown> = Promise.resolve();
  /** The first trial that no worker has been given. */
  next: number;
  /** Where the unbroken run ends. */
  end: number;

  constructor(readonly want: Want) {
    this.next = this.end = want.from;
  }

  add(from: number, to: number, share: string): void {
    this.early.set(from, { to, share });
    for (let next = this.early.get(this.end); next; next = this.early.get(this.end)) {
      this.early.delete(this.end);
      this.shares.push(next.share);
      this.end = next.to;
    }
  }

  /** The unbroken run, as one share or none. One join waits for the last, so that reports arrive in order. */
  join(): Promise<Played & { trials: number }> {
    const joined = this.joined.then(async () => {
      const [parts, trials] = [[...this.shares], this.end];
      const shares = parts.length > 1 ? [await players.call("join", [parts])] : parts;
      this.shares.splice(0, parts.length, ...shares);
      return { shares, trials };
    });
    this.joined = joined;
    return joined;
  }
}

const sum = (numbers: number[]) => numbers.reduce((total, number) => total + number, 0);

/**
 * Plays until there is an answer for so many trials, or with `null` for as many as it needs, or until the signal stops it.
 * Gives every share, to go on from.
 */
export async function run(
  question: Question,
  trials: number | null,
  from: Played,
  signal: AbortSignal,
  listener: Listener,
): Promise<string[]> {
  const failure = new AbortController();
  signal.addEventListener("abort", () => failure.abort(signal.reason));
  let { shares } = from;
  let wanted: Batches[] = [];
  const answered = from.trials ?? 0;
  let [size, quickest, done] = [firstBatch(question), Infinity, answered];
  /** The most trials that every encounter has had. A search has none, and must come to its end. */
  let common = 0;
  let [reportAt, silence] = [Infinity, FIRST_REPORT_MS];
  const unfinished = () => wanted.find((own) => own.next < own.want.to);

  async function playBatch(batches: Batches, most: number) {
    const { next: start, want } = batches;
    const count = Math.min(size, most, want.to - start);
    batches.next += count;
    const began = performance.now();
    const share = await players.call("play", [question, want.selection, start, start + count], failure.signal);
    const took = Math.max(performance.now() - began, 1);
    // Every batch pays to compile its encounters, and the quickest shows about how much.
    quickest = Math.min(quickest, took);
    size = Math.ceil(count * Math.min(Math.max(BATCH_MS, 4 * quickest) / took, MOST_GROWTH));
    batches.add(start, start + count, share);
    done = Math.max(done, sum(wanted.map((own) => own.end)) / wanted.length);
    if (want.isAll) common = batches.end;
    listener.progress(done);
  }

  async function keepPlaying(most: number) {
    for (let batches = unfinished(); batches; batches = unfinished()) {
      await playBatch(batches, most);
      if (batches.want.isAll && performance.now() > reportAt && batches.end !== trials) {
        silence = Math.min(2 * silence, LONGEST_SILENCE_MS);
        reportAt = performance.now() + silence;
        const joined = await batches.join();
        if (joined.trials > 0) listener.played({ ...joined, shares: [...shares, ...joined.shares] });
      }
    }
  }

  async function playWanted() {
    // A small question is answered by the one worker that is warm.
    for (let batches = unfinished(); batches; batches = unfinished()) {
      if (performance.now() > reportAt - FIRST_REPORT_MS / 2) break;
      await playBatch(batches, Infinity);
    }
    const each = Math.ceil(sum(wanted.map((own) => own.want.to - own.next)) / CORES);
    await Promise.all(Array.from({ length: CORES }, () => keepPlaying(each)));
  }

  async function gather() {
    const joined = await Promise.all(wanted.splice(0).map((batches) => batches.join()));
    shares = [...shares, ...joined.flatMap((own) => own.shares)];
  }

  try {
    const lengths = await players.call("prepare", [question, trials], failure.signal);
    reportAt = performance.now() + FIRST_REPORT_MS;
    for (const length of [...lengths.filter((own) => own > answered), ...(trials === null ? [null] : [])]) {
      for (;;) {
        const wants = await players.call("wants", [question, { shares, trials: length }], failure.signal);
        if (wants.length === 0) break;
        // The encounters go their own ways from here, so this is the last answer until they have all finished.
        if (common > 0 && !wants[0]?.isAll) listener.played({ shares, trials: common });
        wanted = wants.map((want) => new Batches(want));
        await playWanted();
        await gather();
      }
      listener.played({ shares, trials: length });
    }
  } catch (error) {
    failure.abort();
    if (!signal.aborted) throw error;
    await gather();
    if (common > 0) listener.played({ shares, trials: common });
  }
  return shares;
}
