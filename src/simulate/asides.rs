//! What sets one cell apart from its neighbours, and would puzzle a reader who was not told.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::waste::first_rounds;
use super::{Arm, Study};
use crate::engine::Setup;
use crate::engine::log::Event;
use crate::names;
use crate::rules::Fact;
use crate::scenario::REACH_FEET;

/// First rounds that are looked through.
const LOOKS: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum AsideKind {
    Charge,
    OutOfRange,
    Wasted,
    /// A trait falls on the foe before anyone acts.
    Forestalled,
}

impl AsideKind {
    /// As it marks a row.
    pub fn name(self) -> &'static str {
        match self {
            Self::Charge => "charge",
            Self::OutOfRange => "out of range",
            Self::Wasted => "wasted",
            Self::Forestalled => "forestalled",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Aside {
    /// The cell, as its rows have it.
    pub labels: Vec<String>,
    pub rules: String,
    pub kind: AsideKind,
    pub text: String,
    /// The rule that comes into play; it may be empty.
    pub why: String,
}

impl Aside {
    pub fn of<'a>(Arm { labels, setup, .. }: &'a Arm, study: &Study) -> impl Iterator<Item = Self> + use<'a> {
        let too_far =
            setup.out_of_range.iter().map(|fault| (AsideKind::OutOfRange, [fault.cause.clone(), String::new()]));
        let wasted =
            study.waste_in(setup).map(|why| (AsideKind::Wasted, ["the spell is wasted", why].map(str::to_owned)));
        let early = (study.is_matchup && study.cells() == 1).then(|| early_traits(setup)).flatten();
        let all = too_far.chain(charge(setup).map(|text| (AsideKind::Charge, text))).chain(wasted);
        let all = all.chain(early.map(|text| (AsideKind::Forestalled, [text, String::new()])));
        all.map(|(kind, [text, why])| Self {
            labels: labels.clone(),
            rules: setup.encounter.rules.name.clone(),
            kind,
            text,
            why,
        })
    }
}

/// Who charges as the fight opens, if the rules make anything of it; and how they time the blow.
fn charge(setup @ Setup { encounter, .. }: &Setup) -> Option<[String; 2]> {
    let (rules, to_hit) = (&encounter.rules, encounter.rules.options.charge.to_hit);
    if encounter.scenario.distance <= REACH_FEET || to_hit == 0 && !rules.timing.reads(Fact::Charge) {
        return None;
    }
    let (mut chargers, mut clauses) = (BTreeSet::new(), BTreeSet::new());
    for event in first_rounds(setup).take(LOOKS).flatten() {
        match event {
            Event::Moves(own) if own.charges => drop(chargers.insert(own.actor)),
            Event::Timed { actor, clause, .. } if chargers.contains(&actor) => drop(clauses.insert(clause)),
            _ => {}
        }
    }
    let mut who: Vec<&str> = chargers.iter().map(|&id| encounter.combatant(id).name.as_str()).collect();
    who.dedup();
    let mut clauses = clauses.iter().filter_map(|&nth| rules.timing.clauses.get(usize::from(nth)));
    let rule = clauses.find(|own| own.when.as_ref().is_some_and(|when| when.reads(Fact::Charge as usize)));
    let why = rule.map_or(String::new(), |own| own.why.clone());
    let bonus = if to_hit == 0 { String::new() } else { format!(", at {to_hit:+} to hit") };
    (!who.is_empty()).then(|| [format!("the fight opens with a charge by {}{bonus}", names::listed(&who, "and")), why])
}

/// The traits that come into play before anyone acts, as fear does.
fn early_traits(setup @ Setup { encounter, .. }: &Setup) -> Option<String> {
    let before_any_act = |log: Vec<Event>| log.into_iter().take_while(|event| !matches!(event, Event::Acts { .. }));
    let named = |event| match event {
        Event::Triggers { owner, which, .. } => {
            Some(format!("{}'s {}", encounter.combatant(owner).name, encounter.scenario.traits[which].name))
        }
        _ => None,
    };
    let all =
        Vec::from_iter(BTreeSet::from_iter(first_rounds(setup).take(LOOKS).flat_map(before_any_act).filter_map(named)));
    (!all.is_empty()).then(|| format!("{} can take effect before anyone acts", names::listed(&all, "and")))
}
