//! The answer to `best`: which declaration wins, by how much, and which are too close to call.

use super::formats::Table;
use super::noise::NOTHING;
use super::view::{At, Key, View};
use super::{noise, words};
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

/// One choice, and how far it is behind the best.
struct Placed {
    at: At,
    label: String,
    behind: Estimate,
}

impl Placed {
    fn is_close(&self) -> bool {
        self.behind.value <= 0.0 || !noise::is_real(self.behind)
    }
}

/// The choices of one case, the best first.
fn standings(view: &View, case: &At) -> Vec<Placed> {
    let (axis, sign) = (view.asked_dimension(), view.about.goal.as_ref().map_or(1.0, |goal| goal.sign));
    let cells = view.as_played(case, axis);
    let best = cells.first().and_then(|at| view.row(at, view.headline));
    let place = |at: &At| {
        let (own, best) = (view.row(at, view.headline)?, best?);
        let by = if *at == cells[0] { Estimate::sure(0.0) } else { noise::apart(own, best) };
        let behind = Estimate::around(-sign * by.value, by.margin());
        Some(Placed { at: at.clone(), label: words::value(view, axis, at[axis]), behind })
    };
    let mut placed: Vec<Placed> = cells.iter().filter_map(place).collect();
    // Of those that are as good as the best, a spell that does nothing comes last.
    let is_wasted = |own: &Placed| words::wasted(view, view.dimensions[axis].values[own.at[axis]]).is_some();
    placed.sort_by_key(|own| (!own.is_close(), own.is_close() && is_wasted(own)));
    placed
}

/// The best, and all that cannot be told from it.
fn leaders(placed: &[Placed]) -> Vec<&str> {
    placed.iter().filter(|own| own.is_close()).map(|own| own.label.as_str()).collect()
}

fn verdict(view: &View, placed: &[Placed]) -> Option<String> {
    let ([best, _, ..], key) = (placed, view.headline) else { return None };
    let (row, leaders) = (view.row(&best.at, key)?, leaders(placed));
    let figure = words::stated(key, &words::with_fraction(view, row));
    let next = placed.iter().find(|own| !own.is_close());
    let ahead =
        next.map_or(String::new(), |own| format!(", {} ahead of {}", words::gap(key.metric, own.behind), own.label));
    let are_the_same = placed.iter().filter(|own| own.is_close()).all(|own| own.behind.high.abs() <= NOTHING);
    Some(match leaders[..] {
        [_] => format!("{} is best: {figure}{ahead}", best.label),
        _ if next.is_none() && are_the_same && row.best().value == 0.0 && !view.about.to_the_finish => {
            let all_rounds = view.say(Remedy::Set("rounds", "all"));
            format!("no choice is best: {figure} whatever is declared; {all_rounds} fights it out")
        }
        _ if next.is_none() && key.metric == Metric::Wins && row.best().value > SURE_ENOUGH => {
            let casualties = view.say(Remedy::Metric("any_casualty".to_owned()));
            format!("the choice hardly matters: {figure}; {casualties} finds the safest")
        }
        _ if are_the_same => format!("{} are equally good: {figure}{ahead}", names::listed(&leaders, "and")),
        _ => format!("{} are equally good, within noise: {figure}{ahead}", names::listed(&leaders, "and")),
    })
}

/// What is best for the side may be the death of the one who does it.
fn fate<'a>(view: &View<'a>) -> Option<Key<'a>> {
    let Question::Best { who } = &view.about.question else { return None };
    Some(Key::new(Metric::Survives, who)).filter(|own| *own != view.headline && view.keys.contains(own))
}

fn sacrifice(view: &View, placed: &[Placed]) -> Option<String> {
    let key = fate(view)?;
    let chances: Vec<Estimate> = placed.iter().map(|own| view.estimate(&own.at, key)).collect::<Option<_>>()?;
    let tiers = noise::tiers(placed.iter().zip(chances.iter().copied()));
    let (safest, most) = (tiers.first()?, noise::surest(tiers.first()?));
    (most.value - chances[0].value > WORTH_A_WARNING && !noise::are_level(most, chances[0])).then(|| {
        let own = words::stated(key, &words::figure(key.metric, chances[0]));
        let then = if leaders(placed).len() > 1 { format!("with {},", placed[0].label) } else { "then".to_owned() };
        let safest = words::some_of(safest.iter().map(|(own, _)| own.label.clone()).collect());
        format!("But {then} {own}, against {} with {safest}.", words::figure(key.metric, most))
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
    for best in all.iter().filter(|placed| leaders(placed).len() == 1).map(|placed| &placed[0]) {
        match winners.iter_mut().find(|(label, _)| *label == best.label) {
            Some((_, times)) => *times += 1,
            None => winners.push((&best.label, 1)),
        }
    }
    winners.sort_by_key(|&(_, times)| std::cmp::Reverse(times));
    let others = winners.iter().skip(1).map(|(label, times)| format!(", {label} in {times}")).collect::<String>();
    let level = all.len() - winners.iter().map(|&(_, times)| times).sum::<usize>();
    let level = if level > 0 { format!("; in {level}, two choices or more are equally good") } else { String::new() };
    let lead =
        winners.first().map_or("In every case, two choices or more are equally good.".to_owned(), |(label, times)| {
            format!("{} is best in {times} of {} cases{others}{level}.", words::capitalised(label), all.len())
        });
    let each = cases.iter().zip(&all).filter(|_| all.len() <= MOST_TOLD).filter_map(|(case, placed)| {
        Some(format!("{}: {}.", words::capitalised(&words::setting(view, case, &rest)), verdict(view, placed)?))
    });
    [lead].into_iter().chain(each).collect()
}

pub fn table(view: &View) -> Table {
    let ((rest, cases), key) = (view.cases(), view.headline);
    let figure = |at: &At| view.row(at, key).map_or(String::new(), |row| words::with_fraction(view, row));
    if let [case] = &cases[..] {
        let (fate, placed) = (fate(view), standings(view, case));
        let line = |own: &Placed| {
            let margin = words::amount(words::points(key.metric, own.behind.margin()));
            let behind = match own.behind {
                _ if own.is_close() && leaders(&placed).len() == 1 => "best".to_owned(),
                _ if own.is_close() => "equal best".to_owned(),
                by if by.margin() == 0.0 => words::gap(key.metric, by),
                by => format!("{} (±{margin})", words::gap(key.metric, by)),
            };
            let left = fate.map(|key| view.figure(&own.at, key).unwrap_or_default());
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
        return Table::new(header, placed.iter().map(line));
    }
    let line = |case: &At| {
        let placed = standings(view, case);
        let next = placed.iter().find(|own| !own.is_close());
        let lead = next.map(|own| format!("{} over {}", words::gap(key.metric, own.behind), own.label));
        let best = names::listed(&leaders(&placed), "or");
        Some(vec![words::setting(view, case, &rest), best, figure(&placed.first()?.at), lead.unwrap_or_default()])
    };
    let header = ["Case", "Best", &words::label(key), "Ahead by"];
    Table { labels: 2, ..Table::new(header, cases.iter().filter_map(line)) }
}
