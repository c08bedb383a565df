//! Whom an area takes. Like casters who stand together, and cast at one moment, find the same crowd, so an army
//! is looked over once for them all.

use crate::dice::Dice;
use crate::engine::questions::area::{Miss, Placement};
use crate::engine::questions::reach::Radius;
use crate::engine::questions::{protection, spellwork};
use crate::engine::rules::Fight;
use crate::engine::state::{Act, Tick};
use crate::engine::tables::{Area, Castable, Few, Id};
use crate::scenario::{Aim, Trigger};

/// Among no more figures than this, each caster looks for itself.
const HANDFUL: usize = 64;

/// The moment, the caster's troop and spell, where it stands, and its aim.
type Standpoint = (Tick, u16, u8, Radius, Aim);

/// Whether an area has room for all on the stretch that it covers, and who those are.
type Crowd = Result<(bool, Few<Id>), Miss>;

#[derive(Default)]
pub struct Crowds(Vec<(Standpoint, Crowd)>);

impl Crowds {
    pub fn forget(&mut self) {
        self.0.clear();
    }
}

pub fn caught(
    fight: &mut Fight<impl Dice>,
    act: &Act,
    (castable, area): (&Castable, &Area),
    placement: &Placement,
    victims: &mut Vec<Id>,
) -> Result<(), Miss> {
    let Some((delivery, effect)) = &castable.effect else { return Ok(()) };
    let (mut known, effect) = (std::mem::take(&mut fight.scratch.crowds.0), &fight.encounter.effects[*effect as usize]);
    let (view, caster) = (fight.view(), &fight.state[act.actor]);
    let standpoint = (act.tick, caster.troop, act.part, Radius::new(caster, 0, placement.scene), placement.aim);
    let are_few = view.state.lines.0.iter().map(Vec::len).sum::<usize>() <= HANDFUL;
    if effect.is_choosy || are_few || known.last().is_some_and(|(own, _)| own.0 != act.tick) {
        known.clear();
    }
    let at = known.iter().position(|(own, _)| *own == standpoint).unwrap_or_else(|| {
        let is_wanted = |foe: Id| {
            spellwork::affects_now(view, delivery, effect, foe)
                && (!protection::is_proof(view, effect, foe)
                    || view.state[foe].modifiers.triggers.has(Trigger::WardingOff))
        };
        let covered = area.aim(view, placement, |foe| is_wanted(foe).into());
        let has_room = |covered: &[Id]| area.share_caught(view, covered) >= 1.0;
        known.push((standpoint, covered.map(|covered| (has_room(&covered), covered))));
        known.len() - 1
    });
    let found = known[at].1.as_ref().map_err(|&miss| miss).map(|(has_room, covered)| {
        if *has_room {
            return victims.extend_from_slice(covered);
        }
        // More stand there than it covers, so which of them it takes is by lot.
        let (before, after) = covered.split_at(fight.draw_lot(act.actor, covered.len() as u32) as usize);
        victims.extend(area.those_caught(fight.view(), after.iter().chain(before).copied()));
    });
    fight.scratch.crowds.0 = known;
    found
}
