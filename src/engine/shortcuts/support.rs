//! What a shortcut must be able to play, to take a fight on from between two rounds. Every field is named,
//! so that a new one cannot be forgotten.

use crate::engine::questions::{View, reach, spellwork};
use crate::engine::state::{
    Approach, Conduct, Declaration, Figure, Intent, Position, Reason, Spellwork, State, ThisRound, Tick, Vitals,
};
use crate::engine::tables::{Id, Needs};
use crate::engine::tactics::Policy;
use crate::scenario::Grip;
use crate::sides::Side;

/// What an encounter may need, and any shortcut still play its rounds of blows in reach.
pub const OF_ANY_BRAWL: Needs = Needs::EARLY_TRIGGERS
    .union(Needs::CROWD)
    .union(Needs::MELEE_LINKS)
    .union(Needs::CHANGING_WEAPONS)
    .union(Needs::PLANS)
    .union(Needs::WEAKEST)
    .union(Needs::BLEEDING)
    .union(Needs::SHIELDS)
    .union(Needs::FULL_HIT_POINTS);

/// Whether a figure is just as its troop began, needs no more than is `supported`, and has no magic to weigh.
pub fn is_plain(view: View, id: Id, supported: Needs) -> bool {
    let figure = &view.state[id];
    figure.conditions == view.troop(id).conditions
        && !spellwork::has_magic_left(view, id)
        && supported.contains(needs_of(figure))
}

/// What a figure declares, if that is to strike, or to stand unarmed, for as long as foes are in its reach.
pub fn only_strikes(view: View, policy: &Policy, id: Id) -> Option<Declaration> {
    let declaration = policy.declare_at_once(view, id)?;
    let is_for_good = declaration.stands
        || declaration.reason == Reason::WeaponInHand && usize::from(view.state.round) >= policy.last_ordered_round();
    let strikes = match declaration.intent {
        Intent::Strike(Approach::Best | Approach::Charge | Approach::Close | Approach::Hold | Approach::Set) => true,
        Intent::Nothing => view.troop(id).melee.is_none(),
        Intent::Strike(Approach::Sneak)
        | Intent::GoOn
        | Intent::Shoot
        | Intent::Cast(_)
        | Intent::MoveUp(_)
        | Intent::BackOff(_)
        | Intent::TurnUndead
        | Intent::Rouse
        | Intent::Bind
        | Intent::Parry
        | Intent::Flee
        | Intent::Parley => false,
    };
    (is_for_good && strikes).then_some(declaration)
}

/// Whether each of some figures adjoins every foe among them.
pub fn are_all_in_reach(state: &State, figures: impl Iterator<Item = Id> + Clone) -> bool {
    let [ones, others] = Side::BOTH.map(|side| {
        let (own, place) = (figures.clone().filter(|&id| state[id].side == side), |&id: &Id| state[id].place.at);
        [own.clone().min_by_key(place), own.max_by_key(place)]
    });
    ones.iter().flatten().all(|&one| others.iter().flatten().all(|&other| reach::adjoin(state, one, other)))
}

/// Besides each figure's own needs.
pub fn needs_of_the_state(state: &State) -> Needs {
    // Only a trigger reads the kept numbers.
    let State {
        round: _,
        beat: _,
        free_segments: _,
        initiative: _,
        acts: _,
        kept: _,
        met: _,
        truce: _,
        is_stirred: _,
        quiet_rounds: _,
        is_deadlocked: _,
        moved: _,
        has_recorded_first_blood: _,
        figures: _,
        lines: _,
        sides: _,
        helpless,
        spills,
        queued,
        lasting,
        lingering,
        zones,
        visits,
        anyone_charges,
    } = state;
    Needs::HELPLESS.when(!helpless.is_empty() || !lasting.is_empty())
        | Needs::CONDITIONS.when(!lingering.is_empty() || !zones.is_empty())
        | Needs::ARRIVALS.when(!visits.is_empty())
        | Needs::UNDER_WAY.when(!spills.is_empty() || !queued.is_empty() || *anyone_charges)
}

pub fn needs_of(figure: &Figure) -> Needs {
    let Figure {
        troop: _,
        side: _,
        size: _,
        shares: _,
        roller: _,
        conditions: _,
        morale: _,
        this_round,
        vitals,
        place,
        modifiers,
        magic,
        conduct,
    } = figure;
    let Vitals {
        hp: _,
        full_hp: _,
        hp_when_slain: _,
        out_at: _,
        status: _,
        incapacity: _,
        deserted: _,
        rounds_hurt: _,
        scars: _,
        bled: _,
        is_bound: _,
        stops_at,
        levels_lost,
        strength_lost,
    } = vitals;
    let Position { at: _, cell: _, may_charge_from: _, is_charging } = place;
    let Spellwork { casting, spent: _, used: _, first_spell: _, threatened: _, has_surged: _, has_failed_to_turn: _ } =
        magic;
    let Conduct {
        key: _,
        target: _,
        aim: _,
        drew_weapon: _,
        has_opened: _,
        has_parleyed: _,
        has_backstabbed: _,
        was_run_down: _,
        shots: _,
        spilled,
        delay,
        grip,
    } = conduct;
    let is_under_way = *is_charging || casting.is_some() || *spilled || *delay > 0 || *grip != Grip::None;
    // One who waits behind does not begin the round afresh.
    let is_stale = ThisRound { rolls: 0, ..*this_round } != ThisRound::FRESH;
    Needs::of_modifiers(modifiers)
        | Needs::UNDER_WAY.when(is_under_way || is_stale)
        | Needs::CONDITIONS.when(*stops_at != Tick::NEVER || *levels_lost > 0 || *strength_lost > 0)
}
