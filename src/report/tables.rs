//! The tables that people read: a grid as a grid, and no row that says nothing.

use super::formats::Table;
use super::view::{At, Key, View};
use super::{ChartKind, averages, changes, charting, day, even, plan, ranking, words, worth};
use crate::charts;
use crate::engine::Metric;
use crate::message::Remedy;
use crate::names;
use crate::simulate::Question;

/// Tables are for reading; past this many, the rest is left to the data files.
const MOST_GRIDS: usize = 24;
/// Rows in all of a page's tables together, so that it fits a screen.
const SCREEN: usize = 26;

pub fn all(view: &View) -> Vec<Table> {
    let mut tables = match view.free[..] {
        _ if matches!(view.about.question, Question::Best { .. }) => ranking::tables(view),
        _ if matches!(view.about.question, Question::Plan { .. }) => plan::tables(view),
        _ if matches!(view.about.question, Question::Worth { .. }) => worth::tables(view),
        _ if matches!(view.about.question, Question::Even { .. }) => vec![even::table(view)],
        _ if let Some(contest) = view.contest => match averages::tables(view, contest) {
            (whole, true) => whole,
            (averages, false) => [averages, grids(view)].concat(),
        },
        [] if view.about.is_an_adventure() => vec![day::table(view), combatants(view, &view.origin())],
        [] => of_one_cell(view),
        [dimension] => vec![by_one_dimension(view, dimension)],
        _ => grids(view),
    };
    if let Some(changes) = Some(view).filter(|_| !view.compares_entrants()).and_then(changes::table) {
        tables.insert(if view.about.is_matchup { tables.len() } else { 0 }, changes);
    }
    tables.retain(|table| !table.rows.is_empty());
    if !view.shows_all {
        fit(&mut tables, &view.say(Remedy::CommandLine(" with --all".to_owned())));
    }
    tables
}

/// Drops the last of many tables, and the middle of a long one, and says so.
fn fit(tables: &mut Vec<Table>, how_to_see: &str) {
    // Each further table also takes a caption, a header and a blank line.
    let lines = |tables: &[Table]| tables.iter().map(|own| own.rows.len() + 4).sum::<usize>() - 4;
    let whole = tables.len();
    while tables.len() > 2 && lines(tables) > SCREEN {
        tables.pop();
    }
    let dropped = whole - tables.len();
    let Some(excess) = Some(&*tables).filter(|all| !all.is_empty()).map(|all| lines(all).saturating_sub(SCREEN)) else {
        return;
    };
    if let Some(longest) = tables.iter_mut().max_by_key(|own| own.rows.len()).filter(|_| excess > 1) {
        let kept = longest.rows.len().saturating_sub(excess + 1).max(SCREEN / 3);
        let (head, cut) = (kept - kept / 3, longest.rows.len().saturating_sub(kept));
        let mut gap = vec![String::new(); longest.header.len()];
        gap[0] = format!("({cut} more{how_to_see})");
        if cut > 1 {
            longest.rows.splice(head..head + cut, [gap]);
        }
    }
    if let Some(last) = tables.last_mut().filter(|_| dropped > 0) {
        last.caption =
            format!("{} ({}{how_to_see}.)", last.caption, names::counted(dropped, "more table")).trim().to_owned();
    }
}

fn of_one_cell(view: &View) -> Vec<Table> {
    let (at, crowded) = (view.origin(), view.about.combatants.len() > 2);
    let is_order = |key: &Key| matches!(key.metric, Metric::ActsFirst | Metric::Simultaneous);
    let is_personal = |key: &Key| {
        matches!(key.metric, Metric::Survives | Metric::Slain | Metric::HpLeft | Metric::Damage | Metric::LevelsLost)
    };
    let mut listed: Vec<Key> =
        view.keys.iter().copied().filter(|key| !(crowded && (is_order(key) || is_personal(key)))).collect();
    listed.extend(view.focused.iter().filter(|key| !view.keys.contains(key)));
    let is_outcome = |key: &Key| (Metric::Wins..=Metric::Casualties).contains(&key.metric);
    listed.sort_by_key(|key| {
        (
            view.is_fight && !is_outcome(key),
            key.metric == Metric::ActsFirst && key.subject != view.rivals[0] || !is_order(key),
        )
    });
    if !view.shows_all {
        listed = view.main_keys();
        listed.extend(view.focused.iter().filter(|key| **key != view.headline));
    }
    let line = |&key: &Key| {
        view.row(&at, key)
            .map(|row| vec![words::label(key), words::figure(key.metric, row.best()), words::precision(view, row)])
    };
    let mut tables =
        vec![Table::new(["What", "Odds or mean", "Exactly, or 95% interval"], listed.iter().filter_map(line))];
    if crowded {
        // One round is about the order, and a whole fight about who comes through it.
        tables.extend(Some(combatants(view, &at)).filter(|_| view.is_fight || view.shows_all));
        tables.extend(Some(order(view, &at)).filter(|_| !view.is_fight || view.shows_all));
    }
    tables
}

fn cell(view: &View, at: &At, key: Key) -> String {
    view.row(at, key).map_or(String::new(), |row| words::with_fraction(view, row))
}

