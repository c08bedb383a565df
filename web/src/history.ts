// The browser's history. Each change is a step of it, and an open dialog has a spare step of its own for Back to take.

const SPARE = "spare";

let isOnSpare = history.state === SPARE;
let address = location.href;
let closeDialog: (() => void) | undefined;

function addSpare(): void {
  if (!isOnSpare) history.pushState(SPARE, "");
  isOnSpare = true;
}

addEventListener("popstate", () => {
  // A dialog that was closed in some other way has left its step behind, and Back must still do something.
  if (isOnSpare && !closeDialog && location.href === address) history.back();
  [isOnSpare, address] = [history.state === SPARE, location.href];
  closeDialog?.();
});

export function record(next: string, isSameStep: boolean): void {
  history[isSameStep || isOnSpare ? "replaceState" : "pushState"](null, "", next);
  [isOnSpare, address] = [false, location.href];
  if (closeDialog) addSpare();
}

/** Has Back close a dialog, until the function that it gives is called. */
export function closeOnBack(close: () => void): () => void {
  closeDialog = close;
  addSpare();
  return () => {
    if (closeDialog === close) closeDialog = undefined;
  };
}
