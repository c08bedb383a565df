//! Why a small change has changed no trial, from the rules and from what is seen to happen in a few.

use rustc_hash::FxHashSet;

use super::Arm;
use crate::dice::{Given, Seed};
use crate::engine::log::Event;
use crate::engine::{ActKind, Encounter};
use crate::rules::{Fact, RolledBy};
use crate::scenario::{Combatant, Step, Thing};

/// Trials are looked through until they have held so many figures.
const FIGURES_SEEN: usize = 2_000;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Doing {
    Attacks,
    IsAttacked,
    IsHurt,
    Saves,
    Casts,
}

/// What each combatant is ever seen to do.
pub struct Doings<'a> {
    encounter: &'a Encounter,
    seen: FxHashSet<(String, Doing)>,
}

impl<'a> Doings<'a> {
    pub fn of(arm: &'a Arm) -> Self {
        let figures: usize = arm.fights().iter().map(|(_, own)| own.encounter.size()).sum();
        let (seed, mut seen) = (Seed::new(0), FxHashSet::default());
        let (mut fights, mut outcome) = (arm.ready(|| Given::none(seed.trial(0))), vec![0; arm.measures().counters]);
        for trial in 0..FIGURES_SEEN.div_ceil(figures) as u64 {
            for chapter in arm.play(&mut fights, seed.trial(trial), Given::none, &mut outcome).unwrap_or_default() {
                let mut see = |id, doing| seen.insert((chapter.encounter.combatant(id).name.clone(), doing));
                for event in &chapter.log {
                    match *event {
                        Event::Acts { act, target, .. } if matches!(act.kind, ActKind::Blow | ActKind::Shot) => {
                            see(act.actor, Doing::Attacks) | see(target.unwrap_or(act.target), Doing::IsAttacked)
                        }
                        Event::Acts { act, .. } if act.kind.is_magic() => see(act.actor, Doing::Casts),
                        Event::TouchRoll { target, .. } => see(target, Doing::IsAttacked),
                        Event::Damage { figure, .. } => see(figure, Doing::IsHurt),
                        Event::Save { figure, .. } => see(figure, Doing::Saves),
                        _ => false,
                    };
                }
            }
        }
        Self { encounter: &arm.setup.encounter, seen }
    }

    pub fn why_not(&self, step: &Step, who: &str) -> String {
        let (scenario, rules) = (&self.encounter.scenario, &self.encounter.rules);
        let members = || step.members.iter().map(|&at| &scenario.combatants[at]);
        let never = |doing| members().all(|one| !self.seen.contains(&(one.name.clone(), doing)));
        let ignores = |fact| !rules.timing.reads(fact);
        let has_no_timed_foe = || {
            let is_timed = |foe: &Combatant| foe.speed_under(rules).is_some() || !foe.magic.is_empty();
            members().all(|one| !scenario.on_side(one.side.other()).any(is_timed))
        };
        match step.thing {
            Thing::ToHit | Thing::Damage | Thing::Arms | Thing::Speed if never(Doing::Attacks) => {
                format!("no attack is made by {who}")
            }
            Thing::ArmourClass | Thing::Shield if never(Doing::IsAttacked) => format!("nobody attacks {who}"),
            Thing::HitPoints(_) if never(Doing::IsHurt) => format!("nothing hurts {who}"),
            Thing::Saves if never(Doing::Saves) => "no saving throw is called for".to_owned(),
            Thing::CastingTime if never(Doing::Casts) => "no spell is cast".to_owned(),
            Thing::Speed if ignores(Fact::Speed) => "the ruleset has no speed factors".to_owned(),
            Thing::CastingTime if ignores(Fact::Time) => "the ruleset has no casting times".to_owned(),
            Thing::Initiative if ignores(Fact::Bonus) => "the ruleset has no bonuses to initiative".to_owned(),
            Thing::Dice if rules.options.initiative.rolled_by != RolledBy::Side => {
                "the ruleset does not roll initiative by sides".to_owned()
            }
            Thing::Speed if has_no_timed_foe() => "no foe has a weapon or a spell to be timed against".to_owned(),
            Thing::Speed | Thing::CastingTime | Thing::Initiative | Thing::Dice => {
                "it never changes who acts first, where that matters".to_owned()
            }
            Thing::ToHit | Thing::ArmourClass | Thing::Shield => "the same rolls hit either way".to_owned(),
            Thing::Saves => "the same rolls save either way".to_owned(),
            Thing::Damage => "the attacks do no harm either way".to_owned(),
            Thing::Dexterity => "the next score has no other adjustment that counts here".to_owned(),
            Thing::Arms | Thing::Magic | Thing::Ability => "nothing in this fight calls for it".to_owned(),
            Thing::HitPoints(_) | Thing::Level | Thing::Asked => "every trial goes as it did".to_owned(),
        }
    }
}
