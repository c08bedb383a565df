// One fight, a round at a time.

import type { ComponentChildren } from "preact";
import { useRef } from "preact/hooks";
import type { Form, Problem } from "#engine";
import { Account } from "../answer/Account.tsx";
import { Picture } from "../answer/figures.tsx";
import { Glance } from "../answer/Glance.tsx";
import { useLook } from "../answer/look.ts";
import { ChartFiles } from "../answer/Share.tsx";
import { NumberField, Select } from "../controls/fields.tsx";
import { Problems, useAttempt } from "../controls/Problems.tsx";
import { ALLOWANCE_MS, useCall } from "../engine/hooks.ts";
import { players } from "../engine/pool.ts";
import { fightQuestion, type Given, rulesChoices } from "../questions.ts";
import { changeTab } from "../store.ts";

const MOST_TRIAL = 1e9;

export function Replay({ form, where, ...given }: Given & { form?: Form; where(problem: Problem): ComponentChildren }) {
  const { trial, step: wanted, replayRules } = given.state.fight;
  const { ref, look } = useLook<HTMLElement>();
  const round = useRef<HTMLDivElement>(null);
  const all = form?.rules ?? [];
  const rules = all.includes(replayRules) ? [replayRules] : all.slice(0, 1);
  const question = { ...fightQuestion(given), rules };
  const told = useCall(players, "tell", look && [question, { kind: "trial", trial }, wanted, look]);
  const [problems, attempt] = useAttempt();
  const step = told.value;
  const watch = (trial: number) => changeTab("fight", { trial, step: 0 });
  const find = (side: string) =>
    attempt(async () => watch(await players.call("first_win", [question, side], AbortSignal.timeout(ALLOWANCE_MS))));
  function goTo(at: number) {
    if (!step?.headings[at]) return;
    changeTab("fight", { step: at });
    // The buttons follow the reader down a round, and the next is read from its top.
    if (round.current && round.current.getBoundingClientRect().top < 0) round.current.scrollIntoView();
  }
  const labelOf = (name: string) => rulesChoices(given.lists).find((own) => own.name === name)?.label ?? name;

  return (
    <section class="answer replay" aria-label="Answer" aria-busy={!told.isFresh} ref={ref}>
      <div class="inset">
        <div class="row ends">
          <NumberField label="Fight number" value={trial} least={1} most={MOST_TRIAL} onChange={watch} />
          {all.length > 1 && (
            <Select
              label="Under"
              value={rules.join()}
              options={all.map((name) => [name, labelOf(name)])}
              onChange={(replayRules) => changeTab("fight", { replayRules })}
            />
          )}
          <button type="button" onClick={() => watch((trial % MOST_TRIAL) + 1)}>
            Another fight
          </button>
          {form?.sides.slice(0, 2).map((side) => (
            <button key={side} type="button" onClick={() => find(side)}>
              One won by {side}
            </button>
          ))}
        </div>
        <Problems problems={[...told.problems, ...problems]} where={where} />
      </div>
      {step && (
        <div class={told.isFresh ? undefined : "stale"}>
          <div class="inset">
            <div class="sentences" aria-live="polite">
              <p>{step.outcome}</p>
            </div>
            <p class="quiet">{step.source}</p>
          </div>
          <div ref={round}>
            <div class="row stepper">
              <button type="button" aria-disabled={step.at === 0} onClick={() => goTo(step.at - 1)}>
                ← Earlier
              </button>
              <h2 class="grow" aria-live="polite">
                {step.headings[step.at] ?? "No round was fought"} <small>of {step.rounds}</small>
              </h2>
              <button
                type="button"
                class="primary"
                aria-disabled={step.at + 1 >= step.headings.length}
                onClick={() => goTo(step.at + 1)}
              >
                Later →
              </button>
            </div>
            {step.timeline && <Picture chart={step.timeline} />}
            <div class="inset">
              <Account step={step} />
              {step.timeline && <ChartFiles chart={step.timeline} label="This timeline" />}
            </div>
          </div>
        </div>
      )}
      <Glance text={step?.outcome ?? "One fight, round by round"} target={ref} />
    </section>
  );
}
