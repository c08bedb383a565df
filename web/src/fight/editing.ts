// The form's controls change the scenario's text, through the engine.

import type { Asked, Edit, Edited, Form, Keys, Lists, Owner, Problem } from "#engine";
import { useAttempt } from "../controls/Problems.tsx";
import { isOn } from "../controls/words.ts";
import { useCall } from "../engine/hooks.ts";
import { desk } from "../engine/pool.ts";
import { fightText, type Given } from "../questions.ts";
import type { State } from "../state.ts";
import { changeTab, current, inTurn } from "../store.ts";

/** What each part of the form is given. */
export interface Editing {
  form: Form;
  lists: Lists;
  /** `lost` says what the edit takes away. */
  edit(edit: Edit, lost?: string): Promise<void>;
}

export const SCENARIO: Owner = { kind: "scenario" };

/** A comma, but not the one in 1,000. */
const BETWEEN = /,(?!0\d\d\b)/;

export const textNow = (lists: Lists): string => fightText({ state: current(), lists });

/** Only what an edit has changed, since the other controls may have been set while it was worked out. */
export function changesOf(before: State["fight"], { text, asked }: Edited): Partial<State["fight"]> {
  const changed = Object.entries(asked).filter(([key, own]) => own !== before[key as keyof Asked]);
  return { text, ...Object.fromEntries(changed) };
}

export function useEditing(given: Given): {
  editing?: Editing;
  unread: Problem[];
  refused: Problem[];
} {
  const { lists } = given;
  const { value: form, problems: unread } = useCall(desk, "form", [fightText(given)]);
  const [refused, attempt] = useAttempt();
  const edit = (edit: Edit, lost?: string) =>
    attempt(() =>
      inTurn(
        async () => {
          const { fight } = current();
          return changesOf(fight, await desk.call("edit", [textNow(lists), fight, edit]));
        },
        (changes) => changeTab("fight", changes, lost),
      ),
    );
  return { editing: form && { form, lists, edit }, unread, refused };
}

export function ownKeys(form: Form, owner: Owner): Keys {
  if (owner.kind === "scenario") return form.settings;
  return form[`${owner.kind}s`][owner.at] ?? { values: {}, varied: {} };
}

/** The values of a member, an encounter or the scenario, as props for a control. */
export function keysOf({ form, edit }: Editing, owner: Owner) {
  const { values, varied } = ownKeys(form, owner);
  const all = (key: string) => (varied[key] ? [] : (values[key] ?? []));
  const inherited = (key: string) => (owner.kind === "encounter" ? form.settings.values[key]?.join(", ") : undefined);
  const set = (key: string, values: string[]) => edit({ kind: "set", owner, key, values });
  const text = (key: string, blank?: string) => ({
    value: all(key).join(", "),
    placeholder: varied[key] ?? inherited(key) ?? blank,
    onChange: (text: string) => set(key, [text]),
  });
  return {
    text,
    list: (key: string) => ({ values: all(key), onChange: (values: string[]) => set(key, values) }),
    commas: (key: string, blank?: string) => ({
      ...text(key, blank),
      onChange: (text: string) => set(key, text.split(BETWEEN)),
    }),
    switch: (key: string) => ({
      value: isOn(all(key).join() || (inherited(key) ?? "")),
      hint: varied[key] && "Tried both ways",
      onChange: (on: boolean) => set(key, [String(on)]),
    }),
  };
}
