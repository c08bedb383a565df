//! Whom a figure hears before it makes up its mind, wherever they stand in the line.

use super::appraisal::Appraisal;
use super::{Player, Policy};
use crate::engine::questions::legal;
use crate::engine::state::{Declaration, Intent, Plan};
use crate::engine::tables::{Few, Id};

impl Policy {
    /// Nobody spends a small spell on foes whom a great one will take, or sets off before it knows who will stop to cast.
    pub(super) fn hear_friends(&self, player @ Player { view, figure, .. }: Player, appraisal: &mut Appraisal) {
        // Turning costs nothing, and so comes before any spell.
        let precedence = |one: Player| if one.could_turn() { f32::INFINITY } else { appraisal.of(one.id).menace };
        let sets_off = appraisal.course(player.id).pace > 0 && appraisal.front(figure.side).plan != Plan::Melee;
        let least = match () {
            _ if sets_off => f32::NEG_INFINITY,
            _ if appraisal.of(player.id).menace > 0.0 => precedence(player),
            _ => return,
        };
        let silent = view.state.lines[figure.side].iter().filter(|&&friend| !appraisal.of(friend).has_spoken);
        let casters =
            silent.map(|&friend| Player::new(view, self, friend)).filter(|own| own.has_any_magic() || own.can_turn());
        let mut speakers: Few<(f32, Id)> = casters
            .map(|own| (precedence(own), own.id))
            .filter(|&(precedence, id)| precedence > least && self.declare_at_once(view, id).is_none())
            .collect();
        speakers.sort_by(|(one, _), (other, _)| other.total_cmp(one));
        for (_, friend) in speakers {
            let declaration = self.decide(Player::new(view, self, friend), appraisal, false);
            // A blow or a shot depends on where the rest take their places.
            if !matches!(declaration.intent, Intent::Strike(_) | Intent::Shoot) {
                appraisal.heard.insert(friend, declaration);
            }
        }
    }
}

impl Appraisal {
    /// What a figure has said before its turn.
    pub(super) fn recall(&self, Player { view, id, .. }: Player) -> Option<Declaration> {
        self.heard.get(&id).copied().filter(|own| legal::allows(view, id, own.intent))
    }
}
