// Two sides, built in a form or as text, and what can be asked of their fight.

import type { Problem, Question } from "#engine";
import { Answer } from "../answer/Answer.tsx";
import { Editor } from "../controls/Editor.tsx";
import { FileButton, Segments } from "../controls/fields.tsx";
import { Picker } from "../controls/Picker.tsx";
import { Precision } from "../controls/Precision.tsx";
import { lineOf, Problems, useAttempt } from "../controls/Problems.tsx";
import { useCall, useRun } from "../engine/hooks.ts";
import { players } from "../engine/pool.ts";
import { download, textOf } from "../files.ts";
import { exampleText, fightQuestion, fightText, type Given, isSearch, SCENARIO_FILE } from "../questions.ts";
import { FRESH, type State } from "../state.ts";
import { change, changeTab } from "../store.ts";
import { Asking, askedOf } from "./Asking.tsx";
import { keysOf, useEditing } from "./editing.ts";
import { Replay } from "./Replay.tsx";
import { Setting } from "./Setting.tsx";
import { Sides } from "./Sides.tsx";

const EMPTY = 'rounds = "all"\ndistance = 60\n';
const ASKS: [State["fight"]["ask"], string][] = [
  ["odds", "Who wins?"],
  ["even", "Even fight"],
  ["best", "Best declaration"],
  ["sweep", "Sweep"],
  ["replay", "Watch a fight"],
];

function Odds({
  question,
  trials,
  ...rest
}: { question: Question; trials: number | null } & Omit<Parameters<typeof Answer>[0], "run">) {
  return <Answer run={useRun(question, trials)} {...rest} />;
}

export function Fight(given: Given) {
  const { state, lists } = given;
  const text = fightText(given);
  const { editing, unread, refused } = useEditing(given);
  const form = editing?.form;
  const faults = useCall(players, "prepare", [fightQuestion(given), 1]).problems;
  const [unopened, attempt] = useAttempt();
  const question = askedOf(given, form);
  const asText = state.fight.asText || unread.length > 0;

  const begin = (text = EMPTY) => change({ fight: { ...FRESH.fight, asText: state.fight.asText, text } });
  const memberAt = ({ file, line }: Problem) =>
    file === SCENARIO_FILE && line ? form?.members.findLastIndex((member) => member.line <= line) : undefined;
  const where = (problem: Problem) =>
    asText || problem.file !== SCENARIO_FILE ? lineOf(problem) : form?.members[memberAt(problem) ?? -1]?.name;
  const leaveOut = editing && keysOf(editing, null).list("leave_out");
  const examples = lists.examples.map(({ name, title }) => ({ name, label: title, about: "" }));

  return (
    <div class="view wide">
      <section class="controls" aria-label="Fight">
        <h2>Who wins, and at what cost?</h2>
        <div class="row">
          <div class="grow">
            <Picker
              label="Start from an example"
              isLabelHidden
              placeholder="Examples"
              choices={examples}
              onPick={(name) => begin(exampleText(lists, name))}
            />
          </div>
          <button type="button" onClick={() => begin()}>
            New
          </button>
          <FileButton
            label="Open…"
            accept=".toml,.txt"
            onFile={(file) => attempt(async () => begin(await textOf(file)))}
          />
          <button type="button" onClick={() => download(SCENARIO_FILE, text)}>
            Save
          </button>
        </div>
        <Segments
          label="Edit as"
          value={asText ? "text" : "form"}
          options={[
            ["form", "Form"],
            ["text", "Text"],
          ]}
          onChange={(mode) => changeTab("fight", { asText: mode === "text" })}
        />
        <Problems problems={[...unopened, ...refused]} />
        {asText && (
          <Editor
            label="The scenario"
            file={SCENARIO_FILE}
            text={text}
            problems={faults}
            onChange={(text) => changeTab("fight", { text, asText: true })}
          />
        )}
        {!asText && editing && (
          <Sides editing={editing} faulty={form && form.sides.length > 1 ? faults.map(memberAt) : []} />
        )}
        {!asText && editing && <Setting editing={editing} />}
        <Precision {...given} isSearch={isSearch(question)} />
      </section>
      <div class="asked">
        <Segments
          label="Question"
          value={state.fight.ask}
          options={ASKS}
          onChange={(ask) => changeTab("fight", { ask })}
        />
        {form && <Asking {...given} ask={question.ask} form={form} />}
        {state.fight.ask === "replay" ? (
          <Replay {...given} form={form} where={where} />
        ) : (
          (form || unread.length > 0) && (
            <Odds
              question={question}
              trials={state.trials}
              where={where}
              leftOut={leaveOut && { names: leaveOut.values, onChange: leaveOut.onChange }}
            />
          )
        )}
      </div>
    </div>
  );
}
