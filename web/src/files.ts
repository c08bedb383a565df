// Files in and out, all within the browser.

import type { Chart, FileKind } from "#engine";
import { problem, Refused } from "./engine/calls.ts";
import { desk } from "./engine/pool.ts";
import { MOST_TEXT } from "./state.ts";

export function download(name: string, content: Blob | string, type = "text/plain"): void {
  const href = URL.createObjectURL(new Blob([content], { type }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** As an image, an SVG can run no script. */
export const svgUrl = (chart: Chart) => `data:image/svg+xml,${encodeURIComponent(chart.svg)}`;

export async function png(chart: Chart): Promise<Blob> {
  const image = Object.assign(new Image(), { src: svgUrl(chart) });
  await image.decode();
  const canvas = new OffscreenCanvas(chart.width, chart.height);
  canvas.getContext("2d")?.drawImage(image, 0, 0);
  return canvas.convertToBlob();
}

export async function bytesOf(file: File): Promise<Uint8Array> {
  if (file.size > MOST_TEXT) {
    throw new Refused([problem(`${file.name} is past the limit of a megabyte`, "check that it is the right file")]);
  }
  return new Uint8Array(await file.arrayBuffer());
}

/** What a file is, so that opening it in the wrong place replaces nothing. */
export async function kindOf(file: File): Promise<FileKind> {
  const bytes = await bytesOf(file);
  const kind = await desk.call("kind_of", [new TextDecoder().decode(bytes)]);
  return kind === "roster" && /\.toml$/i.test(file.name) ? "either" : kind;
}

export async function textOf(file: File): Promise<string> {
  const text = new TextDecoder().decode(await bytesOf(file));
  if (/[\0\uFFFD]/.test(text)) {
    throw new Refused([problem(`${file.name} is not UTF-8 text`, "save it again with the encoding UTF-8")]);
  }
  return text.replace(/\r\n?/g, "\n");
}
