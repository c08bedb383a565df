//! Saving throws. Nothing else makes one (DMG 79).

use crate::dice::{Check, Dice, Purpose};
use crate::engine::questions::facts::Subject;
use crate::engine::questions::protection;
use crate::engine::rules::Fight;
use crate::engine::rules::formulas::Occasion;
use crate::engine::rules::log::Event;
use crate::engine::tables::{Id, Kinds};
use crate::rules::CreatureFact;
use crate::tables::SaveKind;

/// Whether a figure saves against something of these `kinds`.
pub fn save(fight: &mut Fight<impl Dice>, id: Id, column: SaveKind, kinds: Kinds, bonus: i32) -> bool {
    let bonus = bonus + i32::from(protection::against(fight.view(), id, kinds).saves);
    // A natural 1 always fails.
    let needed = match fight.state[id].vitals.levels_lost {
        0 => fight.troop(id).saves[column as usize],
        lost => fight.encounter.combatant(id).save(column, lost),
    };
    let needed = (needed - bonus).max(2);
    let nth = fight.state[id].this_round.next_roll();
    let address = fight.address(Purpose::Save, id, nth);
    let check = match &fight.encounter.rules.options.saves.succeeds {
        None => fight.dice.d20(address, needed),
        Some(succeeds) => {
            let face = fight.dice.pick(address, 20) as i32 + 1;
            let given = [(CreatureFact::Roll, face), (CreatureFact::Needed, needed)];
            let mut occasion = Occasion::new(fight, Purpose::Effect, id);
            Check { face, made: Subject::alone(id, &given).reckon(fight, succeeds, &mut occasion) != 0.0 }
        }
    };
    fight.tell(|_| Event::Save { figure: id, needed, check });
    check.made
}
