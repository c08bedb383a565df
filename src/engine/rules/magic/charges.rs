//! Charges and doses: each use of an item takes some, and a power that has too few left is spent (DMG 132).

use crate::dice::Dice;
use crate::engine::rules::Fight;
use crate::engine::rules::log::Event;
use crate::engine::tables::{Id, MagicSet};
use crate::scenario::Cost;

/// A spell is gone once it is cast or lost, and so is an order. An item lasts as long as its charges.
pub fn use_up(fight: &mut Fight<impl Dice>, id: Id, magic: u8, is_lost: bool) {
    let owner = fight.encounter.combatant(id);
    let own = &owner.magic[usize::from(magic)];
    if own.cost.is_none() || !own.is_memorised {
        fight.state[id].magic.spent |= MagicSet::nth(magic.into());
    }
    // A wand that does not go off keeps its charge.
    if let Some(cost) = own.cost.filter(|cost| !is_lost || !owner.outfit.stores[usize::from(cost.store)].has_charges) {
        draw(fight, id, cost);
    }
}

pub fn draw(fight: &mut Fight<impl Dice>, id: Id, Cost { store, charges }: Cost) {
    let (owner, magic) = (fight.encounter.combatant(id), &mut fight.state[id].magic);
    let used = &mut magic.used[usize::from(store)];
    *used = used.saturating_add(charges);
    magic.spend_the_drained(owner);
    fight.tell(|view| Event::Draws { owner: id, store, left: view.state[id].magic.charges_left(owner, store) });
}
