//! The answer in a sentence or two.

use super::headline::ALWAYS;
use super::view::{Key, View};
use super::{averages, caveats, changes, costs, day, even, plan, ranking, sweep, words, worth};
use crate::engine::Metric;
use crate::simulate::Question;

pub fn sentences(view: &View) -> Vec<String> {
    let mut sentences = if view.compares_entrants() { Vec::new() } else { changes::lead(view) };
    sentences.extend(match view.about.question {
        Question::Best { .. } => ranking::sentences(view),
        Question::Plan { .. } => plan::sentences(view),
        Question::Worth { .. } => worth::sentences(view),
        Question::Even { .. } => even::sentences(view),
        _ if let Some(contest) = view.contest => averages::sentences(view, contest),
        _ if view.free.is_empty() && view.about.is_an_adventure() => day::sentences(view),
        _ if view.free.is_empty() => of_one_cell(view),
        _ if view.is_compared && view.free.len() == 1 => Vec::new(),
        _ if view.free.len() == 1 && view.spells().is_some() && view.headline.metric == Metric::SpellCast => {
            sweep::of_spells(view)
        }
        _ => sweep::sentences(view),
    });
    sentences.splice(..0, sweep::hopeless(view));
    caveats::around(view, sentences)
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
            Metric::Wins | Metric::FirstBlood => {
                first += &format!(" and {}", clause(Key::new(headline.metric, &sides[1])).unwrap_or_default());
                first.extend((headline.metric == Metric::Wins).then(|| cost(view)));
            }
            Metric::ActsFirst if view.keys.contains(&together) => {
                first += &format!(", and they act together {}", odds(together).unwrap_or_default())
            }
            _ => {}
        }
    }
    let begun = view.begun(&at, other);
    let spell = clause(Key::new(Metric::SpellCast, other)).zip(odds(Key::new(Metric::SpellDisrupted, other)));
    let spell = spell.filter(|_| {
        begun > 0.0 && !view.is_fight && !matches!(headline.metric, Metric::SpellDisrupted | Metric::SpellCast)
    });
    let rest = if begun < ALWAYS { "; in the rest it is never begun, or is held back" } else { "" };
    [first + "."]
        .into_iter()
        .chain(spell.map(|(cast, lost)| format!("{cast} of the time, and it is lost {lost}{rest}.")))
        .chain(costs::sentence(view).filter(|_| view.is_fight))
        .collect()
}

/// What a whole fight costs, to follow who wins it.
fn cost(view: &View) -> String {
    let (at, ours) = (view.origin(), view.ours());
    let mean = |key: Key| view.estimate(&at, key).map(|mean| words::figure_to(1, key.metric, mean));
    // If no fight ended, they have no mean length.
    let rounds = mean(Key::new(Metric::Rounds, "")).map(|rounds| crate::names::counted(rounds, "round"));
    let members = || view.about.combatants.iter().filter(|one| one.side == 0);
    let strength: usize = members().map(|one| one.count).sum();
    let member = members().next().map_or("", |one| &one.name);
    let any = view.row(&at, Key::new(Metric::AnyCasualty, ours)).map(|row| words::with_fraction(view, row));
    match (any, view.figure(&at, Key::new(Metric::HpLeft, member)), rounds) {
        (Some(any), _, rounds) if strength > 1 => format!(
            "; {} a casualty in {any} of fights, {} of {strength} on average{}",
            words::does(ours, "have"),
            mean(Key::new(Metric::Casualties, ours)).unwrap_or_default(),
            rounds.map_or(String::new(), |rounds| format!(", over {rounds}")),
        ),
        (_, _, None) => String::new(),
        (_, Some(left), Some(rounds)) => {
            format!(", in {rounds} and with {left} of {member}'s hit points left on average")
        }
        (_, _, Some(rounds)) => format!(", in {rounds} on average"),
    }
}
