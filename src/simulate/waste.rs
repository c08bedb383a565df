//! Finding the spells of a list that go off and yet do nothing, so that a report can say why.

use super::{Question, Study, best};
use crate::dice::{Given, Seed};
use crate::engine::log::Event;
use crate::engine::{Miss, Setup, Stage};
use crate::error::Result;

/// First rounds that are looked through.
const LOOKS: u64 = 24;

/// Why a combatant's first spell came to nothing, if it did so every time that it went off.
fn waste(setup: &Setup, who: usize) -> Option<Miss> {
    let members = setup.encounter.members().nth(who)?;
    let mut misses = Vec::new();
    let mut fight = setup.fight(Given::none(Seed::new(0).trial(0)));
    for trial in 0..LOOKS {
        fight.dice.rest = Seed::new(0).trial(trial);
        fight.log.clear();
        fight.play_until(Stage::Muster, |fight, next| next == Stage::RoundEnd && fight.state.round == 1);
        let is_the_spell = |event: &Event| matches!(event, Event::Acts { act, .. } if members.contains(&act.actor) && act.kind.is_magic());
        let Some(at) = fight.log.iter().position(is_the_spell) else { continue };
        let mut outcome = fight.log[at + 1..].iter().take_while(|event| !matches!(event, Event::Acts { .. }));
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

impl Study {
    /// The spells that are being chosen among and are always wasted, each with why.
    pub(crate) fn wasted(&self) -> Result<Vec<(String, String)>> {
        let (arms, who) = match (&self.question, &self.arms(0)?[..]) {
            (Question::Best { who }, [only]) if self.cells() == 1 => {
                (best::choices(only, who)?.0, only.setup.encounter.scenario.find(who)?)
            }
            (Question::Odds, [_]) if self.shows_gains && self.axes.len() == 1 => {
                ((0..self.cells()).map(|cell| Ok(self.arms(cell)?.remove(0))).collect::<Result<_>>()?, 1)
            }
            _ => return Ok(Vec::new()),
        };
        let reason = |arm: &super::Arm| {
            let why = match waste(&arm.setup, who)? {
                Miss::OutOfRange => "out of range",
                Miss::FriendsInTheWay => "no safe place",
                Miss::AffectsNobody => "cannot affect the foe",
            };
            Some((arm.labels.last()?.clone(), why.to_owned()))
        };
        Ok(arms.iter().filter_map(reason).collect())
    }
}
