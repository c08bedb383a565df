//! A shortcut for a run of blows whose odds are known, and in which nothing but the dice has a say.

use super::damage::Ledger;
use super::odds::{self, Circumstances};
use super::{attack, out};
use crate::dice::{Dice, Purpose, Slot};
use crate::engine::{Act, ActKind, Fight};

/// Plays on from the `nth` act of the round, and gives the first that is not a plain blow.
#[inline(always)]
pub fn play<D: Dice>(fight: &mut Fight<D>, nth: &mut usize) -> Option<Act> {
    if !D::IS_TOLD && !fight.harmless && !fight.scratch.changes.are_due() {
        for nth in 0..strike(fight, nth) {
            let act = fight.state.acts[fight.scratch.felling[nth] as usize];
            out::update(fight, act.target, &act);
        }
    }
    *nth += 1;
    fight.state.acts.get(*nth - 1).copied()
}

/// Gives how many of the blows have felled someone. Who falls cannot be predicted, so they are only
/// listed here. Nothing is called, and all that is needed stays in registers.
#[inline(always)]
fn strike<D: Dice>(fight: &mut Fight<D>, nth: &mut usize) -> usize {
    let Fight { encounter, state, outcome, dice, odds: known, scratch, .. } = fight;
    let (acts, beat, felling, mut felled) = (&state.acts[..], state.beat, &mut scratch.felling[..], 0);
    let mut ledger = Ledger::new(encounter, &mut state.figures, &mut state.sides, outcome);
    while let Some(act) = acts.get(*nth).filter(|act| act.kind == ActKind::Blow) {
        let (attacker, victim) = (&ledger.figures[usize::from(act.actor)], &ledger.figures[usize::from(act.target)]);
        if attacker.vitals.stops_at >= act.tick {
            if victim.vitals.stops_at < act.tick
                || victim.magic.casting.is_some()
                || attack::is_unusual(attacker, victim)
            {
                break;
            }
            let odds = known.get(odds::key(attacker, act, victim, Circumstances::NONE));
            let Some(odds) = odds.filter(|odds| !odds.needs_care) else { break };
            let (_, points) = odds.throw(dice, Slot::new(beat, Purpose::Attack, act.actor, act.nth()));
            ledger.wound(act.actor, act.target, points, act.tick);
            felling[felled] = *nth as u32;
            felled += usize::from(out::stop_if_slain(&mut ledger.figures[usize::from(act.target)].vitals, act.tick));
        }
        *nth += 1;
    }
    felled
}
