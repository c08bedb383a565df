//! The small changes that can be made to a combatant, each as the fields that a user would set to make it.

use serde::{Deserialize, Serialize};

use super::hit_points::by_hit_dice;
use super::shelf::split_uses;
use super::{Combatant, Draft, HitPoints, Scenario, Whose, presets};
use crate::dice::Roll;
use crate::error::Place;
use crate::input::{Findings, Node, Table, Value};
use crate::names;
use crate::rules::Ruleset;
use crate::tables::{Armour, ArmourClass, HitDice, Training, with_plus};

/// A step of hit points is this share of them, since one in fifty would be lost in the noise.
const SHARE_OF_HIT_POINTS: f64 = 0.1;

/// Values by their keys, such as `Aldric.ac`.
pub type Fields = Vec<(String, Node)>;

/// What a step is of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Thing {
    ArmourClass,
    ToHit,
    Damage,
    HitPoints(i32),
    Saves,
    Speed,
    CastingTime,
    Initiative,
    Dice,
    Dexterity,
    Level,
    Shield,
    Arms,
    Magic,
    Ability,
    /// A change that the user has asked for.
    Asked,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Way {
    Better = 1,
    Worse = -1,
}

#[derive(Clone, Debug)]
pub struct Step {
    pub thing: Thing,
    /// The thing in words: `a point of damage`.
    pub name: String,
    /// This step of it: `-1 damage`.
    pub label: String,
    pub way: Way,
    /// Whom it changes.
    pub members: Vec<usize>,
    pub fields: Fields,
}

fn text(value: impl ToString) -> Node {
    Node::text(value.to_string(), &Place::Nowhere)
}

fn list(items: impl IntoIterator<Item = Node>) -> Node {
    Node { value: Value::List(items.into_iter().collect()), place: Place::Nowhere }
}

fn mean(roll: Roll) -> f64 {
    f64::from(roll.least() + roll.most()) / 2.0
}

impl Thing {
    /// What it is called, and what a step of it is.
    fn in_words(self, by: i32, is_a_character: bool) -> (String, String) {
        let either = |better: &'static str, worse| if by > 0 { better } else { worse };
        let (name, label) = match self {
            Self::ArmourClass => ("a point of armour class", format!("armour class 1 {}", either("better", "worse"))),
            Self::ToHit => ("a point to hit", format!("{by:+} to hit")),
            Self::Damage => ("a point of damage", format!("{by:+} damage")),
            Self::HitPoints(1) => ("a hit point", format!("{by:+} hit point")),
            Self::HitPoints(step) => return (format!("{step} hit points"), format!("{:+} hit points", by * step)),
            Self::Saves => ("a point on saving throws", format!("{by:+} on saving throws")),
            Self::Speed => ("a point of speed factor", format!("speed factor 1 {}", either("lower", "higher"))),
            Self::CastingTime => {
                ("a segment of casting time", format!("casting time 1 {}", either("shorter", "longer")))
            }
            Self::Initiative => ("a point of initiative", format!("{by:+} initiative")),
            Self::Dice => ("winning the initiative dice", format!("{} the dice", either("winning", "losing"))),
            Self::Dexterity => ("a point of Dexterity", format!("{by:+} Dexterity")),
            Self::Level if is_a_character => ("a level", format!("{by:+} level")),
            Self::Level => ("a hit die", format!("{by:+} hit die")),
            Self::Shield | Self::Arms | Self::Magic | Self::Ability | Self::Asked => ("", String::new()),
        };
        (name.to_owned(), label)
    }
}

