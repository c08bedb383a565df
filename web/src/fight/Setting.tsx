// Where and how the fight is fought.

import type { Form } from "#engine";
import { Select, TextField } from "../controls/fields.tsx";
import { PickList } from "../controls/PickList.tsx";
import { isOn } from "../controls/words.ts";
import { rulesChoices } from "../questions.ts";
import { type Editing, keysOf, SCENARIO } from "./editing.ts";
import { Fields } from "./Fields.tsx";

const SWITCHES = ["surprise", "morale", "outdoors", "daylight"];

export const Distance = ({ editing }: { editing: Editing }) => (
  <TextField label="Distance, in feet" isNumber {...keysOf(editing, SCENARIO).text("distance", "10, in reach")} />
);

export function Rules({ editing, more }: { editing: Editing; more?: string }) {
  const { onChange } = keysOf(editing, SCENARIO).list("rules");
  return (
    <PickList
      label="Rules"
      more={more}
      choices={rulesChoices(editing.lists)}
      values={editing.form.rules}
      onChange={onChange}
    />
  );
}

/** What the scenario itself runs through several values, whatever its controls say. */
export function Varied({ editing }: { editing: Editing }) {
  return (
    <>
      <Ranges editing={editing} />
      {editing.form.options.map(({ whose, names }, table) => (
        <Select
          key={whose}
          label={whose ? `Options for ${whose}` : "Options"}
          hint={names.join(" · ")}
          value=""
          options={[["", "Try each in turn"], ...names.map((name) => [name, `Keep only ${name}`] as const)]}
          onChange={(name) => editing.edit({ kind: "keepOption", table, name }, `Only “${name}” is kept.`)}
        />
      ))}
    </>
  );
}

function Ranges({ editing }: { editing: Editing }) {
  if (editing.form.axes.length === 0) return null;
  return (
    <div class="row">
      <span class="quiet">Tried over a range:</span>
      {editing.form.axes.map(([key, values]) => (
        <button
          key={key}
          type="button"
          class="chip"
          aria-label={`Stop varying ${key}`}
          onClick={() => editing.edit({ kind: "stopVarying", key }, `${key} is no longer varied.`)}
        >
          {key.replace(/[._]/g, " ")}: {values} ×
        </button>
      ))}
    </div>
  );
}

/** All that the fold holds and that bears on the fight. */
function summary({ settings: { values, varied }, encounters }: Form): string {
  const given = (key: string) => (varied[key] ? "" : (values[key]?.join() ?? ""));
  const rounds = encounters.length > 0 ? "all" : given("rounds").toLowerCase() || "1";
  const parts = [
    rounds !== "all" && `${rounds} ${rounds === "1" ? "round" : "rounds"} only`,
    given("width") ? `${given("width")} feet wide` : !varied.width && "open ground",
    given("wins_initiative") && `initiative to ${given("wins_initiative")}`,
    given("height") && `${given("height")} feet high`,
    ...[...SWITCHES, "plants", "reaction"].filter((key) => isOn(given(key))),
  ];
  return parts.filter(Boolean).join(", ");
}

export function Setting({ editing }: { editing: Editing }) {
  const isOneFight = editing.form.encounters.length === 0;
  return (
    <>
      <div class="pair uneven">
        <Rules editing={editing} more="Compare another ruleset" />
        <Distance editing={editing} />
      </div>
      <details class="fold">
        <summary>
          The setting <small>{summary(editing.form)}</small>
        </summary>
        <Fields
          editing={editing}
          owner={SCENARIO}
          usual={[...SWITCHES, "width", "rounds", "title"]}
          without={isOneFight ? ["distance"] : ["distance", "rounds"]}
          such="height, parley"
        />
      </details>
    </>
  );
}
