// The engine's calls and runs, as a view uses them.

import { useEffect, useRef, useState } from "preact/hooks";
import type { Played, Problem, Question } from "#engine";
import { type Call, type Calls, problemsOf } from "./calls.ts";
import type { Pool } from "./pool.ts";
import { run } from "./run.ts";

/** No work goes on for longer than this unless the user asks again, so neither can a link's. */
export const ALLOWANCE_MS = 30_000;

export interface Called<C extends Call> {
  /** The last that came back, which may be for earlier arguments. */
  value?: ReturnType<Calls[C]>;
  given?: Parameters<Calls[C]>;
  problems: Problem[];
  isFresh: boolean;
}

/** Makes a call whenever its arguments change. With none, it waits. */
export function useCall<C extends Call>(pool: Pool, call: C, given: Parameters<Calls[C]> | undefined): Called<C> {
  const key = JSON.stringify(given);
  const [last, setLast] = useState<Partial<Called<C>> & { key?: string }>({});
  useEffect(() => {
    if (key === undefined) return;
    const control = new AbortController();
    const timer = setTimeout(() => control.abort(new DOMException("", "TimeoutError")), ALLOWANCE_MS);
    const given: Parameters<Calls[C]> = JSON.parse(key);
    let isWanted = true;
    pool
      .call(call, given, control.signal)
      .then((value) => isWanted && setLast({ key, given, value }))
      .catch((error) => isWanted && setLast({ key, problems: problemsOf(error) }))
      .finally(() => clearTimeout(timer));
    return () => {
      isWanted = false;
      control.abort();
    };
  }, [pool, call, key]);
  const isFresh = key !== undefined && last.key === key;
  return { value: last.value, given: last.given, problems: (isFresh && last.problems) || [], isFresh };
}

interface Progress {
  status: "running" | "done" | "stopped" | "paused" | "refused";
  done: number;
  played?: Played;
  /** All that a stopped run had played, which for a search may be more than its answer rests on. */
  shares: string[];
  problems: Problem[];
}

export interface Run extends Progress {
  question: Question;
  /** `null` for as many as the answer needs. */
  trials: number | null;
  stop(): void;
  resume(): void;
}

const BEGUN: Progress = { status: "running", done: 0, shares: [], problems: [] };

/** Plays a question whenever it changes, unless it is held because it is about to change again. */
export function useRun(question: Question, trials: number | null, isHeld = false): Run {
  const key = JSON.stringify([question, trials, isHeld]);
  const [last, setLast] = useState({ key, ...BEGUN });
  const [resumed, setResumed] = useState<{ key: string; from: Progress }>();
  const control = useRef<AbortController>(undefined);
  const asked = resumed?.key === key ? resumed : undefined;
  useEffect(() => {
    const [question, trials, isHeld]: [Question, number | null, boolean] = JSON.parse(key);
    if (isHeld) return setLast({ key, ...BEGUN });
    const own = new AbortController();
    control.current = own;
    const timer = asked ? undefined : setTimeout(() => own.abort("paused"), ALLOWANCE_MS);
    const note = (change: Partial<Progress>) => control.current === own && setLast((last) => ({ ...last, ...change }));
    const from = asked?.from ?? BEGUN;
    setLast({ ...from, key, status: "running" });
    run(question, trials, { shares: from.shares, trials: from.played?.trials ?? 0 }, own.signal, {
      progress: (done) => note({ done }),
      played: (played) => note({ played }),
    })
      .then((shares) => note({ shares, status: own.signal.aborted ? own.signal.reason : "done" }))
      .catch((error) => note({ status: "refused", played: undefined, problems: problemsOf(error) }))
      .finally(() => clearTimeout(timer));
    return () => {
      control.current = undefined;
      own.abort("stopped");
    };
  }, [key, asked]);
  const progress = last.key === key ? last : BEGUN;
  return {
    ...progress,
    question,
    trials,
    stop: () => control.current?.abort("stopped"),
    resume: () => setResumed({ key, from: progress }),
  };
}
