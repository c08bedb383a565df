// What is wrong, and how to mend it.

import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import type { Problem } from "#engine";
import { problemsOf } from "../engine/calls.ts";
import { HOUSE_RULE_FILE } from "../questions.ts";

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
  return (
    <div class={problems.every((problem) => problem.lacksASide) ? "prompt" : "problems"} role="alert">
      {problems.map((problem, nth) => (
        <p key={nth}>
          <span class="where">{where(problem)}</span>
          <strong>{sentence(problem.cause)}</strong> {sentence(problem.mend)}
        </p>
      ))}
    </div>
  );
}

/** Runs a control's action, and keeps the problems of the last. */
export function useAttempt(): [Problem[], (action: () => Promise<unknown>) => Promise<void>] {
  const [problems, setProblems] = useState<Problem[]>([]);
  const attempt = (action: () => Promise<unknown>) =>
    action().then(
      () => setProblems([]),
      (error) => setProblems(problemsOf(error)),
    );
  return [problems, attempt];
}
