// The theme and the width that charts are drawn for.

import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { ChartStyle } from "#engine";

/** Widths go by steps, so that a scroll bar's coming and going redraws nothing. */
const STEP = 20;
const darkness = matchMedia("(prefers-color-scheme: dark)");

export function useLook<E extends HTMLElement>() {
  const ref = useRef<E>(null);
  const [look, setLook] = useState<ChartStyle>();
  useLayoutEffect(() => {
    const measure = () => {
      const width = Math.floor((ref.current?.clientWidth ?? 0) / STEP) * STEP;
      setLook((old) =>
        old?.width === width && old.dark === darkness.matches ? old : { dark: darkness.matches, width },
      );
    };
    const observer = new ResizeObserver(measure);
    if (ref.current) observer.observe(ref.current);
    darkness.addEventListener("change", measure);
    return () => {
      observer.disconnect();
      darkness.removeEventListener("change", measure);
    };
  }, []);
  return { ref, look };
}
