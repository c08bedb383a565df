//! Noticing a fight that can never end, so that it need not be played to the limit.

use super::support;
use crate::dice::Dice;
use crate::engine::questions::odds::Circumstances;
use crate::engine::questions::reach::Radius;
use crate::engine::questions::{View, morale, odds, reach};
use crate::engine::rules::Fight;
use crate::engine::rules::attacks::damage;
use crate::engine::state::{Approach, Fate, Intent};
use crate::engine::tables::{Edge, FOOT, Id, Inches, Needs, REACH, Weapon};
use crate::engine::tactics::Policy;
use crate::rules::Activity;
use crate::sides::Side;

/// How often a long fight is looked over, in rounds.
pub const LOOK_EVERY: u16 = 16;

/// What cannot change a fight in which nobody moves and nobody can be hurt. Morale is looked at apart.
const SUPPORTED: Needs = Needs::PRELUDE
    .union(Needs::EARLY_TRIGGERS)
    .union(Needs::MORALE)
    .union(Needs::TIMED_MORALE)
    .union(Needs::ODD_INITIATIVE)
    .union(Needs::CROWD)
    .union(Needs::CORRIDOR)
    .union(Needs::LOTS)
    .union(Needs::MELEE_LINKS)
    .union(Needs::CHANGING_WEAPONS)
    .union(Needs::PLANS)
    .union(Needs::WEAKEST)
    .union(Needs::BLEEDING)
    .union(Needs::SHIELDS)
    .union(Needs::FULL_HIT_POINTS);

/// Whether nothing can ever change again. In any doubt the answer is no, and the fight goes on.
pub fn is_endless(fight: &Fight<impl Dice>) -> bool {
    let (view @ View { encounter, state }, policy) = (fight.view(), fight.policy);
    let keeps_its_plan =
        |side| !encounter.needs.intersects(Needs::PLANS) || policy.plan(view, side) == state.sides[side].plan;
    state.round.is_multiple_of(LOOK_EVERY)
        && fight.takes_shortcuts
        && SUPPORTED.contains(encounter.needs | support::needs_of_the_state(state))
        && state.round > fight.settled_after()
        && Side::BOTH.into_iter().all(keeps_its_plan)
        && !(0..encounter.size() as Id).any(|id| damage::is_bleeding(view, id))
        && state.everyone().all(|id| is_futile(view, policy, id))
        && !(encounter.scenario.morale && morale::could_break(view))
}

/// Whether what a figure would declare could come to nothing.
fn is_futile(view: View, policy: &Policy, id: Id) -> bool {
    let (state, figure, troop) = (view.state, &view.state[id], view.troop(id));
    let foes = || state.foes(id).iter().copied();
    let is_within = |inches: Inches, foe: Id| Radius::new(figure, inches, None).takes_in(&state[foe]);
    let has_nowhere_to_go = |within: Inches| troop.walk == 0 || foes().all(|foe| is_within(within, foe));
    let could_wound = |weapon: &Option<Weapon>, other: Id| {
        weapon
            .iter()
            .filter(|weapon| weapon.routines.rate(&figure.modifiers).attacks > 0)
            .flat_map(|weapon| &weapon.attacks)
            .any(|attack| {
                // In a crowd the foe may be caught from behind, and a caster without its Dexterity. A parry is already left out.
                let (needs, mut how) = (view.encounter.needs, Circumstances::empty());
                how.set(Circumstances::FROM_THE_REAR, needs.intersects(Needs::CROWD));
                how.set(Circumstances::PAST_THE_SHIELD, needs.intersects(Needs::SHIELDS));
                how.set(Circumstances::AT_A_RAPT_CASTER, !view.troop(other).magic.is_empty());
                let edge = how.edge(view, id, other, Edge::NONE);
                let odds = odds::odds(view, id, attack, other, edge);
                odds.needed <= 20 && odds.damage(odds.dice.roll().most()) > 0
            })
    };
    SUPPORTED.contains(support::needs_of(figure))
        && match policy.declare(view, id).intent {
            Intent::Nothing | Intent::Parry => true,
            Intent::Strike(Approach::Sneak) => false,
            Intent::Strike(approach) => {
                let swing = reach::longest_swing(view, id);
                !foes().any(|foe| swing.takes_in(&state[foe]) && could_wound(&troop.melee, foe))
                    && (matches!(approach, Approach::Hold | Approach::Set) || has_nowhere_to_go(REACH))
            }
            // A shot may stray at anyone.
            Intent::Shoot => {
                troop.melee.is_none()
                    && has_nowhere_to_go(troop.ranges[2])
                    && !state.everyone().any(|other| other != id && could_wound(&troop.missile, other))
            }
            Intent::MoveUp(feet) => foes().any(|foe| is_within(FOOT * Inches::from(feet), foe)),
            Intent::Cast(magic) => {
                let castable = &troop.magic[usize::from(magic)];
                let is_settled = matches!(figure.magic.first_spell, Fate::Cast | Fate::Lost);
                castable.activity == Activity::Device
                    && castable.effect.is_none()
                    && is_settled
                    && !view.encounter.rules.options.devices.spoilable
            }
            Intent::GoOn | Intent::TurnUndead | Intent::Rouse | Intent::Flee | Intent::Parley => false,
        }
}
