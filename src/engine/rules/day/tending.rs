//! Cures between two fights.

use super::{Happening, Lot, Party};
use crate::dice::Dice;
use crate::engine::questions::View;
use crate::engine::rules::Fight;
use crate::engine::rules::attacks::out;
use crate::engine::rules::log::Event;
use crate::engine::rules::magic::effects::Resolution;
use crate::engine::rules::magic::{casting, charges, conditions};
use crate::engine::state::{Act, Tick};
use crate::engine::tables::{Few, Id};
use crate::engine::tactics::Cure;
use crate::scenario::{Consequence, Incapacity};

impl Party<'_> {
    fn able(&self) -> Few<Id> {
        self.members().filter(|&id| self.can_fight(id)).collect()
    }
}

pub fn cure_wounds(fight: &mut Fight<impl Dice>, party: &Party, is_before_a_night: bool) {
    let able = party.able();
    let mut patients = able.clone();
    while let Some(cure) =
        fight.policy.cure(View { encounter: fight.encounter, state: &fight.state }, &able, &patients, is_before_a_night)
    {
        let before = fight.state[cure.patient].vitals.hp;
        if attempt(fight, &cure) {
            heal(fight, &cure);
            // No more is spent on one whom it does no good.
            patients.retain(|id| *id != cure.patient || fight.state[*id].vitals.hp > before);
        }
    }
}

/// Ends what has slain a friend, and then whatever else is unwelcome and would outlast so many `rounds`.
pub fn cure_ailments(fight: &mut Fight<impl Dice>, party: &mut Party, rounds: u32) {
    loop {
        let view = View { encounter: fight.encounter, state: &fight.state };
        let ailments = party.ailments.iter().enumerate().filter(|(_, own)| match party.lots[usize::from(own.figure)] {
            Lot::Dead => own.has_slain(),
            Lot::Fit => !own.condition().is_welcome() && (own.rounds > rounds || own.condition().then.is_some()),
            Lot::Down | Lot::Deserted => false,
        });
        let remedies = ailments.filter_map(|(nth, own)| {
            Some((nth, fight.policy.remedy(view, &party.able(), own.figure, &own.condition().name)?))
        });
        let Some((nth, cure)) = remedies.min_by_key(|&(nth, _)| !party.ailments[nth].has_slain()) else { return };
        if !attempt(fight, &cure) {
            continue;
        }
        let (own, figure) = (party.ailments.remove(nth), cure.patient);
        let mends = |own: &Consequence| matches!(own, Consequence::Healing(_) | Consequence::Scars(_));
        let does_more = fight.encounter.effects[cure.effect as usize].rule.consequences.iter().any(mends);
        // The effect itself tells what it takes from the living.
        if own.has_slain() || !does_more {
            fight.tell(|_| Event::Between(Happening::Recovers { figure, condition: own.condition().name.clone() }));
        }
        if own.has_slain() && !party.ailments.iter().any(|other| other.figure == figure && other.has_slain()) {
            party.lots[usize::from(figure)] = Lot::Fit;
            out::leave_behind(fight, figure);
            let vitals = &mut fight.state[figure].vitals;
            (vitals.hp, vitals.incapacity) = (own.tally.max(1).into(), Incapacity::None);
        }
        if does_more {
            heal(fight, &cure);
        }
    }
}

/// Uses it up. False if it is a scroll that is misread.
fn attempt(fight: &mut Fight<impl Dice>, &Cure { healer, magic, patient, .. }: &Cure) -> bool {
    fight.tell(|_| Event::Between(Happening::Tends { healer, magic, patient }));
    charges::use_up(fight, healer, magic, false);
    !casting::is_misread(fight, healer, magic)
}

fn heal(fight: &mut Fight<impl Dice>, cure: &Cure) {
    let now = Act::interval(Tick::LONG_AGO);
    Resolution::new(fight, cure.effect, cure.healer, &now, None).fall_on(fight, &[cure.patient], false, false);
    conditions::reach_moment(fight, Tick::NEVER);
}
