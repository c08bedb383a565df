// Taking an answer away: as a link, as files, as text for a post, or as a command.

import { useState } from "preact/hooks";
import type { Chart, Played, Question } from "#engine";
import { Dialog } from "../controls/Dialog.tsx";
import { Switch } from "../controls/fields.tsx";
import { Problems, useAttempt } from "../controls/Problems.tsx";
import { useCall } from "../engine/hooks.ts";
import { players } from "../engine/pool.ts";
import { download, png } from "../files.ts";
import { toHash } from "../link.ts";
import { current } from "../store.ts";
import { embedSnippet, NARROW, WIDE } from "./embedding.ts";
import { checkHome, isOnTheWeb, rememberedHome, rememberHome } from "./home.ts";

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

/** A link to a file on disk opens for nobody else. */
function Home({ home, onChange }: { home?: string; onChange(home: string): void }) {
  const [typed, setTyped] = useState(home ?? "");
  const [isFinished, setFinished] = useState(false);
  const checked = checkHome(typed);
  function onInput(text: string) {
    const next = checkHome(text);
    setTyped(text);
    setFinished(false);
    onChange("home" in next ? next.home : "");
    if ("home" in next || text === "") rememberHome("home" in next ? next.home : "");
  }
  const fault = isFinished && typed.trim() !== "" && "fault" in checked ? checked.fault : undefined;
  return (
    <div class="field">
      <label for="home">This page's address on the web</label>
      <input
        id="home"
        type="text"
        inputMode="url"
        autocapitalize="none"
        placeholder="https://…"
        aria-invalid={fault !== undefined}
        aria-describedby="home-hint"
        value={typed}
        onInput={(event) => onInput(event.currentTarget.value)}
        onChange={() => setFinished(true)}
      />
      <small id="home-hint" role={fault ? "alert" : undefined}>
        {fault}
        {!fault &&
          !home &&
          "You opened this file from your disk. For a link or an embed, put it on any web host and give its address here."}
        {home && (
          <>
            It will be remembered.{" "}
            <a href={home} target="_blank" rel="noopener noreferrer">
              See that the page opens there
            </a>
            .
          </>
        )}
      </small>
    </div>
  );
}

export function Share({ question, played, onClose }: { question: Question; played?: Played; onClose(): void }) {
  const [home, setHome] = useState(isOnTheWeb() ? location.href.split("#")[0] : rememberedHome());
  const [dark, setDark] = useState(false);
  const [copied, setCopied] = useState<{ what: string; text: string; isDone: boolean }>();
  const { value: exports, problems } = useCall(players, "exports", played && [question, played, { dark, width: null }]);
  const framed = { ...question, isEmbedded: true };
  const useFramed = (width: number) =>
    useCall(players, "answer", home && played ? [framed, played, { dark: false, width }] : undefined).value;
  const [wide, narrow] = [useFramed(WIDE), useFramed(NARROW)];
  const address = (embed: boolean) => home + toHash({ ...current(), embed });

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
      {!isOnTheWeb() && <Home home={home} onChange={(next) => [setHome(next), setCopied(undefined)]} />}
      <h3>Copy</h3>
      <div class="row">
        {copier("Link", home ? address(false) : undefined)}
        {copier("Markdown", exports?.markdown)}
        {copier("BBCode", exports?.bbcode)}
        {copier("Embed snippet", home && wide && narrow ? embedSnippet(address(true), wide, narrow) : undefined)}
        {copier("Command line", exports?.command.line)}
      </div>
      <p role="status" class="quiet">
        {!copied && !exports && problems.length === 0 && "Getting these ready…"}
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
