// The form's controls change the scenario's text, through the engine.

import type { Edit, Form, Lists, Problem } from "#engine";
import { useAttempt } from "../controls/Problems.tsx";
import { useCall } from "../engine/hooks.ts";
import { desk } from "../engine/pool.ts";
import { fightText, type Given } from "../questions.ts";
import { changeTab, current } from "../store.ts";

/** What each part of the form is given. */
export interface Editing {
  form: Form;
  lists: Lists;
  edit(edit: Edit): void;
}

/** A comma, but not the one in 1,000. */
const BETWEEN = /,(?!0\d\d\b)/;

let queue: Promise<unknown> = Promise.resolve();

/** Each change waits for the last, and is made to the text that it left. */
export function rewrite(lists: Lists, change: (text: string) => Promise<string>): Promise<void> {
  const done = queue.then(async () =>
    changeTab("fight", { text: await change(fightText({ state: current(), lists })) }),
  );
  queue = done.catch(() => {});
  return done;
}

export function useEditing(given: Given): {
  editing?: Editing;
  unread: Problem[];
  refused: Problem[];
} {
  const { lists } = given;
  const { value: form, problems: unread } = useCall(desk, "form", [fightText(given)]);
  const [refused, attempt] = useAttempt();
  const edit = (edit: Edit) => attempt(() => rewrite(lists, (text) => desk.call("edit", [text, edit])));
  return { editing: form && { form, lists, edit }, unread, refused };
}

/** The values of one member, or of the scenario, as props for a control. */
export function keysOf({ form, edit }: Editing, member: number | null) {
  const all = (key: string) => (member === null ? form.settings : form.members[member]?.values)?.[key] ?? [];
  const set = (key: string, values: string[]) => edit({ kind: "set", member, key, values });
  return {
    list: (key: string) => ({ values: all(key), onChange: (values: string[]) => set(key, values) }),
    text: (key: string) => ({ value: all(key).join(", "), onChange: (text: string) => set(key, [text]) }),
    commas: (key: string) => ({
      value: all(key).join(", "),
      onChange: (text: string) => set(key, text.split(BETWEEN)),
    }),
    switch: (key: string) => ({
      value: /^(true|yes|on|1)$/i.test(all(key).join()),
      onChange: (on: boolean) => set(key, [String(on)]),
    }),
  };
}
