// The frame in which a blog shows an answer, made as tall as the answer is.

import type { Answer } from "#engine";

/** More than these are folded away. */
export const MOST_EMBEDDED_NOTES = 2;
/** The widths of an answer in a blog's column, and on a phone. */
export const WIDE = 640;
export const NARROW = 320;
/** The windows that have those, in pixels. */
const WIDE_WINDOW = 700;
const NARROW_WINDOW = 390;
/** Pixels for all but the words and the chart, and for each row of controls. */
const AROUND = 190;
const CONTROLS = 75;

/** It need not be exact, since the chart gives way where there is less room. */
function height({ sentences, houseRule, notes, charts }: Answer, width: number): number {
  const lines = (text: string) => Math.ceil((text.length * 8) / width);
  const texts = [...sentences, houseRule ?? "", ...(notes.length > MOST_EMBEDDED_NOTES ? [] : notes)];
  const words = texts.reduce((sum, text) => sum + lines(text) * 22 + 8, 0);
  const chart = Math.max(0, ...charts.slice(0, 2).map((own) => own.height * Math.min(1, width / own.width)));
  return Math.round(AROUND + CONTROLS * (width < WIDE ? 3 : 2) + words + chart);
}

export function embedSnippet(src: string, wide: Answer, narrow: Answer): string {
  const least = height(wide, WIDE);
  const most = Math.max(least, height(narrow, NARROW));
  const slope = Math.ceil((100 * (most - least)) / (WIDE_WINDOW - NARROW_WINDOW));
  const start = Math.round(most + (slope * NARROW_WINDOW) / 100);
  const attributes = {
    width: "100%",
    height: String(least),
    title: "speedfactor: combat odds",
    loading: "lazy",
    style: `border:0;height:max(${least}px,${start}px - ${slope}vw)`,
    src,
  };
  // The browser does the escaping. A frame that is in no document loads nothing.
  const frame = document.createElement("iframe");
  for (const [name, value] of Object.entries(attributes)) frame.setAttribute(name, value);
  return frame.outerHTML;
}