impl Combatant {
    fn keyed<'a>(&self, fields: impl IntoIterator<Item = (&'a str, Node)>) -> Fields {
        fields.into_iter().map(|(field, node)| (format!("{}.{field}", self.name), node)).collect()
    }

    fn mean_hit_points(&self) -> f64 {
        match &self.hit_points {
            HitPoints::Rolled(roll) => mean(*roll),
            HitPoints::Each(all) => f64::from(all.iter().sum::<i32>()) / all.len() as f64,
        }
    }

    /// The roll and the wounds of each who has hit points of its own.
    fn health(&self) -> impl Iterator<Item = (Roll, i32)> {
        let rolls = match &self.hit_points {
            HitPoints::Rolled(roll) => vec![*roll],
            HitPoints::Each(all) => all.iter().copied().map(Roll::fixed).collect(),
        };
        rolls.into_iter().zip(self.wounds.iter().copied().chain(std::iter::repeat(0)))
    }

    /// Its `hp` with so many more, and the same wounds. `None` if somebody would have none.
    fn hit_points_raised(&self, by: i32) -> Option<Node> {
        let raised = |(roll, wounds): (Roll, i32)| match (roll.raised(by), wounds) {
            (roll, wounds) if roll.most() <= wounds => None,
            (roll, 0) => Some(text(roll)),
            (roll, wounds) => Some(text(format!("{}/{roll}", roll.most() - wounds))),
        };
        self.health().map(raised).collect::<Option<Vec<_>>>().map(list)
    }

    /// The fields for a step up, or with -1 down. `None` if it has not the thing, or can go no further.
    fn stepped(&self, thing: Thing, by: i32, rules: &Ruleset) -> Option<Fields> {
        let (field, value) = match thing {
            Thing::ArmourClass => ("ac", i32::from(self.ac.0) - by),
            Thing::ToHit => ("to_hit", self.to_hit + by),
            Thing::Damage => ("damage_bonus", self.damage_bonus + by),
            Thing::HitPoints(step) => return Some(self.keyed([("hp", self.hit_points_raised(by * step)?)])),
            Thing::Saves => ("save_bonus", self.save_bonus + by),
            Thing::Speed => ("speed", Some(self.speed_under(rules)? as i32 - by).filter(|speed| *speed >= 0)?),
            Thing::CastingTime => {
                let mut spells = self.magic.iter().filter(|own| own.takes_a_casting_time());
                (
                    "casting_bonus",
                    spells.any(|own| i32::from(own.time.unwrap_or(0)) > by).then_some(self.casting_bonus + by)?,
                )
            }
            Thing::Initiative => ("initiative_bonus", self.initiative_bonus + by),
            Thing::Dexterity if self.class.is_some() || self.gives("dex") => {
                ("dex", Some(i32::from(self.dexterity.score) + by).filter(|score| (3..=18).contains(score))?)
            }
            Thing::Level => return self.a_level(by),
            _ => return None,
        };
        Some(self.keyed([(field, text(value))]))
    }

    fn a_level(&self, by: i32) -> Option<Fields> {
        let next = |level: u8| level.checked_add_signed(by as i8).filter(|&level| level > 0);
        Some(match self.training {
            Training::Class(..) => {
                let classes: Vec<&str> = self.callings().map(|(class, _)| class.name.as_str()).collect();
                let levels = self.callings().map(|(_, level)| Some(next(level)?.to_string()));
                let levels = levels.collect::<Option<Vec<_>>>()?;
                self.keyed([("class", text(classes.join("/"))), ("level", text(levels.join("/")))])
            }
            Training::Monster { hit_dice: HitDice::Whole(dice, plus), .. } => {
                self.keyed([("hd", text(HitDice::Whole(next(dice)?, plus)))])
            }
            Training::Monster { .. } => return None,
        })
    }

    /// Each thing that it could be without, by its name, with the fields for that. `typed` is as it was written.
    fn belongings(&self, typed: &Table) -> Vec<(Thing, String, Fields)> {
        let (table, mut all) = (presets::expand(typed, &Findings::default()), Vec::<(Thing, String, Fields)>::new());
        let mut add = |thing, name: String, fields: Vec<(&str, Node)>| {
            if all.iter().all(|(_, known, _)| !names::same(known, &name)) {
                all.push((thing, name, self.keyed(fields)));
            }
        };
        let is_a_shield = |piece: &String| Armour::find(piece).is_some_and(|own| own.shield != 0);
        let (shield, suit): (Vec<_>, Vec<_>) =
            table.scalar("armour").iter().flat_map(|own| Armour::pieces(own)).partition(is_a_shield);
        for shield in shield.into_iter().filter(|_| self.armour.is_some_and(|own| own.shield != 0)) {
            add(Thing::Shield, format!("the {shield}"), vec![("armour", text(suit.first().map_or("none", |own| own)))]);
        }
        if let Some((melee, weapon)) = self.melee.as_ref().and_then(|own| Some((own, own.weapon.as_ref()?))) {
            if melee.plus > 0 || weapon.item.is_some() {
                let name = weapon.item.clone().unwrap_or(with_plus(&weapon.name, melee.plus));
                add(Thing::Arms, format!("the magic of the {name}"), vec![("weapon", text(&weapon.name))]);
            }
            if let Some(second) = &melee.off_hand {
                add(Thing::Arms, format!("the off-hand {}", second.weapon.name), vec![("off_hand", text("none"))]);
            }
        }
        // One that is listed among its items would be taken up again.
        for own in self.shooting.iter().filter(|_| self.melee.is_some()) {
            add(Thing::Arms, format!("the {}", own.missile.name), vec![("ammunition", text(0))]);
        }
        let name_of = |node: &Node| split_uses(node.scalar().unwrap_or_default()).0;
        let lists =
            ["cast", "spells", "breath", "innate"].map(|field| (field, table.get(field).map_or(&[][..], Node::items)));
        let is_idle =
            |name: &String| self.magic.iter().any(|own| names::same(&own.name, name) && own.delivery.is_none());
        for name in lists.iter().flat_map(|(_, own)| *own).map(name_of).filter(|name| !is_idle(name)) {
            let is_another = |node: &&Node| !names::same(&name_of(node), &name);
            let holders = lists.iter().filter(|(_, own)| !own.iter().all(|node| is_another(&node)));
            let mut fields: Vec<_> =
                holders.map(|&(field, own)| (field, list(own.iter().filter(is_another).cloned()))).collect();
            // Each of these goes with the spell in the same place.
            if let Some(times) = table.get("casting_time") {
                let kept = times
                    .items()
                    .iter()
                    .zip(0..)
                    .filter(|&(_, nth)| lists[0].1.get(nth).is_none_or(|own| is_another(&own)));
                fields.push(("casting_time", list(kept.map(|(time, _)| time.clone()))));
            }
            let its_own = lists.iter().flat_map(|(_, own)| *own).filter(|node| !is_another(node));
            let uses: Option<usize> = its_own.map(|node| split_uses(node.scalar().unwrap_or_default()).1).sum();
            let times = uses.filter(|&uses| uses > 1).map_or(String::new(), |uses| format!(" x{uses}"));
            let name = if Armour::find(&name).is_some() { format!("the {name} spell") } else { name };
            add(Thing::Magic, name + &times, fields);
        }
        let ordered = ["use", "drink"].map(|field| (field, table.scalar(field)));
        let phrases = || self.outfit.phrases.iter();
        let carried = phrases().filter(|(_, is_only_a_weapon)| !is_only_a_weapon).map(|(phrase, _)| phrase);
        for phrase in carried.chain(ordered.iter().flat_map(|(_, own)| own)) {
            let others = phrases().filter(|(own, _)| !names::same(own, phrase)).map(|(own, _)| text(own));
            // What is ordered and is among the items too is that same item.
            let is_of_it = |order: &String| names::squash(phrase).contains(&names::squash(order));
            let orders = ordered.iter().filter(|(_, own)| own.as_ref().is_some_and(is_of_it));
            let fields = orders.map(|&(field, _)| (field, text("none"))).chain([("items", list(others))]).collect();
            if phrases().any(|(own, _)| own == phrase)
                || phrases().all(|(own, _)| !names::squash(own).contains(&names::squash(phrase)))
            {
                add(Thing::Magic, phrase.clone(), fields);
            }
        }
        if table.get("specialised").is_some_and(|own| own.switch() != Some(false)) {
            add(Thing::Ability, "weapon specialisation".to_owned(), vec![("specialised", text(false))]);
        }
        let [written, lacked] = ["traits", "without"].map(|field| typed.get(field).map_or(&[][..], Node::items));
        for name in table.get("traits").into_iter().flat_map(Node::items).filter_map(Node::scalar) {
            let is_another = |node: &&Node| node.scalar().is_none_or(|own| own != name);
            let mut fields = Vec::new();
            if !written.iter().all(|node| is_another(&node)) {
                fields.push(("traits", list(written.iter().filter(is_another).cloned())));
            }
            if self.monster.is_some_and(|own| presets::items(&own.traits).any(|own| own == name)) {
                fields.push(("without", list(lacked.iter().cloned().chain([text(&name)]))));
            }
            if !fields.is_empty() {
                add(Thing::Ability, name, fields);
            }
        }
        all
    }

    /// Its armour class, were that not given.
    fn usual_ac(&self) -> i32 {
        let (mut outfit, dexterity) = (self.outfit.clone(), self.dexterity.defence);
        outfit.has_a_final_ac = false;
        let worn = self.armour.map_or(ArmourClass::UNARMOURED, Armour::class);
        outfit.ac(worn.worsened(dexterity), self.armour, dexterity).0.into()
    }

    /// A figure that is given holds its owner's Dexterity, items and level already. So when those are `changed`,
    /// these fields move it by as much as it would have moved had it been left to the tables.
    pub fn in_step_with(&self, changed: &Self, rules: &Ruleset) -> Fields {
        let hit_points = |one: &Self| mean(by_hit_dice(one, Some(rules), &Findings::default()));
        // Nobody is left with less than a hit point.
        let to_spare = self.health().map(|(roll, wounds)| roll.most() - wounds - 1).min().unwrap_or(0);
        let [ac, thac0, hp] = [
            changed.usual_ac() - self.usual_ac(),
            changed.training.attack_base() - self.training.attack_base(),
            ((hit_points(changed) - hit_points(self)).round() as i32).max(-to_spare),
        ];
        let fields = [
            ("ac", ac, Some(text(i32::from(self.ac.0) + ac))),
            ("thac0", thac0, self.thac0.map(|own| text(own + thac0))),
            ("hp", hp, self.hit_points_raised(hp)),
        ];
        let moved = fields.into_iter().filter(|&(field, by, _)| by != 0 && self.gives(field));
        self.keyed(moved.filter_map(|(field, _, node)| Some((field, node?))))
    }
}

