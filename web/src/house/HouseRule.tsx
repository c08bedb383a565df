// A house rule, set against the ruleset that it changes.

import { Answer } from "../answer/Answer.tsx";
import { Figures } from "../answer/figures.tsx";
import { Editor } from "../controls/Editor.tsx";
import { FileButton } from "../controls/fields.tsx";
import { Picker } from "../controls/Picker.tsx";
import { Precision } from "../controls/Precision.tsx";
import { Problems, useAttempt } from "../controls/Problems.tsx";
import { useCall, useRun } from "../engine/hooks.ts";
import { desk } from "../engine/pool.ts";
import { download, textOf } from "../files.ts";
import { type Given, HOUSE_RULE_FILE, houseQuestion, houseText } from "../questions.ts";
import { changeTab } from "../store.ts";

/** The chart of what a rule changes. */
export const DIFFERENCE = "chart-difference";

export function Comparison({ state, lists }: Given) {
  const subjects = [
    { name: "matchup", label: "The matchup", about: "As it stands on the Matchup tab" },
    { name: "fight", label: "The fight", about: "As it stands on the Fight tab" },
    ...lists.examples.map(({ name, title }) => ({ name, label: title, about: "" })),
  ];
  return (
    <>
      <Picker
        label="Try it on"
        choices={subjects}
        value={state.house.triedOn}
        onPick={(triedOn) => changeTab("house", { triedOn, leaveOut: [], metric: "" })}
      />
      <Picker
        label="Compare it with"
        choices={[...lists.rulesets, ...lists.cookbook]}
        value={state.house.base}
        onPick={(base) => changeTab("house", { base })}
      />
    </>
  );
}

export function HouseRule(given: Given) {
  const { state, lists } = given;
  const text = houseText(state);
  const run = useRun(houseQuestion(given), state.trials);
  const differences = useCall(desk, "differences", [text, state.house.base]);
  const [problems, attempt] = useAttempt();
  const startFrom = (name: string) => attempt(async () => changeTab("house", await desk.call("start_from", [name])));
  const rows = differences.value?.rows.map((row) => row.map((cell) => cell || "(not given)"));
  return (
    <div class="view wide">
      <section class="controls" aria-label="House rule">
        <h2>What does my house rule change?</h2>
        <Picker
          label="Start from"
          placeholder="A cookbook rule, or a ruleset"
          choices={[...lists.cookbook, ...lists.rulesets]}
          onPick={startFrom}
        />
        <Editor
          label="The house rule"
          file={HOUSE_RULE_FILE}
          text={text}
          problems={differences.problems.length > 0 ? differences.problems : run.problems}
          onChange={(text) => changeTab("house", { text })}
        />
        <div class="row">
          <FileButton
            label="Open…"
            accept=".toml,.txt"
            onFile={(file) => attempt(async () => changeTab("house", { text: await textOf(file) }))}
          />
          <button type="button" onClick={() => download(HOUSE_RULE_FILE, text)}>
            Save
          </button>
          <span class="quiet">It is in every list of rules, as “My house rule”.</span>
        </div>
        <Problems problems={problems} />
        <div class="few">
          <Comparison {...given} />
        </div>
        {rows && (
          <details class="fold">
            <summary>How its settings differ ({rows.length})</summary>
            <Figures table={{ caption: "", header: ["Setting", state.house.base, "House rule"], rows, labels: 3 }} />
          </details>
        )}
        <Precision {...given} />
      </section>
      <Answer
        run={run}
        lead={DIFFERENCE}
        leftOut={{ names: state.house.leaveOut, onChange: (leaveOut) => changeTab("house", { leaveOut }) }}
      />
    </div>
  );
}
