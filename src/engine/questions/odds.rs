//! An attack's numbers: the d20 that it needs, and what a hit does (DMG 66, 70, 74).

use bitflags::bitflags;
use rustc_hash::FxHashMap;

use super::defence::Defence;
use super::{View, defence, protection, spellwork};
use crate::dice::Total;
use crate::engine::state::{Act, State};
use crate::engine::tables::{Attack, Conditions, Edge, Effect, Encounter, Exposure, FOOT, Id, Inches, Kinds};
use crate::rules::NaturalTwenty;
use crate::scenario::Takes;
use crate::tables::{SetAgainst, Size, needed_to_hit};

/// A backstab's bonus to hit (PHB 27).
pub const BACKSTAB: i32 = 4;

bitflags! {
    /// What sets an attack apart from others by the same figure at the same foe.
    #[derive(Clone, Copy)]
    pub struct Circumstances: u8 {
        const CHARGE = 1;
        const SET_AGAINST_A_CHARGE = 1 << 1;
        /// At one who has turned to run.
        const AT_A_BACK = 1 << 2;
        const BACKSTAB = 1 << 3;
        const AT_A_RAPT_CASTER = 1 << 4;
        const FROM_THE_FLANK = 1 << 5;
        const FROM_THE_REAR = 1 << 6;
        /// The foe's shield has met all the attacks that it can this round.
        const PAST_THE_SHIELD = 1 << 7;
    }
}

impl Circumstances {
    /// Those in which no shield is in the way.
    pub const FROM_BEHIND: Self =
        Self::AT_A_BACK.union(Self::BACKSTAB).union(Self::FROM_THE_FLANK).union(Self::FROM_THE_REAR);

    pub fn edge(self, view: View, attacker: Id, target: Id, mut edge: Edge) -> Edge {
        let (troop, options) = (view.troop(attacker), &view.encounter.rules.options);
        if self.contains(Self::AT_A_BACK) {
            edge.to_hit = options.attacks.parting_to_hit;
            edge.exposure.without_dexterity = options.attacks.parting_ignores_dexterity;
            edge.exposure.without_shield = true;
            edge.exposure.from_the_flank = true;
        } else if self.intersects(Self::FROM_THE_FLANK | Self::FROM_THE_REAR) {
            edge.to_hit = options.attacks.rear_to_hit * i32::from(self.contains(Self::FROM_THE_REAR));
            edge.exposure = Exposure::FLANKED;
        }
        if self.contains(Self::CHARGE) {
            edge.to_hit += options.charge.to_hit;
            edge.damage_times = 1 + i32::from(troop.has_lance);
        }
        if self.contains(Self::SET_AGAINST_A_CHARGE) {
            let is_doubled = troop.set_against == SetAgainst::Always || view.state[target].size == Size::Large;
            edge.damage_times = 1 + i32::from(is_doubled);
        }
        if self.contains(Self::BACKSTAB) {
            edge = Edge { to_hit: BACKSTAB, damage: 0, damage_times: troop.backstab, exposure: Exposure::FLANKED };
        }
        edge.exposure.without_shield |= self.contains(Self::PAST_THE_SHIELD);
        edge.exposure.without_dexterity |= self.contains(Self::AT_A_RAPT_CASTER);
        edge
    }
}

/// One attack's numbers against one target.
#[derive(Clone, Copy)]
pub struct Odds<'e> {
    pub attack: &'e Attack,
    pub needed: i32,
    pub dice: &'e Total,
    pub takes: Takes,
    pub how: Circumstances,
    /// Added to the dice, which already hold the attack's own bonus.
    pub bonus: i32,
    pub times: i32,
    /// What the bonuses add once the dice have been multiplied.
    added: i32,
    least: i32,
}

impl Odds<'_> {
    /// What a hit does, when the dice come to so much.
    pub fn damage(&self, rolled: i32) -> i32 {
        protection::taken(self.whole_damage(rolled), self.takes)
    }

    pub fn could_wound(&self) -> bool {
        self.needed <= 20 && self.damage(self.dice.roll().most()) > 0
    }

    /// What a hit does, before the victim's defences.
    pub fn whole_damage(&self, rolled: i32) -> i32 {
        (rolled * self.times + self.added).max(self.least)
    }
}

/// The d20 needed. A weapon's adjustment moves the armour class column; bonuses add to the die (DMG 70, 74).
pub fn needed(encounter: &Encounter, base: i32, to_hit: i32, column: i32, defence: Defence) -> i32 {
    let straight = base - defence.ac - column;
    let needed = needed_to_hit(straight) - to_hit - defence.opening;
    match encounter.rules.options.attacks.twenty {
        NaturalTwenty::Plain => needed,
        NaturalTwenty::Needed if straight > 20 => needed.max(20),
        NaturalTwenty::Needed => needed,
        NaturalTwenty::AlwaysHits => needed.min(20),
    }
}

