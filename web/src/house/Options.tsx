// Every option of a ruleset, by subject, each with its meaning.

import type { HouseEdit, Names, Problem, RuleOption } from "#engine";
import { Select, Switch, TextField } from "../controls/fields.tsx";
import { Problems } from "../controls/Problems.tsx";
import { isOn } from "../controls/words.ts";
import { HOUSE_RULE_FILE } from "../questions.ts";
import { Glossary } from "./Glossary.tsx";

interface Props {
  faults: Problem[];
  edit(edit: HouseEdit): void;
}

const isFormula = ({ field }: RuleOption) => field.about.startsWith("Formula");

const mayUse = ({ section, field }: RuleOption, { usedIn }: Names) =>
  usedIn.includes(`[${section}]`) || usedIn.includes(`${section}.${field.name}`);

function Control({ option, edit }: { option: RuleOption; edit: Props["edit"] }) {
  const { section, field, own, usual } = option;
  const set = (values: string[]) => edit({ kind: "option", section, key: field.name, values });
  const value = (own ?? usual).join(", ");
  const label = field.about;
  if (field.isSwitch) return <Switch label={label} value={isOn(value)} onChange={(on) => set([String(on)])} />;
  if (field.choices.length > 0) {
    const options = field.choices.map((choice) => [choice, choice] as const);
    return <Select label={label} options={options} value={value} onChange={(choice) => set([choice])} />;
  }
  return <TextField label={label} value={value} onChange={(text) => set(field.isList ? text.split(",") : [text])} />;
}

function Option({ option, faults, edit }: Props & { option: RuleOption }) {
  const { section, field, own, usual, line } = option;
  return (
    <div class={`option${own ? " changed" : ""}${isFormula(option) ? " formula" : ""}`}>
      <Control option={option} edit={edit} />
      {own && (
        <button
          type="button"
          class="link"
          onClick={() => edit({ kind: "option", section, key: field.name, values: [] })}
        >
          Put it back{!field.isSwitch && ` to “${usual.join(", ")}”`}
        </button>
      )}
      <Problems
        problems={faults.filter((fault) => fault.file === HOUSE_RULE_FILE && fault.line === line)}
        where={() => undefined}
      />
    </div>
  );
}

export function Options({ options, glossary, ...rest }: Props & { options: RuleOption[]; glossary: Names[] }) {
  return (
    <>
      <h3>Change any options</h3>
      {[...new Set(options.map((option) => option.subject))].map((subject) => {
        const all = options.filter((option) => option.subject === subject);
        const formulas = all.filter(isFormula);
        const names = glossary.filter((own) => formulas.some((option) => mayUse(option, own)));
        const changed = all.filter((option) => option.own).length;
        return (
          <details key={subject} class="fold" aria-label={subject}>
            <summary>
              {subject} {changed > 0 && <mark>{changed} changed</mark>}
            </summary>
            {[...all.filter((option) => !isFormula(option)), ...formulas].map((option) => (
              <Option key={option.field.name} option={option} {...rest} />
            ))}
            {names.length > 0 && <Glossary glossary={names} />}
          </details>
        );
      })}
    </>
  );
}
