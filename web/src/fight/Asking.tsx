// What is asked of a fight, and the controls that each question needs.

import type { Ask, Choice, Form, Member, Question } from "#engine";
import { NumberField, Segments, Select, TextField } from "../controls/fields.tsx";
import { Picker } from "../controls/Picker.tsx";
import { FigurePicker } from "../controls/Precision.tsx";
import { labelOf } from "../controls/words.ts";
import { fightQuestion, type Given, isSearch } from "../questions.ts";
import type { State } from "../state.ts";
import { changeTab } from "../store.ts";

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
  weapon: "long sword, battle axe, two-handed sword",
};
const OF_THE_SETTING = {
  distance: "10..120 by 10",
  width: "10..50 by 10",
  surprise: "false, true",
  morale: "false, true",
};

/** The fields of which a change of the user's own is offered, each with some values for the prompt. */
const TO_WEIGH: Record<string, string> = {
  weapon: "long sword +1, halberd",
  missile: "long bow, sling",
  armour: "plate mail and shield",
  str: "17, 18/50",
  dex: "16, 18",
};

/** What is chosen in an adventure. */
const REST = "rest";

/** An adventure's foes go by their encounter too. */
function pathTo({ encounters }: Form, { name, encounter }: Member): string {
  return encounter === null ? name : `${encounters[encounter]?.name}.${name}`;
}

function sweeps(form: Form): Choice[] {
  const own = form.members.slice(0, 100).flatMap((member) =>
    Object.entries(OF_A_MEMBER)
      .filter(([key]) => key !== (member.values.class ? "hd" : "level"))
      .map(([key, about]) => ({
        name: `${pathTo(form, member)}.${key}`,
        label: `${pathTo(form, member).replace(".", ", ")}: ${key === "count" ? "number" : labelOf(key).toLowerCase()}`,
        about,
      })),
  );
  return [...Object.entries(OF_THE_SETTING).map(([name, about]) => ({ name, label: labelOf(name), about })), ...own];
}

const isOneFight = (form?: Form) => !form?.encounters.length;
/** An adventure of one encounter has a first round, as a fight has. */
const asksWhereToRest = (form?: Form) => (form?.encounters.length ?? 0) > 1;

const optionsOf = (members: Member[]) =>
  [...new Set(members.map(({ name }) => name))].map((own) => [own, own] as const);

/** Those who can be asked about: each member, and each side of several. An adventure's figures are the party's. */
function askable(form: Form): (readonly [string, string])[] {
  const members = form.members.filter((member) => member.encounter === null);
  const sides = form.sides.filter((_, nth) => members.filter((member) => member.side === nth).length > 1);
  return [...sides.map((side) => [`side ${side}`, `All of ${side}`] as const), ...optionsOf(members)];
}

/** The question as it stands. Whoever was named may have left the fight, and then the likeliest stands in. */
function askOf(fight: State["fight"], form: Form): Ask {
  const named = (name: string) => form.members.find((member) => member.name === name);
  const ifThere = (who: string) => askable(form).find(([own]) => own === who)?.[0];
  const foe = named(fight.against) ?? form.members.findLast((member) => member.side === 1);
  const caster = form.members.findLast(({ side, values }) => side === 0 && (values.spells ?? values.cast));
  switch (fight.ask) {
    case "even":
      return { kind: "even", against: foe?.name ?? "", percent: fight.percent };
    case "best":
      if (asksWhereToRest(form)) return { kind: "best", name: REST };
      return { kind: "best", name: ifThere(fight.chooser) ?? (caster ?? form.members[0])?.name ?? "" };
    case "worth": {
      const name = ifThere(fight.weighed) ?? form.members[0]?.name ?? "";
      const field = fight.changed && named(name) ? `${name}.${fight.changed}` : "";
      return { kind: "worth", name, field, values: field && fight.changes.trim() };
    }
    case "sweep": {
      const isThere =
        fight.swept in OF_THE_SETTING ||
        fight.swept.startsWith("rules.") ||
        [...form.members, ...form.encounters].some(({ name }) => fight.swept.startsWith(`${name}.`));
      const isOwn = isThere || (fight.swept !== "" && !fight.swept.includes("."));
      if (isOwn) return { kind: "sweep", field: fight.swept, values: fight.values };
      return { kind: "sweep", field: `${foe && pathTo(form, foe)}.count`, values: OF_A_MEMBER.count };
    }
    default:
      return { kind: "odds" };
  }
}

export function askedOf(given: Given, form: Form | undefined): Question {
  const { fight } = given.state;
  const question = fightQuestion(
    given,
    form?.members.some((member) => member.side > 0) ? askOf(fight, form) : undefined,
  );
  return { ...question, metric: isSearch(question) ? fight.judgedBy : fight.metric };
}

export function Questions({ state, form }: Given & { form?: Form }) {
  const options: [State["fight"]["ask"], string][] = [
    ["odds", isOneFight(form) ? "Who wins?" : "Do they get through?"],
    ["even", "Even fight"],
    ["best", asksWhereToRest(form) ? "Where to rest" : "Best plan"],
    ["worth", "What is it worth?"],
    ["sweep", "Sweep"],
    ["replay", isOneFight(form) ? "Watch a fight" : "Watch a day"],
  ];
  return (
    <Segments
      label="Question"
      value={state.fight.ask}
      options={options}
      onChange={(ask) => changeTab("fight", { ask })}
    />
  );
}

export function Asking({ state, question, form }: Given & { question: Question; form: Form }) {
  const { ask } = question;
  const judgedBy = <FigurePicker question={question} onPick={(judgedBy) => changeTab("fight", { judgedBy })} />;
  switch (ask.kind) {
    case "even": {
      const side = form.members.find(({ name }) => name === ask.against)?.side ?? 1;
      return (
        <div class="few">
          <Select
            label="How many"
            value={ask.against}
            options={optionsOf(form.members.filter((member) => isOneFight(form) || member.side === 1))}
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
      if (asksWhereToRest(form)) return <div class="few">{judgedBy}</div>;
      return (
        <div class="few">
          <Select
            label="Best first round for"
            value={ask.name}
            options={askable(form)}
            onChange={(chooser) => changeTab("fight", { chooser })}
          />
          {judgedBy}
        </div>
      );
    case "worth":
      return (
        <div class="few">
          <Select
            label="Changes to"
            value={ask.name}
            options={askable(form)}
            onChange={(weighed) => changeTab("fight", { weighed })}
          />
          {judgedBy}
          {form.members.some(({ name }) => name === ask.name) && (
            <Select
              label="Also try another"
              value={state.fight.changed}
              options={[["", "nothing more"], ...Object.keys(TO_WEIGH).map((key) => [key, labelOf(key)] as const)]}
              onChange={(changed) => changeTab("fight", { changed, changes: "" })}
            />
          )}
          {ask.field && (
            <TextField
              label="Each of these"
              placeholder={TO_WEIGH[state.fight.changed]}
              waitsForEnter
              value={state.fight.changes}
              onChange={(changes) => changeTab("fight", { changes })}
            />
          )}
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
