// One or more things from a list. Each can be changed in place or taken out, and another added.

import { useRef } from "preact/hooks";
import { Picker, type PickerProps } from "./Picker.tsx";

interface Props extends Pick<PickerProps, "label" | "choices" | "isOpenEnded"> {
  values: string[];
  /** The prompt for adding one; without it, none can be added. */
  more?: string;
  /** It may be empty, and may hold a thing twice, as a caster's spells may. */
  isLoose?: boolean;
  onChange(values: string[]): void;
}

export function PickList({ label, values, more, isLoose, onChange, ...picker }: Props) {
  const group = useRef<HTMLFieldSetElement>(null);
  const set = (next: string[]) => onChange((isLoose ? next : [...new Set(next)]).filter(Boolean));
  function remove(at: number) {
    group.current?.querySelector<HTMLElement>(".adder input, input")?.focus();
    set(values.filter((_, nth) => nth !== at));
  }
  // Where none can be added there is no room for many, and the chart names them.
  if (!more && values.length > 1) return null;
  return (
    <fieldset class="picks" ref={group}>
      <legend>{label}</legend>
      {values.map((value, at) => (
        <div class="pick" key={at}>
          <Picker
            {...picker}
            label={at === 0 ? label : `${label} ${at + 1}`}
            isLabelHidden
            value={value}
            onPick={(name) => set(values.map((own, nth) => (nth === at ? name : own)))}
          />
          {more && (isLoose || values.length > 1) && (
            <button type="button" class="remove" aria-label={`Remove ${value}`} onClick={() => remove(at)}>
              ×
            </button>
          )}
        </div>
      ))}
      {more && (
        <div class="adder">
          <Picker
            {...picker}
            label={more}
            isLabelHidden
            placeholder={`+ ${more}`}
            onPick={(name) => set([...values, name])}
          />
        </div>
      )}
    </fieldset>
  );
}
