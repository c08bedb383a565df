// Those of one side or one encounter, and the ways to add to them.

import type { Member, Side } from "#engine";
import { Picker } from "../controls/Picker.tsx";
import type { Editing } from "./editing.ts";
import { MemberCard } from "./MemberCard.tsx";

/** A longer side is for the text. */
const MOST_CARDS = 200;

/** What every list of members shares. */
export interface Roll {
  editing: Editing;
  faulty: (number | undefined)[];
  /** The one member whose fields are shown. */
  open?: number;
  setOpen(at?: number): void;
  onImport(side: Side): void;
}

export function Members({ roll, side, other }: { roll: Roll; side: Side; other?: Side }) {
  const { editing, faulty, open, setOpen } = roll;
  const { form, lists, edit } = editing;
  const isHere = (member: Member) =>
    member.encounter === side.encounter && (side.encounter !== null || form.sides[member.side] === side.name);
  const members = [...form.members.entries()].filter(([, member]) => isHere(member));

  function add(name: string) {
    const before = form.members.filter((member) => (member.encounter ?? -1) <= (side.encounter ?? -1));
    const place = side.leads && members.length === 0 ? 0 : before.length;
    // A monster is whole as it comes; a character needs arms.
    setOpen(lists.classes.some((own) => own.name === name) ? place : undefined);
    edit({ kind: "add", side, name });
  }

  function leave() {
    setOpen(undefined);
    document.activeElement?.closest(".members")?.querySelector<HTMLElement>(":scope > .row button")?.focus();
  }

  return (
    <div class="members">
      <ul>
        {members.slice(0, MOST_CARDS).map(([at, member]) => (
          <MemberCard
            key={`${at} of ${form.members.length}`}
            {...{ editing, member, at, other }}
            isFaulty={faulty.includes(at)}
            isOpen={open === at}
            onToggle={() => setOpen(open === at ? undefined : at)}
            onLeave={leave}
          />
        ))}
      </ul>
      {members.length > MOST_CARDS && <p class="quiet">The rest are under Text.</p>}
      <div class="row">
        <div class="adder grow">
          <Picker
            label={`Add to ${side.name}`}
            isLabelHidden
            placeholder="+ Class or monster"
            choices={[...lists.classes, ...lists.monsters]}
            onPick={add}
          />
        </div>
        <button type="button" onClick={() => roll.onImport(side)}>
          Paste or import
        </button>
      </div>
    </div>
  );
}
