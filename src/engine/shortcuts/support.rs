//! What a shortcut must be able to play, to take a fight on from between two rounds. Every field is named,
//! so that a new one cannot be forgotten.

use crate::engine::state::{Conduct, Figure, Position, Spellwork, State, Tick, Vitals};
use crate::engine::tables::Needs;
use crate::scenario::Grip;
use crate::sides::Side;

/// Besides each figure's own needs.
pub fn needs_of_the_state(state: &State) -> Needs {
    // Only a trigger reads the kept numbers.
    let State {
        round: _,
        beat: _,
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
        figures,
        lines,
        sides,
        helpless,
        spills,
        queued,
        lasting,
        lingering,
        zones,
        visits,
        anyone_charges,
    } = state;
    Needs::CONDITIONS.when(!helpless.is_empty() || !lasting.is_empty() || !lingering.is_empty() || !zones.is_empty())
        | Needs::ODD_DYING.when(figures.iter().any(|figure| figure.vitals.is_bound))
        | Needs::ARRIVALS.when(!visits.is_empty())
        | Needs::UNDER_WAY.when(!spills.is_empty() || !queued.is_empty() || *anyone_charges)
        | Needs::CROWD.when(Side::BOTH.into_iter().any(|side| sides[side].active < lines[side].len()))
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
        this_round: _,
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
    Needs::of_modifiers(modifiers)
        | Needs::UNDER_WAY.when(is_under_way)
        | Needs::CONDITIONS.when(*stops_at != Tick::NEVER || *levels_lost > 0 || *strength_lost > 0)
}
