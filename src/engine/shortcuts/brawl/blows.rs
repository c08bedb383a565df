//! Landing a brawl's blows.

use super::schedule::{Blow, LAST, Rolled};
use super::{Brawl, Brawler, Unusual};
use crate::dice::{Address, Dice, Purpose, Seeded};
use crate::engine::rules::Fight;
use crate::engine::shortcuts::tables::WAYS_IN;
use crate::engine::state::Tick;
use crate::engine::tables::{Bearing, Id};
use crate::sides::{BySide, Side};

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

impl Brawler {
    /// Without a branch, since nobody can foretell a hit.
    #[inline(always)]
    fn lose(&mut self, points: i32, now: Tick) {
        self.hp -= points;
        self.out_at = self.out_at.min(std::hint::select_unpredictable(self.hp <= 0, now, Tick::NEVER));
    }
}

impl Brawl<'_> {
    /// A round in which no blow could wound may be the start of a deadlock, and is the plain rules' to judge.
    pub(super) fn strike(&mut self, fight: &mut Fight<Seeded>) -> Result<(), Unusual> {
        let mut could_wound = false;
        for word in 0..self.schedule.due.len() {
            let mut due = std::mem::take(&mut self.schedule.due[word]);
            while due != 0 {
                let rank = 64 * word + due.trailing_zeros() as usize;
                due &= due - 1;
                let now = Tick::new(self.beat(), rank as u32);
                let mut at = std::mem::replace(&mut self.schedule.firsts[rank], LAST);
                while let Some(blow) = self.land_as_rolled(at, now, &mut could_wound) {
                    could_wound |= self.land_with_care(fight, blow, now)?;
                    at = blow.next;
                }
            }
        }
        self.struck += self.schedule.blows.len() * usize::from(could_wound);
        if could_wound { Ok(()) } else { Err(Unusual) }
    }

    /// Lands a moment's blows from one on, and gives the first that does not simply do what was rolled.
    #[inline(always)]
    fn land_as_rolled(&mut self, mut at: u32, now: Tick, could_wound: &mut bool) -> Option<Blow> {
        let (figures, dealt, blows) = (&mut self.figures[..], &mut self.dealt[..], &self.schedule.blows[..]);
        let mut have_wounded = 0;
        while let Some(blow) = blows.get(at as usize) {
            let strikes = figures[usize::from(blow.actor)].out_at >= now;
            let foe = &mut figures[usize::from(blow.target)];
            if strikes & (blow.needs_care | (foe.out_at < now)) {
                break;
            }
            let points = blow.points & u16::from(strikes).wrapping_neg();
            foe.lose(points.into(), now);
            dealt[usize::from(blow.troop)] += u64::from(points);
            have_wounded |= u8::from(points > 0) << blow.side as u8;
            *could_wound |= strikes & blow.could_wound;
            at = blow.next;
        }
        for side in Side::BOTH {
            let drawn = std::hint::select_unpredictable(have_wounded >> side as u8 & 1 != 0, now, Tick::NEVER);
            self.first_blood[side] = self.first_blood[side].min(drawn);
        }
        blows.get(at as usize).copied()
    }

    /// Gives whether the blow could have wounded.
    #[inline(never)]
    fn land_with_care(&mut self, fight: &mut Fight<Seeded>, mut blow: Blow, now: Tick) -> Result<bool, Unusual> {
        if self.figures[usize::from(blow.target)].out_at < now {
            let Some(target) = self.other_foe(blow, now)? else { return Ok(false) };
            (blow.target, blow.bearing) = (target, Bearing::Front);
        }
        let (tables, foe) = (self.tables, &mut self.figures[usize::from(blow.target)]);
        let (is_in_front, is_helpless) = (blow.bearing == Bearing::Front, foe.out_at < now);
        let way_in = if is_in_front & (foe.shield_left == 0) { WAYS_IN.len() - 1 } else { blow.bearing as usize };
        foe.shield_left = foe.shield_left.saturating_sub(is_in_front.into());
        let place = tables.shared.place(blow.troop.into(), blow.timing.nth, foe.troop.into()) + way_in;
        let (address, chances) = (
            Address::new(now.beat(), Purpose::Attack, blow.actor, blow.timing.nth.into()),
            tables.shared.chances[place],
        );
        let Rolled { mut face, hits, mut points } = tables.roll(self.dice, address, place, is_helpless);
        if is_helpless {
            face = 0;
            if self.encounter.rules.options.attacks.helpless_take_most {
                points = tables.shared.damage[usize::from(chances.damage + (chances.ways - 1))];
            }
            // If it falls now, it has not been bleeding for all the rounds that it has lain there.
            foe.out_at = foe.out_at.max(Tick::new(now.beat(), 0).before());
        }
        self.wound(blow, points.into(), now);
        if let Some(Some(rider)) = tables.riders.get(place)
            && hits
        {
            self.ride(fight, rider, blow, face, now)?;
        }
        Ok(chances.could_wound)
    }

    #[inline(always)]
    pub(super) fn wound(&mut self, Blow { troop, side, target, .. }: Blow, points: i32, now: Tick) {
        self.figures[usize::from(target)].lose(points, now);
        let drawn = std::hint::select_unpredictable(points > 0, now, Tick::NEVER);
        self.first_blood[side] = self.first_blood[side].min(drawn);
        self.dealt[usize::from(troop)] += points as u64;
    }

    /// Whom a blow goes to whose target went out at an earlier moment: the foe that the last one was turned on; else
    /// one in the melee; else one who waits behind; else one who is helpless.
    fn other_foe(&mut self, Blow { actor, timing, .. }: Blow, now: Tick) -> Result<Option<Id>, Unusual> {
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
            let address = Address::new(beat, Purpose::Redirect, actor, timing.nth.into());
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
