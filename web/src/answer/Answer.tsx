// What a run came to: the sentence, the charts, the tables and what was assumed.

import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import type { Answer as Answered, Problem } from "#engine";
import { Notes, Problems, sentence } from "../controls/Problems.tsx";
import { type Run, useCall } from "../engine/hooks.ts";
import { players } from "../engine/pool.ts";
import { changeTab, current } from "../store.ts";
import { MOST_EMBEDDED_NOTES } from "./embedding.ts";
import { Figures, Picture } from "./figures.tsx";
import { Glance } from "./Glance.tsx";
import { useLook } from "./look.ts";
import { Progress } from "./Progress.tsx";
import { Share } from "./Share.tsx";

const WARNINGS = "What could change the answer";

interface Props {
  run: Run;
  isCompact?: boolean;
  /** The name of a chart to show first. */
  lead?: string;
  /** What is played without, and how to change that. */
  leftOut?: { names: string[]; onChange(names: string[]): void };
  where?(problem: Problem): ComponentChildren;
  /** What can be done about the answer. There is none yet, or none at all, if it is given nothing. */
  offers?(answer?: Answered): ComponentChildren;
  /** Shown after the first chart. */
  children?: ComponentChildren;
}

function LeaveOut({ unsimulated, names, onChange }: { unsimulated: string[] } & NonNullable<Props["leftOut"]>) {
  if (unsimulated.length + names.length === 0) return null;
  return (
    <div class="row omissions">
      {unsimulated.map((name) => (
        <button key={name} type="button" onClick={() => onChange([...names, name])}>
          Leave out {name}
        </button>
      ))}
      {unsimulated.length > 1 && (
        <button type="button" class="primary" onClick={() => onChange([...names, ...unsimulated])}>
          Leave them all out
        </button>
      )}
      {names.length > 0 && <span class="quiet">Left out:</span>}
      {names.map((name) => (
        <button
          key={name}
          type="button"
          class="chip"
          aria-label={`Put back ${name}`}
          onClick={() => onChange(names.filter((own) => own !== name))}
        >
          {name} ×
        </button>
      ))}
    </div>
  );
}

export function Answer({ run, isCompact, lead, leftOut, where, offers, children }: Props) {
  const { ref, look } = useLook<HTMLElement>();
  const [isSharing, setSharing] = useState(false);
  const called = useCall(players, "answer", run.played && look && [run.question, run.played, look]);
  const problems = [...run.problems, ...called.problems];
  const isSettled = run.status !== "running" && (called.isFresh || !run.played);
  const answer = problems.length > 0 || (isSettled && !run.played) ? undefined : called.value;
  // The last question's answer holds the place, dimmed, until this one has its own.
  const isStale = !run.played || JSON.stringify(called.given?.[0]) !== JSON.stringify(run.question);
  // Where the dice are shown as buttons, their picture is only for downloading.
  const charts = answer?.charts.filter((chart) => !children || chart.name !== "chart-dice") ?? [];
  const [first, ...others] = charts.sort((a, b) => Number(b.name === lead) - Number(a.name === lead));
  const foldsNotes = isCompact && (answer?.notes.length ?? 0) > MOST_EMBEDDED_NOTES;
  const glance = problems[0] ? sentence(problems[0].cause) : (!isStale && answer?.sentences[0]) || "Rolling…";

  return (
    <section class="answer" aria-label="Answer" aria-busy={!isSettled} ref={ref}>
      <div class="inset top">
        <Progress run={run} />
        {!isCompact && answer && (
          <button type="button" class="primary" disabled={isStale} onClick={() => setSharing(true)}>
            Share
          </button>
        )}
      </div>
      <div class="inset">
        <Problems problems={problems} where={where} />
        <div class={answer && isStale ? "sentences stale" : "sentences"} aria-live="polite">
          {answer?.sentences.map((text, nth) => (
            <p key={nth}>{text}</p>
          ))}
        </div>
        {answer?.houseRule && <p class={isStale ? "quiet stale" : "quiet"}>{answer.houseRule}</p>}
        {answer && answer.notes.length > 0 && !foldsNotes && (
          <div class={isStale ? "stale" : undefined}>
            <Notes notes={answer.notes} label={WARNINGS} />
          </div>
        )}
        {offers?.(isStale ? undefined : answer)}
        {!isCompact && called.problems.length > 0 && run.question.metric && (
          <div class="row">
            <button type="button" onClick={() => changeTab(current().tab, { metric: "" })}>
              Lead with the usual figure
            </button>
          </div>
        )}
        {leftOut && problems.some((problem) => problem.offersLeaveOut) && (
          <div class="row">
            <button type="button" onClick={() => leftOut.onChange(["all"])}>
              Leave out what is not simulated
            </button>
          </div>
        )}
        {leftOut && <LeaveOut unsimulated={(!isStale && answer?.unsimulated) || []} {...leftOut} />}
      </div>
      {answer && (
        <div class={isStale ? "shown stale" : "shown"}>
          {first && <Picture chart={first} />}
          {children}
          {!isCompact && others.map((chart) => <Picture key={chart.name} chart={chart} />)}
          <div class="inset folds">
            {foldsNotes && (
              <details class="fold">
                <summary>{`${WARNINGS} (${answer.notes.length})`}</summary>
                <Notes notes={answer.notes} />
              </details>
            )}
            {answer.details.length > 0 && (
              <details class="fold">
                <summary>How the rules were read</summary>
                <Notes notes={answer.details} />
              </details>
            )}
            {(answer.tables.length > 0 || !first) && (
              <details class="fold" open={!isCompact || !first}>
                <summary>The figures</summary>
                {answer.tables.map((table, nth) => (
                  <Figures key={nth} table={table} />
                ))}
                <p class="quiet">{answer.footer}</p>
              </details>
            )}
          </div>
        </div>
      )}
      {!isCompact && <Glance text={glance} target={ref} />}
      {isSharing && <Share question={run.question} played={run.played} onClose={() => setSharing(false)} />}
    </section>
  );
}
