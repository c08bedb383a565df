// What is asked of a fight, and the controls that each question needs.

import type { Ask, Choice, Form, Question } from "#engine";
import { NumberField, Select, TextField } from "../controls/fields.tsx";
import { Picker } from "../controls/Picker.tsx";
import { MetricPicker } from "../controls/Precision.tsx";
import { fightQuestion, type Given, isSearch } from "../questions.ts";
import type { State } from "../state.ts";
import { changeTab } from "../store.ts";
import { labelOf } from "./MemberCard.tsx";

/** The fields that are offered for a sweep, each with a range to begin from. */
const OF_A_MEMBER = {
  count: "1..12",
  level: "1..10",
  hp: "5..50 by 5",
  ac: "0..10",
  hd: "1..10",
  speed: "1..13",
  to_hit: "0..5",
  dex: "14..18",
};
const OF_THE_SETTING = {
  distance: "10..120 by 10",
  width: "10..50 by 10",
  surprise: "false, true",
  morale: "false, true",
};

const WINNING: Choice = { name: "", label: "who wins", about: "" };

function sweeps({ members }: Form): Choice[] {
  const own = members.slice(0, 100).flatMap(({ name, values }) =>
    Object.entries(OF_A_MEMBER)
      .filter(([key]) => key !== (values.class ? "hd" : "level"))
      .map(([key, about]) => ({
        name: `${name}.${key}`,
        label: `${name}: ${key === "count" ? "number" : labelOf(key).toLowerCase()}`,
        about,
      })),
  );
  return [...Object.entries(OF_THE_SETTING).map(([name, about]) => ({ name, label: labelOf(name), about })), ...own];
}

/** The question as it stands. Whoever was named may have left the fight, and then the likeliest stands in. */
function askOf(fight: State["fight"], form: Form): Ask {
  const named = (name: string) => form.members.find((member) => member.name === name);
  const foe = named(fight.against) ?? form.members.findLast((member) => member.side === 1);
  const caster = form.members.findLast(({ side, values }) => side === 0 && (values.spells ?? values.cast));
  switch (fight.ask) {
    case "even":
      return { kind: "even", against: foe?.name ?? "", percent: fight.percent };
    case "best":
      return { kind: "best", name: (named(fight.chooser) ?? caster ?? form.members[0])?.name ?? "" };
    case "sweep": {
      const isThere =
        fight.swept in OF_THE_SETTING ||
        fight.swept.startsWith("rules.") ||
        form.members.some(({ name }) => fight.swept.startsWith(`${name}.`));
      const isOwn = isThere || (fight.swept !== "" && !fight.swept.includes("."));
      if (isOwn) return { kind: "sweep", field: fight.swept, values: fight.values };
      return { kind: "sweep", field: `${foe?.name}.count`, values: OF_A_MEMBER.count };
    }
    default:
      return { kind: "odds" };
  }
}

export function askedOf(given: Given, form: Form | undefined): Question {
  const { fight } = given.state;
  const question = fightQuestion(given, form && form.sides.length > 1 ? askOf(fight, form) : undefined);
  return { ...question, metric: isSearch(question) ? fight.judgedBy : fight.metric };
}

export function Asking({ ask, form, state, lists }: Given & { ask: Ask; form: Form }) {
  const judgedBy = (
    <MetricPicker
      label="Judged by"
      lists={lists}
      usual={WINNING}
      value={state.fight.judgedBy}
      onPick={(judgedBy) => changeTab("fight", { judgedBy })}
    />
  );
  const members = form.members.map(({ name }) => [name, name] as const);
  switch (ask.kind) {
    case "even": {
      const side = form.members.find(({ name }) => name === ask.against)?.side ?? 1;
      return (
        <div class="few">
          <Select
            label="How many"
            value={ask.against}
            options={members}
            onChange={(against) => changeTab("fight", { against })}
          />
          <NumberField
            label={`Chance for ${form.sides[1 - side]}, in %`}
            value={ask.percent}
            least={1}
            most={99}
            onChange={(percent) => changeTab("fight", { percent })}
          />
          {judgedBy}
        </div>
      );
    }
    case "best":
      return (
        <div class="few">
          <Select
            label="Best first round for"
            value={ask.name}
            options={members}
            onChange={(chooser) => changeTab("fight", { chooser })}
          />
          {judgedBy}
        </div>
      );
    case "sweep": {
      const choices = sweeps(form);
      const pick = (swept: string) =>
        changeTab("fight", { swept, values: choices.find(({ name }) => name === swept)?.about ?? ask.values });
      return (
        <div class="few">
          <Picker label="Vary" choices={choices} isOpenEnded value={ask.field} onPick={pick} />
          <TextField
            label="Over"
            hint="A range, such as 2 to 12 or 10..60 by 5, or a list with commas"
            value={ask.values}
            onChange={(values) => changeTab("fight", { swept: ask.field, values })}
          />
        </div>
      );
    }
    default:
      return null;
  }
}
