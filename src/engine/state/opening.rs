//! The state from which a fight begins.

use super::figure::{Conduct, Figure, Morale, Position, Spellwork, Status, ThisRound, Vitals};
use super::time::Tick;
use super::{Advance, State, Visit};
use crate::engine::tables::{Encounter, Id, ground};
use crate::limits;
use crate::scenario::{Aim, Grip, HitPoints, Incapacity};
use crate::sides::Side;

impl State {
    /// Everyone is there or on its way, with all its magic, and with no wounds but those that the scenario gives it.
    /// Hit points that are yet to be rolled stand at their most, and the lines hold even the absent, until the muster.
    pub fn fresh(encounter: &Encounter) -> Self {
        let figures: Vec<Figure> = (0..encounter.size() as Id).map(|id| figure(encounter, id)).collect();
        let rollers = figures.iter().map(|figure| usize::from(figure.roller) + 1).max().unwrap_or(0);
        let mut state =
            Self { figures, lines: encounter.lines.clone(), initiative: vec![0; rollers], ..Self::default() };
        for figure in 0..encounter.size() as Id {
            let comes_in = encounter.combatant(figure).arrives - 1;
            state.visits.extend((comes_in > 0).then_some(Visit {
                figure,
                comes_in,
                stays: limits::ROUNDS,
                is_awaited: true,
            }));
        }
        for (side, line) in state.sides.0.iter_mut().zip(&state.lines.0) {
            side.active = line.len();
        }
        // The first side's front starts at 0.
        let second = state.figures.iter().filter(|figure| figure.side == Side::Second);
        state.sides[Side::Second].advance = Advance(second.map(|figure| -figure.place.at).max().unwrap_or(0));
        state.count_those_who_begin(encounter);
        state
    }

    pub fn count_those_who_begin(&mut self, encounter: &Encounter) {
        self.take_census(encounter);
        self.sides.0.iter_mut().for_each(|side| side.hit_dice_at_the_start = side.census.hit_dice_standing);
    }
}

fn figure(encounter: &Encounter, id: Id) -> Figure {
    let (combatant, troop) = (encounter.combatant(id), encounter.troop(id));
    let full_hp = match &combatant.hit_points {
        HitPoints::Rolled(roll) => roll.most(),
        HitPoints::Each(points) => points[usize::from(id - troop.members.start)],
    };
    let wounds = combatant.wounds.get(usize::from(id - troop.members.start)).or(combatant.wounds.first());
    let mut magic = Spellwork::default();
    magic.spend_the_drained(combatant);
    let is_absent = troop.is_summoned || combatant.arrives > 1;
    let (status, out_at) = if is_absent { (Status::Absent, Tick::LONG_AGO) } else { (Status::Standing, Tick::NEVER) };
    Figure {
        troop: encounter.troop_of[usize::from(id)],
        side: combatant.side,
        size: combatant.size,
        shares: ground::shares(&encounter.rules, combatant.size),
        roller: encounter.roller(id) as u16,
        vitals: Vitals {
            hp: full_hp - wounds.unwrap_or(&0),
            full_hp,
            out_at,
            stops_at: out_at,
            status,
            incapacity: Incapacity::None,
            deserted: false,
            levels_lost: 0,
            strength_lost: 0,
            rounds_hurt: 0,
            scars: 0,
            bled: 0,
            is_bound: false,
            hp_when_slain: 0,
        },
        place: Position { at: encounter.first_place(combatant), ..Position::default() },
        conditions: troop.conditions,
        modifiers: troop.opening_modifiers,
        magic,
        morale: Morale::default(),
        conduct: Conduct {
            key: troop.idle_key,
            target: id,
            aim: Aim::Random,
            spilled: false,
            delay: troop.delays.first().copied().unwrap_or(0),
            drew_weapon: false,
            has_opened: false,
            has_parleyed: false,
            has_backstabbed: false,
            was_run_down: false,
            shots: 0,
            grip: Grip::None,
        },
        this_round: ThisRound::FRESH,
    }
}
