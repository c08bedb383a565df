// What holds for every click on the page.

const TYPED = 'input[type="text"], textarea';
/** Two taps within so many milliseconds and pixels are a double one. A phone does not always count them. */
const SOON = 350;
const NEAR = 12;

export function guardClicks(): void {
  let last: PointerEvent | undefined;
  let isSecondTap = false;
  addEventListener(
    "pointerdown",
    (event) => {
      const isNear = last !== undefined && Math.hypot(event.x - last.x, event.y - last.y) < NEAR;
      isSecondTap = event.pointerType === "touch" && isNear && event.timeStamp - (last?.timeStamp ?? 0) < SOON;
      last = event;
    },
    { capture: true },
  );
  addEventListener(
    "click",
    (event) => {
      const { target, detail } = event;
      if (!(target instanceof Element) || target.matches(TYPED)) return;
      // The second click of two would fall on whatever the first has put there.
      if ((detail > 1 || (detail === 1 && isSecondTap)) && !target.closest("[data-repeats]")) {
        event.preventDefault();
        event.stopPropagation();
        return;
      }
      // On a phone a button does not take the focus, so what was being typed would not yet count.
      const typed = document.activeElement;
      if (typed instanceof HTMLElement && typed.matches(TYPED) && target.closest("button, summary, input"))
        typed.blur();
    },
    { capture: true },
  );
}
