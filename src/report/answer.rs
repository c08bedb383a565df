//! The answer in a sentence or two.

use super::view::{At, Key, View};
use super::{changes, even, ranking, words};
use crate::engine::Metric;
use crate::message::Remedy;
use crate::names;
use crate::scenario::Omission;
use crate::simulate::Question;

pub fn sentences(view: &View) -> Vec<String> {
    let mut sentences = changes::lead(view);
    sentences.extend(match view.about.question {
        Question::Best { .. } => ranking::sentences(view),
        Question::Even { .. } => even::sentences(view),
        _ if view.free.is_empty() => of_one_cell(view),
        _ if view.is_compared && view.free.len() == 1 && view.dimensions[view.free[0]].values.len() == 2 => Vec::new(),
        _ if view.free.len() == 1 && view.spells().is_some() && view.headline.metric == Metric::SpellCast => {
            of_spells(view)
        }
        _ => of_a_sweep(view),
    });
    let unfinished = view
        .spread(&view.origin(), &view.free)
        .into_iter()
        .filter_map(|at| view.value(&at, Key::new(Metric::Unfinished, "")))
        .fold(0.0, f64::max);
    if unfinished > 0.0 {
        let up_to = if view.free.is_empty() { "" } else { "Up to " };
        sentences.push(format!(
            "{up_to}{} of fights were unfinished at the limit of {} rounds, and are not counted in the length.",
            words::percent(unfinished),
            crate::limits::ROUNDS
        ));
    }
    if let Some(first) = sentences.first_mut().filter(|_| !view.about.left_out.is_empty()) {
        *first = format!("{}, leaving out {}.", first.trim_end_matches('.'), Omission::listed(&view.about.left_out));
    }
    let at = if view.about.is_matchup || !view.about.to_the_finish { sentences.len() } else { 0 };
    sentences.splice(at..at, withheld(view));
    sentences
}

fn withheld(view: &View) -> Vec<String> {
    let lacking = &view.about.unsimulated;
    let Some(first) = lacking.first().filter(|_| view.lacks_figures()) else { return Vec::new() };
    let is_one = lacking.iter().all(|own| own.name == first.name);
    let is = if is_one { "is" } else { "are" };
    let partly = if view.keys.iter().any(|key| !key.metric.is_of_timing()) { " where they could tell" } else { "" };
    vec![
        format!(
            "Who wins, survival, damage and length are withheld{partly}: {} {is} not simulated.",
            Omission::listed(lacking)
        ),
        words::capitalised(&view.say(Remedy::DescribeOrLeaveOut(is_one.then(|| first.name.clone())))) + ".",
    ]
}

fn of_one_cell(view: &View) -> Vec<String> {
    let (at, [one, other], sides) = (view.origin(), view.rivals, &view.about.sides);
    let odds = |key: Key| view.row(&at, key).map(|row| words::with_fraction(view, row));
    let clause = |key: Key| Some(format!("{} {}", words::label(key), odds(key)?));
    let headline = view.headline;
    let stated = words::stated(headline, &odds(headline).unwrap_or_default());
    let mut first = format!("{}, {stated}", words::under(&words::rules(view)));
    let together = Key { metric: Metric::Simultaneous, subject: one, versus: other };
    if view.focused.is_empty() {
        match headline.metric {
            Metric::Wins => {
                let mean = |key| words::rounded(view.value(&at, key).unwrap_or_default(), 1);
                // If no fight ended, they have no mean length.
                let rounds = view.value(&at, Key::new(Metric::Rounds, "")).map(|rounds| words::rounded(rounds, 1));
                let ours = view.ours();
                let strength: usize =
                    view.about.combatants.iter().filter(|one| one.side == 0).map(|one| one.count).sum();
                first += &format!(" and {}", clause(Key::new(Metric::Wins, &sides[1])).unwrap_or_default());
                let member = view.about.combatants.iter().find(|one| one.side == 0).map_or("", |one| &one.name);
                let left = view.value(&at, Key::new(Metric::HpLeft, member)).map(words::percent);
                first += &match (odds(Key::new(Metric::AnyCasualty, ours)), left, rounds) {
                    (Some(any), _, rounds) if strength > 1 => format!(
                        "; {} a casualty in {any} of fights, {} of {strength} on average{}",
                        words::does(ours, "have"),
                        mean(Key::new(Metric::Casualties, ours)),
                        rounds.map_or(String::new(), |rounds| format!(", over {rounds} rounds")),
                    ),
                    (_, _, None) => String::new(),
                    (_, Some(left), Some(rounds)) => {
                        format!(", in {rounds} rounds and with {left} of {member}'s hit points left on average")
                    }
                    (_, _, Some(rounds)) => format!(", in {rounds} rounds on average"),
                };
            }
            Metric::FirstBlood => {
                first += &format!(" and {}", clause(Key::new(Metric::FirstBlood, &sides[1])).unwrap_or_default())
            }
            Metric::ActsFirst if view.keys.contains(&together) => {
                first += &format!(", and they act together {}", odds(together).unwrap_or_default())
            }
            _ => {}
        }
    }
    let spell = clause(Key::new(Metric::SpellCast, other)).zip(odds(Key::new(Metric::SpellDisrupted, other)));
    let was_begun = [Metric::SpellCast, Metric::SpellDisrupted]
        .iter()
        .any(|&metric| view.value(&at, Key::new(metric, other)) > Some(0.0));
    let spell = spell.filter(|_| {
        was_begun && !view.is_fight && !matches!(headline.metric, Metric::SpellDisrupted | Metric::SpellCast)
    });
    [first + "."]
        .into_iter()
        .chain(spell.map(|(cast, lost)| format!("{cast} of the time, and it is lost {lost}.")))
        .collect()
}

