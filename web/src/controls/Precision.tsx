// The settings that every question has, folded away.

import { useState } from "preact/hooks";
import type { Choice, Question } from "#engine";
import { useCall } from "../engine/hooks.ts";
import { players } from "../engine/pool.ts";
import { isSearch } from "../questions.ts";
import { MOST_SEED, type State, TRIALS } from "../state.ts";
import { change, changeTab } from "../store.ts";
import { NumberField, Select } from "./fields.tsx";
import { Picker } from "./Picker.tsx";

const USUAL: Choice = { name: "", label: "the usual figure", about: "Who wins a fight, or who acts first in a round" };
const WINNING: Choice = { name: "", label: "who wins", about: "" };

const option = (trials: number): [string, string] => [String(trials), trials.toLocaleString("en")];

/** The figure that an answer leads with, or that a search goes by: one of those that this question can give. */
export function FigurePicker({ question, onPick }: { question: Question; onPick(metric: string): void }) {
  const offered = useCall(players, "figures", [{ ...question, metric: "" }]).value?.figures ?? [];
  const [label, usual] = isSearch(question) ? ["Judged by", WINNING] : ["Lead with", USUAL];
  return <Picker label={label} choices={[usual, ...offered]} isOpenEnded value={question.metric} onPick={onPick} />;
}

/** A search leads with the figure that it is judged by, which has a control of its own. */
export function Precision({ state, question }: { state: State; question: Question }) {
  const [isOpen, setOpen] = useState(false);
  return (
    <details class="fold" onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>Figure, trials and seed</summary>
      {isOpen && !isSearch(question) && (
        <FigurePicker question={question} onPick={(metric) => changeTab(state.tab, { metric })} />
      )}
      <div class="pair">
        <Select
          label="Trials"
          value={String(state.trials ?? "")}
          options={[["", "As many as needed"], ...TRIALS.map(option)]}
          onChange={(trials) => change({ trials: trials ? Number(trials) : null })}
        />
        <NumberField
          label="Seed of the dice"
          value={state.seed}
          least={0}
          most={MOST_SEED}
          onChange={(seed) => change({ seed })}
        />
      </div>
    </details>
  );
}
