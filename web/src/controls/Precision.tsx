// The settings that every question has, folded away.

import type { Choice, Lists } from "#engine";
import type { Given } from "../questions.ts";
import { MOST_SEED, TRIALS } from "../state.ts";
import { change, changeTab } from "../store.ts";
import { NumberField, Select } from "./fields.tsx";
import { Picker, type PickerProps } from "./Picker.tsx";

const USUAL: Choice = { name: "", label: "the usual figure", about: "Who wins a fight, or who acts first in a round" };

const option = (trials: number): [string, string] => [String(trials), trials.toLocaleString("en")];

type MetricProps = Pick<PickerProps, "label" | "value" | "onPick"> & { lists: Lists; usual: Choice };

/** The figure that an answer leads with, or that a search goes by. Whose it is may be typed: `survives:Cleric`. */
export function MetricPicker({ lists, usual, ...rest }: MetricProps) {
  const metrics = lists.metrics.map((metric) => ({ ...metric, label: metric.name.replaceAll("_", " ") }));
  return <Picker choices={[usual, ...metrics]} isOpenEnded {...rest} />;
}

/** A search leads with the figure that it is judged by, which has a control of its own. */
export function Precision({ state, lists, isSearch }: Given & { isSearch?: boolean }) {
  return (
    <details class="fold">
      <summary>Figure, trials and seed</summary>
      {!isSearch && (
        <MetricPicker
          label="Lead with"
          lists={lists}
          usual={USUAL}
          value={state[state.tab].metric}
          onPick={(metric) => changeTab(state.tab, { metric })}
        />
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
