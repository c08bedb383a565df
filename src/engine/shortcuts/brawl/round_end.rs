//! The end of a brawl's round: healing, and closing the lines.

use super::{Brawl, Unusual};
use crate::dice::Seeded;
use crate::engine::rules::Fight;
use crate::engine::state::{Status, Tick};
use crate::scenario::Incapacity;
use crate::sides::Side;

impl Brawl<'_> {
    pub(super) fn end_round(&mut self, fight: &Fight<Seeded>) -> Result<(), Unusual> {
        if !self.tables.restless.is_empty() {
            self.heal(fight)?;
        }
        let (figures, mut has_gaps_behind) = (&mut self.figures[..], false);
        let has_reached_behind = std::mem::take(&mut self.others.have_been_behind);
        for side in Side::BOTH {
            let (line, active, mut kept) = (&mut self.lines[side], self.active[side], 0);
            let front = &mut line[..active];
            for nth in 0..active {
                let own = &mut figures[usize::from(front[nth])];
                (own.rolls, own.crowding, own.shield_left) = (0, 0, own.shield);
                front[kept] = front[nth];
                kept += usize::from(own.stands());
            }
            for &id in if has_reached_behind { &line[active..] } else { &[] } {
                let own = &mut figures[usize::from(id)];
                own.shield_left = own.shield;
                has_gaps_behind |= !own.stands();
            }
            line.drain(kept..active);
            self.active[side] = active.min(line.len());
        }
        if has_gaps_behind {
            for side in Side::BOTH {
                self.lines[side].retain(|&id| figures[usize::from(id)].stands());
                self.active[side] = self.lines[side].len();
            }
        }
        self.helpless.retain(|&id| !figures[usize::from(id)].is_slain());
        self.helpless.iter().for_each(|&id| figures[usize::from(id)].rolls = 0);
        Ok(())
    }

    fn heal(&mut self, fight: &Fight<Seeded>) -> Result<(), Unusual> {
        let most_rounds_hurt = self.encounter.traits.most_rounds_hurt;
        for restless in &self.tables.restless {
            let (id, vitals) = (restless.id, &fight.state[restless.id].vitals);
            let own = &mut self.figures[usize::from(id)];
            let is_hurt = own.hp < vitals.full_hp || own.rounds_hurt > 0;
            own.rounds_hurt += u8::from(is_hurt && own.rounds_hurt < most_rounds_hurt);
            let (most, was) = (vitals.full_hp - i32::from(vitals.scars), *own);
            let Some(&points) = restless.healing.get(usize::from(was.rounds_hurt)) else { continue };
            let has_a_friend = || self.lines[was.side].iter().any(|&id| self.figures[usize::from(id)].stands());
            let is_mending =
                || fight.state[id].modifiers.rises && was.incapacity != Incapacity::Slain && most > 0 && has_a_friend();
            if was.hp >= most
                || matches!(vitals.status, Status::Gone | Status::Absent)
                || was.is_slain() && !is_mending()
            {
                continue;
            }
            if was.is_slain() && was.incapacity != Incapacity::None {
                return Err(Unusual);
            }
            let own = &mut self.figures[usize::from(id)];
            (own.hp, own.rolls) = ((was.hp + points).min(most), was.rolls.wrapping_add(1));
            if was.hp <= 0 && own.hp > 0 {
                own.out_at = Tick::NEVER;
                if !self.lines[was.side].contains(&id) {
                    self.lines[was.side].insert(self.active[was.side], id);
                    self.active[was.side] += 1;
                }
            }
        }
        Ok(())
    }
}
