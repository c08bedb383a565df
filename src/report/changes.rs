//! What a comparison changed, the largest change first.

use rustc_hash::FxHashSet;

use super::formats::Table;
use super::view::{At, Key, View};
use super::words;
use crate::engine::Metric;
use crate::names;
use crate::simulate::Estimate;

const MOST_ROWS: usize = 12;
/// Even where all are asked for, the rest are left to the data files.
const MOST_ROWS_OF_ALL: usize = 100_000;
/// Exact differences smaller than this are rounding error.
const NOTHING: f64 = 1e-12;

struct Change<'r> {
    at: At,
    key: Key<'r>,
    by: Estimate,
}

impl Change<'_> {
    fn is_real(&self) -> bool {
        self.by.low > 0.0 || self.by.high < 0.0
    }

    fn in_words(&self) -> String {
        let (size, more) = (words::amount(words::points(self.key.metric, self.by.value.abs())), self.by.value > 0.0);
        match self.key.metric.is_probability() {
            _ if self.by.value.abs() < 0.005 && self.key.metric == Metric::Rounds => {
                "the fight is just as long".to_owned()
            }
            _ if self.key.metric == Metric::Rounds => {
                format!("the fight is {size} rounds {}", if more { "longer" } else { "shorter" })
            }
            true if self.by.value.abs() <= NOTHING => format!("{} just as often", words::label(self.key)),
            true => format!("{} {size} points {} often", words::label(self.key), if more { "more" } else { "less" }),
            false => format!("{}: {size} {}", words::label(self.key), if more { "more" } else { "less" }),
        }
    }
}

/// Real changes before noise, and probabilities before means; each ruleset's largest come first.
fn ranked<'r>(view: &View<'r>) -> Vec<Change<'r>> {
    let compared = view.compared_dimension();
    let mut changes = Vec::new();
    for at in view.spread(&view.origin(), &view.free).into_iter().filter(|at| view.is_compared && at[compared] > 0) {
        let keys = if view.focused.is_empty() { &view.keys } else { &view.focused };
        // The spell going off only mirrors its being lost.
        let keys = keys.iter().filter(|key| key.metric != Metric::SpellCast || !view.focused.is_empty());
        let change = |&key: &Key<'r>| Some(Change { at: at.clone(), key, by: view.difference(&at, key)? });
        changes.extend(
            keys.filter_map(change).filter(|change| change.by.value.abs() > NOTHING || change.by.margin() > 0.0),
        );
    }
    // The other's going first says little that the headline does not.
    let mut main = view.main_keys();
    main.retain(|key| key.metric != view.headline.metric || *key == view.headline);
    let rank = |change: &Change| {
        (
            !change.is_real(),
            !main.contains(&change.key),
            !change.key.metric.is_probability(),
            std::cmp::Reverse((change.by.value.abs() * 1e9).round() as u64),
        )
    };
    changes.sort_by_cached_key(rank);
    changes
}

/// The two arms that a change is between, with any other setting.
fn between(view: &View, at: &At) -> String {
    let compared = view.compared_dimension();
    let rest = words::setting(view, at, &view.free_except(&[compared]));
    let rest = if rest.is_empty() { rest } else { format!(" ({rest})") };
    let [own, first] = [at, &view.baseline(at)].map(|at| words::value(view, compared, at[compared]));
    let name = view.dimensions[compared].name;
    match own.strip_prefix(&format!("{first} + ")) {
        Some(added) => format!("With “{added}”{rest}"),
        None if compared == view.rules_dimension() => format!("Under “{own}” in place of “{first}”{rest}"),
        None if ["scenario", "foes"].contains(&name) => format!("With {own} in place of {first}{rest}"),
        None => {
            let mut axis = words::axis(view, compared);
            axis.get_mut(..1)
                .filter(|_| !name.contains('.') || name.ends_with(".count") || name.starts_with("rules."))
                .into_iter()
                .for_each(str::make_ascii_lowercase);
            format!("With {axis} {own} in place of {first}{rest}")
        }
    }
}

