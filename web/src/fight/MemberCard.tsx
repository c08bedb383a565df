// One combatant or group: a line that opens into its fields.

import { useState } from "preact/hooks";
import type { Choice, Field, Lists, Member } from "#engine";
import { Switch, TextField } from "../controls/fields.tsx";
import { Picker } from "../controls/Picker.tsx";
import { PickList } from "../controls/PickList.tsx";
import { spellsFor } from "../controls/search.ts";
import { type Editing, keysOf } from "./editing.ts";

const OF_A_CHARACTER = [
  "name",
  "rank",
  "class",
  "level",
  "hp",
  "ac",
  "armour",
  "weapon",
  "missile",
  "str",
  "dex",
  "spells",
];
const OF_A_MONSTER = ["name", "rank", "monster", "hd", "hp", "ac", "weapon", "damage"];
/** These have controls elsewhere. */
const NOT_HERE = ["side", "count"];
const SUMMED_UP = ["class", "level", "monster", "hd", "ac", "hp", "weapon", "missile", "spells", "cast", "rank"];
const LABELS: Record<string, string> = {
  ac: "Armour class",
  hd: "Hit dice",
  hp: "Hit points",
  thac0: "THAC0",
  str: "Strength",
  dex: "Dexterity",
  con: "Constitution",
  wis: "Wisdom",
  cha: "Charisma",
  spells: "Spells memorised",
  cast: "Spells to cast, in order",
  statblock: "Stat block",
  use: "Device to use",
  drink: "Potion to drink",
};
const PREFIXES: Record<string, string> = { level: "level", hd: "HD", ac: "AC", hp: "hp", rank: "rank" };
/** What an empty field comes to. */
const BLANKS: Record<string, string> = {
  rank: "1, the front",
  hp: "rolled",
  ac: "from the tables",
  hd: "from the tables",
  damage: "from the tables",
};

export const labelOf = (key: string) => LABELS[key] ?? key.charAt(0).toUpperCase() + key.slice(1).replaceAll("_", " ");

function choicesOf(field: Field, lists: Lists, ownClass: string): Choice[] | undefined {
  if (["spells", "cast", "innate"].includes(field.name)) return spellsFor(lists, ownClass);
  const known: Record<string, Choice[]> = {
    monster: lists.monsters,
    class: lists.classes,
    armour: lists.armours,
    weapon: lists.weapons,
    off_hand: lists.weapons,
    missile: lists.missiles,
    use: lists.devices,
    traits: [],
    not_simulated: [],
  };
  return field.choices.length > 0 ? field.choices.map((name) => ({ name, label: name, about: "" })) : known[field.name];
}

function Control({ editing, at, field, hasHint }: { editing: Editing; at: number; field: Field; hasHint: boolean }) {
  const [keys, label] = [keysOf(editing, at), labelOf(field.name)];
  const choices = choicesOf(field, editing.lists, keys.text("class").value);
  const { value, onChange } = keys.text(field.name);
  if (field.isSwitch) return <Switch label={label} {...keys.switch(field.name)} />;
  if (choices && field.isList)
    return (
      <PickList
        label={label}
        more={`Add to ${label.toLowerCase()}`}
        choices={choices}
        isLoose
        isOpenEnded
        {...keys.list(field.name)}
      />
    );
  if (choices) return <Picker label={label} choices={choices} isOpenEnded value={value} onPick={onChange} />;
  return (
    <TextField
      label={label}
      placeholder={BLANKS[field.name]}
      hint={hasHint ? field.about : undefined}
      {...keys[field.isList ? "commas" : "text"](field.name)}
    />
  );
}

function summary({ values }: Member): string {
  return SUMMED_UP.flatMap((key) =>
    values[key] ? [`${PREFIXES[key] ?? ""}\u00a0${[...new Set(values[key])].join(", ")}`.trim()] : [],
  ).join(", ");
}

interface Props {
  editing: Editing;
  member: Member;
  at: number;
  isFaulty: boolean;
  isOpen: boolean;
  onToggle(): void;
  onRemove(): void;
}

export function MemberCard({ editing, member, at, isFaulty, isOpen, onToggle, onRemove }: Props) {
  const { fields } = editing.lists;
  // A field stays in view though it is emptied, so that it does not vanish under the typist.
  const [seen] = useState(new Set<string>());
  const [, setAdded] = useState("");
  for (const key of Object.keys(member.values)) seen.add(key);
  const usual = seen.has("class") ? OF_A_CHARACTER : OF_A_MONSTER;
  const shown = [...new Set([...usual, ...seen])].filter((key) => !NOT_HERE.includes(key));
  const others = fields.filter(({ name }) => !shown.includes(name) && !NOT_HERE.includes(name));
  return (
    <li class={isFaulty ? "member faulty" : "member"}>
      <div class="head">
        <TextField
          label={`Number of ${member.name}`}
          isLabelHidden
          isNumber
          placeholder="1"
          {...keysOf(editing, at).text("count")}
        />
        <button type="button" class="opener" aria-expanded={isOpen} onClick={onToggle}>
          <b>{member.name}</b> <small>{summary(member)}</small>
        </button>
        <button type="button" class="remove" aria-label={`Remove ${member.name}`} onClick={onRemove}>
          ×
        </button>
      </div>
      {isOpen && (
        <div class="pair">
          {shown
            .flatMap((key) => fields.filter((field) => field.name === key))
            .map((field) => (
              <Control key={field.name} editing={editing} at={at} field={field} hasHint={!usual.includes(field.name)} />
            ))}
          <div class="adder">
            <Picker
              label="Add a detail"
              isLabelHidden
              placeholder="+ Add a detail: race, traits, orders…"
              choices={others.map(({ name, about }) => ({ name, label: labelOf(name), about }))}
              onPick={(key) => [seen.add(key), setAdded(key)]}
            />
          </div>
        </div>
      )}
    </li>
  );
}
