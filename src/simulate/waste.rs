//! Finding the spells that go off and yet do nothing, so that a report can say why.

use rustc_hash::FxHashMap;

use super::cells::MOST_REMARKED;
use super::{Arm, Aside, AsideKind, Question, Study};
use crate::dice::{Given, Seed};
use crate::engine::log::Event;
use crate::engine::{Miss, Setup, Stage};
use crate::error::Result;
use crate::rules::CreatureFact;
use crate::scenario::Recipient;

/// First rounds that are looked through.
const LOOKS: usize = 24;

/// The logs of a fight's first round, on one throw of the dice after another.
pub fn first_rounds(setup: &Setup) -> impl Iterator<Item = Vec<Event>> {
    let mut fight = setup.fight(Given::none(Seed::new(0).trial(0)));
    (0..).map(move |trial| {
        fight.dice.rest = Seed::new(0).trial(trial);
        fight.play_until(Stage::Muster, |fight, next| next == Stage::RoundEnd && fight.state.round == 1);
        std::mem::take(&mut fight.log)
    })
}

/// Why a combatant's first spell came to nothing, if it did so every time that it went off.
fn waste(setup: &Setup, who: usize) -> Option<Miss> {
    let members = setup.encounter.members().nth(who)?;
    let mut misses = Vec::new();
    for log in first_rounds(setup).take(LOOKS) {
        let is_the_spell = |event: &Event| matches!(event, Event::Acts { act, .. } if members.contains(&act.actor) && act.kind.is_magic());
        let Some(at) = log.iter().position(is_the_spell) else { continue };
        // One who is proof against a spell may have a trait that makes something else of it.
        let is_proof = |event: &Event| matches!(event, Event::Unharmed { .. });
        let has_another_effect = |pair: &[Event]| is_proof(&pair[0]) && matches!(pair[1], Event::Triggers { .. });
        let outcome =
            log[at..].windows(2).take_while(|pair| !matches!(pair[1], Event::Acts { .. }) && !has_another_effect(pair));
        let mut outcome = outcome.map(|pair| &pair[1]);
        misses.push(outcome.find_map(|event| if let Event::Misses(miss) = event { Some(*miss) } else { None })?);
    }
    misses.iter().find(|miss| **miss == Miss::AffectsNobody).or(misses.first()).copied()
}

/// The areas that are ordered, and always go wide for fear of catching friends.
pub fn bursts_gone_wide(setup: &Setup) -> Vec<String> {
    let firsts =
        setup.encounter.scenario.combatants.iter().enumerate().filter_map(|(who, one)| Some((who, one.magic.first()?)));
    let ordered = firsts
        .filter(|(_, magic)| !magic.is_memorised && magic.delivery.as_ref().is_some_and(|own| own.area.is_some()));
    let wide = ordered.filter(|&(who, _)| waste(setup, who) == Some(Miss::FriendsInTheWay));
    wide.map(|(_, magic)| magic.name.clone()).collect()
}

fn in_words(miss: Miss) -> &'static str {
    match miss {
        Miss::OutOfRange => "out of range",
        Miss::FriendsInTheWay => "cast wide, to spare the caster or a friend",
        Miss::AffectsNobody => "cannot affect the foe",
        Miss::GoneRound => "the foe can go round it",
        Miss::NoClearGround => "no clear ground for a wall",
        Miss::Lacks(lacking) => lacking.needs(),
    }
}

impl Study {
    /// The axis that lists spells, and whose they are.
    fn spells(&self) -> Option<(usize, &str)> {
        self.axes.iter().enumerate().find_map(|(nth, axis)| Some((nth, axis.key.strip_suffix(".cast")?)))
    }

    /// Why an arm's spell never touches the foe, if it is one of a list or a matchup's.
    pub(super) fn waste_in(&self, setup: &Setup) -> Option<&'static str> {
        let scenario = &setup.encounter.scenario;
        let of_a_matchup = self.is_matchup.then(|| scenario.combatants.len() - 1);
        let at = self.spells().and_then(|(_, who)| scenario.find(who)).or(of_a_matchup)?;
        let spell = scenario.combatants[at].magic.first()?;
        let unaimed = match &spell.delivery {
            Some(own) if own.on == Recipient::Foe => {
                // A matchup that is about the order alone does not ask where a burst would fall, and makes up hit points.
                let is_of_order = self.is_matchup && !self.shows_gains;
                let mut whom = own.effect.affects.iter().chain(&own.targets);
                let goes_by_hp = whom.any(|formula| formula.reads(CreatureFact::Hp as usize));
                let is_unfounded = |miss| miss == Miss::FriendsInTheWay || miss == Miss::AffectsNobody && goes_by_hp;
                return waste(setup, at).filter(|&miss| !(is_of_order && is_unfounded(miss))).map(in_words);
            }
            Some(_) => Some("not cast at the foe"),
            None => spell.book.filter(|book| book.no_consequence).map(|_| "of no use in a fight"),
        };
        unaimed.filter(|_| self.spells().is_some())
    }

    /// The spells that are being chosen among and are wasted for one reason in every cell, each with that reason.
    /// It takes them out of the `asides`, which are left with those that are wasted only here and there.
    pub(crate) fn wasted(&self, asides: &mut Vec<Aside>) -> Result<Vec<(String, String)>> {
        let mut reasons: FxHashMap<String, Option<String>> = FxHashMap::default();
        let mut note = |label: &String, why: Option<&str>| {
            let known = reasons.entry(label.clone()).or_insert(why.map(str::to_owned));
            known.take_if(|known| Some(known.as_str()) != why);
        };
        let arms = self.cells() * self.arms_in_a_cell();
        match (&self.question, self.spells()) {
            (Question::Best { who }, _) if !self.draft.is_an_adventure() && arms <= MOST_REMARKED => {
                for cell in 0..self.cells() {
                    for arm in self.arms(cell)? {
                        let Some(at) = arm.setup.encounter.scenario.find(who) else { continue };
                        let (choices, _) = self.choices(&arm)?;
                        for Arm { labels, setup, .. } in choices.arms(&choices.plain())? {
                            note(&labels[labels.len() - 1], waste(&setup, at).map(in_words));
                        }
                    }
                }
            }
            (Question::Odds, Some((axis, _))) => {
                let is_of = |own: &Aside, spell: &String| own.kind == AsideKind::Wasted && own.labels[axis] == *spell;
                let spells = &self.axes[axis].values;
                for (spell, _) in spells {
                    let mut whys = asides.iter().filter(|own| is_of(own, spell)).map(|own| own.why.as_str());
                    (0..arms / spells.len()).for_each(|_| note(spell, whys.next()));
                }
                asides.retain(|own| own.kind != AsideKind::Wasted || reasons[&own.labels[axis]].is_none());
            }
            _ => {}
        }
        let mut all: Vec<_> = reasons.into_iter().filter_map(|(spell, why)| Some((spell, why?))).collect();
        all.sort_unstable();
        Ok(all)
    }
}
