// The question that each tab's controls put to the engine.

import type { Ask, Choice, Lists, Question, Subject } from "#engine";
import type { State } from "./state.ts";

export const HOUSE_RULE = "house-rule";
export const SCENARIO_FILE = "scenario.toml";
export const HOUSE_RULE_FILE = "house-rule.toml";
const FIRST_EXAMPLE = "party-vs-gnolls";
const FIRST_HOUSE_RULE = `# As the Dungeon Masters Guide, but a hit at the moment of completion spoils the spell.
title = "My house rule"
extends = "dmg"

[casting]
simultaneous_spoils = true
`;

/** What every view is given. */
export interface Given {
  state: State;
  lists: Lists;
}

export const exampleText = (lists: Lists, name: string) => lists.examples.find((own) => own.name === name)?.text;
export const fightText = ({ state, lists }: Given) => state.fight.text ?? exampleText(lists, FIRST_EXAMPLE) ?? "";
export const houseText = (state: State) => state.house.text ?? FIRST_HOUSE_RULE;

export const isSearch = ({ ask }: Question) => ask.kind === "best" || ask.kind === "even";

export function rulesChoices(lists: Lists): Choice[] {
  const own = { name: HOUSE_RULE, label: "My house rule", about: "As it stands on the House rule tab" };
  return [...lists.rulesets, own, ...lists.cookbook];
}

function plain(state: State, subject: Subject): Question {
  return {
    subject,
    ask: { kind: "odds" },
    rules: [],
    houseRule: houseText(state),
    leaveOut: [],
    metric: "",
    seed: state.seed,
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

export function houseQuestion(given: Given): Question {
  const { triedOn, base, metric, leaveOut } = given.state.house;
  const text = triedOn === "fight" ? fightText(given) : exampleText(given.lists, triedOn);
  const subject: Subject = text === undefined ? matchupQuestion(given.state).subject : { kind: "scenario", text };
  return { ...plain(given.state, subject), rules: [base, HOUSE_RULE], metric, leaveOut };
}
