// The state, kept in step with the address so that Back, reload and a copied link all have it.

import { useLayoutEffect, useState } from "preact/hooks";
import { record } from "./history.ts";
import { fromHash, toHash } from "./link.ts";
import { FRESH, type State, type Tab } from "./state.ts";

/** Changes that are made in one step, as by typing into one box, are one entry of the history. */
type Step = object;
/** For a change that is no entry of its own. */
export const LAST_STEP: Step = {};

/** What the last change took away, and how things stood before it. */
export interface Loss {
  said: string;
  before: State;
}

const listeners = new Set<() => void>();
let read = fromHash(location.hash);
let loss: Loss | undefined;
let step: Step | undefined;
let lastStep: Step | undefined;
let queue: Promise<unknown> = Promise.resolve();

function announce(): void {
  for (const listener of listeners) listener();
}

addEventListener("popstate", () => {
  const next = fromHash(location.hash);
  // Closing a dialog changes nothing.
  if (JSON.stringify(next) === JSON.stringify(read)) return;
  [read, loss, lastStep] = [next, undefined, undefined];
  announce();
});

export const current = (): State => read ?? FRESH;
export const lastLoss = (): Loss | undefined => loss;
export const isLinkDamaged = (): boolean => read === undefined;

export function addressOf(state: State): string {
  return location.href.split("#")[0] + toHash(state);
}

export function inStep(own: Step | undefined, act: () => void): void {
  step = own;
  try {
    act();
  } finally {
    step = undefined;
  }
}

/** A change that takes some of the user's work away says so in `lost`, and can then be undone. */
export function change(changes: Partial<State>, lost?: string): void {
  const [before, next] = [current(), { ...current(), ...changes }];
  if (JSON.stringify(next) === JSON.stringify(read)) return;
  // An embedded page must not take over its host's Back button.
  const isSameStep = next.embed || (!lost && step !== undefined && (step === lastStep || step === LAST_STEP));
  [read, loss, lastStep] = [next, lost ? { said: lost, before } : undefined, step];
  announce();
  record(addressOf(next), isSameStep);
}

export function changeTab<T extends Tab>(tab: T, changes: Partial<State[T]>, lost?: string): void {
  change({ [tab]: { ...current()[tab], ...changes } }, lost);
}

/** For a change that the engine must work out. Each waits for the last, and so begins from what that left. */
export function inTurn<T>(workOut: () => Promise<T>, make: (value: T) => void): Promise<void> {
  const own = step;
  const done = queue.then(workOut).then((value) => inStep(own, () => make(value)));
  queue = done.catch(() => {});
  return done;
}

/** The state, once every change that is under way has been made. */
export const settled = (): Promise<State> => queue.then(current);

export function useStore(): State {
  const [, setSeen] = useState({});
  useLayoutEffect(() => {
    const listener = () => setSeen({});
    listeners.add(listener);
    return () => void listeners.delete(listener);
  }, []);
  return current();
}
