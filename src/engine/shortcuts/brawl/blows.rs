//! Landing a brawl's blows.

use super::schedule::Due;
use super::tables::Planned;
use super::{Brawl, Brawler, Unusual};
use crate::dice::{Address, Dice, Purpose, Seeded};
use crate::engine::rules::Fight;
use crate::engine::shortcuts::tables::WAYS_IN;
use crate::engine::state::Tick;
use crate::engine::tables::{Bearing, Id};
use crate::sides::BySide;

/// The foes whom a late blow could turn on.
#[derive(Default)]
pub struct Others {
    /// For each side's blows, with the moment and the taste that they were listed for.
    lists: BySide<(Tick, Option<u8>, Vec<Id>)>,
    /// Some in this round were of those who wait behind.
    pub have_been_behind: bool,
}

impl Others {
    pub fn forget(&mut self) {
        self.lists.0.iter_mut().for_each(|(tick, ..)| *tick = Tick::NEVER);
    }
}

#[derive(Clone, Copy)]
pub struct Blow {
    pub actor: Id,
    pub target: Id,
    pub troop: u16,
    /// Which of the actor's dice it uses.
    pub nth: u16,
    bearing: Bearing,
}

impl Brawl<'_> {
    // Kept apart from the rest of the round, its loop has the registers to itself.
    #[inline(never)]
    pub(super) fn strike(&mut self, fight: &mut Fight<Seeded>) -> Result<(), Unusual> {
        while let Some(rank) = self.schedule.next() {
            let now = Tick::new(self.beat(), rank as u32);
            let mut all = std::mem::take(&mut self.schedule.by_rank[rank]);
            for &due in &all {
                self.land(fight, due, now)?;
            }
            self.struck += all.len();
            all.clear();
            self.schedule.by_rank[rank] = all;
            // Only the first to draw blood counts.
            if self.first_blood.0 == [Tick::NEVER; 2] {
                let troops = self.encounter.troops.iter().zip(&self.dealt);
                troops.filter(|&(_, &dealt)| dealt > 0).for_each(|(troop, _)| self.first_blood[troop.side] = now);
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn land(
        &mut self,
        fight: &mut Fight<Seeded>,
        Due { actor, target, flurry }: Due,
        now: Tick,
    ) -> Result<(), Unusual> {
        let (tables, Brawler { out_at, troop, .. }) = (self.tables, self.figures[usize::from(actor)]);
        if out_at < now {
            return Ok(());
        }
        let (flurry, dice) = (&tables.flurries[flurry as usize], self.dice.skipping(now.beat(), 0));
        let blow = |planned: &Planned| Blow { actor, target, troop, nth: planned.nth, bearing: flurry.bearing };
        let all = &tables.planned[flurry.blows.start as usize..flurry.blows.end as usize];
        if flurry.meets_a_shield | (self.figures[usize::from(target)].out_at < now) {
            return all.iter().try_for_each(|planned| self.land_with_care(fight, blow(planned), now));
        }
        let mut sum = 0;
        for planned in all {
            let address = Address::new(0, Purpose::Attack, actor, planned.nth.into());
            let (face, points) = tables.shared.roll(dice, address, &planned.chances);
            if face > planned.plain_up_to.into() {
                self.wound(troop, target, std::mem::take(&mut sum), now);
                self.land_with_care(fight, blow(planned), now)?;
            } else {
                sum += i32::from(points);
            }
        }
        self.wound(troop, target, sum, now);
        Ok(())
    }

    /// For a blow whose target has gone, that meets a shield, or that has a rider.
    #[inline(never)]
    fn land_with_care(&mut self, fight: &mut Fight<Seeded>, mut blow: Blow, now: Tick) -> Result<(), Unusual> {
        if self.figures[usize::from(blow.target)].out_at < now {
            let Some(target) = self.other_foe(blow, now)? else { return Ok(()) };
            (blow.target, blow.bearing) = (target, Bearing::Front);
        }
        let (tables, foe) = (self.tables, &mut self.figures[usize::from(blow.target)]);
        let (is_in_front, is_helpless) = (blow.bearing == Bearing::Front, foe.out_at < now);
        let way_in = if is_in_front & (foe.shield_left == 0) { WAYS_IN.len() - 1 } else { blow.bearing as usize };
        foe.shield_left = foe.shield_left.saturating_sub(is_in_front.into());
        let place = tables.shared.place(blow.troop.into(), blow.nth, foe.troop.into()) + way_in;
        let mut chances = tables.shared.chances[place];
        if is_helpless {
            chances.needed = 0;
            if self.encounter.rules.options.attacks.helpless_take_most {
                (chances.damage, chances.ways) = (chances.damage + (chances.ways - 1), 1);
            }
            // If it falls now, it has not been bleeding for all the rounds that it has lain there.
            foe.out_at = foe.out_at.max(Tick::new(now.beat(), 0));
        }
        let address = Address::new(now.beat(), Purpose::Attack, blow.actor, blow.nth.into());
        let (face, points) = tables.shared.roll(self.dice, address, &chances);
        self.wound(blow.troop, blow.target, points.into(), now);
        match tables.riders.get(place) {
            Some(Some(rider)) if face > chances.needed.into() => {
                self.ride(fight, rider, blow, if is_helpless { 0 } else { face }, now)
            }
            _ => Ok(()),
        }
    }

    /// Without a branch, since nobody can foretell a hit.
    #[inline(always)]
    pub(super) fn wound(&mut self, by_troop: u16, victim: Id, points: i32, now: Tick) {
        let foe = &mut self.figures[usize::from(victim)];
        foe.hp -= points;
        foe.out_at = std::hint::select_unpredictable((foe.hp <= 0) & foe.stands(), now, foe.out_at);
        self.dealt[usize::from(by_troop)] += points as u64;
    }

    /// Whom a blow goes to whose target went out at an earlier moment: the foe that the last one was turned on; else
    /// one in the melee; else one who waits behind; else one who is helpless.
    fn other_foe(&mut self, Blow { actor, nth, .. }: Blow, now: Tick) -> Result<Option<Id>, Unusual> {
        let (beat, figures) = (self.beat(), &mut self.figures[..]);
        let Brawler { target: last, taste, side, rolls, .. } = figures[usize::from(actor)];
        if figures[usize::from(last)].out_at >= now {
            return Ok(Some(last));
        }
        let can_hurt = &self.tables.tastes[usize::from(taste.ok_or(Unusual)?)].can_hurt[..];
        let (listed_at, listed_for, others) = &mut self.others.lists[side];
        if (*listed_at, *listed_for) != (now, taste) {
            (*listed_at, *listed_for) = (now, taste);
            for foes in <[_; 2]>::from(self.lines[side.other()].split_at(self.active[side.other()])) {
                others.resize(foes.len(), 0);
                let (list, mut kept) = (&mut others[..], 0);
                for &id in foes {
                    let foe = &figures[usize::from(id)];
                    list[kept] = id;
                    kept += usize::from((foe.out_at >= now) & can_hurt[usize::from(foe.troop)]);
                }
                others.truncate(kept);
                if kept > 0 {
                    break;
                }
                self.others.have_been_behind = true;
            }
        }
        if !others.is_empty() {
            let address = Address::new(beat, Purpose::Redirect, actor, nth.into());
            let target = others[self.dice.pick(address, others.len() as u32) as usize];
            figures[usize::from(actor)].target = target;
            return Ok(Some(target));
        }
        let is_at_hand = |&id: &Id| {
            let foe = &figures[usize::from(id)];
            foe.side != side && foe.out_at < now && !foe.is_slain() && can_hurt[usize::from(foe.troop)]
        };
        let mut at_hand = self.helpless.iter().copied().filter(is_at_hand);
        let count = at_hand.clone().count() as u32;
        if count == 0 {
            return Ok(None);
        } else if self.lines[side.other()].iter().any(|&id| figures[usize::from(id)].out_at >= now) {
            // The tables hold for the helpless only once their side has lost.
            return Err(Unusual);
        }
        let address = Address::new(beat, Purpose::Target, actor, rolls.into());
        let drawn = at_hand.nth(self.dice.pick(address, count) as usize);
        self.next_roll(actor);
        Ok(drawn)
    }
}
