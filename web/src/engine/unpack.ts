// The engine lies in the page as Brotli, a quarter smaller than gzip. Not every browser can unpack that itself.

import { decompress, initSync } from "brotli-dec-wasm/web";
import type { Packed } from "./calls.ts";

function bytesOf(base64: string): Uint8Array {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return bytes;
}

export function compile({ brotli, engine }: Packed): Promise<WebAssembly.Module> {
  initSync({ module: bytesOf(brotli).buffer as ArrayBuffer });
  return WebAssembly.compile(decompress(bytesOf(engine)).buffer as ArrayBuffer);
}
