// The keys and values of a file, as a form shows them.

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
  action: "Orders, round by round",
  target: "Targets, round by round",
  wins_initiative: "Side that always wins initiative",
  items: "Items carried",
  distance: "Distance, in feet",
  width: "Width, in feet",
  height: "Height, in feet",
  rounds: "Rounds, or all",
  rest: "Rest before it",
  chance: "Chance of meeting it",
  metric: "Figure to lead with",
};

export function labelOf(key: string): string {
  return LABELS[key] ?? key.charAt(0).toUpperCase() + key.slice(1).replaceAll("_", " ");
}

export const isOn = (value: string): boolean => /^(true|yes|on|1)$/i.test(value);
