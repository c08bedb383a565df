//! Whether to use a piece of magic now, to keep it for a better round, or to walk to where it will tell.

use std::cell::OnceCell;

use smallvec::SmallVec;

use super::super::appraisal::{IN_A_MELEE, is_hard_to_place};
use super::super::choice::{Choice, Choices, Thinker};
use super::super::forecast::{Peril, When};
use super::{Casting, Outlook};
use crate::engine::questions::{legal, spellwork};
use crate::engine::state::{Declaration, Doubt, Intent, Reason};
use crate::engine::tables::{Few, MagicSet};

/// How much a better chance in a later round counts for, beside one now.
const PATIENCE: f32 = 0.8;
/// There is usually some round in which a spell has this much of a chance.
const SOME_TIME: f32 = 0.4;
/// One who can fight does not stake a spell on a smaller chance.
const FORLORN: f32 = 0.35;
/// Nobody keeps a spell for more than so many rounds on.
const MOST_ROUNDS: f32 = 3.0;
/// A caster who should lose this share of its hit points in a round has an even chance of a later one.
const IN_DANGER: f32 = 0.5;
/// What a caster who steps up to the front rank stakes, in rounds of the blows that it can expect there.
const EXPOSURE: f32 = 0.5;

/// A caster, with what threatens it. Each part is worked out when first wanted.
struct Situation<'a> {
    caster: Thinker<'a>,
    perils: [OnceCell<Peril>; 3],
    blows: OnceCell<f32>,
}

/// Magic that could be begun in this round.
struct Ready<'a> {
    nth: u8,
    casting: Casting<'a>,
    outlook: Outlook,
    /// What it is worth for each round that it takes, if it goes off and finds its mark.
    worth: f32,
    /// The chance that it is not spoiled.
    goes_off: f32,
    uses: usize,
}

impl Thinker<'_> {
    /// Adds each different piece of magic that would tell, or getting into range for it.
    pub fn magic(&self, is_wanted: impl Fn(u8) -> bool, choices: &mut Choices) {
        let own = Situation { caster: *self, perils: Default::default(), blows: OnceCell::new() };
        let (mut weighed, mut all, mut most) = (MagicSet::empty(), SmallVec::<[Ready; 8]>::new(), 0.0_f32);
        // An area takes longest to weigh, and need not be if something else is plainly better.
        for has_an_area in [false, true] {
            for (castable, nth) in self.troop.magic.iter().zip(0..).filter(|(own, _)| own.area.is_some() == has_an_area)
            {
                if weighed.intersects(castable.copies) || !is_wanted(nth) || !legal::has_ready(self.view, self.id, nth)
                {
                    continue;
                }
                weighed |= castable.copies;
                let casting = self.casting(nth);
                if casting.is_too_dear() {
                    continue;
                }
                let Some(outlook) = casting.outlook(most).filter(|_| !casting.only_drags_on()) else { continue };
                let works =
                    1.0 - f32::from(self.view.encounter.combatant(self.id).magic[usize::from(nth)].fails) / 100.0;
                let worth = works * outlook.worth * (1.0 + f32::from(castable.is_used_twice)) / casting.rounds();
                let uses = spellwork::uses_left(self.view, self.id, nth);
                let ready = Ready { nth, casting, outlook, worth, goes_off: 1.0, uses };
                choices.extend(own.getting_there(&ready));
                if outlook.finds_them > 0.0 && self.may_cast(nth) {
                    let ready = Ready { goes_off: own.goes_off(&ready, When::Now), ..ready };
                    most = most.max((ready.chance() - PATIENCE * (1.0 - ready.chance())) * worth);
                    all.push(ready);
                }
            }
        }
        choices.extend(all.iter().map(|ready| own.using(ready, &all)));
    }
}

/// The chance that no hit lands where so many should, to the first terms of its series.
fn none_of(hits: f32) -> f32 {
    1.0 / (1.0 + hits * (1.0 + hits * (0.5 + hits / 3.0)))
}

impl Ready<'_> {
    fn chance(&self) -> f32 {
        self.goes_off * self.outlook.finds_them
    }
}

