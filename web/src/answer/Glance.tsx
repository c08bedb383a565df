import type { RefObject } from "preact";
import { useEffect, useState } from "preact/hooks";

/** On a phone the answer is below its controls, so its first sentence keeps to the foot of the screen. */
export function Glance({ text, target }: { text: string; target: RefObject<HTMLElement | null> }) {
  const [isBelow, setBelow] = useState(false);
  useEffect(() => {
    const observer = new IntersectionObserver(
      (entries) => setBelow(entries.some((entry) => !entry.isIntersecting && entry.boundingClientRect.top > 0)),
      { rootMargin: "0px 0px -140px 0px" },
    );
    if (target.current) observer.observe(target.current);
    return () => observer.disconnect();
  }, [target]);
  if (!isBelow) return null;
  // The choice of question, where there is one, would be passed unseen.
  const show = () => (target.current?.closest(".asked") ?? target.current)?.scrollIntoView({ behavior: "smooth" });
  return (
    <button type="button" class="glance" onClick={show}>
      <span>{text}</span> <b aria-hidden="true">↓</b>
    </button>
  );
}
