// Every option of a ruleset, by subject, each with its meaning.

import type { HouseEdit, Problem, RuleOption } from "#engine";
import { Select, Switch, TextField } from "../controls/fields.tsx";
import { Problems } from "../controls/Problems.tsx";
import { isOn, labelOf } from "../controls/words.ts";
import { HOUSE_RULE_FILE } from "../questions.ts";

interface Props {
  faults: Problem[];
  edit(edit: HouseEdit): void;
}

function Control({ option, edit }: { option: RuleOption; edit: Props["edit"] }) {
  const { section, field, own, usual } = option;
  const set = (values: string[]) => edit({ kind: "option", section, key: field.name, values });
  const value = (own ?? usual).join(", ");
  const shared = { label: labelOf(field.name, false), hint: field.about };
  if (field.isSwitch) return <Switch {...shared} value={isOn(value)} onChange={(on) => set([String(on)])} />;
  if (field.choices.length > 0) {
    const options = field.choices.map((choice) => [choice, choice] as const);
    return <Select {...shared} options={options} value={value} onChange={(choice) => set([choice])} />;
  }
  return <TextField {...shared} value={value} onChange={(text) => set(field.isList ? text.split(",") : [text])} />;
}

function Option({ option, faults, edit }: Props & { option: RuleOption }) {
  const { section, field, own, usual, line } = option;
  return (
    <div class={own ? "option changed" : "option"}>
      <Control option={option} edit={edit} />
      {own && (
        <button
          type="button"
          class="link"
          onClick={() => edit({ kind: "option", section, key: field.name, values: [] })}
        >
          Put back {field.isSwitch ? (isOn(usual.join()) ? "the tick" : "no tick") : usual.join(", ")}
        </button>
      )}
      <Problems
        problems={faults.filter((fault) => fault.file === HOUSE_RULE_FILE && fault.line === line)}
        where={() => undefined}
      />
    </div>
  );
}

export function Options({ options, ...rest }: Props & { options: RuleOption[] }) {
  return (
    <>
      <h3>Change any options</h3>
      {[...new Set(options.map((option) => option.subject))].map((subject) => {
        const all = options.filter((option) => option.subject === subject);
        const changed = all.filter((option) => option.own).length;
        return (
          <details key={subject} class="fold" aria-label={subject}>
            <summary>
              {subject} {changed > 0 && <mark>{changed} changed</mark>}
            </summary>
            {all.map((option) => (
              <Option key={option.field.name} option={option} {...rest} />
            ))}
          </details>
        );
      })}
    </>
  );
}
