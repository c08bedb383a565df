//! What a party with more fights to come keeps back from one that its arms alone should win.

use super::appraisal::{AS_GOOD_AS_WON, Appraisal, LEAST, health};
use super::side::BADLY_HURT;
use super::{Player, Policy};
use crate::engine::questions::{View, dying, reach};
use crate::engine::tables::Id;
use crate::scenario::{Item, Rest};
use crate::sides::Side;

/// A fight that is so many times surer than one as good as won will cost next to nothing.
const A_WALKOVER: f32 = 4.0;
/// The highest level of a lesser spell.
const LESSER: u8 = 2;

/// Which of its magic the first side keeps, of what it would miss in its next fight.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Thrift {
    #[default]
    None,
    /// One lucky bite would kill, which is worth any caster's lesser attacks too.
    AllButLesserSpells,
    /// The fight will cost blood, which is worth a caster's small attacks.
    AllButSmallSpells,
    All,
}

impl Thrift {
    pub fn keeps(self, Player { view, policy, id, troop, .. }: Player, nth: u8) -> bool {
        let would_miss = || {
            let own = &view.encounter.combatant(id).magic[usize::from(nth)];
            !own.is_endless && policy.next_rest.is_some_and(|rest| rest < Rest::Night || !own.comes_back())
        };
        let is_cheap = || {
            let own = &troop.magic[usize::from(nth)];
            let dwarfs_it =
                troop.magic.iter().any(|other| other.item == Item::Spell && other.spell_level > 2 * own.spell_level);
            let is_lesser = self == Self::AllButLesserSpells && own.spell_level <= LESSER;
            own.item == Item::Spell && !own.is_helpful && (dwarfs_it || is_lesser)
        };
        self != Self::None && troop.side == Side::First && would_miss() && (self == Self::All || !is_cheap())
    }
}

impl Appraisal {
    /// When only some share of the foes is `left` to be fought.
    pub(super) fn thrift_against(&self, view @ View { state, .. }: View, policy: &Policy, left: f32) -> Thrift {
        let ours = &self.totals[Side::First];
        // Even a harmless foe is not beaten by arms that come to nothing.
        let are_of_use = ours.power - ours.magic > 2.0 * LEAST && state.quiet_rounds == 0;
        // No spell is worth a level.
        if policy.next_rest.is_none() || !are_of_use || view.encounter.traits.has_a_drain {
            return Thrift::None;
        }
        let is_in_peril = |&id: &Id| health(view, &state[id]) < BADLY_HURT && reach::is_beset(state, id);
        let is_a_life_at_stake =
            || state.lines[Side::First].iter().any(is_in_peril) || dying::bleeding(view, Side::First).next().is_some();
        match self.lead(Side::First) * (1.0 - ours.magic / ours.power) / (AS_GOOD_AS_WON * left * left) {
            margin if margin <= 1.0 || margin <= A_WALKOVER && is_a_life_at_stake() => Thrift::None,
            _ if view.encounter.traits.foes_slay_outright => Thrift::AllButLesserSpells,
            margin if margin > A_WALKOVER => Thrift::All,
            _ => Thrift::AllButSmallSpells,
        }
    }

    /// A party also keeps its magic if what friends have declared should leave little to do.
    pub(super) fn spare_the_rest(&mut self, view: View, policy: &Policy) {
        if policy.next_rest.is_none() {
            return;
        }
        let foes = view.state.lines[Side::Second].iter().map(|&foe| self.of(foe));
        let (left, all) =
            foes.fold((0.0, 0.0), |(left, all), own| (left + own.unclaimed * own.weight, all + own.weight));
        self.thrift = self.thrift.max(self.thrift_against(view, policy, left / all));
    }
}
