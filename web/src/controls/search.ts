// Finding what was typed in a list, by the names that the library takes for each thing.

import type { Choice, Lists } from "#engine";

/** A spell that is not on its caster's own list comes after one that is. */
export type Offered = Choice & { isAnothers?: boolean };

const words = (text: string) =>
  text
    .normalize()
    .toLowerCase()
    .replace(/['’‘]/g, "")
    .replaceAll("&", " and ")
    .replaceAll("armor", "armour")
    .split(/[^\p{L}\p{N}]+/u)
    .filter(Boolean);
const squash = (text: string) => words(text).join("");
const sorted = (text: string) => words(text).sort().join(" ");

/** The ranks below this one are for the whole of a name. */
const PARTIAL = 3;

/** How well a choice answers what was typed: 0 at best, and -1 if it does not. */
function rank({ name, label, about, aliases = [] }: Choice, typed: string): number {
  const wanted = squash(typed);
  if (wanted === "") return -1;
  const names = [name, label, ...aliases];
  // The 2 of "sword +2" is not the 2 of "2-handed sword", nor of its damage.
  const sought = [...words(typed), ...(typed.match(/(\+|(?<=^|[\s,])-)\s*\d+/g) ?? [])];
  const has = (text: string) => sought.every((word) => squash(text).includes(word) || text.includes(word));
  return [
    [name, label].map(squash).includes(wanted),
    names.map(squash).includes(wanted),
    names.some((own) => `${squash(own)}s` === wanted || sorted(own) === sorted(typed)),
    [name, label].some((own) => squash(own).startsWith(wanted)),
    [name, label].some(has),
    aliases.some(has),
    has(`${label} ${about}`),
  ].indexOf(true);
}

/** The likest first: a whole name before a longer one, and then the caster's own class before another's. */
export function search(choices: Offered[], typed: string): Choice[] {
  // "Flesh to stone" is not "stone to flesh", whoever casts it.
  const order = (choice: Offered, rank: number) => [Math.max(rank, 1), choice.isAnothers ? 1 : 0, rank];
  return choices
    .map((choice) => ({ choice, rank: rank(choice, typed) }))
    .filter(({ rank }) => rank >= 0)
    .map(({ choice, rank }) => ({ choice, keys: [...order(choice, rank), choice.label.length] }))
    .sort((a, b) => a.keys.map((key, nth) => key - (b.keys[nth] ?? 0)).find(Boolean) ?? 0)
    .map(({ choice }) => choice);
}

/** The choice that has just this name, if any has. */
export function named(choices: Offered[], typed: string): Choice | undefined {
  return search(choices, typed).find((choice) => rank(choice, typed) < PARTIAL);
}

/** The spells, as they are offered to a caster of a class such as "mage" or "cleric/thief". */
export function spellsFor(lists: Lists, typed: string): Offered[] {
  const own = typed.split("/").map((part) => named(lists.classes, part)?.name);
  return lists.spells.map((spell) => ({ ...spell, isAnothers: !spell.classes?.some((name) => own.includes(name)) }));
}
