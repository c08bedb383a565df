//! A shortcut: noticing a fight that can never end, so that it need not be played to the limit.

use super::compile::{Needs, Weapon};
use super::log::Event;
use super::rules::morale;
use super::rules::odds::{self, Edge};
use super::state::{FOOT, Fate, REACH};
use super::{Approach, Fight, Id, Inches, Intent, View, tactics};
use crate::dice::Dice;
use crate::rules::Activity;
use crate::sides::Side;

/// How often a long fight is looked over, in rounds.
pub const LOOK_EVERY: u16 = 16;

/// What cannot change a fight in which nobody moves and nobody can be hurt. Morale is looked at apart.
const SUPPORTED: Needs = Needs::PRELUDE
    .and(Needs::MORALE)
    .and(Needs::TIMED_MORALE)
    .and(Needs::ODD_INITIATIVE)
    .and(Needs::CROWD)
    .and(Needs::CORRIDOR)
    .and(Needs::LOTS)
    .and(Needs::MELEE_LINKS)
    .and(Needs::CHANGING_WEAPONS)
    .and(Needs::PLANS)
    .and(Needs::WEAKEST)
    .and(Needs::FULL_HIT_POINTS);

#[inline]
pub fn end_if_endless(fight: &mut Fight<impl Dice>) {
    if fight.state.round.is_multiple_of(LOOK_EVERY) && is_endless(fight.view()) {
        fight.tell(|_| Event::Stalemate);
        fight.state.round = fight.encounter.last_round;
    }
}

/// Whether nothing can ever change again. In any doubt the answer is no, and the fight goes on.
#[cold]
fn is_endless(view: View) -> bool {
    let View { encounter, state } = view;
    encounter.takes_shortcuts
        && !state.is_decided()
        && state.round > encounter.settled_after
        && (encounter.needs | state.needs()).is_within(SUPPORTED)
        && Side::BOTH
            .into_iter()
            .all(|side| !encounter.needs.has(Needs::PLANS) || tactics::plan(view, side) == state.sides[side].plan)
        && state.everyone().all(|id| is_futile(view, id))
        && !(encounter.scenario.morale && morale::could_break(view))
}

/// Whether what a figure would declare could come to nothing.
fn is_futile(view: View, id: Id) -> bool {
    let (state, figure, troop) = (view.state, &view.state[id], view.troop(id));
    let foes = || state.lines[figure.side.other()].iter().copied();
    let has_nowhere_to_go = |within: Inches| troop.walk == 0 || foes().all(|foe| state.gap(id, foe) <= within);
    let could_wound = |weapon: &Option<Weapon>, other: Id| {
        weapon
            .iter()
            .filter(|weapon| weapon.routines.rate(&figure.modifiers).attacks > 0)
            .flat_map(|weapon| &weapon.attacks)
            .any(|attack| {
                // A caster may be caught without its Dexterity, and a parry is already left out.
                let mut edge = Edge::NONE;
                edge.exposure.without_dexterity = !view.troop(other).magic.is_empty();
                let odds = odds::odds(view, id, attack, other, edge);
                odds.needed <= 20 && odds.damage(odds.dice.roll().most()) > 0
            })
    };
    figure.needs().is_within(SUPPORTED)
        && match tactics::declare(view, id).intent {
            Intent::Nothing | Intent::Parry => true,
            Intent::Strike(Approach::Sneak) => false,
            Intent::Strike(approach) => {
                let reach =
                    if troop.has_pole_arm && view.encounter.needs.has(Needs::CORRIDOR) { 2 * REACH } else { REACH };
                !foes().any(|foe| state.gap(id, foe) <= reach && could_wound(&troop.melee, foe))
                    && (matches!(approach, Approach::Hold | Approach::Set) || has_nowhere_to_go(REACH))
            }
            // A shot may stray at anyone.
            Intent::Shoot => {
                troop.melee.is_none()
                    && has_nowhere_to_go(troop.ranges[2])
                    && !state.everyone().any(|other| other != id && could_wound(&troop.missile, other))
            }
            Intent::MoveUp(feet) => foes().any(|foe| state.gap(id, foe) <= FOOT * Inches::from(feet)),
            Intent::Cast(magic) => {
                let castable = &troop.magic[usize::from(magic)];
                let is_settled = matches!(figure.magic.first_spell, Fate::Cast | Fate::Lost);
                castable.activity == Activity::Device
                    && castable.effect.is_none()
                    && is_settled
                    && !view.encounter.rules.options.devices.spoilable
            }
            Intent::GoOn | Intent::Turn | Intent::Flee | Intent::Parley => false,
        }
}
