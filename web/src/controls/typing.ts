// Text that is being typed, and is passed on at each pause.

import { useEffect, useRef, useState } from "preact/hooks";
import { inStep } from "../store.ts";

const PAUSE_MS = 450;

type Typed = { currentTarget: { value: string } };

/** The props for an input or a textarea. */
export function useTyping(value: string, commit: (text: string) => void, waitsForEnter = false) {
  const [draft, setDraft] = useState<string>();
  const step = useRef({});
  const pending = useRef<{ timer?: number; send(): void }>(undefined);
  function flush() {
    const own = pending.current;
    pending.current = undefined;
    clearTimeout(own?.timer);
    own?.send();
  }
  useEffect(() => {
    const forget = () => {
      clearTimeout(pending.current?.timer);
      pending.current = undefined;
      setDraft(undefined);
    };
    addEventListener("popstate", forget);
    return () => removeEventListener("popstate", forget);
  }, []);
  return {
    value: draft ?? value,
    onInput({ currentTarget: { value } }: Typed) {
      setDraft(value);
      clearTimeout(pending.current?.timer);
      pending.current = {
        timer: waitsForEnter ? undefined : window.setTimeout(flush, PAUSE_MS),
        send: () => inStep(step.current, () => commit(value)),
      };
    },
    onChange: flush,
    onBlur() {
      flush();
      step.current = {};
      setDraft(undefined);
    },
  };
}