/// What a referee asks of a change to a whole fight, in order: winning, the chance of a casualty, and length.
fn of_a_fight<'r>(view: &View<'r>, at: &At) -> Option<Vec<Change<'r>>> {
    let keys =
        [Key::new(Metric::Wins, view.ours()), Key::new(Metric::AnyCasualty, view.ours()), Key::new(Metric::Rounds, "")];
    let change = |key| Some(Change { at: at.clone(), key, by: view.difference(at, key)? });
    keys.into_iter().map(change).collect::<Option<_>>().filter(|_| view.is_fight && view.focused.is_empty())
}

/// Those of every cell but the baseline, the largest change to winning first.
fn of_each_fight<'r>(view: &View<'r>) -> Vec<Vec<Change<'r>>> {
    let cells = view.spread(&view.origin(), &view.free);
    let others = cells.iter().filter(|at| view.is_compared && at[view.compared_dimension()] > 0);
    let mut all: Vec<Vec<Change>> = others.filter_map(|at| of_a_fight(view, at)).collect();
    let size = |changes: &[Change]| changes.iter().map(|own| own.by.value.abs()).collect::<Vec<_>>();
    all.sort_by(|one, other| size(other).partial_cmp(&size(one)).unwrap_or(std::cmp::Ordering::Equal));
    all
}

fn lead_of_a_fight(view: &View, changes: &[Change], is_one_of_many: bool) -> String {
    let clause = |change: &Change| {
        let [from, to] = [&view.baseline(&change.at), &change.at]
            .map(|at| words::figure(change.key.metric, view.value(at, change.key).unwrap_or_default()));
        match change.is_real() {
            _ if change.by.value.abs() <= NOTHING => format!("{} ({to})", change.in_words()),
            true => format!("{} ({from} to {to})", change.in_words()),
            false => format!("{} (within noise)", change.in_words()),
        }
    };
    let mut opening = between(view, &changes[0].at);
    if is_one_of_many {
        opening[..1].make_ascii_lowercase();
    }
    let clauses = names::listed(&changes.iter().map(clause).collect::<Vec<_>>(), "and");
    format!(
        "{}{opening}{} {clauses}.",
        if is_one_of_many { "The largest change is " } else { "" },
        if is_one_of_many { ":" } else { "," }
    )
}

/// The sentences that a comparison opens with.
pub fn lead(view: &View) -> Vec<String> {
    if !view.is_compared {
        return Vec::new();
    }
    let changes = ranked(view);
    let Some(largest) = changes.first() else {
        let sampled = view.row(&view.origin(), view.headline).is_some_and(|row| row.trials.is_some());
        return vec![format!(
            "Nothing changes: every difference is exactly 0{}.",
            if sampled { " in these trials" } else { "" }
        )];
    };
    if !largest.is_real() {
        return vec![
            "Every difference is within noise: if anything changes, it is too little to show in this many trials."
                .to_owned(),
        ];
    }
    let fights = of_each_fight(view);
    let (mut sentences, largest) = match fights.first() {
        // A rule for dying, say, changes none of the three.
        Some(three) if !fights.iter().flatten().any(Change::is_real) => {
            let [from, to] = [&view.baseline(&largest.at), &largest.at]
                .map(|at| words::figure(largest.key.metric, view.value(at, largest.key).unwrap_or_default()));
            let lead = lead_of_a_fight(view, three, false);
            (vec![format!("{}; but {} ({from} to {to}).", lead.trim_end_matches('.'), largest.in_words())], largest)
        }
        Some(three) => (vec![lead_of_a_fight(view, three, fights.len() > 1)], &three[0]),
        None => (vec![format!("{}, {}.", between(view, &largest.at), largest.in_words())], largest),
    };
    // What becomes of the spell and of the fight is what a referee most wants to know.
    for key in [
        Key::new(Metric::SpellDisrupted, view.rivals[1]),
        Key::new(Metric::Wins, if view.is_fight { &view.about.sides[0] } else { "" }),
    ] {
        if let Some(change) = changes
            .iter()
            .find(|change| change.at == largest.at && change.key == key && key != largest.key)
            .filter(|change| fights.is_empty() || change.by.value.abs() >= 0.01)
        {
            sentences.push(format!(
                "{}{}.",
                change.in_words(),
                if change.is_real() { "" } else { ", which is within noise" }
            ));
        }
    }
    sentences
}