impl Draft {
    /// Every step that some of its combatants can take, as it reads in `scenario`.
    pub(crate) fn steps(&self, scenario: &Scenario, whose: &Whose, rules: &Ruleset) -> Vec<Step> {
        use Thing as T;
        let members = || whose.members.iter().map(|&at| &scenario.combatants[at]);
        let usual = members().map(Combatant::mean_hit_points).sum::<f64>() / whose.members.len() as f64;
        let hit_points = T::HitPoints(((SHARE_OF_HIT_POINTS * usual).round() as i32).max(1));
        let of_figures = [T::ArmourClass, T::ToHit, T::Damage, hit_points, T::Saves, T::Dexterity, T::Level];
        let mut steps = Vec::new();
        for thing in of_figures.into_iter().chain([T::Speed, T::CastingTime, T::Initiative, T::Dice]) {
            for (way, winner) in [(Way::Better, whose.side), (Way::Worse, whose.side.other())] {
                let fields = match thing {
                    T::Dice => vec![("wins_initiative".to_owned(), text(&scenario.sides[winner]))],
                    _ => members().filter_map(|one| one.stepped(thing, way as i32, rules)).flatten().collect(),
                };
                let (name, label) = thing.in_words(way as i32, members().any(|one| one.class.is_some()));
                let members = whose.members.clone();
                steps.extend((!fields.is_empty()).then_some(Step { thing, name, label, way, members, fields }));
            }
        }
        for (at, typed) in self.members().enumerate().filter(|(at, _)| whose.members.contains(at)) {
            let one = &scenario.combatants[at];
            for (thing, name, fields) in one.belongings(typed) {
                let name = if whose.is_a_side { format!("{name} ({})", one.name) } else { name };
                let label = format!("without {name}");
                steps.push(Step { thing, name, label, way: Way::Worse, members: vec![at], fields });
            }
        }
        steps
    }
}
