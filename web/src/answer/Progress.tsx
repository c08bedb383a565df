import { ALLOWANCE_MS, type Run } from "../engine/hooks.ts";

const counted = (number: number) => number.toLocaleString("en");

/** How far a run has got, with the button that stops it or takes it on. */
export function Progress({ run }: { run: Run }) {
  const played = `${counted(run.played?.trials ?? 0)}${run.trials ? ` of ${counted(run.trials)}` : ""} trials`;
  // How many trials an answer needs is known only when it has had them.
  const bar = run.trials && run.done ? { value: run.done, max: run.trials } : {};
  const isRunning = run.status === "running";
  if (run.status === "refused" || run.status === "done") return <div class="progress" />;
  return (
    <div class={`progress ${run.status}`}>
      {isRunning && <progress aria-label="Trials played" {...bar} />}
      {isRunning && <span>{run.played ? "Refining" : "Rolling"}…</span>}
      {run.status === "stopped" && <span role="status">Stopped at {played}.</span>}
      {run.status === "paused" && (
        <span role="status">{`Paused after ${ALLOWANCE_MS / 1000} seconds, at ${played}.`}</span>
      )}
      <button type="button" onClick={isRunning ? run.stop : run.resume}>
        {isRunning ? "Stop" : "Keep going"}
      </button>
    </div>
  );
}