/// Which of a list of spells goes off most often, and which does most.
fn of_spells(view: &View) -> Vec<String> {
    let mut cells = view.spread(&view.origin(), &view.free);
    let tells = |at: &At| words::wasted(view, view.dimensions[view.free[0]].values[at[view.free[0]]]).is_none();
    let of_those =
        if cells.iter().all(tells) || !cells.iter().any(tells) { "" } else { " of those that can take effect," };
    cells.retain(|at| of_those.is_empty() || tells(at));
    // Those at the top or the bottom, with their figure.
    let end = |key: Key, sign: f64| {
        let value = |at| view.value(at, key);
        let most = cells.iter().filter_map(value).max_by(|one, other| (sign * one).total_cmp(&(sign * other)))?;
        let alike = cells.iter().filter(|at| value(at).is_some_and(|own| (own - most).abs() < 1e-9));
        let mut spells: Vec<String> = alike.map(|at| words::setting(view, at, &view.free)).collect();
        let count = spells.len();
        if count > 3 {
            spells.splice(2.., [format!("{} others", count - 2)]);
        }
        Some((names::listed(&spells, "and"), count, most))
    };
    let (under, key) = (format!("{},{of_those}", words::under(&words::rules(view))), view.headline);
    let Some(((first, firsts, most), (last, _, least))) = end(key, 1.0).zip(end(key, -1.0)) else { return Vec::new() };
    let [most, least] = [most, least].map(words::percent);
    let risk = match firsts {
        _ if firsts == cells.len() => {
            format!("{under} {} goes off {most} of the time", if firsts == 1 { &first } else { "each" })
        }
        1 => format!("{under} {first} goes off most often ({most}) and {last} least ({least})"),
        _ => format!("{under} {first} go off most often ({most}) and {last} least ({least})"),
    };
    let gain =
        view.gain().and_then(|gain| end(gain, 1.0)).filter(|&(.., most)| most > 0.0).map(|(best, count, most)| {
            let verb = if count == 1 { "is" } else { "are" };
            format!("; {best} {verb} likeliest to put {} out of the fight ({})", view.rivals[0], words::percent(most))
        });
    vec![format!("{risk}{}.", gain.unwrap_or_default())]
}

fn of_a_sweep(view: &View) -> Vec<String> {
    let (key, mut sentences) = (view.headline, Vec::new());
    let cells = view.spread(&view.origin(), &view.free);
    let values = || cells.iter().filter_map(|at| Some((at, view.value(at, key)?)));
    let (Some(least), Some(most)) =
        (values().min_by(|a, b| a.1.total_cmp(&b.1)), values().rev().max_by(|a, b| a.1.total_cmp(&b.1)))
    else {
        return sentences;
    };
    let end = |(at, value)| format!("{} ({})", words::figure(key.metric, value), words::setting(view, at, &view.free));
    let measured = words::measured_within(key);
    let under = if view.free.contains(&view.rules_dimension()) {
        "The".to_owned()
    } else {
        format!("{}, the", words::under(&words::rules(view)))
    };
    if let [axis] = view.free_axes()[..] {
        for at in view.spread(&view.origin(), &view.free_except(&[axis])).iter().take(4) {
            if let Some((_, value)) = view.even_point(at, axis) {
                let rules = words::setting(view, at, &[view.rules_dimension()]);
                sentences.push(format!(
                    "{}, the fight is even at about {}.",
                    words::under(&rules),
                    even_at(view, axis, value)
                ));
            }
        }
    }
    sentences.push(match least.1 == most.1 {
        true => format!("{under} {measured} is {} throughout.", words::figure(key.metric, least.1)),
        false => format!("{under} {measured} runs from {} to {}.", end(least), end(most)),
    });
    sentences
}

/// The even point of an axis: `14 Orcs`, or `4.5 (Fighter's level)`.
pub fn even_at(view: &View, axis: usize, value: f64) -> String {
    let title = words::axis(view, axis);
    match title.strip_prefix("Number of ") {
        Some(foes) => format!("{} {foes}", words::rounded(value, 0)),
        None => format!("{} ({title})", words::rounded(value, 1)),
    }
}
