// The keys of a member, an encounter or the scenario: the usual ones, any that are given, and a way to add the rest.

import { useState } from "preact/hooks";
import type { Choice, Field, Owner } from "#engine";
import { Switch, TextField } from "../controls/fields.tsx";
import { Picker } from "../controls/Picker.tsx";
import { PickList } from "../controls/PickList.tsx";
import { spellsFor } from "../controls/search.ts";
import { labelOf } from "../controls/words.ts";
import { type Editing, keysOf, ownKeys } from "./editing.ts";

/** These have controls elsewhere. */
const NOT_HERE = ["side", "count", "foes", "format", "rules", "house_rule", "leave_out"];
/** What an empty field comes to. */
const BLANKS: Record<string, string> = {
  rank: "1, the front",
  hp: "rolled",
  ac: "from the tables",
  hd: "from the tables",
  damage: "from the tables",
  distance: "10, in reach",
  width: "open ground",
  rounds: "1",
  rest: "turn",
  chance: "always, or 1 in 6",
};

const AIMS = ["random", "casters", "weakest", "auto"];

const plain = (names: string[]): Choice[] => [...new Set(names)].map((name) => ({ name, label: name, about: "" }));

function choicesOf(field: Field, { form, lists }: Editing, owner: Owner): Choice[] | undefined {
  const { values } = ownKeys(form, owner);
  if (["spells", "cast", "innate"].includes(field.name)) return spellsFor(lists, values.class?.join() ?? "");
  const side = owner.kind === "member" ? form.members[owner.at]?.side : undefined;
  const known: Record<string, Choice[]> = {
    monster: lists.monsters,
    class: lists.classes,
    armour: lists.armours,
    weapon: [...lists.weapons, ...lists.magicWeapons],
    off_hand: lists.weapons,
    missile: lists.missiles,
    use: lists.devices,
    items: lists.items,
    target: plain([...form.members.filter((own) => own.side !== side).map(({ name }) => name), ...AIMS]),
    opens_with: plain(["spells", "cast", "innate"].flatMap((key) => values[key] ?? [])),
    wins_initiative: plain(form.sides),
    traits: [],
    not_simulated: [],
  };
  return field.choices.length > 0 ? plain(field.choices) : known[field.name];
}

interface Props {
  editing: Editing;
  owner: Owner;
}

function Control({ editing, owner, field, hasHint }: Props & { field: Field; hasHint: boolean }) {
  const [keys, label] = [keysOf(editing, owner), labelOf(field.name)];
  const choices = choicesOf(field, editing, owner);
  const { onChange, ...shown } = keys.text(field.name, BLANKS[field.name]);
  if (field.isSwitch) return <Switch label={label} {...keys.switch(field.name)} />;
  if (choices && field.isList) {
    const more = `Add to ${label.toLowerCase()}`;
    return <PickList label={label} more={more} choices={choices} isLoose isOpenEnded {...keys.list(field.name)} />;
  }
  if (choices) return <Picker label={label} choices={choices} isOpenEnded {...shown} onPick={onChange} />;
  return (
    <TextField
      label={label}
      hint={hasHint ? field.about : undefined}
      {...keys[field.isList ? "commas" : "text"](field.name, BLANKS[field.name])}
    />
  );
}

interface FieldsProps extends Props {
  usual: string[];
  /** Those that have a control nearby. */
  without?: string[];
  /** A few of the rest, for the prompt. */
  such: string;
}

export function Fields({ editing, owner, usual, without = [], such }: FieldsProps) {
  const fields = editing.lists[`${owner.kind}Fields`].filter(({ name }) => ![...NOT_HERE, ...without].includes(name));
  // A field stays in view though it is emptied, so that it does not vanish under the typist.
  const [seen] = useState(new Set<string>());
  const [, setAdded] = useState("");
  for (const key of Object.keys(ownKeys(editing.form, owner).values)) seen.add(key);
  const shown = [...new Set([...usual, ...seen])];
  const others = fields.filter(({ name }) => !shown.includes(name));
  const adder =
    owner.kind === "member"
      ? "Add a detail"
      : `Add a detail of the ${owner.kind === "scenario" ? "setting" : "encounter"}`;
  return (
    <div class="pair fields">
      {shown
        .flatMap((key) => fields.filter((field) => field.name === key))
        .map((field) => (
          <Control key={field.name} {...{ editing, owner, field }} hasHint={!usual.includes(field.name)} />
        ))}
      <div class="adder">
        <Picker
          label={adder}
          isLabelHidden
          placeholder={`+ Add a detail: ${such}…`}
          choices={others.map(({ name, about }) => ({ name, label: labelOf(name), about }))}
          onPick={(key) => [seen.add(key), setAdded(key)]}
        />
      </div>
    </div>
  );
}
