// Workers that take the engine's calls, so that the page itself never computes.

import { type Call, type Calls, Refused, type Reply, type Request } from "./calls.ts";

declare const WORKER_SCRIPT: string;

/** Each worker holds its own tables and tallies. */
const MOST_WORKERS = 16;
/** Milliseconds that an unwanted call has to finish in, since a new worker starts cold. */
const GRACE = 300;

// A classic worker from a Blob is the only kind that starts on file://.
const scriptUrl = URL.createObjectURL(new Blob([WORKER_SCRIPT], { type: "text/javascript" }));

const textOf = (id: string) => document.getElementById(id)?.textContent ?? "";
/** It unpacks the engine while the page is first drawn, and then takes the first call. */
const firstWorker = new Worker(scriptUrl);
const unclaimed = [firstWorker];
const unpacked = exchange(firstWorker, { packed: { brotli: textOf("brotli"), engine: textOf("engine") } });

/** Milliseconds that other work will wait for the first answer. */
const PRECEDENCE = 1000;
let hasAnswered = () => {};
/** Settles when the first answer is in, or has had its chance. */
export const opening = new Promise<void>((resolve) => {
  hasAnswered = resolve;
  setTimeout(resolve, PRECEDENCE);
});

/** Gives nothing if the worker had to be given up on. */
function exchange(worker: Worker, request: Request, signal?: AbortSignal): Promise<Reply | undefined> {
  let giveUp = () => {};
  return new Promise<Reply | undefined>((resolve) => {
    giveUp = () => setTimeout(resolve, GRACE);
    signal?.addEventListener("abort", giveUp);
    worker.onmessage = ({ data }: MessageEvent<Reply>) => resolve(data);
    worker.onerror = (event) => resolve({ crash: event.message });
    worker.postMessage(request);
  }).finally(() => signal?.removeEventListener("abort", giveUp));
}

export class Pool {
  private readonly idle: Worker[] = [];
  private readonly waiting: (() => void)[] = [];
  private busy = 0;

  constructor(private readonly size: number) {}

  async call<C extends Call>(
    call: C,
    given: Parameters<Calls[C]>,
    signal?: AbortSignal,
  ): Promise<ReturnType<Calls[C]>> {
    if (this.busy < this.size) this.busy++;
    else await new Promise<void>((resolve) => this.waiting.push(resolve));
    try {
      signal?.throwIfAborted();
      const worker = this.idle.pop() ?? (await start());
      const reply = await exchange(worker, { call, given }, signal);
      if (reply && !("crash" in reply)) this.idle.push(worker);
      else worker.terminate();
      signal?.throwIfAborted();
      if (!reply || "crash" in reply) throw new Error(reply?.crash);
      if ("refusal" in reply) throw new Refused(reply.refusal.problems);
      return reply.value as ReturnType<Calls[C]>;
    } finally {
      if (call === "answer") hasAnswered();
      const next = this.waiting.shift();
      if (next) next();
      else this.busy--;
    }
  }
}

async function start(): Promise<Worker> {
  const reply = await unpacked;
  if (!reply || !("value" in reply)) throw new Error(reply && "crash" in reply ? reply.crash : undefined);
  const first = unclaimed.pop();
  if (first) return first;
  const worker = new Worker(scriptUrl);
  worker.postMessage({ module: reply.value as WebAssembly.Module } satisfies Request);
  return worker;
}

export const CORES = Math.min(navigator.hardwareConcurrency || 2, MOST_WORKERS);
/** For trials, answers and replays. The one to spare lets an answer be drawn while every core plays. */
export const players = new Pool(CORES + 1);
/** For lists and forms, which must not wait behind a run. */
export const desk = new Pool(1);
