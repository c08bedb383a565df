// Taking an answer away: as a link, as files, as text for a post, or as a command.

import { useState } from "preact/hooks";
import type { Chart, Played, Question } from "#engine";
import { Dialog } from "../controls/Dialog.tsx";
import { Switch, TextField } from "../controls/fields.tsx";
import { Problems, useAttempt } from "../controls/Problems.tsx";
import { useCall } from "../engine/hooks.ts";
import { players } from "../engine/pool.ts";
import { download, png } from "../files.ts";
import { toHash } from "../link.ts";
import { current } from "../store.ts";

const FRAME = {
  width: "100%",
  height: "720",
  title: "speedfactor: combat odds",
  loading: "lazy",
  // On a phone the same answer takes more lines.
  style: "border:0;height:max(720px,1260px - 100vw)",
};

function embedSnippet(src: string): string {
  // The browser does the escaping. A frame that is in no document loads nothing.
  const frame = document.createElement("iframe");
  for (const [name, value] of Object.entries({ ...FRAME, src })) frame.setAttribute(name, value);
  return frame.outerHTML;
}

export function ChartFiles({ chart, label }: { chart: Chart; label: string }) {
  const [problems, attempt] = useAttempt();
  return (
    <div class="row">
      <span class="grow">{label}</span>
      <button
        type="button"
        aria-label={`${label} as PNG`}
        onClick={() => attempt(async () => download(`${chart.name}.png`, await png(chart), "image/png"))}
      >
        PNG
      </button>
      <button
        type="button"
        aria-label={`${label} as SVG`}
        onClick={() => download(`${chart.name}.svg`, chart.svg, "image/svg+xml")}
      >
        SVG
      </button>
      <Problems problems={problems} />
    </div>
  );
}

export function Share({ question, played, onClose }: { question: Question; played: Played; onClose(): void }) {
  const isOnDisk = location.protocol === "file:";
  const [home, setHome] = useState("");
  const [dark, setDark] = useState(false);
  const [copied, setCopied] = useState<{ what: string; text: string; isDone: boolean }>();
  const { value: exports, problems } = useCall(players, "exports", [question, played, { dark, width: null }]);
  const address = (embed: boolean) => (home.trim() || location.href).split("#")[0] + toHash({ ...current(), embed });

  async function copy(what: string, text: string) {
    // There is no clipboard on plain http, nor in some frames. The text is shown either way.
    const written = navigator.clipboard?.writeText(text).then(
      () => true,
      () => false,
    );
    setCopied({ what, text, isDone: (await written) ?? false });
  }

  const copier = (what: string, text?: string) => (
    <button type="button" disabled={text === undefined} onClick={() => copy(what, text ?? "")}>
      {what}
    </button>
  );
  return (
    <Dialog title="Share" onClose={onClose}>
      <h3>Copy</h3>
      <div class="row">
        {copier("Link", address(false))}
        {copier("Markdown", exports?.markdown)}
        {copier("BBCode", exports?.bbcode)}
        {copier("Embed snippet", embedSnippet(address(true)))}
        {copier("Command line", exports?.command.line)}
      </div>
      <p role="status" class="quiet">
        {copied &&
          (copied.isDone ? `${copied.what} copied.` : "This browser would not copy it: select the text below.")}
      </p>
      {copied && (
        <textarea
          class="copied"
          aria-label={copied.what}
          readOnly
          rows={4}
          value={copied.text}
          onFocus={(event) => event.currentTarget.select()}
        />
      )}
      {copied?.what === "Command line" &&
        exports?.command.files.map(([name, text]) => (
          <div key={name} class="row">
            <span class="grow">The command reads {name}</span>
            <button type="button" onClick={() => download(name, text)}>
              Save {name}
            </button>
          </div>
        ))}
      {isOnDisk && (
        <TextField
          label="This page's address on the web"
          placeholder="https://…"
          hint="You opened it from your own disk. For a link or an embed that others can open, put the file on any web host and give its address here."
          value={home}
          onChange={setHome}
        />
      )}
      <h3>Download</h3>
      <Problems problems={problems} />
      {exports?.charts.map((chart, nth) => (
        <ChartFiles
          key={chart.name}
          chart={chart}
          label={nth === 0 ? "The main chart" : `The ${chart.name.replace("chart-", "")} chart`}
        />
      ))}
      <div class="row">
        <span class="grow">Every figure, for a spreadsheet</span>
        <button
          type="button"
          disabled={!exports}
          onClick={() => download("results.csv", exports?.csv ?? "", "text/csv")}
        >
          CSV
        </button>
      </div>
      <Switch label="Dark charts" value={dark} onChange={setDark} />
    </Dialog>
  );
}