pub fn table(view: &View) -> Option<Table> {
    let compared = view.compared_dimension();
    let arms = view.dimensions[compared].values.len().saturating_sub(1).max(1);
    let (each, mut shown) = ((MOST_ROWS / arms).clamp(1, 10), vec![0; arms + 1]);
    let mut fights = of_each_fight(view);
    // Across a sweep, each arm's largest change stands for the rest.
    let mut is_new = vec![true; arms + 1];
    fights.retain(|three| std::mem::take(&mut is_new[three[0].at[compared]]) || view.shows_all);
    let mut changes: Vec<Change> = fights.into_iter().flatten().collect();
    // A whole fight's three are enough to begin with. Those of many fights are in their own table.
    let has_enough = changes.iter().any(Change::is_real) && !view.shows_all;
    let told: FxHashSet<(&At, Key)> = changes.iter().map(|own| (&own.at, own.key)).collect();
    let main = view.main_keys();
    let is_wanted = |change: &Change| {
        view.shows_all || !changes.is_empty() || !view.focused.is_empty() || main.contains(&change.key)
    };
    let mut more = if has_enough { Vec::new() } else { ranked(view) };
    more.retain(|change| !told.contains(&(&change.at, change.key)) && is_wanted(change));
    more.retain(|change| {
        shown[change.at[compared]] += 1;
        view.shows_all || shown[change.at[compared]] <= each
    });
    changes.append(&mut more);
    let rest = if view.shows_all { changes.len().saturating_sub(MOST_ROWS_OF_ALL) } else { 0 };
    changes.truncate(if view.shows_all { MOST_ROWS_OF_ALL } else { MOST_ROWS });
    let row = |change: &Change| {
        let metric = change.key.metric;
        let [first, own] = [&view.baseline(&change.at), &change.at]
            .map(|at| view.value(at, change.key).map(|value| words::figure(metric, value)).unwrap_or_default());
        let margin = words::amount(words::points(metric, change.by.margin()));
        let sureness = match change.is_real() {
            _ if change.by.margin() == 0.0 && view.row(&change.at, change.key).is_some_and(|row| row.is_exact()) => {
                "exact".to_owned()
            }
            _ if change.by.margin() == 0.0 => "±0".to_owned(),
            true => format!("±{margin}"),
            false => format!("±{margin}: within noise"),
        };
        vec![words::setting(view, &change.at, &view.free), words::capitalised(&change.in_words()), first, own, sureness]
    };
    let header =
        [if view.free == [view.rules_dimension()] { "Ruleset" } else { "Setting" }, "Change", "From", "To", "Margin"];
    let caption = format!("What changes from “{}”", words::setting(view, &view.origin(), &[compared]));
    // A setting that is on every row is said once.
    let first = changes.first()?;
    let is_one = changes.iter().all(|change| change.at == first.at);
    let caption =
        if is_one { format!("{caption} to “{}”", words::setting(view, &first.at, &view.free)) } else { caption };
    let caption = if rest > 0 {
        format!("{caption}. {} more changes are in the CSV.", names::thousands(rest as u64))
    } else {
        caption
    };
    let (skipped, rows) = (usize::from(is_one), changes.iter().map(row));
    let table = Table::new(header.into_iter().skip(skipped), rows.map(|row| row[skipped..].to_vec()));
    Some(Table { caption, labels: 2 - skipped, ..table })
}
