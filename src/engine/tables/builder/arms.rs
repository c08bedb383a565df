//! A troop's melee weapon and its missile.

use super::TroopBuilder;
use super::timing::InHand;
use crate::dice::Roll;
use crate::engine::tables::troop::{Attack, Routines, Weapon};
use crate::engine::tables::units::Kinds;
use crate::names;
use crate::rules::{Activity, Fact};
use crate::scenario::{Combatant, Melee, OffHand, Shooting};
use crate::tables::{AgainstArmour, Rate};

/// What a weapon adds to the attacks made with it.
struct Bonuses {
    to_hit: i32,
    damage: i32,
    against_armour: AgainstArmour,
    kinds: Kinds,
}

fn edge(is_blunt: bool) -> &'static str {
    if is_blunt { "blunt" } else { "edged" }
}

impl TroopBuilder<'_> {
    /// What an attack counts as: a weapon, some words of its own, each plus up to its own, and its wielder.
    fn attack_kinds(&self, combatant: &Combatant, words: &[&str], plus: i32, bane: Option<&str>) -> Kinds {
        let pluses = (1..=plus).map(|plus| format!("+{plus}"));
        let words = words.iter().copied().chain(["weapon"]).chain(bane).map(names::squash);
        self.traits.words.kinds(pluses.chain(words)) | self.kinds(combatant)
    }

    fn attack(&mut self, combatant: &Combatant, rolls: [Roll; 2], bonuses: &Bonuses) -> Attack {
        let mut against_armour = [0; 16];
        if self.rules.options.attacks.against_armour {
            against_armour[2..=10].copy_from_slice(&bonuses.against_armour.0);
        }
        let bonus = bonuses.damage + combatant.damage_bonus;
        Attack {
            base: self.attack_base(combatant),
            to_hit: bonuses.to_hit + combatant.to_hit,
            against_armour,
            damage: rolls.map(|roll| self.effects.total(roll.raised(bonus))),
            bonus,
            least_damage: rolls[0].least().clamp(0, 1),
            kinds: bonuses.kinds,
        }
    }

    /// For a melee weapon, or for claws. `skill` is to hit and to damage.
    fn melee_bonuses(
        &self,
        combatant: &Combatant,
        weapon: Option<&crate::tables::Weapon>,
        (plus, bane): (i32, Option<&str>),
        skill: [i32; 2],
    ) -> Bonuses {
        let [to_hit, damage] = combatant.strength_bonuses();
        Bonuses {
            to_hit: to_hit + plus + skill[0],
            damage: damage + plus + skill[1],
            against_armour: weapon.map(|weapon| weapon.against_armour).unwrap_or_default(),
            kinds: match weapon {
                Some(own) => {
                    let words = ["blow", &own.name, edge(own.blunt), own.item.as_deref().unwrap_or_default()];
                    self.attack_kinds(combatant, &words, plus.max(own.counts_as), bane)
                }
                None => self.attack_kinds(combatant, &["blow"], combatant.training.natural_plus(), None),
            },
        }
    }

    pub(super) fn melee(&mut self, combatant: &Combatant, melee: &Melee) -> Weapon {
        let weapon = melee.weapon.as_ref();
        let in_hand =
            weapon.map_or(InHand::default(), |own| InHand { name: &own.name, numbers: &own.numbers, facts: &[] });
        let length = self.of_weapon(&in_hand, "length").filter(|_| !combatant.gives("length"));
        let facts = &[
            (Fact::Speed, combatant.speed_under(self.rules).unwrap_or(0.0)),
            (Fact::Length, length.unwrap_or(melee.length)),
            (Fact::Plus, melee.plus.into()),
            (Fact::TwoHanded, weapon.is_some_and(|weapon| weapon.two_handed).into()),
            (Fact::Armed, melee.speed.is_some().into()),
            (Fact::Natural, melee.speed.is_none().into()),
        ];
        let separate = melee.speed.is_none() && self.rules.options.separate_natural_attacks;
        // Two weapons are at -2 and -4, which Dexterity may cancel but never make a bonus (DMG 70).
        let awkward =
            |penalty: i32| (penalty + combatant.dexterity.reaction).min(0) * i32::from(melee.off_hand.is_some());
        let [to_hit, damage] = melee.specialist.map_or([0; 2], |own| own.bonuses(0));
        let bonuses = self.melee_bonuses(combatant, weapon, (melee.plus, melee.bane), [to_hit + awkward(-2), damage]);
        let mut attacks: Vec<Attack> =
            melee.routine.iter().map(|&rolls| self.attack(combatant, rolls, &bonuses)).collect();
        if let Some(second @ OffHand { weapon, plus, bane }) = &melee.off_hand {
            let bonuses = self.melee_bonuses(combatant, Some(weapon), (*plus, *bane), [awkward(-4), 0]);
            attacks.push(self.attack(combatant, second.damage(), &bonuses));
        }
        for (attack, nth) in attacks.iter_mut().zip(1..) {
            attack.kinds |= self.traits.words.kinds([format!("attack{nth}")]);
        }
        let is_by_level =
            self.rules.options.attacks.routines_by_level || combatant.gives("attacks") || melee.specialist.is_some();
        Weapon {
            key: self.key(combatant, Activity::Blow, InHand { facts, ..in_hand }, attacks.len() as u8, separate),
            routines: Routines::new(if is_by_level { melee.rate } else { Rate::ONE }),
            timed_as: if separate { attacks.len() as u32 } else { 1 },
            may_be_useless: attacks.iter().any(|attack| self.traits.can_ward_off(attack.kinds)),
            attacks,
        }
    }

    /// Dexterity helps a missile, and Strength does not (DMG 63-64).
    pub(super) fn missile(
        &mut self,
        combatant: &Combatant,
        Shooting { missile, plus, bane, specialist, .. }: &Shooting,
    ) -> Weapon {
        let reaction = combatant.dexterity.reaction;
        let in_hand = InHand { name: &missile.name, numbers: &missile.numbers, facts: &[] };
        let speed = self.of_weapon(&in_hand, "speed").unwrap_or(0.0);
        let facts = &[(Fact::MissileDex, reaction.into()), (Fact::Plus, (*plus).into()), (Fact::Speed, speed)];
        let sorts =
            [("hurled", missile.hurled), ("boulder", missile.boulder)].map(|(word, is)| if is { word } else { "" });
        let words = [
            "missile",
            &missile.name,
            edge(missile.blunt),
            sorts[0],
            sorts[1],
            missile.item.as_deref().unwrap_or_default(),
        ];
        let kinds = self.attack_kinds(combatant, &words, missile.counts_as.max(*plus), *bane);
        let bonuses = Bonuses { to_hit: reaction + plus, damage: *plus, against_armour: missile.against_armour, kinds };
        // A volley of spikes, or a specialist's rate, is no part of a ruleset's one shot.
        let is_capped = self.rules.options.missiles.once_a_round && !missile.volley && specialist.is_none();
        Weapon {
            key: self.key(combatant, Activity::Shot, InHand { facts, ..in_hand }, 1, false),
            routines: Routines::new(if is_capped { Rate::ONE } else { missile.rate }),
            attacks: vec![self.attack(combatant, [missile.damage, missile.damage_large], &bonuses)],
            timed_as: 1,
            may_be_useless: self.traits.can_ward_off(kinds),
        }
    }
}
