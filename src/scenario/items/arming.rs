//! What is in a combatant's hands and on its back, where `items` has a say in it.

use super::outfit::Outfit;
use super::phrase::Phrase;
use crate::input::{Findings, Node, Reader, Table};
use crate::names;
use crate::scenario::arms::{Bane, Melee, Shooting, split_bane};
use crate::tables::{Armour, Missile, Rate, Weapon, with_plus};

/// The fields that name what is wielded.
pub const HANDS: [&str; 3] = ["weapon", "off_hand", "missile"];

/// Ammunition, and a word in the name of whatever shoots it.
const AMMUNITION: [(&str, &str); 6] = [
    ("arrow", " bow"),
    ("bolt", "crossbow"),
    ("quarrel", "crossbow"),
    ("bullet", "sling"),
    ("stone", "sling"),
    ("slingstone", "sling"),
];

/// A named weapon in one of the [`HANDS`].
#[derive(Clone, Debug)]
pub struct Wielded {
    pub hand: &'static str,
    name: String,
    counts_as: i32,
    range_times: Vec<f64>,
    rate_times: u32,
}

impl Wielded {
    pub fn read(hand: &'static str, name: &str, item: &Reader) -> Self {
        Self {
            hand,
            name: name.to_owned(),
            counts_as: item.whole("counts_as").unwrap_or(0),
            range_times: item
                .items("range_times")
                .iter()
                .filter_map(|node| item.number_of("range_times", node))
                .collect(),
            rate_times: item.whole("rate_times").unwrap_or(1),
        }
    }
}

impl Outfit {
    /// Gives each named weapon its name, and whatever no plain one has.
    pub(in crate::scenario) fn arm(&self, melee: &mut Option<Melee>, shooting: &mut Option<Shooting>) {
        for own in &self.wielded {
            let (item, counts_as) = (Some(own.name.clone()), own.counts_as);
            let weapon = match (own.hand, &mut *melee, &mut *shooting) {
                ("weapon", Some(melee), _) => melee.weapon.as_mut(),
                ("off_hand", Some(melee), _) => melee.off_hand.as_mut().map(|second| &mut second.weapon),
                ("missile", _, Some(Shooting { missile, .. })) => {
                    (missile.item, missile.counts_as) = (item, counts_as);
                    missile.rate = missile.rate.times(Rate::new(own.rate_times, 1));
                    if let [short, medium, long] = own.range_times[..] {
                        let ranges = [short * missile.short, medium * missile.medium, long * missile.long];
                        [missile.short, missile.medium, missile.long] = ranges.map(|range| range.min(ranges[2]));
                    }
                    continue;
                }
                _ => None,
            };
            if let Some(weapon) = weapon {
                (weapon.item, weapon.counts_as) = (item, counts_as);
            }
        }
        if let Some(Shooting { missile, .. }) = shooting {
            missile.counts_as = missile.counts_as.max(self.magic_ammunition);
        }
    }
}

/// Whether a combatant has nothing of its own in that hand.
pub fn is_free(owner: &Table, hand: &str) -> bool {
    owner.get(hand).is_none() && (hand == "missile" || owner.get("damage").is_none() && owner.get("speed").is_none())
}

/// A plain weapon, armour or ammunition among the `items`.
pub struct Plain {
    name: String,
    pub plus: i32,
    bane: Bane,
    pub count: Option<u32>,
    sort: Sort,
}

