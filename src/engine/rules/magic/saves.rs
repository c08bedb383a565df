//! Saving throws. Nothing else makes one (DMG 79).

use crate::dice::{Check, Dice, Purpose};
use crate::engine::questions::facts::Subject;
use crate::engine::questions::{protection, spellwork};
use crate::engine::rules::Fight;
use crate::engine::rules::formulas::Occasion;
use crate::engine::rules::log::Event;
use crate::engine::state::Act;
use crate::engine::tables::{Effect, Id, Kinds};
use crate::rules::CreatureFact;

/// Whether a figure saves against an effect, which counts as these `kinds` with its source's.
pub fn save(fight: &mut Fight<impl Dice>, now: &Act, id: Id, effect: &Effect, kinds: Kinds, bonus: i32) -> bool {
    let is_rapt = spellwork::is_rapt(fight.view(), id, now);
    let needed = protection::needed_to_save(fight.view(), id, effect, kinds, bonus, is_rapt);
    roll(fight, id, needed)
}

/// Whether a figure makes a save for which it needs so much.
pub fn roll(fight: &mut Fight<impl Dice>, id: Id, needed: i32) -> bool {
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
