// What is wrong, and how to mend it.

import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import type { Problem } from "#engine";
import { problemsOf } from "../engine/calls.ts";
import { HOUSE_RULE_FILE } from "../questions.ts";
import type { State } from "../state.ts";
import { current } from "../store.ts";

/** The engine's messages are clauses. */
export function sentence(clause: string): string {
  return clause.charAt(0).toUpperCase() + clause.slice(1) + (clause === "" || /[.?!]$/.test(clause) ? "" : ".");
}

export function lineOf({ file, line }: Problem): string | undefined {
  return line ? `${file === HOUSE_RULE_FILE ? "House rule, line" : "Line"} ${line}` : undefined;
}

interface Props {
  problems: Problem[];
  where?(problem: Problem): ComponentChildren;
}

export function Problems({ problems, where = lineOf }: Props) {
  if (problems.length === 0) return null;
  const { embed } = current();
  return (
    <div class={problems.every((problem) => problem.lacksASide) ? "prompt" : "problems"} role="alert">
      {problems.map((problem, nth) => (
        <p key={nth}>
          <span class="where">{!embed && where(problem)}</span>
          <strong>{sentence(problem.cause)}</strong> {sentence(embed ? problem.mendInAnEmbed : problem.mend)}
        </p>
      ))}
    </div>
  );
}

export function Notes({ notes, label }: { notes: string[]; label?: string }) {
  return (
    <ul class="notes" aria-label={label}>
      {notes.map((note, nth) => (
        <li key={nth}>{sentence(note)}</li>
      ))}
    </ul>
  );
}

/** Runs a control's action, and keeps the problems of the last until anything is changed. */
export function useAttempt(): [Problem[], (action: () => Promise<unknown>) => Promise<void>] {
  const [failure, setFailure] = useState<{ problems: Problem[]; state: State }>();
  const attempt = (action: () => Promise<unknown>) =>
    action().then(
      () => setFailure(undefined),
      (error) => setFailure({ problems: problemsOf(error), state: current() }),
    );
  return [failure?.state === current() ? failure.problems : [], attempt];
}
