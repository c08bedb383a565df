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
import { labelOf } from "../controls/words.ts";
import { problem, Refused } from "../engine/calls.ts";
import { ALLOWANCE_MS, useCall } from "../engine/hooks.ts";
import { players } from "../engine/pool.ts";
import { fightQuestion, type Given, rulesLabel } from "../questions.ts";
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
  const [party, foes] = form?.sides ?? [];
  const what = form?.encounters.length ? "day" : "fight";
  const sought =
    what === "day"
      ? { [`wins:${party}`]: "that they get through", [`any_death:${party}`]: "with a death" }
      : Object.fromEntries([party, foes].filter(Boolean).map((side) => [`wins:${side}`, `won by ${side}`]));
  async function find(figure: string) {
    const found = await players.call("first_with", [question, figure], AbortSignal.timeout(ALLOWANCE_MS));
    if (found === undefined)
      throw new Refused([problem(`no ${what} ${sought[figure]} was found`, "it is rare, if it happens at all")]);
    watch(found);
  }
  function goTo(at: number) {
    if (!step?.headings[at]) return;
    changeTab("fight", { step: at });
    // The buttons follow the reader down a round, and the next is read from its top.
    if (round.current && round.current.getBoundingClientRect().top < 0) round.current.scrollIntoView();
  }

  return (
    <section class="answer replay" aria-label="Answer" aria-busy={!told.isFresh} ref={ref}>
      <div class="inset">
        <div class="row ends">
          <NumberField label={`${labelOf(what)} number`} value={trial} least={1} most={MOST_TRIAL} onChange={watch} />
          {all.length > 1 && (
            <Select
              label="Under"
              value={rules.join()}
              options={all.map((name) => [name, rulesLabel(given.lists, name)])}
              onChange={(replayRules) => changeTab("fight", { replayRules })}
            />
          )}
          <button type="button" data-repeats onClick={() => watch((trial % MOST_TRIAL) + 1)}>
            Another {what}
          </button>
          {Object.entries(sought).map(([figure, words]) => (
            <button key={figure} type="button" onClick={() => attempt(() => find(figure))}>
              One {words}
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
            <div class="row stepper" data-repeats>
              <button type="button" aria-disabled={step.at === 0} onClick={() => goTo(step.at - 1)}>
                ← Earlier
              </button>
              <h2 class="grow" aria-live="polite">
                {step.headings[step.at] || "No round was fought"} {step.rounds > 0 && <small>of {step.rounds}</small>}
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
      <Glance text={step?.outcome ?? `One ${what}, round by round`} target={ref} />
    </section>
  );
}
