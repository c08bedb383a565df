// The messages between the page and a worker. Their types come from the Rust.

import type * as Engine from "#engine";

export type Calls = Omit<typeof Engine, "default" | "initSync">;
export type Call = keyof Calls;
/** The unpacker and the engine, as text. */
export type Packed = { brotli: string; engine: string };
export type Request = { packed: Packed } | { module: WebAssembly.Module } | { call: Call; given: unknown[] };
export type Reply = { value: unknown } | { refusal: Engine.Refusal } | { crash: string };

/** The engine's own account of what is wrong. */
export class Refused extends Error {
  constructor(readonly problems: Engine.Problem[]) {
    super(problems[0]?.cause);
  }
}

export function problem(cause: string, mend: string): Engine.Problem {
  return { cause, mend, mendInAnEmbed: mend, file: null, line: null, offersLeaveOut: false, lacksASide: false };
}

export function problemsOf(error: unknown): Engine.Problem[] {
  if (error instanceof Refused) return error.problems;
  if (error instanceof DOMException && error.name === "TimeoutError") {
    return [problem("this was taking too long, and was stopped", "try a smaller fight")];
  }
  return [
    problem(
      `the engine failed (${error})`,
      "try a smaller question; if it happens again, report it with this page's link",
    ),
  ];
}
