//! Finding the spells of a list that go off and yet do nothing, so that a report can say why.

use rustc_hash::FxHashMap;

use super::cells::MOST_REMARKED;
use super::{Arm, Question, Study, best};
use crate::dice::{Given, Seed};
use crate::engine::log::Event;
use crate::engine::{Miss, Setup, Stage};
use crate::error::Result;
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
        let mut outcome = log[at + 1..].iter().take_while(|event| !matches!(event, Event::Acts { .. }));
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
        Miss::FriendsInTheWay => "would catch the caster or a friend",
        Miss::AffectsNobody => "cannot affect the foe",
    }
}

impl Study {
    /// The spells that are being chosen among and never touch the foe, each with why.
    pub(crate) fn wasted(&self) -> Result<Vec<(String, String)>> {
        let mut reasons: FxHashMap<String, Option<&str>> = FxHashMap::default();
        let mut note = |label: &String, why| {
            let known = reasons.entry(label.clone()).or_insert(why);
            *known = why.and(*known);
        };
        let spells = self.axes.iter().enumerate().find_map(|(nth, axis)| Some((nth, axis.key.strip_suffix(".cast")?)));
        for cell in (0..self.cells()).filter(|_| self.cells() * self.arms_in_a_cell() <= MOST_REMARKED) {
            match (&self.question, spells) {
                (Question::Best { who }, _) => {
                    for arm in self.arms(cell)? {
                        let at = arm.setup.encounter.scenario.find(who)?;
                        for Arm { labels, setup } in best::choices(&arm, who)?.0 {
                            note(&labels[labels.len() - 1], waste(&setup, at).map(in_words));
                        }
                    }
                }
                (Question::Odds, Some((axis, who))) => {
                    self.arms(cell)?.iter().for_each(|arm| note(&arm.labels[axis], self.waste_of(&arm.setup, who)))
                }
                _ => break,
            }
        }
        let mut all: Vec<_> = reasons.into_iter().filter_map(|(spell, why)| Some((spell, why?.to_owned()))).collect();
        all.sort_unstable();
        Ok(all)
    }

    fn waste_of(&self, setup: &Setup, who: &str) -> Option<&'static str> {
        let at = setup.encounter.scenario.find(who).ok()?;
        let spell = setup.encounter.scenario.combatants[at].magic.first()?;
        if spell.delivery.is_none() && spell.book.is_some_and(|book| book.no_consequence) {
            return Some("of no use in a fight");
        }
        if spell.delivery.as_ref().is_some_and(|own| own.on != Recipient::Foe) {
            return Some("not cast at the foe");
        }
        // A matchup that is about the order alone does not ask where a burst would fall.
        let is_of_order = self.is_matchup && !self.shows_gains;
        waste(setup, at).filter(|&miss| !(is_of_order && miss == Miss::FriendsInTheWay)).map(in_words)
    }
}
