//! What a comparison changed, the largest change first.

use super::formats::Table;
use super::view::{At, Key, View};
use super::words;
use crate::engine::Metric;
use crate::simulate::Estimate;

const MOST_ROWS: usize = 24;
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
    let rank = |change: &Change| {
        (
            !change.is_real(),
            !change.key.metric.is_probability(),
            std::cmp::Reverse((change.by.value.abs() * 1e9).round() as u64),
        )
    };
    changes.sort_by_key(rank);
    changes
}

/// The two arms that a change is between, with any other setting.
fn between(view: &View, at: &At) -> String {
    let compared = view.compared_dimension();
    let rest = words::setting(view, at, &view.free_except(&[compared]));
    let [own, first] = [at, &view.baseline(at)].map(|at| words::setting(view, at, &[compared]));
    format!(
        "{} {own} in place of {first}{}",
        if compared == view.rules_dimension() { "Under" } else { "With" },
        if rest.is_empty() { rest } else { format!(" ({rest})") }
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
    let mut sentences = vec![format!("{}, {}.", between(view, &largest.at), largest.in_words())];
    // What becomes of the spell and of the fight is what a referee most wants to know.
    for key in [
        Key::new(Metric::SpellDisrupted, view.rivals[1]),
        Key::new(Metric::Wins, if view.is_fight { &view.about.sides[0] } else { "" }),
    ] {
        if let Some(change) =
            changes.iter().find(|change| change.at == largest.at && change.key == key && key != largest.key)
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
    let mut changes = ranked(view);
    changes.retain(|change| {
        shown[change.at[compared]] += 1;
        shown[change.at[compared]] <= each
    });
    let row = |change: &Change| {
        let metric = change.key.metric;
        let [first, own] = [&view.baseline(&change.at), &change.at]
            .map(|at| view.value(at, change.key).map(|value| words::figure(metric, value)).unwrap_or_default());
        let margin = words::amount(words::points(metric, change.by.margin()));
        let sureness = match change.is_real() {
            _ if change.by.margin() == 0.0 && view.row(&change.at, change.key).is_some_and(|row| row.is_exact()) => {
                "exact".to_owned()
            }
            true => format!("±{margin}"),
            false => format!("±{margin}: within noise"),
        };
        vec![words::setting(view, &change.at, &view.free), change.in_words(), first, own, sureness]
    };
    let header =
        [if view.free == [view.rules_dimension()] { "Ruleset" } else { "Setting" }, "Change", "From", "To", "Margin"];
    let caption = format!("What changes most from {}", words::setting(view, &view.origin(), &[compared]));
    (!changes.is_empty()).then(|| Table { caption, labels: 2, ..Table::new(header, changes.iter().map(row)) })
}