fn combatants(view: &View, at: &At) -> Table {
    let columns = [
        (Metric::Survives, "Left standing"),
        (Metric::Slain, "Slain"),
        (Metric::HpLeft, "Hit points left"),
        (Metric::Damage, "Damage dealt"),
        (Metric::LevelsLost, "Levels lost"),
    ];
    let columns: Vec<_> =
        columns.into_iter().filter(|(metric, _)| view.keys.iter().any(|key| key.metric == *metric)).collect();
    let row = |one: &crate::results::Combatant| {
        let name = if one.count > 1 { format!("{} ({})", one.name, one.count) } else { one.name.clone() };
        let figures =
            columns.iter().map(|&(metric, _)| view.figure(at, Key::new(metric, &one.name)).unwrap_or_default());
        [name, view.about.sides[one.side % 2].clone()].into_iter().chain(figures).collect()
    };
    let header = ["Combatant", "Side"].into_iter().chain(columns.iter().map(|&(_, heading)| heading));
    Table { labels: 2, ..Table::new(header, view.about.combatants.iter().filter(|_| !columns.is_empty()).map(row)) }
}

fn order(view: &View, at: &At) -> Table {
    let mut pairs: Vec<[&str; 2]> = Vec::new();
    for key in view.keys.iter().filter(|key| matches!(key.metric, Metric::ActsFirst | Metric::Simultaneous)) {
        let pair = if view.side_of(key.subject) == 0 { [key.subject, key.versus] } else { [key.versus, key.subject] };
        if !pairs.contains(&pair) {
            pairs.push(pair);
        }
    }
    pairs.sort_by_key(|pair| pair.map(|name| view.about.combatants.iter().position(|one| one.name == name)));
    let row = |[one, other]: [&str; 2]| {
        let keys =
            [(Metric::ActsFirst, one, other), (Metric::Simultaneous, one, other), (Metric::ActsFirst, other, one)];
        [one, other]
            .map(str::to_owned)
            .into_iter()
            .chain(keys.map(|(metric, subject, versus)| cell(view, at, Key { metric, subject, versus })))
            .collect()
    };
    Table {
        caption: "Who acts first in round 1".to_owned(),
        labels: 2,
        ..Table::new(["Who", "Against", "Before", "Together", "After"], pairs.into_iter().map(row))
    }
}

fn by_one_dimension(view: &View, dimension: usize) -> Table {
    let keys = if view.focused.len() > 1 && view.focused.len() <= 8 { view.focused.clone() } else { view.main_keys() };
    let heading = |&key: &Key| {
        if view.focused.len() > 1 || view.about.combatants.len() > 2 && key.metric == Metric::SpellDisrupted {
            words::label(key)
        } else if Some(key) == view.gain() {
            format!("{} out", view.rivals[0])
        } else {
            words::heading(key)
        }
    };
    // Only the leading figure has room for its fraction.
    let figure = |at: &At, nth: usize, key: Key| match view.figure(at, key) {
        Some(_) if nth == 0 => cell(view, at, key),
        None if !view.about.unsimulated.is_empty() => "withheld".to_owned(),
        figure => figure.unwrap_or_default(),
    };
    let row = |at: At| {
        [words::marked(view, &words::value_to_type(view, dimension, at[dimension]), &at)]
            .into_iter()
            .chain(keys.iter().enumerate().map(|(nth, &key)| figure(&at, nth, key)))
            .collect()
    };
    Table::new(
        [words::axis(view, dimension)].into_iter().chain(keys.iter().map(heading)),
        view.spread(&view.origin(), &[dimension]).into_iter().map(row),
    )
}

fn grids(view: &View) -> Vec<Table> {
    let (key, [down, across]) = (view.headline, view.grid_of(&view.free));
    let rest = view.free_except(&[down, across]);
    let panels = view.spread(&view.origin(), &rest);
    // The figures are rounded as the chart's are.
    let all: Vec<f64> = view.spread(&view.origin(), &view.free).iter().filter_map(|at| view.value(at, key)).collect();
    let is_coarse = key.metric.is_probability()
        && charts::are_far_apart(all)
        && charting::choose(view).contains(&ChartKind::Heatmap);
    let grid = |panel: &At| {
        let cells = view.spread(panel, &[down, across]);
        let fractions: Option<Vec<String>> = cells.iter().map(|at| words::fraction(view, view.row(at, key)?)).collect();
        // A grid that the dice alone decide is shown as players count it.
        let counted =
            fractions.filter(|all| all.iter().all(|fraction| fraction.split('/').nth(1) == all[0].split('/').nth(1)));
        let figure =
            |value| if is_coarse { words::figure_to(0, key.metric, value) } else { words::figure(key.metric, value) };
        let figures = counted
            .unwrap_or_else(|| cells.iter().map(|at| view.estimate(at, key).map_or(String::new(), figure)).collect());
        let figures: Vec<String> =
            figures.iter().zip(&cells).map(|(figure, at)| words::marked(view, figure, at)).collect();
        let columns = words::values(view, across);
        let rows = view.dimensions[down]
            .order
            .iter()
            .map(|&at| words::value_to_type(view, down, at))
            .zip(figures.chunks(columns.len()))
            .map(|(label, figures)| [&[label], figures].concat());
        let setting =
            if rest.is_empty() { String::new() } else { format!(" ({})", words::setting(view, panel, &rest)) };
        let caption = format!("{}{setting}. Across: {}.", averages::measured(view), words::axis(view, across));
        Table { caption, ..Table::new([words::axis(view, down)].into_iter().chain(columns.iter().cloned()), rows) }
    };
    let mut grids: Vec<Table> = panels.iter().take(MOST_GRIDS).map(grid).collect();
    if let (Some(last), more @ 1..) = (grids.last_mut(), panels.len().saturating_sub(MOST_GRIDS)) {
        last.caption += &format!(" {more} more grids are in the CSV.");
    }
    grids
}
