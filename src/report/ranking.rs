//! The answer to `best`: which declaration wins, by how much, and which are too close to call.

use super::formats::Table;
use super::view::{At, Key, View};
use super::words;
use crate::engine::Metric;
use crate::message::Remedy;
use crate::names;
use crate::simulate::{Estimate, Question};

/// Cases that each get a sentence.
const MOST_TOLD: usize = 4;
/// Past this chance of winning, only the cost is in question.
const SURE_ENOUGH: f64 = 0.99;
/// The answer says so if another choice would add this much to the chooser's own chance of surviving.
const WORTH_A_WARNING: f64 = 0.2;
/// Exact figures closer than this are the same.
const NOTHING: f64 = 1e-12;

/// One choice, and how far it is behind the best.
struct Placed {
    at: At,
    label: String,
    behind: Estimate,
}

impl Placed {
    fn is_close(&self) -> bool {
        self.behind.value <= self.behind.margin() + NOTHING
    }
}

/// The choices of one case, the best first.
fn standings(view: &View, case: &At) -> Vec<Placed> {
    let (axis, sign) = (view.asked_dimension(), view.about.goal.as_ref().map_or(1.0, |goal| goal.sign));
    let cells = view.as_played(case, axis);
    let best = cells.first().and_then(|at| view.row(at, view.headline));
    let place = |at: &At| {
        let (own, best) = (view.row(at, view.headline)?, best?);
        let sampled = own.difference.filter(|_| !(own.is_exact() && best.is_exact()));
        let by = sampled.unwrap_or(Estimate::sure(own.best().value - best.best().value));
        let value = -sign * by.value;
        let behind = Estimate { value, low: value - by.margin(), high: value + by.margin() };
        Some(Placed { at: at.clone(), label: words::value(view, axis, at[axis]), behind })
    };
    cells.iter().filter_map(place).collect()
}

fn gap(view: &View, by: f64) -> String {
    let metric = view.headline.metric;
    words::amount(words::points(metric, by)) + if metric.is_probability() { " points" } else { "" }
}

fn close_ones(placed: &[Placed]) -> Vec<&str> {
    placed.iter().skip(1).filter(|own| own.is_close()).map(|own| own.label.as_str()).collect()
}

fn verdict(view: &View, placed: &[Placed]) -> Option<String> {
    let ([best, second, ..], key) = (placed, view.headline) else { return None };
    let (row, close) = (view.row(&best.at, key)?, close_ones(placed));
    let figure = words::stated(key, &words::with_fraction(view, row));
    let next = placed.iter().find(|own| !own.is_close());
    let ahead = next.map_or(String::new(), |own| format!(", {} ahead of {}", gap(view, own.behind.value), own.label));
    let are_the_same = placed.iter().filter(|own| own.is_close()).all(|own| own.behind.high.abs() <= NOTHING);
    Some(match close[..] {
        [] => format!("{} is best: {figure}{ahead}", best.label),
        _ if next.is_none() && are_the_same && row.best().value == 0.0 && !view.about.to_the_finish => {
            let all_rounds = view.say(Remedy::Set("rounds", "all"));
            format!("no choice is best: {figure} whatever is declared; {all_rounds} fights it out")
        }
        _ if next.is_none() && key.metric == Metric::Wins && row.best().value > SURE_ENOUGH => {
            let casualties = view.say(Remedy::Metric("any_casualty".to_owned()));
            format!("the choice hardly matters: {figure}; {casualties} finds the safest")
        }
        _ if are_the_same => {
            let all = [&[best.label.as_str()][..], &close].concat();
            format!("{} are equally good: {figure}{ahead}", names::listed(&all, "and"))
        }
        _ => format!(
            "{} is best{}, but {} {} within noise of it: {figure}{ahead}",
            best.label,
            Some(second.behind.value)
                .filter(|&by| by > NOTHING)
                .map_or(String::new(), |by| format!(" by {}", gap(view, by))),
            names::listed(&close, "and"),
            if close.len() == 1 { "is" } else { "are" }
        ),
    })
}