/// The d20 needed to lay a hand on a foe with an effect, which counts as these `kinds`; or to throw it from `gap` off.
pub fn needed_to_touch(
    view: View,
    source: Id,
    id: Id,
    (effect, kinds): (&Effect, Kinds),
    gap: Inches,
    is_rapt: bool,
) -> i32 {
    let throw = effect.rule.throw.as_ref();
    let exposure = Exposure { without_dexterity: is_rapt, to_a_missile: throw.is_some(), ..Exposure::default() };
    let defence = defence::defence(view.troop(id), &view.state[id], &protection::against(view, id, kinds), exposure);
    let of_the_throw = throw.map_or(0, |throw| {
        let (thrower, options) = (view.encounter.combatant(source), &view.encounter.rules.options.missiles);
        let inch = f64::from(FOOT * if view.encounter.scenario.outdoors { options.outdoor_inch } else { 10 });
        let range = throw.ranges.iter().filter(|&&end| f64::from(gap) > end * inch).count();
        throw.to_hit + options.by_range[range] + thrower.dexterity.reaction + thrower.to_hit
    });
    let to_hit = i32::from(protection::against(view, source, view.troop(id).kinds).to_hit) + of_the_throw;
    let base = view.troop(source).attack_base + i32::from(view.state[source].modifiers.worse_base);
    needed(view.encounter, base, to_hit, 0, defence)
}

pub fn odds<'e>(view: View, attacker: Id, attack: &'e Attack, target: Id, edge: Edge) -> Odds<'e> {
    let (encounter, victim, troop) = (view.encounter, &view.state[target], view.troop(target));
    let own = protection::attacking(view, attacker, troop.kinds, attack.kinds);
    let kinds = if edge.exposure.from_the_flank { attack.kinds | encounter.flank } else { attack.kinds };
    let theirs = protection::against(view, target, kinds);
    let defence = defence::defence(troop, victim, &theirs, edge.exposure);
    let column = attack.against_armour[usize::from(defence.armour_type) % attack.against_armour.len()];
    let [worse_aim, weaker_blow] = match view.state[attacker].vitals.strength_lost {
        lost @ 1.. if !edge.exposure.to_a_missile => encounter.combatant(attacker).bonuses_lost_with(lost),
        _ => [0; 2],
    };
    let base = attack.base + i32::from(own.worse_base);
    let to_hit = attack.to_hit + edge.to_hit + i32::from(own.to_hit) - worse_aim;
    let (bonus, times) = (i32::from(own.damage) + edge.damage - weaker_blow, edge.damage_times);
    let is_dice_only = encounter.rules.options.attacks.multiplies_dice_only;
    Odds {
        attack,
        needed: needed(encounter, base, to_hit, column.into(), defence),
        dice: &attack.damage[usize::from(victim.size == Size::Large)],
        takes: theirs.takes,
        how: Circumstances::empty(),
        bonus,
        times,
        added: bonus * times - (attack.bonus + bonus) * (times - 1) * i32::from(is_dice_only),
        least: attack.least_damage * times,
    }
}

/// Past this many, all are forgotten, so that memory cannot grow with the trials.
const MOST_REMEMBERED: usize = 1 << 14;

/// An attack's odds are worked out once for all that they depend on, so nothing can make one stale.
pub struct OddsCache<'e> {
    encounter: &'e Encounter,
    known: FxHashMap<(Conditions, Conditions, u32, u64), Odds<'e>>,
    remembers: bool,
}

impl<'e> OddsCache<'e> {
    pub fn new(encounter: &'e Encounter, remembers: bool) -> Self {
        Self { encounter, known: FxHashMap::default(), remembers }
    }

    /// The odds of an act's attack. A shot has its `range`.
    #[inline(always)]
    pub fn of(&mut self, state: &State, act: &Act, range: Option<u8>, mut how: Circumstances) -> Odds<'e> {
        let view = View { encounter: self.encounter, state };
        let (attacker, victim) = (&state[act.actor], &state[act.target]);
        how.set(Circumstances::AT_A_RAPT_CASTER, spellwork::is_rapt(view, act.target, act));
        let small = [
            act.part,
            range.unwrap_or(u8::MAX),
            how.bits(),
            attacker.vitals.levels_lost,
            victim.vitals.levels_lost,
            victim.place.is_charging.into(),
            victim.this_round.stance as u8,
            attacker.vitals.strength_lost,
        ];
        let troops = u32::from(attacker.troop) << u16::BITS | u32::from(victim.troop);
        let key = (attacker.conditions, victim.conditions, troops, u64::from_le_bytes(small));
        if let Some(&odds) = self.known.get(&key) {
            return odds;
        }
        let odds = self.work_out(view, act, range, how);
        if self.known.len() == MOST_REMEMBERED {
            self.known.clear();
        }
        self.known.extend(self.remembers.then_some((key, odds)));
        odds
    }

    #[inline(never)]
    fn work_out(&self, view: View, act: &Act, range: Option<u8>, how: Circumstances) -> Odds<'e> {
        let troop = self.encounter.troop(act.actor);
        let (weapon, edge) = match range {
            Some(range) => (&troop.missile, troop.by_range[usize::from(range)]),
            None => (&troop.melee, Edge::NONE),
        };
        let attack = &weapon.as_ref().expect("only the armed attack").attacks[usize::from(act.part)];
        Odds { how, ..odds(view, act.actor, attack, act.target, how.edge(view, act.actor, act.target, edge)) }
    }
}
