//! A shortcut for blows between ordinary figures, in which nothing but the dice has a say.

use super::attack::{self, Edge, Odds};
use super::damage::Ledger;
use super::out;
use crate::dice::{Dice, Purpose, Slot};
use crate::engine::{Act, ActKind, Encounter, Fight, Status, View};

/// Past this many pairs of attack and victim, a table would cost more than it saved.
const MOST_PAIRS: usize = 1 << 12;

/// The odds of each troop's attacks on each other troop, as the plain rules give them.
#[derive(Default)]
pub struct PlainOdds<'e> {
    /// By attack, the attacker's troop and then the victim's. Empty where the shortcut is not taken.
    all: Vec<Option<Odds<'e>>>,
    troops: usize,
}

impl<'e> PlainOdds<'e> {
    pub fn new(encounter: &'e Encounter) -> Self {
        let (troops, view) = (&encounter.troops, View { encounter, state: &encounter.start });
        let most = troops.iter().flat_map(|troop| &troop.melee).map(|weapon| weapon.attacks.len()).max().unwrap_or(0);
        if !encounter.takes_shortcuts || most * troops.len().pow(2) > MOST_PAIRS {
            return Self::default();
        }
        let mut all = Vec::new();
        for (part, attacker) in (0..most).flat_map(|part| troops.iter().map(move |troop| (part, troop))) {
            let attack = attacker.melee.as_ref().and_then(|weapon| weapon.attacks.get(part));
            let odds = |victim| Some(attack::odds(view, attacker.members.start, attack?, victim, Edge::NONE));
            all.extend(troops.iter().map(|victim| odds(victim.members.start)));
        }
        Self { all, troops: troops.len() }
    }
}

/// Plays on from the `nth` act of the round, and gives the first that is not a plain blow.
#[inline(always)]
pub fn play<D: Dice>(fight: &mut Fight<D>, nth: &mut usize) -> Option<Act> {
    let (next, felling) = strike(fight, nth);
    for nth in 0..felling {
        let act = fight.state.acts[fight.scratch.felling[nth] as usize];
        out::update(fight, act.target, &act);
    }
    next
}

/// Also gives how many of the blows have felled someone. Who falls cannot be predicted, so they are
/// only listed here. Nothing is called, and all that is needed stays in registers.
#[inline(always)]
fn strike<D: Dice>(fight: &mut Fight<D>, nth: &mut usize) -> (Option<Act>, usize) {
    let Fight { encounter, state, outcome, dice, plain_odds, harmless, scratch, .. } = fight;
    let may = !D::IS_TOLD && !*harmless && !scratch.changes.are_due();
    let (table, troops) = (if may { &plain_odds.all[..] } else { &[] }, plain_odds.troops);
    let (acts, order, beat) = (&state.acts[..], &state.order[..], state.beat);
    let (felling, mut felled) = (&mut scratch.felling[..], 0);
    let mut ledger = Ledger {
        figures: &mut state.figures,
        sides: &mut state.sides,
        dealt: &mut outcome[encounter.measures.damage..],
    };
    while let Some(&at) = order.get(*nth) {
        *nth += 1;
        let act = &acts[at as usize];
        let (attacker, victim) = (&ledger.figures[usize::from(act.actor)], &ledger.figures[usize::from(act.target)]);
        if attacker.vitals.stops_at < act.tick && act.kind != ActKind::Morale && may {
            continue;
        }
        let is_plain = (act.kind == ActKind::Blow)
            & attacker.conduct.is_ordinary
            & victim.conduct.is_ordinary
            & !(attacker.place.charging | victim.place.charging)
            & (victim.vitals.stops_at >= act.tick)
            & (victim.vitals.status == Status::Standing);
        let pair = (usize::from(act.part) * troops + usize::from(attacker.troop)) * troops + usize::from(victim.troop);
        let (true, Some(Some(odds))) = (is_plain, table.get(pair)) else { return (Some(*act), felled) };
        let (_, points) = odds.throw(dice, Slot::new(beat, Purpose::Attack, act.actor, act.nth()));
        ledger.wound(act.actor, act.target, points, act.tick);
        felling[felled] = at;
        felled += usize::from(out::stop_if_slain(&mut ledger.figures[usize::from(act.target)].vitals, act.tick));
    }
    (None, felled)
}
