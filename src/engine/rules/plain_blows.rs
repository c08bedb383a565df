//! A shortcut for a run of blows whose odds are known, and in which nothing but the dice has a say.

use super::damage::Ledger;
use super::odds::{self, Odds};
use super::{attack, auras, out};
use crate::dice::{Dice, Purpose, Slot};
use crate::engine::memo::Memo;
use crate::engine::timing::Tick;
use crate::engine::{Act, ActKind, Fight};

/// Plays on from the `nth` act of the round, and gives the place of the first that is not a plain blow.
#[inline(always)]
pub fn play<D: Dice>(fight: &mut Fight<D>, mut nth: usize) -> usize {
    while !D::IS_TOLD && !fight.harmless && !fight.scratch.changes.are_due() && !auras::are_at_work(fight.view()) {
        let Fight { state, outcome, dice, odds, .. } = fight;
        let ledger = Ledger { figures: &mut state.figures, sides: &mut state.sides, outcome };
        let (played, mut felling) = strike(&state.acts[nth..], ledger, odds, dice, state.beat);
        nth += played;
        if felling == 0 && played < u64::BITS as usize {
            break;
        }
        while felling != 0 {
            let back = felling.ilog2();
            let act = fight.state.acts[nth - 1 - back as usize];
            out::update(fight, act.target, &act);
            felling ^= 1 << back;
        }
    }
    nth
}

/// Strikes as far as the end of the first moment at which someone falls. Gives how many acts it has played, and
/// a bit for each that felled, counted back from the last. Who falls cannot be predicted, so that is no branch.
#[inline(never)]
fn strike(acts: &[Act], mut ledger: Ledger, known: &Memo<Odds, 1>, dice: &mut impl Dice, beat: u16) -> (usize, u64) {
    let (mut played, mut felling, mut moment) = (0, 0, Tick::NEVER);
    let mut last = None;
    for act in &acts[..acts.len().min(u64::BITS as usize)] {
        if act.kind != ActKind::Blow || std::mem::replace(&mut moment, act.tick) != act.tick && felling != 0 {
            break;
        }
        let (attacker, victim) = (&ledger.figures[usize::from(act.actor)], &ledger.figures[usize::from(act.target)]);
        let mut fells = false;
        if attacker.vitals.stops_at >= act.tick {
            if victim.vitals.stops_at < act.tick || victim.magic.casting.is_some() || attacker.conduct.key.set() {
                break;
            }
            let key = odds::key(attacker, act, victim, attack::charge(attacker, act));
            let odds = match last {
                Some((known, odds)) if known == key => odds,
                _ => match known.get(key) {
                    Some(odds) if odds.is_plain => last.insert((key, odds)).1,
                    _ => break,
                },
            };
            let (_, points) = odds.throw(dice, Slot::new(beat, Purpose::Attack, act.actor, act.nth()));
            let had = victim.vitals.hp;
            fells = (had > 0) & (ledger.wound(act.actor, act.target, points, act.tick) <= 0);
        }
        felling = felling << 1 | u64::from(fells);
        played += 1;
    }
    (played, felling)
}
