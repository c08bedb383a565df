//! The answer to `best`: which declaration wins, by how much, and which are too close to call.

use super::formats::Table;
use super::noise::NOTHING;
use super::plan::WORTH_A_WARNING;
use super::view::{At, Key, View};
use super::{noise, plan, words};
use crate::charts::decimals_to_see;
use crate::engine::Metric;
use crate::message::Remedy;
use crate::names;
use crate::simulate::{Estimate, Order, Question};

/// Cases that each get a sentence.
const MOST_TOLD: usize = 4;
/// Past this chance of winning, only the cost is in question.
const SURE_ENOUGH: f64 = 0.99;

/// A figure's last digit is kept while the margin of a gap is less than so many of the digit before.
const DIGITS_IN_A_MARGIN: f64 = 3.0;

/// One choice, and how far it is behind the best.
struct Placed {
    at: At,
    label: String,
    behind: Estimate,
    /// It is a spell that goes off and does nothing.
    is_wasted: bool,
    /// Those that cannot be told apart share one. The best have 0.
    tier: usize,
    figure: String,
    /// The best figure less its own, both as they are printed.
    gap: String,
}

impl Placed {
    fn is_close(&self) -> bool {
        self.behind.value <= 0.0 || !noise::is_real(self.behind)
    }
}

/// The decimals for all the figures of a case: enough to show each gap, and to keep rounding within its margin.
fn decimals(metric: Metric, placed: &[Placed]) -> usize {
    let most = if metric.is_probability() { 1 } else { 2 };
    let wanted = |own: &Placed| {
        let [gap, margin] = [own.behind.value, own.behind.margin()].map(|own| words::points(metric, own));
        let supported = if margin == 0.0 { most } else { decimals_to_see(margin / DIGITS_IN_A_MARGIN).min(most) };
        if own.is_close() { supported } else { supported.max(decimals_to_see(gap)) }
    };
    // One that is the same as the best in every trial says nothing of how sure the figures are.
    let differs = |own: &&Placed| own.behind.high.abs() > NOTHING;
    placed.iter().filter(differs).map(wanted).max().unwrap_or(most)
}

/// Writes the figures and the gaps so that they subtract.
fn write_figures(view: &View, placed: &mut [Placed]) {
    let (key, metric) = (view.headline, view.headline.metric);
    let places = decimals(metric, placed);
    let printed = |at: &At| {
        let figure = words::points(metric, view.value(at, key).unwrap_or_default());
        words::rounded(figure, places).parse().unwrap_or(figure)
    };
    let best: f64 = placed.first().map_or(0.0, |own| printed(&own.at));
    let are_all_close = placed.iter().all(Placed::is_close);
    for own in placed {
        let Some(row) = view.row(&own.at, key) else { continue };
        let figure = match row.best().value {
            _ if are_all_close => words::figure(metric, row.best()),
            value if metric.is_probability() => words::percent(value, places),
            value => words::rounded(value, places),
        };
        own.figure = words::add_fraction(view, row, figure);
        own.gap = words::rounded((best - printed(&own.at)).abs(), places);
    }
}

/// Puts the choices in tiers. A wasted spell goes below every useful choice that it cannot be told from.
fn rank(placed: &mut [Placed]) {
    let behind = placed.iter().enumerate().filter(|(_, own)| !own.is_close());
    let tiers = noise::tiers(behind.map(|(nth, own)| (nth, Estimate::around(-own.behind.value, own.behind.margin()))));
    for (tier, members) in tiers.iter().enumerate() {
        members.iter().for_each(|&(nth, _)| placed[nth].tier = tier + 1);
    }
    let useful: Vec<_> = placed.iter().filter(|own| !own.is_wasted).map(|own| (own.behind, own.tier)).collect();
    let a_leader_is_useful = useful.iter().any(|&(_, tier)| tier == 0);
    for own in placed.iter_mut().filter(|own| own.is_wasted && (own.tier > 0 || a_leader_is_useful)) {
        let level = useful.iter().filter(|&&(behind, _)| noise::are_level(behind, own.behind));
        own.tier = level.fold(own.tier, |lowest, &(_, tier)| lowest.max(tier));
    }
    placed.sort_by_key(|own| (own.tier, own.is_wasted));
}

/// The choices of one case, the best first.
fn standings(view: &View, case: &At) -> Vec<Placed> {
    let (axis, sign) = (view.asked_dimension(), view.about.goal.as_ref().map_or(1.0, |goal| goal.sign));
    let cells = view.as_played(case, axis);
    let best = cells.first().and_then(|at| view.row(at, view.headline));
    let place = |at: &At| {
        let (own, best) = (view.row(at, view.headline)?, best?);
        let by = if *at == cells[0] { Estimate::sure(0.0) } else { noise::apart(own, best) };
        Some(Placed {
            at: at.clone(),
            label: words::value(view, axis, at[axis]),
            behind: Estimate::around(-sign * by.value, by.margin()),
            is_wasted: words::wasted(view, view.dimensions[axis].values[at[axis]]).is_some(),
            tier: 0,
            figure: String::new(),
            gap: String::new(),
        })
    };
    let mut placed: Vec<Placed> = cells.iter().filter_map(place).collect();
    write_figures(view, &mut placed);
    rank(&mut placed);
    placed
}

