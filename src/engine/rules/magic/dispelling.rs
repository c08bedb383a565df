//! A burst that only ends conditions: it undoes the foes' magic, on whichever side that lies.

use super::{conditions, zones};
use crate::dice::{Dice, Purpose};
use crate::engine::questions::area::Miss;
use crate::engine::questions::enchantments;
use crate::engine::questions::enchantments::Enchantment;
use crate::engine::questions::facts::Subject;
use crate::engine::questions::reach::Scene;
use crate::engine::rules::Fight;
use crate::engine::rules::formulas::Occasion;
use crate::engine::rules::log::Event;
use crate::engine::state::Act;
use crate::engine::tables::Castable;
use crate::rules::CreatureFact;

/// Its `affects` is asked once for each condition, with the level of that magic as `tally`.
pub fn deliver(fight: &mut Fight<impl Dice>, act: &Act, castable: &Castable, scene: Scene) {
    let Some((_, effect)) = &castable.effect else { return };
    let (effect, caught) =
        (&fight.encounter.effects[*effect as usize], enchantments::aim(fight.view(), act.actor, castable, scene));
    if caught.is_empty() {
        fight.tell(|_| Event::Misses(Miss::AffectsNobody));
    }
    for alike in caught.chunk_by(|one, other| one.condition == other.condition) {
        let Enchantment { condition, figure, level } = alike[0];
        let given = [(CreatureFact::Level, effect.level.into()), (CreatureFact::Kept, level.into())];
        let mut occasion = Occasion::new(fight, Purpose::Effect, act.actor);
        let affects = effect.rule.affects.as_ref();
        let ends = affects.is_none_or(|own| Subject::alone(figure, &given).reckon(fight, own, &mut occasion) != 0.0);
        fight.tell(|_| Event::Dispels { figure, condition, level, roll: occasion.faces().next(), ends });
        if ends {
            alike.iter().for_each(|own| conditions::take_away(fight, act, own.figure, condition));
            let (encounter, place) = (fight.encounter, fight.state[figure].place_in(scene));
            let gives_it = |effect: u32| encounter.effects[effect as usize].rule.condition() == Some(condition);
            zones::lift(fight, act, |zone| zone.covers(place) && gives_it(zone.effect));
        }
    }
}
