//! The initiative dice (DMG 62).

use crate::dice::{Address, Dice, Purpose};
use crate::engine::rules::Fight;
use crate::engine::rules::log::Event;
use crate::engine::state::Status;
use crate::rules::RolledBy;

pub fn roll_initiative(fight: &mut Fight<impl Dice>) {
    let Fight { encounter, state, dice, .. } = fight;
    let (rules, die) = (&encounter.rules.options.initiative, &encounter.initiative_die);
    let address = Address::initiative(state.beat, 0);
    if rules.once && state.round > 1 {
        // The first round's dice stand.
    } else if let Some(given) = dice.given(Purpose::Initiative, state.round) {
        state.initiative.copy_from_slice(given);
    } else if rules.rolled_by != RolledBy::Side {
        let mut last = None;
        for figure in &state.figures {
            let is_present = matches!(figure.vitals.status, Status::Standing | Status::Helpless);
            if (rules.once || is_present) && last.replace(figure.roller) != Some(figure.roller) {
                let address = Address::initiative(state.beat, figure.roller);
                state.initiative[usize::from(figure.roller)] = dice.total(address, die) as u8;
            }
        }
    } else if rules.reroll_ties {
        // Rolling until the dice differ leaves every other face as likely.
        let first = dice.pick(address, rules.die.sides);
        let other = dice.pick(address.twin(), rules.die.sides - 1);
        let faces = [first, other + u32::from(other >= first)];
        state.initiative.copy_from_slice(&faces.map(|face| face as u8 + rules.die.least() as u8));
    } else {
        let faces = dice.twins(address, die).map(|face| face as u8);
        state.initiative[..2].copy_from_slice(&faces);
    }
    if let Some(side) = encounter.scenario.wins_initiative.filter(|_| rules.rolled_by == RolledBy::Side)
        && rules.beats(state.initiative[side.other() as usize], state.initiative[side as usize])
    {
        state.initiative.swap(0, 1);
    }
    fight.tell(|view| Event::Initiative(view.state.everyone().map(|id| (id, view.state.die(id))).collect()));
}
