// The two sides, or a party and its encounters.

import { useRef, useState } from "preact/hooks";
import type { Form, Side } from "#engine";
import { TextField } from "../controls/fields.tsx";
import { Encounters } from "./Encounters.tsx";
import { Members, type Roll } from "./Members.tsx";

const USUAL_NAMES = ["Party", "Monsters", "Foes"];
/** More than two is a fault, which a few are enough to show. */
const MOST_SIDES = 8;

/** A side exists only in its members. One that is emptied keeps its name and its place, to be filled again. */
function withEmpty(sides: string[], before: string[]): string[] {
  if (sides.length >= 2) return sides;
  if (before.length === 2 && sides.every((side) => before.includes(side))) return before;
  const all = [...new Set([...sides, ...USUAL_NAMES])].slice(0, 2);
  return sides[0] === USUAL_NAMES[1] ? all.reverse() : all;
}

/** Everywhere that someone can be put. */
export function placesIn(form: Form, sides = withEmpty(form.sides, [])): Side[] {
  const shown = sides.slice(0, form.encounters.length > 0 ? 1 : MOST_SIDES);
  return [
    ...shown.map((name, nth) => ({ name, leads: nth === 0, encounter: null })),
    ...form.encounters.map(({ name }, encounter) => ({ name, leads: false, encounter })),
  ];
}

export function Sides(props: Omit<Roll, "open" | "setOpen">) {
  const { form, edit } = props.editing;
  const names = useRef<string[]>([]);
  const [, setRenamed] = useState("");
  const [open, setOpen] = useState<number>();
  const [room, setRoom] = useState<number>();
  const had = useRef(0);
  const isAnAdventure = form.encounters.length > 0;
  // Both sides gone at once is a new fight.
  const isNew = isAnAdventure || (had.current > 1 && form.sides.length === 0);
  names.current = withEmpty(form.sides, isNew ? [] : names.current);
  had.current = form.sides.length;
  const roll = { ...props, open, setOpen };
  const sides = placesIn(form, isAnAdventure ? form.sides : names.current).filter((side) => side.encounter === null);
  const [party] = sides;

  function rename(old: string, name: string) {
    if (form.sides.includes(old)) return edit({ kind: "renameSide", side: form.sides.indexOf(old), name });
    if (name.trim() === "" || names.current.includes(name.trim())) return;
    names.current = names.current.map((own) => (own === old ? name.trim() : own));
    setRenamed(name);
  }

  function addEncounter() {
    const hasFoes = form.members.some((member) => form.sides[member.side] !== party?.name);
    setOpen(undefined);
    setRoom(isAnAdventure ? form.encounters.length : Number(hasFoes));
    edit({ kind: "addEncounter", party: party?.name ?? "" });
  }

  const then = (
    <button type="button" class="link" onClick={addEncounter}>
      + Then another encounter
    </button>
  );
  return (
    <>
      {sides.map((side, nth) => (
        <section key={nth} class={`side side-${nth}`} aria-label={`Side ${nth + 1}`}>
          <TextField
            label={`Name of side ${nth + 1}`}
            isLabelHidden
            waitsForEnter
            value={side.name}
            onChange={(typed) => rename(side.name, typed)}
          />
          <Members roll={roll} side={side} other={sides[nth === 0 ? 1 : 0]} />
          {nth === 1 && then}
        </section>
      ))}
      {isAnAdventure && party && (
        <section class="side side-1" aria-label="Encounters">
          <h3>Encounters</h3>
          <Encounters roll={roll} party={party} open={room} setOpen={setRoom} />
          {then}
        </section>
      )}
    </>
  );
}
