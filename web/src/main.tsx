import { render } from "preact";
import { App } from "./App.tsx";
import { guardClicks } from "./controls/clicks.ts";

const root = document.getElementById("page");
if (root) {
  guardClicks();
  root.replaceChildren();
  render(<App />, root);
}