/// Whether a choice is one to make: as good as the best, and wasted only if all such are.
fn leads(own: &Placed, placed: &[Placed]) -> bool {
    own.tier == 0 && (!own.is_wasted || placed[0].is_wasted)
}

fn leaders(placed: &[Placed]) -> Vec<&str> {
    placed.iter().filter(|own| leads(own, placed)).map(|own| own.label.as_str()).collect()
}

/// The lead over the next best, and all who are tied for that place. The gaps are from the highest
/// figure, so there is none to give if that belongs to a wasted spell.
fn lead(metric: Metric, placed: &[Placed]) -> Option<(String, String)> {
    let size = |own: &Placed| own.gap.parse::<f64>().unwrap_or_default();
    let tier = placed.iter().find(|own| !own.is_close()).filter(|_| size(&placed[0]) == 0.0)?.tier;
    let mut next: Vec<&Placed> = placed.iter().filter(|own| own.tier == tier && !own.is_close()).collect();
    let who = words::some_of(next.iter().map(|own| own.label.clone()).collect());
    next.sort_by(|one, other| size(one).total_cmp(&size(other)));
    let (least, most) = (&next.first()?.gap, &next.last()?.gap);
    let from = if least == most { String::new() } else { format!("{least} to ") };
    Some((from + &words::with_unit(metric, most), who))
}

fn verdict(view: &View, placed: &[Placed]) -> Option<String> {
    let ([best, _, ..], key) = (placed, view.headline) else { return None };
    let (row, leaders) = (view.row(&best.at, key)?, leaders(placed));
    let figure = words::stated(key, &best.figure);
    let ahead = lead(key.metric, placed).map_or(String::new(), |(by, who)| format!(", {by} ahead of {who}"));
    let close = placed.iter().filter(|own| own.is_close());
    let are_the_same = close.clone().all(|own| own.behind.high.abs() <= NOTHING);
    let are_all_close = close.clone().count() == placed.len();
    let noise = if are_the_same { "" } else { ", within noise" };
    let named = names::listed(&leaders, "and");
    Some(match leaders[..] {
        _ if are_all_close && are_the_same && row.best().value == 0.0 && !view.about.to_the_finish => {
            let all_rounds = view.say(Remedy::Set("rounds", "all"));
            format!("no choice is best: {figure} whatever is declared; {all_rounds} fights it out")
        }
        _ if are_all_close && key.metric == Metric::Wins && row.best().value > SURE_ENOUGH => {
            let casualties = view.say(Remedy::Metric("any_casualty".to_owned()));
            format!("the choice hardly matters: {figure}; {casualties} finds the safest")
        }
        _ if best.is_wasted => format!("nothing does better than wasting a spell, as with {named}: {figure}{ahead}"),
        [_] if close.count() == 1 => format!("{named} is best: {figure}{ahead}"),
        [_] => format!("{named} is as good as any: {figure}{ahead}; a wasted spell does as well{noise}"),
        _ => format!("{named} are equally good{noise}: {figure}{ahead}"),
    })
}

/// A place after the first: 2nd, 3rd, 11th.
fn ordinal(place: usize) -> String {
    let ending = match place % 10 {
        _ if place % 100 / 10 == 1 => "th",
        1 => "st",
        2 => "nd",
        3 => "rd",
        _ => "th",
    };
    format!("{place}{ending}")
}

/// How far a choice is behind the best, and whether it is tied with others.
fn standing(metric: Metric, own: &Placed, placed: &[Placed]) -> String {
    if leads(own, placed) {
        return if leaders(placed).len() == 1 { "best" } else { "equal best" }.to_owned();
    } else if own.is_close() {
        return "level, but wasted".to_owned();
    }
    let mut text = words::with_unit(metric, &own.gap);
    if own.behind.margin() > 0.0 {
        text += &format!(" (±{})", words::amount(words::points(metric, own.behind.margin())));
    }
    if placed.iter().filter(|other| other.tier == own.tier && !other.is_close()).count() > 1 {
        text += &format!(", equal {}", ordinal(1 + placed.iter().filter(|other| other.tier < own.tier).count()));
    }
    text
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

/// The figures, and how to order each choice that is best in some case.
pub fn tables(view: &View) -> Vec<Table> {
    let mut orders = Vec::new();
    for best in view.cases().1.iter().filter_map(|case| standings(view, case).into_iter().next()) {
        let is_new = |order: &&Order| !orders.contains(*order);
        orders.extend(plan::orders(view, &best.at).iter().find(is_new).cloned());
    }
    vec![table(view), plan::to_paste(String::new(), &orders)]
}

fn table(view: &View) -> Table {
    let ((rest, cases), key) = (view.cases(), view.headline);
    if let [case] = &cases[..] {
        let (fate, placed) = (fate(view), standings(view, case));
        let line = |own: &Placed| {
            let left = fate.map(|key| view.figure(&own.at, key).unwrap_or_default());
            [own.label.clone(), own.figure.clone(), standing(key.metric, own, &placed)]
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
        let lead = lead(key.metric, &placed).map(|(by, who)| format!("{by} over {who}"));
        let best = names::listed(&leaders(&placed), "or");
        Some(vec![words::setting(view, case, &rest), best, placed.first()?.figure.clone(), lead.unwrap_or_default()])
    };
    let header = ["Case", "Best", &words::label(key), "Ahead by"];
    Table { labels: 2, ..Table::new(header, cases.iter().filter_map(line)) }
}
