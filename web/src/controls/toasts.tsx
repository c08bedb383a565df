// News of the last change. It stays in view however far down a form the change was made.

import type { ComponentChildren } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { Problem } from "#engine";
import { change, type Loss } from "../store.ts";
import { Problems } from "./Problems.tsx";

/** Once dismissed, it stays away until there is other news. */
function Toast({ news, children }: { news?: object; children: ComponentChildren }) {
  const [dismissed, setDismissed] = useState<object>();
  if (!news || news === dismissed) return null;
  return (
    <div class="toast">
      {children}
      <button type="button" class="remove" aria-label="Dismiss" onClick={() => setDismissed(news)}>
        ×
      </button>
    </div>
  );
}

/** Why a change was not made. */
export const Refusal = ({ problems }: { problems: Problem[] }) => (
  <Toast news={problems[0]}>
    <Problems problems={problems} />
  </Toast>
);

/** Says what was just taken away, and offers it back. */
export function Undo({ loss }: { loss?: Loss }) {
  useEffect(() => {
    if (!loss) return;
    function onKeyDown(event: KeyboardEvent) {
      if (!loss || event.key !== "z" || !(event.ctrlKey || event.metaKey) || document.querySelector("dialog")) return;
      event.preventDefault();
      change(loss.before);
    }
    // Once something else is typed, the keys are for that.
    const stop = () => removeEventListener("keydown", onKeyDown);
    addEventListener("keydown", onKeyDown);
    addEventListener("input", stop, { once: true });
    return stop;
  }, [loss]);
  return (
    <div aria-live="polite">
      <Toast news={loss}>
        <span>{loss?.said}</span>
        <button type="button" onClick={() => loss && change(loss.before)}>
          Undo
        </button>
      </Toast>
    </div>
  );
}
