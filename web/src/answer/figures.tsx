// Charts and tables. One that is too wide scrolls within its own frame, by keyboard too.

import type { ComponentChildren } from "preact";
import type { Chart, Table } from "#engine";
import { svgUrl } from "../files.ts";

/** A chart is shrunk by no more than this, to spare it a scroll bar. */
const LEAST_SCALE = 0.8;

function Frame({ label, children }: { label: string; children: ComponentChildren }) {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: what scrolls must be reached by keyboard
    <figure class="frame" tabIndex={0} aria-label={label}>
      {children}
    </figure>
  );
}

export function Picture({ chart }: { chart: Chart }) {
  return (
    <Frame label="Chart">
      <img
        src={svgUrl(chart)}
        alt={chart.alt}
        width={chart.width}
        height={chart.height}
        style={{ "--least": `${chart.width * LEAST_SCALE}px` }}
      />
    </Frame>
  );
}

export function Figures({ table }: { table: Table }) {
  const align = (column: number) => (column < table.labels ? undefined : "number");
  return (
    <Frame label="Table">
      <table>
        {table.caption && <caption>{table.caption}</caption>}
        <thead>
          <tr>
            {table.header.map((text, column) => (
              <th key={column} scope="col" class={align(column)}>
                {text || <span class="unseen">Figure</span>}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {table.rows.map((row, nth) => (
            <tr key={nth}>
              {row.map((text, column) =>
                column === 0 && text ? (
                  <th key={column} scope="row">
                    {text}
                  </th>
                ) : (
                  <td key={column} class={align(column)}>
                    {text}
                  </td>
                ),
              )}
            </tr>
          ))}
        </tbody>
      </table>
    </Frame>
  );
}
