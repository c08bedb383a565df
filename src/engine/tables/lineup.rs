//! Who stands before whom, and who checks morale with whom. Neither goes by the file's order.

use std::cmp::Reverse;
use std::ops::Range;

use super::nerve;
use super::troop::Troop;
use super::units::Id;
use crate::dice::Roll;
use crate::rules::Ruleset;
use crate::scenario::{Combatant, HitPoints, Role, Scenario, TraitId};
use crate::sides::{BySide, Side};
use crate::tables::ArmourClass;

/// Creatures of one side with the same figures, however they are written: one group for morale and parley.
pub struct Band {
    pub side: Side,
    pub members: Vec<Id>,
    /// How its morale is checked; as a player's, never, if it is mindless or fearless.
    pub role: Role,
    /// Its own morale score, if it gives one, on the ruleset's dice.
    pub score: Option<i32>,
}

/// All that makes two creatures different, but for their hit points, ranks and orders.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Likeness<'a> {
    /// Leaders and the strongest come first.
    standing: Reverse<(bool, crate::tables::HitDice)>,
    side: Side,
    arrives: u16,
    class: Option<&'a str>,
    thac0: Option<i32>,
    ac: ArmourClass,
    size: Reverse<u8>,
    movement: u8,
    traits: &'a [TraitId],
    role: u8,
    never_breaks: bool,
    morale: Option<i32>,
    loyalty: Option<i32>,
    charisma: u8,
    melee: Option<Armament<'a>>,
    missile: Option<&'a str>,
    magic: Vec<&'a str>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Armament<'a> {
    routine: &'a [[Roll; 2]],
    speed: Option<u8>,
    attacks_in_rounds: (u32, u32),
    plus: i32,
    has_an_off_hand: bool,
}

impl<'a> Likeness<'a> {
    fn of(one: &'a Combatant) -> Self {
        Self {
            standing: Reverse((one.leader, one.training.hit_dice())),
            side: one.side,
            arrives: one.arrives,
            class: one.class.map(|class| class.name.as_str()),
            thac0: one.thac0,
            ac: one.ac,
            size: Reverse(one.size as u8),
            movement: one.movement,
            traits: &one.traits,
            role: one.role as u8,
            never_breaks: one.mindless || one.fearless,
            morale: one.morale,
            loyalty: one.loyalty,
            charisma: one.charisma.score,
            melee: one.melee.as_ref().map(|melee| Armament {
                routine: &melee.routine,
                speed: melee.speed.map(|speed| speed.0),
                attacks_in_rounds: (melee.rate.attacks, melee.rate.rounds),
                plus: melee.plus,
                has_an_off_hand: melee.off_hand.is_some(),
            }),
            missile: one.shooting.as_ref().map(|shooting| shooting.missile.name.as_str()),
            magic: one.magic.iter().map(|magic| magic.name.as_str()).collect(),
        }
    }
}

/// The bands, leaders and the strongest first, and each combatant's place among them.
pub fn bands(scenario: &Scenario, rules: &Ruleset) -> (Vec<Band>, Vec<u16>) {
    let ranks: Vec<_> = scenario.everyone().map(Likeness::of).collect();
    let mut kinds: Vec<_> = ranks.iter().zip(scenario.everyone()).collect();
    kinds.sort_by_key(|&(rank, _)| rank);
    kinds.dedup_by_key(|&mut (rank, _)| rank);
    let band = |&(_, one): &(_, &Combatant)| Band {
        side: one.side,
        members: Vec::new(),
        role: if one.mindless || one.fearless { Role::Player } else { one.role },
        score: nerve::own_score(one).map(|(score, dice)| nerve::converted(score, dice, rules.options.morale.roll)),
    };
    let place = |rank| kinds.partition_point(|&(other, _)| other < rank) as u16;
    (kinds.iter().map(band).collect(), ranks.iter().map(place).collect())
}

/// Each side's figures in the order in which they take places.
pub struct Lineup {
    pub lines: BySide<Vec<Id>>,
    /// Stretches of a line whose figures have an equal claim, and are not all of one group.
    pub ties: Vec<(Side, Range<usize>)>,
}

/// The front rank first; then leaders, and then the strongest. The summoned have no place until they come.
pub fn lineup(scenario: &Scenario, troops: &[Troop]) -> Lineup {
    let twice_mean = |roll: Roll| roll.least() + roll.most();
    let mut lineup = Lineup { lines: BySide::default(), ties: Vec::new() };
    for side in Side::BOTH {
        let mut claims = Vec::new();
        for (troop, one) in troops.iter().zip(&scenario.combatants).filter(|(_, one)| one.side == side) {
            let attacks = troop.melee.iter().flat_map(|weapon| &weapon.attacks);
            let damage: i32 = attacks.map(|attack| twice_mean(attack.damage[0].roll())).sum();
            for (id, nth) in troop.members.clone().zip(0..) {
                let hp = match &one.hit_points {
                    HitPoints::Rolled(roll) => twice_mean(*roll),
                    HitPoints::Each(points) => 2 * points[nth],
                };
                let prowess = (troop.melee.is_some(), -troop.attack_base, troop.hit_dice, damage, -one.ac.0, hp);
                claims.push(((one.rank, Reverse((one.leader, prowess))), troop.members.start, id));
            }
        }
        claims.sort_unstable();
        for equals in claims.chunk_by(|one, other| one.0 == other.0) {
            let start = lineup.lines[side].len();
            lineup.lines[side].extend(equals.iter().map(|&(_, _, id)| id));
            if equals[0].1 != equals[equals.len() - 1].1 {
                lineup.ties.push((side, start..start + equals.len()));
            }
        }
    }
    lineup
}
