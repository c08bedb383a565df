// The question that each tab's controls put to the engine.

import type { Ask, Choice, Lists, Question, Subject } from "#engine";
import type { State } from "./state.ts";

export const HOUSE_RULE = "house-rule";
export const SCENARIO_FILE = "scenario.toml";
export const HOUSE_RULE_FILE = "house-rule.toml";
const FIRST_EXAMPLE = "party-vs-gnolls";
const BLANK_RULE = 'title = "My house rule"\nextends = "dmg"\n';

/** What every view is given. */
export interface Given {
  state: State;
  lists: Lists;
}

export const exampleText = (lists: Lists, name: string) => lists.examples.find((own) => own.name === name)?.text;
export const fightText = ({ state, lists }: Given) => state.fight.text ?? exampleText(lists, FIRST_EXAMPLE) ?? "";
export const houseText = (state: State) => state.house.text || BLANK_RULE;

export const isSearch = ({ ask }: Question) => ask.kind !== "odds" && ask.kind !== "sweep";

export function rulesChoices(lists: Lists): Choice[] {
  return [...lists.rulesets, lists.houseRule, ...lists.cookbook];
}

export const rulesLabel = (lists: Lists, name: string) =>
  rulesChoices(lists).find((own) => own.name === name)?.label ?? name;

function plain(state: State, subject: Subject): Question {
  return {
    subject,
    ask: { kind: "odds" },
    rules: [],
    houseRule: state.house.text,
    leaveOut: [],
    metric: "",
    seed: state.seed,
    isEmbedded: state.embed,
  };
}

export function matchupQuestion(state: State): Question {
  const { attacker, spells, level, distance, rules, metric, leaveOut } = state.matchup;
  const subject: Subject = {
    kind: "matchup",
    attacker,
    attackers: state.matchup[attacker],
    spells,
    level: level.trim(),
    distance: distance.trim(),
  };
  return { ...plain(state, subject), rules, metric, leaveOut };
}

export function fightQuestion(given: Given, ask: Ask = { kind: "odds" }): Question {
  return { ...plain(given.state, { kind: "scenario", text: fightText(given) }), ask };
}

/** What a house rule can be tried on: `matchup`, `fight`, or an example by its name. */
export function subjectOf(given: Given, name: string): Subject {
  const text = name === "fight" ? fightText(given) : exampleText(given.lists, name);
  return text === undefined ? matchupQuestion(given.state).subject : { kind: "scenario", text };
}

export function houseQuestion(given: Given, triedOn: string, base: string): Question {
  const { metric, leaveOut } = given.state.house;
  return { ...plain(given.state, subjectOf(given, triedOn)), rules: [base, HOUSE_RULE], metric, leaveOut };
}
