//! What is paid for a fight besides blood: levels, spells and charges.

use super::view::{Key, View};
use super::words;
use crate::engine::Metric;
use crate::names::{self, counted};
use crate::results::Combatant;
use crate::simulate::Estimate;

/// Less than this would be printed as nothing.
const WORTH_TELLING: f64 = 0.05;

fn members<'r>(view: &View<'r>) -> impl Iterator<Item = &'r Combatant> {
    let (about, ours) = (view.about, view.ours());
    about.combatants.iter().filter(move |one| about.sides[one.side % 2] == ours)
}

/// Those that the side begins with.
pub fn spells(view: &View) -> usize {
    members(view).map(|one| one.count * one.spells).sum()
}

pub fn sentence(view: &View) -> Option<String> {
    let total = |metric| {
        let all = members(view).filter_map(|one| view.estimate(&view.origin(), Key::new(metric, &one.name)));
        all.reduce(|sum, own| Estimate::around(sum.value + own.value, sum.margin() + own.margin()))
    };
    let shown = |own: Option<Estimate>| {
        own.filter(|own| own.value >= WORTH_TELLING).map(|own| words::figure_to(1, Metric::Casualties, own))
    };
    // In an adventure they may have come back, and its table has them.
    let left = total(Metric::SpellsLeft).filter(|_| !view.about.is_an_adventure() && spells(view) > 1);
    let spent = left.map(|left| Estimate::around(spells(view) as f64 - left.value, left.margin()));
    let costs = [
        shown(total(Metric::LevelsLost)).map(|levels| counted(levels, "level")),
        shown(spent).map(|spent| format!("{spent} of {} spells", spells(view))),
        shown(total(Metric::ChargesUsed)).map(|charges| counted(charges, "charge") + " from its items"),
    ];
    let costs: Vec<String> = costs.into_iter().flatten().collect();
    (!costs.is_empty()).then(|| format!("On average it costs {} {}.", view.ours(), names::listed(&costs, "and")))
}
