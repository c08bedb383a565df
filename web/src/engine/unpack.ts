// The engine lies in the page as Brotli, a quarter smaller than gzip. Not every browser can unpack that itself.

import { decompress, initSync } from "brotli-dec-wasm/web";
import { inflateSync } from "fflate";
import { fromBase85 } from "./base85.ts";
import type { Packed } from "./calls.ts";

export function compile({ brotli, engine }: Packed): Promise<WebAssembly.Module> {
  initSync({ module: inflateSync(fromBase85(brotli)).slice().buffer });
  return WebAssembly.compile(decompress(fromBase85(engine)).buffer as ArrayBuffer);
}
