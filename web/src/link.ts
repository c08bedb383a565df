// The state as the end of an address, which a browser never sends anywhere.

import { deflateSync, inflateSync, strFromU8, strToU8 } from "fflate";
import * as v from "valibot";
import { FRESH, MOST_TEXT, State } from "./state.ts";

const PREFIX = "#q=";
const LONGEST = 400_000;

export function toHash(state: v.InferInput<typeof State>): string {
  const packed = btoa(strFromU8(deflateSync(strToU8(JSON.stringify(state)), { level: 9 }), true));
  // Forums end a link at many kinds of punctuation, and drop it from the end of one. More after the data does no harm.
  const safe = packed.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
  return PREFIX + safe + (/[-_]$/.test(safe) ? "AA" : "");
}

/** Gives nothing if the link is damaged, or past a limit. */
export function fromHash(hash: string): State | undefined {
  if (!hash.startsWith(PREFIX)) return FRESH;
  if (hash.length > LONGEST) return undefined;
  try {
    // A link in a sentence often takes the full stop or the bracket after it along.
    const own = /^[\w-]*/.exec(hash.slice(PREFIX.length))?.[0] ?? "";
    const packed = strToU8(atob(own.replaceAll("-", "+").replaceAll("_", "/")), true);
    return v.parse(State, JSON.parse(strFromU8(inflateSync(packed, { out: new Uint8Array(3 * MOST_TEXT) }))));
  } catch {
    return undefined;
  }
}
