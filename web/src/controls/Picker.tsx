// A list that can be searched: the WAI-ARIA combobox.

import { useEffect, useId, useState } from "preact/hooks";
import { named, type Offered, search } from "./search.ts";

export interface PickerProps {
  label: string;
  choices: Offered[];
  value?: string;
  placeholder?: string;
  isLabelHidden?: boolean;
  /** Takes what is typed, such as "long sword +1", though it is not in the list. */
  isOpenEnded?: boolean;
  /** Picking replaces something, so leaving the box never does it. */
  isDrastic?: boolean;
  hint?: string;
  onPick(name: string): void;
}

export function Picker(props: PickerProps) {
  const { label, choices, value = "", placeholder, isLabelHidden, isOpenEnded, isDrastic, hint, onPick } = props;
  const id = useId();
  const [typed, setTyped] = useState<string>();
  const [active, setActive] = useState<number>();
  const isOpen = active !== undefined;
  const found = typed?.trim() ? search(choices, typed) : choices;
  const exact = typed?.trim() ? named(found, typed) : undefined;
  const isNew = isOpenEnded && typed?.trim() && !exact;
  const offered = isNew && typed ? [...found, { name: typed.trim(), label: typed.trim(), about: "as typed" }] : found;

  const close = () => [setTyped(undefined), setActive(undefined)];
  const open = () =>
    setActive(
      Math.max(
        offered.findIndex((choice) => choice.name === value),
        0,
      ),
    );
  const pick = (name: string) => [close(), onPick(name)];
  useEffect(() => document.getElementById(`${id}-${active}`)?.scrollIntoView({ block: "nearest" }), [id, active]);

  function onKeyDown(event: KeyboardEvent) {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const chosen = isOpen ? offered[active] : undefined;
    if (step && isOpen) setActive((active + step + offered.length) % offered.length || 0);
    else if (step) open();
    else if (event.key === "Enter" && isOpenEnded && typed === "") pick("");
    else if (event.key === "Enter" && chosen) pick(chosen.name);
    else if (event.key === "Escape" && isOpen) close();
    else return;
    event.preventDefault();
  }

  /** Leaving the box keeps what was typed, if that can mean only one thing. */
  function onBlur() {
    const meant = exact?.name ?? (isOpenEnded ? typed : found.length === 1 ? found[0]?.name : undefined);
    if (typed !== undefined && meant !== undefined && !isDrastic) pick(meant);
    else close();
  }

  return (
    <div class="field picker">
      <label for={id} class={isLabelHidden ? "unseen" : undefined}>
        {label}
      </label>
      <input
        id={id}
        type="text"
        role="combobox"
        autocomplete="off"
        autocapitalize="none"
        spellcheck={false}
        maxLength={200}
        aria-autocomplete="list"
        aria-expanded={isOpen && offered.length > 0}
        aria-controls={`${id}-list`}
        aria-activedescendant={isOpen && offered[active] ? `${id}-${active}` : undefined}
        placeholder={placeholder}
        value={typed ?? choices.find((choice) => choice.name === value)?.label ?? value}
        onFocus={(event) => event.currentTarget.select()}
        onClick={(event) => isOpen || [event.currentTarget.select(), open()]}
        onInput={(event) => [setTyped(event.currentTarget.value), setActive(0)]}
        onKeyDown={onKeyDown}
        onBlur={onBlur}
      />
      {hint && <small>{hint}</small>}
      {isOpen && offered.length === 0 && (
        <p class="options none" role="status">
          Nothing in the list matches.
        </p>
      )}
      {isOpen && offered.length > 0 && (
        <div
          id={`${id}-list`}
          class="options"
          role="listbox"
          aria-label={label}
          tabIndex={-1}
          onMouseDown={(event) => event.preventDefault()}
        >
          {offered.map((choice, nth) => (
            // biome-ignore lint/a11y/useKeyWithClickEvents: the keys are the input's, which keeps the focus
            <div
              key={nth}
              id={`${id}-${nth}`}
              role="option"
              tabIndex={-1}
              aria-selected={nth === active}
              onClick={() => pick(choice.name)}
            >
              <span>{choice.label}</span> <small>{choice.about}</small>
            </div>
          ))}
        </div>
      )}
    </div>
  );
}