impl Situation<'_> {
    fn peril(&self, when: When) -> &Peril {
        self.perils[when as usize].get_or_init(|| self.caster.appraisal.peril(self.caster.player, when))
    }

    /// The share of its hit points that it should lose in a round.
    fn danger(&self, when: When) -> f32 {
        self.peril(when).power / self.caster.appraisal.of(self.caster.id).staying
    }

    /// The chance that it has a later round.
    fn lives(&self) -> f32 {
        let danger = self.danger(When::Now) / IN_DANGER;
        1.0 / (1.0 + danger * danger)
    }

    fn blows(&self) -> f32 {
        if self.caster.troop.stays_back { 0.0 } else { *self.blows.get_or_init(|| self.caster.blows()) }
    }

    fn goes_off(&self, &Ready { nth, casting, .. }: &Ready, when: When) -> f32 {
        if !self.caster.can_lose(nth) {
            return 1.0;
        }
        let (chances, encounter) = (&self.caster.appraisal.chances, self.caster.view.encounter);
        // A caster who may keep the spell is reckoned to, half the time.
        let share = if encounter.rules.options.casting.keeps.constant().is_some() { 1.0 } else { 0.5 };
        let landing = share * casting.rounds();
        let threat = |&(key, hits): &(_, f32)| {
            let race = chances.race(encounter, key, casting.key);
            (race.is_a_threat > 0.0).then(|| (race.is_a_threat, landing * hits * race.can_spoil / race.is_a_threat))
        };
        let mut threats: Few<(f32, f32)> = self.peril(when).hits.iter().filter_map(threat).collect();
        threats.sort_unstable_by(|(one, _), (other, _)| other.total_cmp(one));
        // One fall of the initiative dice settles every race: the worse it is, the more of the attacks come in time.
        let (mut chance, mut hits, mut worse) = (0.0, 0.0, 1.0);
        for (likelihood, more) in threats {
            chance += (worse - likelihood) * none_of(hits);
            (hits, worse) = (hits + more, likelihood);
        }
        chance + worse * none_of(hits)
    }

    fn getting_there(&self, ready @ &Ready { outlook, worth, .. }: &Ready) -> Option<Choice> {
        let within = outlook.wants_to_be_within?;
        let (reason, worth) = if outlook.steps_up {
            let stake = EXPOSURE * self.caster.appraisal.of(self.caster.id).weight;
            let worth = worth * self.goes_off(ready, When::InFront) - stake * self.danger(When::InFront).min(1.0);
            (Reason::FriendsInTheWay, worth)
        } else {
            let reason =
                if ready.casting.castable.is_helpful { Reason::FriendOutOfReach } else { Reason::SpellOutOfRange };
            (reason, worth * self.goes_off(ready, When::Later).max(SOME_TIME) * self.lives())
        };
        self.caster.getting_within(self.caster.past_any_silence(within), reason, worth).filter(|_| worth > 0.0)
    }

    /// The worth of the spell that would be cast in place of this one, in the last of the rounds that are left.
    fn next_best(&self, ready: &Ready, all: &[Ready]) -> f32 {
        let rounds = (2.0 * self.caster.appraisal.horizon - 1.0).clamp(1.0, MOST_ROUNDS) as usize;
        let others = all.iter().filter(|own| own.nth != ready.nth);
        let mut worths: SmallVec<[f32; 16]> =
            others.flat_map(|own| std::iter::repeat_n(own.worth, own.uses.min(rounds))).collect();
        worths.sort_unstable_by(|one, other| other.total_cmp(one));
        worths.get(rounds - 1).copied().unwrap_or(0.0)
    }

    /// It is an area, and the foes will be among friends by the next round.
    fn is_its_last_chance(&self, ready: &Ready) -> bool {
        let theirs = self.caster.appraisal.front(self.caster.figure.side.other());
        is_hard_to_place(ready.casting.castable, self.caster.troop) && theirs.beset == 0.0 && theirs.strikers > 0.0
    }

    /// The share of a spell's worth that is given up by risking the last of it now, and not in a better round.
    /// That is little if there are other things to do then, or if the caster may not live so long.
    fn forgone(&self, ready @ &Ready { outlook, worth, .. }: &Ready, all: &[Ready]) -> f32 {
        if ready.uses > 1 || ready.chance() == 1.0 || self.caster.appraisal.is_won(self.caster.figure.side.other()) {
            return 0.0;
        }
        let is_gone_by_then = outlook.doubt == Doubt::TooLate;
        let later = self.goes_off(ready, When::Later).max(SOME_TIME)
            * if is_gone_by_then { outlook.finds_them } else { 1.0 }
            * if self.is_its_last_chance(ready) { IN_A_MELEE } else { 1.0 };
        if later <= ready.chance() {
            return 0.0;
        }
        let instead = self.blows().max(later * self.next_best(ready, all)) / worth;
        PATIENCE * (later - ready.chance().max(instead)).max(0.0) * self.lives()
    }

    fn using(&self, ready @ &Ready { nth, outlook, worth, goes_off, .. }: &Ready, all: &[Ready]) -> Choice {
        let (caster, chance) = (&self.caster, ready.chance());
        // Friends may yet draw the foe off, so nobody opens with such a throw who should live to make a better.
        let can_wait = || {
            caster.view.state.round <= 1
                && caster.view.state.lines[caster.figure.side].len() > 1
                && self.goes_off(ready, When::Later) > chance
                && self.danger(When::Now) < IN_DANGER
        };
        let can_fight = || self.blows() > 0.0 && caster.appraisal.share_of_blows(caster.view, caster.id, false) > 0.0;
        let is_forlorn = ready.uses == 1 && chance < FORLORN && (can_wait() || can_fight());
        // One who has nothing else to do takes the best of its poor chances.
        let least = f32::EPSILON * chance * f32::from(caster.troop.stays_back && outlook.finds_them == 1.0);
        let net = if is_forlorn { 0.0 } else { ((chance - self.forgone(ready, all)) * worth).max(least) };
        let declaration = Declaration {
            aim: outlook.aim,
            chance: (100.0 * if outlook.doubt == Doubt::Woken { goes_off } else { chance }) as u8,
            ..caster.declaration(Intent::Cast(nth), Reason::ShouldDoMost)
        };
        let doubt = if goes_off < outlook.finds_them { Doubt::Spoiled } else { outlook.doubt };
        Choice { at_best: worth, doubt: Some(doubt), ..Choice::new(declaration, net) }
    }
}
