//! The time between two fights (DMG 38, 40 and 82).

use super::{Happening, Lot, Party};
use crate::dice::Dice;
use crate::engine::questions::View;
use crate::engine::rules::Fight;
use crate::engine::rules::attacks::out;
use crate::engine::rules::log::Event;
use crate::engine::rules::magic::effects::Resolution;
use crate::engine::rules::magic::{charges, conditions, drain};
use crate::engine::state::{Act, Figure, Tick};
use crate::engine::tables::{Few, Id};
use crate::engine::tactics::Cure;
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
    party.let_time_pass(fight, rounds);
    // Its dice do not turn on how long the fight took.
    fight.state.beat = 0;
    party.members().for_each(|id| fight.state[id].forget_round());
    if rest == Rest::Night {
        tend(fight, party, true);
    }
    if rest >= Rest::Night {
        fight.tell(|_| Event::Between(Happening::Sleeps));
        party.members().for_each(|id| sleep(fight, party, id, rest));
    }
    tend(fight, party, false);
    if fight.log.is_empty() {
        fight.tell(|_| Event::Between(Happening::NoCure));
    }
}

fn tend(fight: &mut Fight<impl Dice>, party: &Party, is_before_a_night: bool) {
    let (able, now) =
        (party.members().filter(|&id| party.can_fight(id)).collect::<Few<Id>>(), Act::interval(Tick::LONG_AGO));
    let mut patients = able.clone();
    loop {
        let view = View { encounter: fight.encounter, state: &fight.state };
        let Some(Cure { healer, magic, effect, patient }) =
            fight.policy.cure(view, &able, &patients, is_before_a_night)
        else {
            return;
        };
        let before = fight.state[patient].vitals.hp;
        fight.tell(|_| Event::Between(Happening::Tends { healer, magic, patient }));
        charges::use_up(fight, healer, magic, false);
        Resolution::new(fight, effect, healer, &now, None).fall_on(fight, &[patient], false, false);
        conditions::reach_moment(fight, Tick::NEVER);
        // No more is spent on one whom it does no good.
        patients.retain(|id| *id != patient || fight.state[patient].vitals.hp > before);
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
