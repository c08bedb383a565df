//! A sweep or a list in a sentence: its two ends, each with all that are level with it.

use super::view::{At, Key, View};
use super::{noise, words};
use crate::simulate::AsideKind;

/// The cells at one end of a ranking.
struct End {
    named: String,
    count: usize,
    figure: String,
    is_nothing: bool,
    /// They are level only as far as the trials can tell.
    is_rough: bool,
}

/// The highest of some cells, and the lowest unless nothing tells them apart.
fn ends(view: &View, cells: &[At], key: Key) -> Option<(End, Option<End>)> {
    let mut tiers = noise::tiers(cells.iter().filter_map(|at| Some((at, view.estimate(at, key)?))));
    // A reader cannot tell apart what is printed alike.
    tiers.dedup_by(|lower, higher| {
        let [one, other] = [&lower, &higher].map(|tier| words::figure(key.metric, noise::surest(tier)));
        one == other && {
            higher.append(lower);
            true
        }
    });
    let end = |tier: &Vec<_>| End {
        named: words::cells(view, &tier.iter().map(|&(at, _)| at).collect::<Vec<_>>()),
        count: tier.len(),
        figure: words::span(key.metric, tier.iter().map(|own| own.1)),
        is_nothing: tier.iter().any(|own| own.1.value == 0.0),
        is_rough: tier.iter().any(|own| (own.1.value - tier[0].1.value).abs() > noise::NOTHING),
    };
    Some((end(tiers.first()?), tiers[1..].last().map(end)))
}

/// The cells that are in the running, and whether that is not all of them. If none is, all are given.
fn contenders(view: &View) -> (Vec<At>, bool) {
    let all = view.spread(&view.origin(), &view.free);
    let is_idle = |at: &At| view.is_wasted(at) || view.asides(at).any(|own| own.kind == AsideKind::OutOfRange);
    let some: Vec<At> = all.iter().filter(|at| !is_idle(at)).cloned().collect();
    if some.is_empty() || some.len() == all.len() { (all, false) } else { (some, true) }
}

/// Which of a list of spells goes off most often, and which does most.
pub fn of_spells(view: &View) -> Vec<String> {
    let (mut cells, are_only_some) = contenders(view);
    cells.retain(|at| view.begun(at, view.headline.subject) > 0.0);
    let Some((most, least)) = ends(view, &cells, view.headline) else { return Vec::new() };
    let End { named, figure, .. } = &most;
    let risk = match least {
        None if most.count == 1 => format!("{named} goes off {figure} of the time"),
        None => format!(
            "{named} go off {} often: {figure} of the time",
            if most.is_rough { "about equally" } else { "equally" }
        ),
        Some(least) => {
            let goes = if most.count == 1 { "goes" } else { "go" };
            format!("{named} {goes} off most often ({figure}) and {} least ({})", least.named, least.figure)
        }
    };
    let gain = view.gain().and_then(|gain| ends(view, &cells, gain)).filter(|(most, _)| !most.is_nothing);
    let gain = gain.map(|(End { named, count, figure, .. }, least)| {
        let foe = view.rivals[0];
        match (count, least) {
            (1, None) if cells.len() == 1 => format!(", and puts {foe} out of the fight {figure}"),
            (1, _) => format!("; {named} is likeliest to put {foe} out of the fight ({figure})"),
            (_, None) => format!("; each is as likely to put {foe} out of the fight ({figure})"),
            _ => format!("; {named} are likeliest to put {foe} out of the fight ({figure})"),
        }
    });
    let of_those = if are_only_some { " of those that can affect the foe," } else { "" };
    vec![format!("{},{of_those} {risk}{}.", words::under(&words::rules(view)), gain.unwrap_or_default())]
}

/// What comes before the figures, if every spell of a list is wasted.
pub fn hopeless(view: &View) -> Option<String> {
    let are_wasted = |_: &usize| view.spread(&view.origin(), &view.free).iter().all(|at| view.is_wasted(at));
    view.spells().filter(are_wasted).map(|_| "None of these spells takes effect on the foe here.".to_owned())
}

pub fn sentences(view: &View) -> Vec<String> {
    let (key, mut sentences, (cells, are_only_some)) = (view.headline, Vec::new(), contenders(view));
    let Some((most, least)) = ends(view, &cells, key) else { return sentences };
    if let [axis] = view.free_axes()[..] {
        for at in view.spread(&view.origin(), &view.free_except(&[axis])).iter().take(4) {
            if let Some((_, value)) = view.even_point(at, axis) {
                let rules = words::under(&words::setting(view, at, &[view.rules_dimension()]));
                sentences.push(format!("{rules}, the fight is even at about {}.", even_at(view, axis, value)));
            }
        }
    }
    let under = Some(words::under(&words::rules(view)) + ", ").filter(|_| !view.free.contains(&view.rules_dimension()));
    let only = match (are_only_some, view.spells()) {
        (false, _) => "",
        (true, Some(_)) => "where the spell can affect the foe, ",
        (true, None) => "within range, ",
    };
    let opening = format!("{}{only}the {}", under.unwrap_or_default(), words::measured_within(key));
    let (opening, End { named, figure, .. }) = (words::capitalised(&opening), &most);
    sentences.push(match least {
        Some(least) => format!("{opening} runs from {} ({}) to {figure} ({named}).", least.figure, least.named),
        None if most.count == 1 => format!("{opening} is {figure} ({named})."),
        None if most.is_rough => {
            format!("{opening} is about {figure} throughout: any difference is too small to show.")
        }
        None => format!("{opening} is {figure} throughout."),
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
