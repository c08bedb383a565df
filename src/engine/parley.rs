//! Reactions and parley (DMG 63).

use super::account::say;
use super::event::Event;
use super::roller::Occasion;
use super::state::Id;
use super::{Fight, Observer};
use crate::dice::{Dice, Purpose};
use crate::sides::Side;
use crate::tables::Reaction;

impl<D: Dice, O: Observer> Fight<'_, D, O> {
    /// Before the fight, the first side speaks with its best Charisma.
    #[cold]
    pub(super) fn first_words(&mut self) {
        let speaker = self
            .figures(Side::First)
            .max_by_key(|&(id, figure)| (self.board.combatant(figure).charisma.reaction, std::cmp::Reverse(id)));
        if let Some((speaker, _)) = speaker {
            self.speak(speaker, 0);
        }
    }

    /// A parley in the fight, backed by the show of force. One voice speaks for a group.
    pub(super) fn parley(&mut self, event: &Event) {
        let id = event.actor;
        let before = self.troop(id).members.start..id;
        let spoken_for = before.rev().any(|friend| self.state[friend].stops_at >= event.tick);
        self.state[id].has_parleyed = true;
        let census = self.census(event.tick);
        if spoken_for
            || self.harmless
            || self.figures(self.state[id].side.other()).all(|(_, foe)| !foe.stands_at(event.tick))
        {
            return;
        }
        let facts = self.standing(id, &census);
        let force =
            self.reckon(&self.board.rules.options.parley.force, &facts, &mut Occasion::new(Purpose::Reaction, id, 0));
        self.speak(id, force.clamp(-1e6, 1e6).round() as i32);
        if self.state.truce {
            self.state.figures.iter_mut().for_each(|figure| figure.stops_at = figure.stops_at.min(event.tick));
        }
    }

    fn speak(&mut self, id: Id, force: i32) {
        let (side, scenario) = (self.state[id].side, &self.board.scenario);
        // A bribe or an old hatred is between the sides, whoever it is written on.
        let modifier = |side| {
            scenario.on_side(side).map(|one| one.reaction_modifier).max_by_key(|modifier| modifier.abs()).unwrap_or(0)
        };
        let added =
            self.board.combatant(&self.state[id]).charisma.reaction + modifier(side) + modifier(side.other()) + force;
        let roll = self.dice.pick(self.slot(Purpose::Reaction, id, 0), 100) as i32 + 1;
        let band = Reaction::band(roll + added);
        if let Some(slot) = self.board.measures.reactions[side].filter(|_| !self.state.has_spoken[side]) {
            self.outcome[slot + band] = 1;
        }
        let reaction = &Reaction::bands()[band];
        self.state.has_spoken[side] = true;
        self.state.truce |= reaction.ends_fight;
        let ends = if reaction.ends_fight { " The fight is off." } else { "" };
        say!(
            self,
            "{} parleys and rolls {roll}{added:+}: the answer is {}.{ends}",
            self.name(id),
            reaction.name.replace('_', " ")
        );
    }
}
