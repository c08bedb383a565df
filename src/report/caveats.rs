//! What must be said with the figures, once: who cannot fight, what is missing, and who charges.

use super::view::{At, Key, View};
use super::words;
use crate::engine::Metric;
use crate::message::Remedy;
use crate::results::Combatant;
use crate::scenario::Omission;
use crate::simulate::AsideKind;

/// Of the things that are said of single cells, those that each get a sentence.
const MOST_ASIDES: usize = 3;

/// The answer's sentences, with these in their places.
pub fn around(view: &View, mut sentences: Vec<String>) -> Vec<String> {
    if let Some(first) = sentences.first_mut().filter(|_| !view.about.left_out.is_empty()) {
        *first = format!("{}, leaving out {}.", first.trim_end_matches('.'), Omission::listed(&view.about.left_out));
    }
    let kinds = [AsideKind::Forestalled, AsideKind::Wasted, AsideKind::Charge, AsideKind::OutOfRange];
    sentences.extend(kinds.into_iter().flat_map(|kind| asides(view, kind)));
    sentences.extend(unfinished(view));
    let at = if view.about.is_matchup || !view.about.to_the_finish { sentences.len() } else { 0 };
    sentences.splice(at..at, withheld(view));
    match doubt(view) {
        Some(doubt) => sentences.insert(0, doubt),
        None => sentences.extend(unarmed(view.about.combatants.iter()).map(|who| who + ".")),
    }
    sentences
}

/// Those who make no attack, if there are any.
fn unarmed<'a>(among: impl Iterator<Item = &'a Combatant>) -> Option<String> {
    let all: Vec<&Combatant> = among.filter(|one| one.is_unarmed).collect();
    let names = words::some_of(all.iter().map(|one| one.name.clone()).collect());
    match all[..] {
        [] => None,
        [one] => Some(format!("{} no weapon or spell to attack with", words::does(&one.name, "have"))),
        _ => Some(format!("{names} have no weapon or spell to attack with")),
    }
}

/// What comes before any figure, where most of a side cannot fight.
fn doubt(view: &View) -> Option<String> {
    let of_side = |side: usize| {
        let members = || view.about.combatants.iter().filter(move |one| one.side == side);
        let idle: usize = members().filter(|one| one.is_unarmed).map(|one| one.count).sum();
        let all: usize = members().map(|one| one.count).sum();
        let share =
            if all > 1 { format!(" ({idle} of the {all} in {})", view.about.sides[side]) } else { String::new() };
        unarmed(members()).filter(|_| 2 * idle > all).map(|who| who + &share)
    };
    let sides: Vec<String> = [0, 1].into_iter().filter_map(of_side).collect();
    (!sides.is_empty()).then(|| format!("These odds may mean little: {}.", sides.join("; ")))
}

/// For under a chart's title, since it is posted without the answer.
pub fn for_a_chart(view: &View) -> impl Iterator<Item = String> {
    let first = |kind| asides(view, kind).into_iter().take(1);
    let all = doubt(view).into_iter().chain([AsideKind::Wasted, AsideKind::Charge].into_iter().flat_map(first));
    all.map(|own| own.trim_end_matches('.').to_owned())
}

/// For a chart's footer.
pub fn omissions(view: &View) -> String {
    let lists = [("Left out", &view.about.left_out), ("Not simulated", &lacking(view))];
    lists
        .iter()
        .filter(|(_, all)| !all.is_empty())
        .map(|(how, all)| format!(" · {how}: {}", Omission::listed(all)))
        .collect()
}

/// What is not simulated and could bear on the figures. A caster's own spell has no say in whether it goes off.
fn lacking(view: &View) -> Vec<Omission> {
    let bears = |own: &&Omission| view.lacks_the_outcome() || view.lacks_a_spell() || own.owner != view.rivals[1];
    view.about.unsimulated.iter().filter(bears).cloned().collect()
}

fn asides(view: &View, kind: AsideKind) -> Vec<String> {
    if view.about.asides.is_empty() {
        return Vec::new();
    }
    let cells = view.spread(&view.origin(), &view.free);
    // Each text with its cells, and its rule if that is the same in them all.
    let mut alike: Vec<(&str, Vec<&At>, &str)> = Vec::new();
    for at in &cells {
        for aside in view.asides(at).filter(|own| own.kind == kind) {
            match alike
                .iter_mut()
                .find(|(text, _, why)| *text == aside.text && (kind != AsideKind::Wasted || *why == aside.why))
            {
                Some((_, places, why)) => {
                    places.push(at);
                    *why = if *why == aside.why { why } else { "" };
                }
                None => alike.push((&aside.text, vec![at], &aside.why)),
            }
        }
    }
    let sentence = |(text, places, why): &(&str, Vec<&At>, &str)| {
        // What is out of range names its own weapon and distance.
        let is_placed = places.len() < cells.len() && kind != AsideKind::OutOfRange;
        let named = match view.contest.filter(|_| kind == AsideKind::Wasted && view.free.len() == 2) {
            Some(own) => {
                let pair =
                    |at: &&At| [own.entrants, own.foes].map(|nth| words::setting(view, at, &[nth])).join(" against ");
                words::some_of(places.iter().map(pair).collect())
            }
            None => words::cells(view, places),
        };
        let place = if is_placed { format!("for {named}, ") } else { String::new() };
        words::capitalised(&format!("{place}{text}{}{why}.", if why.is_empty() { "" } else { ": " }))
    };
    alike.iter().take(MOST_ASIDES).map(sentence).collect()
}

fn unfinished(view: &View) -> Option<String> {
    let cells = view.spread(&view.origin(), &view.free);
    let all = cells.iter().filter_map(|at| view.estimate(at, Key::new(Metric::Unfinished, "")));
    let most = all.max_by(|one, other| one.value.total_cmp(&other.value)).filter(|most| most.value > 0.0)?;
    Some(format!(
        "{}{} of fights were unfinished at the limit of {} rounds, and are not counted in the length.",
        if view.free.is_empty() { "" } else { "Up to " },
        words::figure(Metric::Unfinished, most),
        crate::limits::ROUNDS
    ))
}

fn withheld(view: &View) -> Vec<String> {
    let lacking = &lacking(view);
    let casters: Vec<String> = view.casters_in_doubt().map(|name| format!("{name}'s")).collect();
    let whose = words::some_of(casters);
    let what = match (view.lacks_a_spell(), view.lacks_the_outcome()) {
        (true, true) => format!("What becomes of {whose} spell, who wins, survival, damage and length are"),
        (true, false) => format!("What becomes of {whose} spell is"),
        (false, true) => "Who wins, survival, damage and length are".to_owned(),
        (false, false) if lacking.is_empty() => return Vec::new(),
        (false, false) => return vec![format!("Not simulated, so not counted here: {}.", Omission::listed(lacking))],
    };
    let only = lacking.first().map(|first| &first.name).filter(|name| lacking.iter().all(|own| own.name == **name));
    let is_given =
        |key: &Key| if view.lacks_the_outcome() { !key.metric.is_of_timing() } else { key.metric == Metric::SpellCast };
    let partly = if view.keys.iter().any(is_given) { " in some cases" } else { "" };
    let is = if only.is_some() { "is" } else { "are" };
    vec![
        format!("{what} withheld{partly}: {} {is} not simulated.", Omission::listed(lacking)),
        words::capitalised(&view.say(Remedy::DescribeOrLeaveOut(only.cloned()))) + ".",
    ]
}
