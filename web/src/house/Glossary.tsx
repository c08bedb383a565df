import type { Names } from "#engine";

/** What a formula may say. */
export function Glossary({ glossary, isOpen }: { glossary: Names[]; isOpen?: boolean }) {
  return (
    <details class="fold" open={isOpen}>
      <summary>Names in formulas</summary>
      <p class="quiet">
        A formula has numbers, dice such as <code>2d6</code>, <code>+ - * /</code>, <code>== != &lt; &gt;=</code>,{" "}
        <code>and or not</code>, <code>min max abs floor ceil</code>, and <code>A if C else B</code>. So{" "}
        <code>most + bonus if roll == 20 else damage</code> is maximum damage on a 20. A die in a formula is rolled
        afresh: the attack's own d20 is <code>roll</code>.
      </p>
      {glossary.map(({ subject, usedIn, rows }) => (
        <details key={subject} class="glossary" open={glossary.length === 1}>
          <summary>{subject}</summary>
          <p class="quiet">In {usedIn}.</p>
          <dl>
            {rows.map(([names, meaning]) => (
              <div key={names}>
                <dt>{names}</dt>
                <dd>{meaning}</dd>
              </div>
            ))}
          </dl>
        </details>
      ))}
    </details>
  );
}
