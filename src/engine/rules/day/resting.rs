//! The time between two fights (DMG 38, 40 and 82).

use super::tending::{cure_ailments, cure_wounds};
use super::{Happening, Lot, Party};
use crate::dice::Dice;
use crate::engine::rules::Fight;
use crate::engine::rules::attacks::out;
use crate::engine::rules::log::Event;
use crate::engine::rules::magic::drain;
use crate::engine::state::Figure;
use crate::engine::tables::Id;
use crate::scenario::{Rest, Trait};

/// In rounds.
const TURN: u32 = 10;
const NIGHT: u32 = 48 * TURN;
/// A party that can rest at all waits so long for a friend to come round.
const LONGEST_WAIT: u32 = 12 * TURN;

/// It rests where it last fought.
pub fn rest<'d>(fight: &mut Fight<'d, impl Dice>, party: &mut Party<'d>, rest: Rest) {
    let fought = std::mem::take(&mut party.rounds);
    let rounds = match rest {
        Rest::None => return,
        Rest::Turn => {
            // A fight takes up whole turns, and one more goes in getting its breath back.
            let usual = fought.next_multiple_of(TURN) - fought + TURN;
            let waits = party.ailments.iter().filter(|own| own.keeps_out() && own.condition().then.is_none());
            let rounds = waits.map(|own| own.rounds).filter(|&own| own <= LONGEST_WAIT).fold(usual, u32::max);
            if rounds > usual {
                fight.tell(|_| Event::Between(Happening::Waits { turns: rounds.div_ceil(TURN) }));
            }
            rounds
        }
        Rest::Night => NIGHT,
        Rest::Full => Trait::FOR_GOOD,
    };
    // Its dice do not turn on how long the fight took.
    fight.state.beat = 0;
    party.members().for_each(|id| fight.state[id].forget_round());
    cure_ailments(fight, party, rounds);
    party.let_time_pass(fight, rounds);
    party.members().for_each(|id| regenerate(fight, party, id, rounds / TURN));
    if rest == Rest::Night {
        cure_wounds(fight, party, true);
    }
    if rest >= Rest::Night {
        fight.tell(|_| Event::Between(Happening::Sleeps));
        party.members().for_each(|id| sleep(fight, party, id, rest));
        cure_ailments(fight, party, 0);
    }
    cure_wounds(fight, party, false);
    if fight.log.is_empty() {
        fight.tell(|_| Event::Between(Happening::NoCure));
    }
}

fn regenerate(fight: &mut Fight<impl Dice>, party: &Party, id: Id, turns: u32) {
    let (traits, vitals) = (&fight.encounter.scenario.traits, &mut fight.state[id].vitals);
    let each_turn: u32 = fight.encounter.combatant(id).traits.iter().map(|&own| traits[own].regains).sum();
    let points = each_turn.saturating_mul(turns).min(vitals.curable() as u32) as i32;
    if points > 0 && matches!(party.lots[usize::from(id)], Lot::Fit | Lot::Down) {
        vitals.hp += points;
        fight.tell(|_| Event::Between(Happening::Regenerates { figure: id, points }));
    }
}

/// A night gives back a hit point, and a full rest all but those that went with lost levels.
fn sleep(fight: &mut Fight<impl Dice>, party: &mut Party, id: Id, rest: Rest) {
    let (lot, one) = (&mut party.lots[usize::from(id)], fight.encounter.combatant(id));
    match *lot {
        Lot::Dead | Lot::Deserted => return,
        Lot::Down => out::leave_behind(fight, id),
        Lot::Fit => {}
    }
    *lot = Lot::Fit;
    let Figure { vitals, magic, .. } = &mut fight.state[id];
    if rest == Rest::Full {
        vitals.scars = drain::points_of(vitals.levels_lost, one.level, vitals.full_hp) as u16;
    }
    vitals.hp = vitals.hp.max(0);
    vitals.hp += if rest == Rest::Full { vitals.curable() } else { vitals.curable().min(1) };
    magic.sleep(one);
    if vitals.levels_lost > 0 {
        magic.spent |= drain::spells_lost(&one.magic, magic.spent, vitals.levels_lost);
    }
}