/// What is best for the side may be the death of the one who does it.
fn fate<'a>(view: &View<'a>) -> Option<Key<'a>> {
    let Question::Best { who } = &view.about.question else { return None };
    Some(Key::new(Metric::Survives, who)).filter(|own| *own != view.headline && view.keys.contains(own))
}

fn sacrifice(view: &View, placed: &[Placed]) -> Option<String> {
    let key = fate(view)?;
    let chances: Vec<f64> = placed.iter().map(|own| view.value(&own.at, key)).collect::<Option<_>>()?;
    let (safest, &most) = placed.iter().zip(&chances).max_by(|one, other| one.1.total_cmp(other.1))?;
    (most - chances[0] > WORTH_A_WARNING).then(|| {
        let own = words::stated(key, &words::percent(chances[0]));
        format!("But then {own}, against {} with {}.", words::percent(most), safest.label)
    })
}

pub fn sentences(view: &View) -> Vec<String> {
    let (rest, cases) = view.cases();
    let all: Vec<Vec<Placed>> = cases.iter().map(|case| standings(view, case)).collect();
    if let [placed] = &all[..] {
        let first = verdict(view, placed).map(|own| words::capitalised(&own) + ".");
        return first.into_iter().chain(sacrifice(view, placed)).collect();
    }
    let mut winners: Vec<(&str, usize)> = Vec::new();
    for best in all.iter().filter_map(|placed| placed.first()) {
        match winners.iter_mut().find(|(label, _)| *label == best.label) {
            Some((_, times)) => *times += 1,
            None => winners.push((&best.label, 1)),
        }
    }
    winners.sort_by_key(|&(_, times)| std::cmp::Reverse(times));
    let others = winners.iter().skip(1).map(|(label, times)| format!(", {label} in {times}")).collect::<String>();
    let lead = winners.first().map(|(label, times)| {
        format!("{} is best in {times} of {} cases{others}.", words::capitalised(label), all.len())
    });
    let each = cases.iter().zip(&all).filter(|_| all.len() <= MOST_TOLD).filter_map(|(case, placed)| {
        Some(format!("{}: {}.", words::capitalised(&words::setting(view, case, &rest)), verdict(view, placed)?))
    });
    lead.into_iter().chain(each).collect()
}

pub fn table(view: &View) -> Table {
    let ((rest, cases), key) = (view.cases(), view.headline);
    let figure = |at: &At| view.row(at, key).map_or(String::new(), |row| words::with_fraction(view, row));
    if let [case] = &cases[..] {
        let fate = fate(view);
        let line = |(place, own): (usize, &Placed)| {
            let margin = words::amount(words::points(key.metric, own.behind.margin()));
            let behind = match own.behind {
                _ if place == 0 => "best".to_owned(),
                by if by.high.abs() <= NOTHING => "the same".to_owned(),
                by if by.margin() == 0.0 => gap(view, by.value),
                _ if own.is_close() => format!("within noise (±{margin})"),
                by => format!("{} (±{margin})", gap(view, by.value)),
            };
            let left = fate.map(|key| view.value(&own.at, key).map_or(String::new(), words::percent));
            [own.label.clone(), figure(&own.at), behind]
                .into_iter()
                .chain(left)
                .chain([words::trials(view.row(&own.at, key))])
                .collect()
        };
        let header = ["Choice".to_owned(), words::label(key), "Behind the best".to_owned()]
            .into_iter()
            .chain(fate.map(words::label))
            .chain(["Trials".to_owned()]);
        return Table::new(header, standings(view, case).iter().enumerate().map(line));
    }
    let line = |case: &At| {
        let placed = standings(view, case);
        let (best, second) = (placed.first()?, placed.get(1)?);
        let close = close_ones(&placed).join(", ");
        let lead = format!("{} over {}", gap(view, second.behind.value.max(0.0)), second.label);
        Some(vec![words::setting(view, case, &rest), best.label.clone(), figure(&best.at), lead, close])
    };
    let header = ["Case", "Best", &words::label(key), "Ahead by", "Within noise"];
    Table { labels: 2, ..Table::new(header, cases.iter().filter_map(line)) }
}
