// The plain controls, each with its label.

import { useEffect, useId, useState } from "preact/hooks";
import { useTyping } from "./typing.ts";

const LONGEST_CHANGE_MS = 2000;

interface Labelled<T> {
  label: string;
  value: T;
  onChange(value: T): void;
}

interface TextProps extends Labelled<string> {
  placeholder?: string;
  hint?: string;
  isNumber?: boolean;
  isLabelHidden?: boolean;
  waitsForEnter?: boolean;
}

export function TextField({
  label,
  value,
  placeholder,
  hint,
  isNumber,
  isLabelHidden,
  waitsForEnter,
  onChange,
}: TextProps) {
  const id = useId();
  return (
    <div class="field">
      <label for={id} class={isLabelHidden ? "unseen" : undefined}>
        {label}
      </label>
      <input
        id={id}
        type="text"
        inputMode={isNumber ? "numeric" : undefined}
        autocomplete="off"
        maxLength={2000}
        placeholder={placeholder}
        aria-describedby={hint ? `${id}-hint` : undefined}
        {...useTyping(value, onChange, waitsForEnter)}
      />
      {hint && <small id={`${id}-hint`}>{hint}</small>}
    </div>
  );
}

/** A whole number. What is outside its range is marked, and not passed on. */
export function NumberField({
  label,
  value,
  least,
  most,
  onChange,
}: Labelled<number> & { least: number; most: number }) {
  const id = useId();
  const isSound = (text: string) => /^\d+$/.test(text.trim()) && Number(text) >= least && Number(text) <= most;
  const typing = useTyping(String(value), (text) => isSound(text) && onChange(Number(text)));
  return (
    <div class="field">
      <label for={id}>{label}</label>
      <input
        id={id}
        type="text"
        inputMode="numeric"
        autocomplete="off"
        aria-invalid={!isSound(typing.value)}
        {...typing}
      />
      {!isSound(typing.value) && (
        <small role="alert">
          Give a whole number from {least} to {most.toLocaleString("en")}.
        </small>
      )}
    </div>
  );
}

interface SwitchProps extends Labelled<boolean> {
  hint?: string;
  isDisabled?: boolean;
}

export function Switch({ label, value, hint, isDisabled, onChange }: SwitchProps) {
  const id = useId();
  // The engine takes a moment to make the change, and the box must not flicker meanwhile.
  const [asked, setAsked] = useState<boolean>();
  useEffect(() => {
    const timer = setTimeout(() => setAsked(undefined), asked === value ? 0 : LONGEST_CHANGE_MS);
    return () => clearTimeout(timer);
  }, [asked, value]);
  return (
    <div class="switch">
      <input
        id={id}
        type="checkbox"
        checked={asked ?? value}
        disabled={isDisabled}
        aria-describedby={hint ? `${id}-hint` : undefined}
        onChange={({ currentTarget: { checked } }) => [setAsked(checked), onChange(checked)]}
      />
      <label for={id}>{label}</label>
      {hint && <small id={`${id}-hint`}>{hint}</small>}
    </div>
  );
}

/** Each option is its value and its label. */
type Options<T> = { options: (readonly [T, string])[] };

export function Select({
  label,
  value,
  options,
  hint,
  onChange,
}: Labelled<string> & Options<string> & { hint?: string }) {
  const id = useId();
  const all = options.some(([own]) => own === value) ? options : [...options, [value, value]];
  return (
    <div class="field">
      <label for={id}>{label}</label>
      <select id={id} value={value} onChange={(event) => onChange(event.currentTarget.value)}>
        {all.map(([own, text]) => (
          <option key={own} value={own}>
            {text}
          </option>
        ))}
      </select>
      {hint && <small>{hint}</small>}
    </div>
  );
}

export function Segments<T extends string>({ label, value, options, onChange }: Labelled<T> & Options<T>) {
  const id = useId();
  return (
    <div class="segments" role="radiogroup" aria-label={label}>
      {options.map(([own, text]) => (
        <label key={own}>
          <input type="radio" name={id} checked={own === value} onChange={() => onChange(own)} />
          <span>{text}</span>
        </label>
      ))}
    </div>
  );
}

export function FileButton({ label, accept, onFile }: { label: string; accept: string; onFile(file: File): void }) {
  function onChange({ currentTarget }: { currentTarget: HTMLInputElement }) {
    const file = currentTarget.files?.[0];
    if (file) onFile(file);
    // The same file may be opened again once it is mended.
    currentTarget.value = "";
  }
  return (
    <label class="button">
      {label}
      <input class="unseen" type="file" accept={accept} onChange={onChange} />
    </label>
  );
}

/** The form and the text are two views of one file. */
export function EditAs({ value, onChange }: Omit<Labelled<boolean>, "label">) {
  return (
    <Segments
      label="Edit as"
      value={value ? "text" : "form"}
      options={[
        ["form", "Form"],
        ["text", "Text"],
      ]}
      onChange={(mode) => onChange(mode === "text")}
    />
  );
}