#[derive(Clone, Copy, PartialEq)]
enum Sort {
    /// The field that it would go in.
    Arms(&'static str),
    Armour,
    /// With a word in the name of whatever shoots it.
    Ammunition(&'static str),
}

impl Plain {
    pub fn find(text: &str) -> Option<Self> {
        Self::of(Phrase::new(text)).or_else(|| Self::of(Phrase::counted_in_words(text)?))
    }

    fn of(Phrase { words, plus, count, loose, figure, .. }: Phrase) -> Option<Self> {
        let ((bane, name), count) = (split_bane(&words.join(" ")), count.or(loose.first().copied()));
        let words = names::words(&name);
        let is_shot = |&&(shot, _): &&(&str, &str)| {
            let others = ["quiver", "case", "of", "with", "sling", "crossbow", "light", "heavy", "tipped", "normal"];
            words.iter().filter(|word| !others.contains(&word.as_str())).map(|word| names::singular(word)).eq([shot])
        };
        let is_thrown = count > Some(1) && Missile::find(&name).is_some();
        let sort = match AMMUNITION.iter().find(is_shot) {
            _ if figure.is_some() => return None,
            Some(&(_, bow)) => Sort::Ammunition(bow),
            None if Weapon::find(&name).is_some() && !is_thrown => Sort::Arms("weapon"),
            None if Missile::find(&name).is_some() => Sort::Arms("missile"),
            // A ring is a trinket, and not ring mail.
            None => Armour::find(&name).filter(|own| own.kind < 10 && name != "ring").map(|_| Sort::Armour)?,
        };
        Some(Self { name, plus: plus.unwrap_or(0), bane, count, sort })
    }

    pub fn is_a_weapon(&self) -> bool {
        matches!(self.sort, Sort::Arms(_))
    }

    pub fn is_ammunition(&self) -> bool {
        matches!(self.sort, Sort::Ammunition(_))
    }

    fn in_full(&self) -> String {
        format!("{}{}", self.bane.map_or(String::new(), |metal| format!("{metal} ")), with_plus(&self.name, self.plus))
    }

    /// Puts it to use if its owner has no other, and otherwise says that it is only carried.
    pub fn take_up(&self, owner: &mut Table, node: &Node, findings: &Findings) {
        let (about, is_special) = (owner.scalar("name").unwrap_or_default(), self.plus != 0 || self.bane.is_some());
        let field = match self.sort {
            Sort::Arms(hand) if is_free(owner, hand) => {
                owner.set(hand, Node::text(self.in_full(), &node.place));
                if let Some(count) = self.count.filter(|_| hand == "missile") {
                    owner.fill("ammunition", Node::text(count.to_string(), &node.place));
                }
                return findings.detail(&about, format!("takes its {} from its items as its {hand}", self.in_full()));
            }
            Sort::Arms(hand) => hand,
            Sort::Armour if put_on(owner, &self.in_full(), node) => return,
            Sort::Armour => "armour",
            Sort::Ammunition(_) => return,
        };
        let is_in_use = owner.scalar(field).is_some_and(|own| {
            let mut pieces = Armour::pieces(&own).into_iter().filter_map(|piece| Self::find(&piece));
            pieces.any(|own| (own.plus, own.bane) == (self.plus, self.bane))
        });
        if is_special && !is_in_use {
            findings.note(&about, format!("carries {node}, but does not use it; for that give it as its `{field}`"));
        }
    }
}

/// Counts what its owner's bow or sling can shoot, and gives the best of it that is magical.
pub fn load<'a>(all: &'a [(Plain, Node)], owner: &mut Table, findings: &Findings) -> Option<(&'a Plain, &'a Node)> {
    let (missile, about) = (owner.scalar("missile")?, owner.scalar("name").unwrap_or_default());
    let bow = &Missile::find(&Plain::find(&missile)?.name)?.name;
    let fitting = || all.iter().filter(|(own, _)| matches!(own.sort, Sort::Ammunition(word) if bow.contains(word)));
    // One who lists only its special arrows has plain ones too.
    if let Some((_, node)) = fitting().find(|(own, _)| own.plus == 0 && own.bane.is_none())
        && let Some(count) = fitting().map(|(own, _)| own.count).sum::<Option<u32>>()
    {
        owner.fill("ammunition", Node::text(count.to_string(), &node.place));
    }
    if let Some((metal, node)) = fitting().find_map(|(own, node)| Some((own.bane?, node))) {
        owner.set("missile", Node::text(format!("{metal} {missile}"), &node.place));
        findings.note(&about, format!("its {node} are taken to last as long as they are needed"));
    }
    fitting().filter(|(own, _)| own.plus > 0).max_by_key(|(own, _)| own.plus).map(|(own, node)| (own, node))
}

/// Adds a suit or a shield to its owner's `armour`, unless it has one already.
pub fn put_on(owner: &mut Table, piece: &str, node: &Node) -> bool {
    let worn = owner.scalar("armour");
    let has_a_shield = |text: &str| Armour::find(text).is_some_and(|own| own.shield != 0);
    let both = worn.as_ref().map_or(piece.to_owned(), |worn| format!("{worn} and {piece}"));
    let fits = Armour::find(&both).is_some() && !(has_a_shield(piece) && worn.is_some_and(|worn| has_a_shield(&worn)));
    if fits {
        owner.set("armour", Node::text(both, &node.place));
    }
    fits
}
