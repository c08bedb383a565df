// A house rule, built in a form or as text, and set against the ruleset that it changes.

import type { HouseEdit } from "#engine";
import { Figures } from "../answer/figures.tsx";
import { Editor } from "../controls/Editor.tsx";
import { EditAs, FileButton, TextField } from "../controls/fields.tsx";
import { Picker } from "../controls/Picker.tsx";
import { Precision } from "../controls/Precision.tsx";
import { useAttempt } from "../controls/Problems.tsx";
import { Refusal } from "../controls/toasts.tsx";
import { problem, Refused } from "../engine/calls.ts";
import { useCall } from "../engine/hooks.ts";
import { desk } from "../engine/pool.ts";
import { download, kindOf, textOf } from "../files.ts";
import { type Given, HOUSE_RULE_FILE, houseText, rulesLabel } from "../questions.ts";
import { changeTab, current, inTurn, settled } from "../store.ts";
import { Glossary } from "./Glossary.tsx";
import { Options } from "./Options.tsx";
import { Recipes } from "./Recipes.tsx";
import { Trial, useTrial } from "./Trial.tsx";

/** A link may compare its rule with any ruleset. One that has been changed since is compared with its own base. */
const write = (text: string, lost?: string) => changeTab("house", { text, base: "" }, lost);
const replace = (text: string) => write(text, current().house.text ? "Your house rule was replaced." : undefined);

async function read(file: File): Promise<string> {
  const kind = await kindOf(file);
  if (kind === "ruleset" || kind === "either") return textOf(file);
  throw new Refused([problem(`${file.name} is not a house rule`, "open a fight or a roster on the Fight tab")]);
}

export function HouseRule(given: Given) {
  const { state, lists } = given;
  const text = houseText(state);
  const trial = useTrial(given);
  const { value: form, problems: unread } = useCall(desk, "house_form", [text]);
  const [refused, attempt] = useAttempt();
  const asText = state.house.asText || unread.length > 0;
  const edit = (edit: HouseEdit) =>
    attempt(() => inTurn(() => desk.call("edit_house", [houseText(current()), edit]), write));
  const { differences } = trial;
  const faults = differences.problems.length > 0 ? differences.problems : trial.run.problems;
  const rows = differences.value?.rows.map((row) => row.map((cell) => cell || "(not given)"));

  return (
    <div class="view wide">
      <section class="controls" aria-label="House rule">
        <h2>What does my house rule change?</h2>
        <div class="row">
          <div class="grow">
            <EditAs value={asText} onChange={(asText) => changeTab("house", { asText })} />
          </div>
          <button type="button" onClick={() => replace("")}>
            New
          </button>
          <FileButton
            label="Open…"
            accept=".toml,.txt"
            onFile={(file) => attempt(() => inTurn(() => read(file), replace))}
          />
          <button type="button" onClick={async () => download(HOUSE_RULE_FILE, houseText(await settled()))}>
            Save
          </button>
        </div>
        <Refusal problems={refused} />
        {asText && (
          <>
            <Editor
              label="The house rule"
              file={HOUSE_RULE_FILE}
              text={text}
              problems={faults}
              onChange={(text) => changeTab("house", { text, base: "", asText: true })}
            />
            <Glossary glossary={lists.glossary} isOpen />
            <Picker
              label="Start from"
              placeholder="The text of a cookbook rule, or of a ruleset"
              choices={[...lists.cookbook, ...lists.rulesets]}
              isDrastic
              onPick={(name) => attempt(() => inTurn(() => desk.call("start_from", [name]), replace))}
            />
          </>
        )}
        {!asText && form && (
          <>
            <div class="pair">
              <TextField label="Its name" value={form.title} onChange={(title) => edit({ kind: "title", title })} />
              <Picker
                label="Base ruleset"
                choices={lists.rulesets}
                value={form.base}
                onPick={(name) => edit({ kind: "base", name })}
              />
            </div>
            {form.onlyAsText.length > 0 && (
              <p class="quiet">It also has its own {form.onlyAsText.join(" and ")}, under Text.</p>
            )}
            <Recipes recipes={form.recipes} edit={edit} />
            <Options options={form.options} glossary={lists.glossary} faults={faults} edit={edit} />
          </>
        )}
        {rows && (
          <details class="fold">
            <summary>How its settings differ ({rows.length})</summary>
            <Figures
              table={{
                caption: "",
                header: ["Setting", rulesLabel(lists, differences.value?.base ?? ""), lists.houseRule.label],
                rows,
                labels: 3,
              }}
            />
          </details>
        )}
        <Precision state={state} question={trial.run.question} />
      </section>
      <div class="asked kept">
        <Trial {...given} trial={trial} />
      </div>
    </div>
  );
}
