// The cookbook, as boxes to tick.

import { useState } from "preact/hooks";
import type { HouseEdit, Recipe } from "#engine";
import { Switch } from "../controls/fields.tsx";

function Group({ recipes, isFirst, edit }: { recipes: Recipe[]; isFirst: boolean; edit(edit: HouseEdit): void }) {
  const ticked = recipes.filter((recipe) => recipe.isTicked).length;
  const [isOpen, setOpen] = useState(isFirst || ticked > 0);
  return (
    <details class="fold" open={isOpen} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>
        {recipes[0]?.subject} {ticked > 0 && <mark>{ticked} ticked</mark>}
      </summary>
      {recipes.map(({ name, title, about, isTicked, obstacle, movesTo }) => (
        <Switch
          key={name}
          label={title}
          hint={[about, obstacle, movesTo && `It makes ${movesTo} the base`].filter(Boolean).join(". ")}
          value={isTicked}
          isDisabled={obstacle !== null}
          onChange={(on) => edit({ kind: "tick", name, on })}
        />
      ))}
    </details>
  );
}

export function Recipes({ recipes, edit }: { recipes: Recipe[]; edit(edit: HouseEdit): void }) {
  const subjects = [...new Set(recipes.map((recipe) => recipe.subject))];
  const sorted = recipes.toSorted((a, b) => a.title.localeCompare(b.title, "en"));
  return (
    <>
      <h3>Tick any rules</h3>
      {subjects.map((subject, nth) => (
        <Group
          key={subject}
          recipes={sorted.filter((own) => own.subject === subject)}
          isFirst={nth === 0}
          edit={edit}
        />
      ))}
    </>
  );
}
