// Two sides or an adventure, built in a form or as text, and what can be asked of it.

import { Fragment } from "preact";
import { useState } from "preact/hooks";
import type { Problem, Question } from "#engine";
import { Answer } from "../answer/Answer.tsx";
import { Editor } from "../controls/Editor.tsx";
import { EditAs } from "../controls/fields.tsx";
import { Precision } from "../controls/Precision.tsx";
import { lineOf } from "../controls/Problems.tsx";
import { Refusal } from "../controls/toasts.tsx";
import { useCall, useRun } from "../engine/hooks.ts";
import { players } from "../engine/pool.ts";
import { fightQuestion, fightText, type Given, SCENARIO_FILE } from "../questions.ts";
import { changeTab } from "../store.ts";
import { Asking, askedOf, Questions } from "./Asking.tsx";
import { keysOf, SCENARIO, useEditing } from "./editing.ts";
import { Files } from "./Files.tsx";
import { Importer, type Importing } from "./Importer.tsx";
import { Offers } from "./Offers.tsx";
import { Replay } from "./Replay.tsx";
import { Setting, Varied } from "./Setting.tsx";
import { placesIn, Sides } from "./Sides.tsx";

function Odds({
  question,
  trials,
  ...rest
}: { question: Question; trials: number | null } & Omit<Parameters<typeof Answer>[0], "run">) {
  return <Answer run={useRun(question, trials)} {...rest} />;
}

export function Fight(given: Given) {
  const { state, lists } = given;
  const { editing, unread, refused } = useEditing(given);
  const [importing, setImporting] = useState<Importing>();
  // What was open in one fight's form is closed in the next.
  const [begun, setBegun] = useState(0);
  const form = editing?.form;
  const faults = useCall(players, "prepare", [fightQuestion(given), 1]).problems;
  const question = askedOf(given, form);
  const asText = state.fight.asText || unread.length > 0;

  function memberAt({ file, line }: Problem): number | undefined {
    if (!form || file !== SCENARIO_FILE || !line) return undefined;
    const room = form.encounters.findLastIndex((encounter) => encounter.line <= line);
    return form.members.findLastIndex((member) => (member.encounter ?? -1) === room && member.line <= line);
  }
  const where = (problem: Problem) =>
    asText || problem.file !== SCENARIO_FILE ? lineOf(problem) : form?.members[memberAt(problem) ?? -1]?.name;
  // Leaving out the damage of one who only lacks a weapon would make it harmless.
  const isArmed = form?.members.every((member) => !member.needsAWeapon);
  const leaveOut = editing && keysOf(editing, SCENARIO).list("leave_out");
  const mayLeaveOut = leaveOut && (isArmed || leaveOut.values.length > 0);

  return (
    <div class="view wide">
      <section class="controls" aria-label="Fight">
        <div class="row">
          <h2 class="grow">Who wins, and at what cost?</h2>
          <EditAs value={asText} onChange={(asText) => changeTab("fight", { asText })} />
        </div>
        <Files
          {...given}
          form={form}
          onBegin={() => setBegun((count) => count + 1)}
          onRoster={(file) =>
            setImporting({ places: form ? placesIn(form) : [{ name: "Party", leads: true, encounter: null }], file })
          }
        />
        <Refusal problems={refused} />
        {asText && (
          <Editor
            label="The scenario"
            file={SCENARIO_FILE}
            text={fightText(given)}
            problems={faults}
            onChange={(text) => changeTab("fight", { text, asText: true })}
          />
        )}
        {!asText && editing && (
          <Fragment key={begun}>
            <Varied editing={editing} />
            <Sides
              editing={editing}
              faulty={faults.filter((fault) => !fault.lacksASide).map(memberAt)}
              onImport={(side) => setImporting({ places: [side] })}
            />
            <Setting editing={editing} />
          </Fragment>
        )}
        <Precision state={state} question={question} />
        {importing && <Importer {...importing} lists={lists} onClose={() => setImporting(undefined)} />}
      </section>
      <div class="asked">
        <Questions {...given} form={form} />
        {form && <Asking {...given} question={question} form={form} />}
        {state.fight.ask === "replay" ? (
          <Replay {...given} form={form} where={where} />
        ) : (
          (form || unread.length > 0) && (
            <Odds
              question={question}
              trials={state.trials}
              where={where}
              offers={(answer) => editing && <Offers editing={editing} ask={question.ask} answer={answer} />}
              leftOut={mayLeaveOut ? { names: leaveOut.values, onChange: leaveOut.onChange } : undefined}
            />
          )
        )}
      </div>
    </div>
  );
}
