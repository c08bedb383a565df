// Builds docs/index.html: `npm run build`.
//   --quick      an unoptimised engine, and the page in web/build
//   --no-engine  the engine as it was last built, for work on the script and the styles

import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { copyFileSync, readFileSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { brotliCompressSync, constants, deflateRawSync } from "node:zlib";
import { buildSync } from "esbuild";
import { sourcesHash } from "./sources.ts";
import { toBase85 } from "./src/engine/base85.ts";

const TARGET = "wasm32-unknown-unknown";
const { values: flags } = parseArgs({ options: { quick: { type: "boolean" }, "no-engine": { type: "boolean" } } });
const isDraft = flags.quick || flags["no-engine"];

function buildEngine(): void {
  const cargo = (...words: string[]) => execFileSync("cargo", words, { stdio: "inherit" });
  const cargoHome = process.env.CARGO_HOME ?? join(homedir(), ".cargo");
  // Panic messages name their files, and must not name the builder's folders.
  const remaps = [`${join(cargoHome, "registry", "src")}=crates`, `${resolve("..")}=.`];
  const rustflags = ["-Ctarget-feature=+simd128", ...remaps.map((remap) => `--remap-path-prefix=${remap}`)];
  const config = `target.${TARGET}.rustflags=${JSON.stringify(rustflags)}`;
  cargo(
    "build",
    "-p",
    "speedfactor-web",
    "--target",
    TARGET,
    "--config",
    config,
    ...(flags.quick ? [] : ["--release"]),
  );
  const folder = join(process.env.CARGO_TARGET_DIR ?? "target", TARGET, flags.quick ? "debug" : "release");
  cargo("run", "-p", "bindgen", "--", join(folder, "speedfactor_web.wasm"), "build");
  copyFileSync("build/engine.d.ts", "src/engine/engine.d.ts");
}

function bundle(entry: string, define: Record<string, string> = {}): string {
  const { outputFiles } = buildSync({
    entryPoints: [entry],
    bundle: true,
    minify: true,
    write: false,
    target: ["es2022", "safari16.4"],
    alias: { "#engine": "./build/engine.js" },
    legalComments: "inline",
    // The unpacker would look beside its script for its module, were it not given one.
    define: { "import.meta.url": '""', ...define },
  });
  return outputFiles.map((file) => file.text).join("");
}

if (!flags["no-engine"]) buildEngine();
const script = bundle("src/main.tsx", { WORKER_SCRIPT: JSON.stringify(bundle("src/engine/worker.ts")) });
const params = { [constants.BROTLI_PARAM_QUALITY]: isDraft ? 5 : 11, [constants.BROTLI_PARAM_LGWIN]: 23 };
const parts: Record<string, string> = {
  sources: isDraft ? "draft" : sourcesHash(),
  style: bundle("src/styles/index.css"),
  engine: toBase85(brotliCompressSync(readFileSync("build/engine_bg.wasm"), { params })),
  brotli: toBase85(deflateRawSync(readFileSync(new URL(import.meta.resolve("brotli-dec-wasm/web/bg.wasm"))))),
  script,
  scriptHash: createHash("sha256").update(script).digest("base64"),
};
const page = readFileSync("src/index.html", "utf8").replace(/\{\{(\w+)\}\}/g, (_, name) => parts[name] ?? "");
const path = isDraft ? "build/index.html" : "../docs/index.html";
writeFileSync(path, page);
console.log(`${resolve(path)}: ${(Buffer.byteLength(page) / 1e6).toFixed(2)} MB`);
