// One attacker against one spell.

import { Answer } from "../answer/Answer.tsx";
import { Segments, TextField } from "../controls/fields.tsx";
import { PickList } from "../controls/PickList.tsx";
import { Precision } from "../controls/Precision.tsx";
import { spellsFor } from "../controls/search.ts";
import { useRun } from "../engine/hooks.ts";
import { type Given, matchupQuestion, rulesChoices } from "../questions.ts";
import type { State } from "../state.ts";
import { changeTab } from "../store.ts";
import { Dice } from "./Dice.tsx";

const ATTACKERS = { weapon: "Weapon", missile: "Missile", monster: "Monster" } as const;
type Attacker = keyof typeof ATTACKERS;

/** What was left out of one matchup may not be in the next. */
const pick = (changes: Partial<State["matchup"]>) => changeTab("matchup", { leaveOut: [], ...changes });

export function Picks({ state, lists, isCompact }: Given & { isCompact?: boolean }) {
  const { attacker, spells, rules } = state.matchup;
  const more = (thing: string) => (isCompact ? undefined : `Compare another ${thing}`);
  return (
    <>
      <PickList
        label={ATTACKERS[attacker]}
        more={more(attacker)}
        choices={lists[`${attacker}s`]}
        values={state.matchup[attacker]}
        onChange={(values) => pick({ [attacker]: values })}
      />
      <PickList
        label="Spell"
        more={more("spell")}
        choices={spellsFor(lists, "magic-user")}
        values={spells}
        onChange={(spells) => pick({ spells })}
      />
      <PickList
        label="Rules"
        more={more("ruleset")}
        choices={rulesChoices(lists)}
        values={rules}
        onChange={(rules) => changeTab("matchup", { rules })}
      />
    </>
  );
}

export function Matchup(given: Given) {
  const { state, lists } = given;
  const run = useRun(matchupQuestion(state), state.trials);
  const every = lists.rulesets.map((own) => own.name);
  const hasEvery = every.length > 0 && every.every((name) => state.matchup.rules.includes(name));
  const [lone, ...others] = state.matchup.rules;
  return (
    <div class="view">
      <section class="controls" aria-label="Matchup">
        <h2>Who strikes first, and does the spell go off?</h2>
        <Segments
          label="Attacker"
          value={state.matchup.attacker}
          options={Object.entries(ATTACKERS) as [Attacker, string][]}
          onChange={(attacker) => pick({ attacker })}
        />
        <Picks {...given} />
        {others.length === 0 && <p class="quiet">{rulesChoices(lists).find((own) => own.name === lone)?.about}</p>}
        <button
          type="button"
          class="link"
          onClick={() => changeTab("matchup", { rules: hasEvery ? every.slice(0, 1) : every })}
        >
          {hasEvery ? "Back to one ruleset" : "Compare every ruleset"}
        </button>
        <div class="pair">
          <TextField
            label="Caster’s level"
            placeholder="the lowest"
            value={state.matchup.level}
            onChange={(level) => pick({ level })}
          />
          <TextField
            label="Distance, in feet"
            placeholder="in reach"
            value={state.matchup.distance}
            onChange={(distance) => pick({ distance })}
          />
        </div>
        <Precision state={state} question={run.question} />
      </section>
      <Answer
        run={run}
        leftOut={{ names: state.matchup.leaveOut, onChange: (leaveOut) => changeTab("matchup", { leaveOut }) }}
      >
        <Dice {...given} />
      </Answer>
    </div>
  );
}
