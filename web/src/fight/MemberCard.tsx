// One combatant or group: a line that opens into its fields.

import type { Form, Member, Owner, Side } from "#engine";
import { TextField } from "../controls/fields.tsx";
import { Picker } from "../controls/Picker.tsx";
import { Notes } from "../controls/Problems.tsx";
import { type Editing, keysOf } from "./editing.ts";
import { Fields } from "./Fields.tsx";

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
  "spells",
  "items",
];
const OF_A_MONSTER = ["name", "rank", "monster", "hd", "hp", "ac", "weapon", "damage"];
const SUMMED_UP = [
  "class",
  "level",
  "monster",
  "hd",
  "ac",
  "hp",
  "armour",
  "weapon",
  "missile",
  "spells",
  "cast",
  "items",
  "rank",
  "action",
  "opens_with",
  "target",
];
const PREFIXES: Record<string, string> = {
  level: "level",
  hd: "HD",
  ac: "AC",
  hp: "hp",
  rank: "rank",
  action: "orders:",
  opens_with: "opens with",
  target: "aims at",
};

function summary({ name, values, varied }: Member, { options }: Form): string {
  // One who is nothing but its options is best told by their names.
  const named = options.find(({ whose }) => whose === name)?.names;
  if (named && !SUMMED_UP.some((key) => values[key])) return named.join(", or ");
  return SUMMED_UP.flatMap((key) => {
    const own = varied[key] ?? [...new Set(values[key])].join(", ");
    return own ? [`${PREFIXES[key] ?? ""}\u00a0${own}`.trim()] : [];
  }).join(", ");
}

/** For each whose damage is "by weapon", and who has none. */
export function WeaponsWanted({ editing }: { editing: Editing }) {
  const unarmed = [...editing.form.members.entries()].filter(([, member]) => member.needsAWeapon);
  return (
    <div class="few">
      {unarmed.map(([at, { name }]) => (
        <Picker
          key={at}
          label={`Give ${name} a weapon`}
          placeholder="Its damage is by weapon"
          choices={editing.lists.weapons}
          isOpenEnded
          onPick={keysOf(editing, { kind: "member", at }).text("weapon").onChange}
        />
      ))}
    </div>
  );
}

interface Props {
  editing: Editing;
  member: Member;
  at: number;
  /** Where it can be moved to. */
  other?: Side;
  isFaulty: boolean;
  isOpen: boolean;
  onToggle(): void;
  /** It is about to leave its place. */
  onLeave(): void;
}

export function MemberCard({ editing, member, at, other, isFaulty, isOpen, onToggle, onLeave }: Props) {
  const { edit } = editing;
  const owner: Owner = { kind: "member", at };
  return (
    <li class={isFaulty ? "member faulty" : "member"}>
      <div class="head">
        <TextField
          label={`Number of ${member.name}`}
          isLabelHidden
          isNumber={member.encounter === null}
          {...keysOf(editing, owner).text(
            "count",
            member.values.statblock ? "" : String(member.values.hp?.length ?? 1),
          )}
        />
        <button type="button" class="opener" aria-expanded={isOpen} onClick={onToggle}>
          <b>{member.name}</b> <small>{summary(member, editing.form)}</small>
        </button>
        <button
          type="button"
          class="remove"
          aria-label={`Remove ${member.name}`}
          onClick={() => [onLeave(), edit({ kind: "remove", member: at }, `Removed ${member.name}.`)]}
        >
          ×
        </button>
      </div>
      {member.unread.length > 0 && (
        <div class="unread">
          <Notes notes={member.unread} />
          <button type="button" class="link" onClick={() => edit({ kind: "forget", member: at }, "Removed the note.")}>
            I have seen to it
          </button>
        </div>
      )}
      {isOpen && (
        <>
          <Fields
            {...{ editing, owner }}
            usual={member.values.class ? OF_A_CHARACTER : OF_A_MONSTER}
            such="Dexterity, race, traits, orders"
          />
          {member.readings.length > 0 && <Notes notes={member.readings} label="How its stat block was read" />}
          {other && (
            <button
              type="button"
              class="link"
              onClick={() => [onLeave(), edit({ kind: "move", member: at, side: other })]}
            >
              Move to {other.name}
            </button>
          )}
        </>
      )}
    </li>
  );
}
