// All that the controls hold. A link is someone else's word, so its state is checked against this.

import * as v from "valibot";

export const TRIALS = [1_000, 10_000, 100_000, 1_000_000, 10_000_000, 100_000_000];
export const MOST_TEXT = 1_000_000;
export const MOST_SEED = 2 ** 32 - 1;

const whole = (least: number, most: number) => v.pipe(v.number(), v.integer(), v.minValue(least), v.maxValue(most));
const name = v.pipe(v.string(), v.maxLength(2_000));
const names = v.pipe(v.array(name), v.maxLength(200));
const text = v.pipe(v.string(), v.maxLength(MOST_TEXT));

const Matchup = v.object({
  attacker: v.optional(v.picklist(["weapon", "missile", "monster"]), "weapon"),
  weapon: v.optional(names, ["long sword"]),
  missile: v.optional(names, ["long bow"]),
  monster: v.optional(names, ["ogre"]),
  spells: v.optional(names, ["fireball"]),
  rules: v.optional(names, ["dmg"]),
  level: v.optional(name, ""),
  distance: v.optional(name, ""),
  metric: v.optional(name, ""),
  leaveOut: v.optional(names, []),
  /** The attacker, spell and ruleset whose dice are shown, and the square that is chosen. */
  shown: v.optional(names, []),
  dice: v.optional(v.tuple([whole(1, 20), whole(1, 20)])),
});

const Fight = v.object({
  /** Without one, the first example. */
  text: v.optional(text),
  asText: v.optional(v.boolean(), false),
  ask: v.optional(v.picklist(["odds", "even", "best", "worth", "sweep", "replay"]), "odds"),
  metric: v.optional(name, ""),
  judgedBy: v.optional(name, ""),
  against: v.optional(name, ""),
  percent: v.optional(whole(1, 99), 50),
  chooser: v.optional(name, ""),
  /** Whose changes are weighed. */
  weighed: v.optional(name, ""),
  /** A field of theirs, and values for it to weigh as well. */
  changed: v.optional(name, ""),
  changes: v.optional(name, ""),
  swept: v.optional(name, ""),
  values: v.optional(name, ""),
  replayRules: v.optional(name, ""),
  trial: v.optional(whole(1, 1e9), 1),
  step: v.optional(whole(0, 2_000), 0),
});

/** What a link means if it has no house rule of its own. */
const SAMPLE_RULE = `# As the Dungeon Masters Guide, but a hit at the moment of completion spoils the spell.
title = "My house rule"
extends = "dmg"

[casting]
simultaneous_spoils = true
`;

const House = v.object({
  /** Empty until one is made. */
  text: v.optional(text, SAMPLE_RULE),
  asText: v.optional(v.boolean(), false),
  /** What a link compares it with, if that is not its own base. */
  base: v.optional(name, ""),
  /** `matchup`, `fight`, an example's name, or empty for wherever it makes a difference. */
  triedOn: v.optional(name, ""),
  metric: v.optional(name, ""),
  leaveOut: v.optional(names, []),
});

export const State = v.object({
  tab: v.optional(v.picklist(["matchup", "fight", "house"]), "matchup"),
  embed: v.optional(v.boolean(), false),
  /** Without a number, as many as the answer needs. */
  trials: v.optional(v.nullable(whole(1, Math.max(...TRIALS))), null),
  seed: v.optional(whole(0, MOST_SEED), 1979),
  matchup: v.optional(Matchup, {}),
  fight: v.optional(Fight, {}),
  house: v.optional(House, {}),
});

export type State = v.InferOutput<typeof State>;
export type Tab = State["tab"];

export const FRESH: State = v.parse(State, { house: { text: "" } });
