// A worker: it is sent the engine, and then makes one call at a time. The first unpacks the engine for the rest.

import * as engine from "#engine";
import type { Reply, Request } from "./calls.ts";
import { compile } from "./unpack.ts";

let ready: Promise<unknown> | undefined;

async function reply(request: Exclude<Request, { module: unknown }>): Promise<Reply> {
  try {
    if ("packed" in request) {
      const module = await compile(request.packed);
      ready = engine.default({ module_or_path: module });
      return { value: module };
    }
    await ready;
    return { value: Reflect.apply(Reflect.get(engine, request.call), undefined, request.given) };
  } catch (error) {
    const isRefusal = typeof error === "object" && error !== null && "problems" in error;
    return isRefusal ? { refusal: error as engine.Refusal } : { crash: String(error) };
  }
}

self.onmessage = async ({ data }: MessageEvent<Request>) => {
  if ("module" in data) ready = engine.default({ module_or_path: data.module });
  else self.postMessage(await reply(data));
};
