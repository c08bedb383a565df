//! Armour types, which weapons are adjusted against (PHB 36).

use serde::Deserialize;

use super::{ArmourClass, Size, lookup, split_plus, table};
use crate::names;

table!(SUITS: Suit = "armour.csv");

#[derive(Deserialize)]
struct Suit {
    name: String,
    class: i8,
    #[serde(rename = "move")]
    movement: u8,
}

/// What a combatant wears.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Armour {
    /// The armour type, 2 to 10: the suit and any shield, without magic or Dexterity.
    pub kind: i8,
    /// What the shield is worth, with its magic; 0 without one.
    pub shield: i8,
    pub shield_size: Size,
    /// The magic of suit and shield together.
    pub plus: i8,
    /// The most inches that it lets its wearer move (DMG 27), if it is a suit by name.
    pub movement: Option<u8>,
}

impl Armour {
    /// Reads `chain`, `plate mail +1 and shield`, `shield`, or a type from 2 to 10.
    pub fn find(text: &str) -> Option<Self> {
        if let Ok(kind) = text.trim().parse() {
            return (2..=10).contains(&kind).then_some(Self {
                kind,
                shield: 0,
                shield_size: Size::Medium,
                plus: 0,
                movement: None,
            });
        }
        let mut shield_size = Size::Medium;
        let (mut suit, mut shield, mut plus, mut movement) = (None, None, 0_i8, None);
        for part in Self::pieces(text) {
            let (name, magic) = split_plus(&part.replace("buckler", "small shield"));
            plus += magic as i8;
            let mut words = names::words(&name);
            if words.iter().any(|word| word == "shield") {
                shield = Some(1 + magic as i8);
                for (size, word) in
                    [(Size::Small, "small"), (Size::Medium, "medium"), (Size::Medium, "normal"), (Size::Large, "large")]
                {
                    if words.extract_if(.., |own| own == word).count() > 0 {
                        shield_size = size;
                    }
                }
            }
            words.retain(|word| !["shield", "armour", "only", "a", "wooden"].contains(&word.as_str()));
            if !words.is_empty() {
                let (found, _) = lookup("armour", &SUITS, |suit| &suit.name, &words.join(" "))?;
                // A magic suit moves at the next rate up (DMG 28).
                movement = Some(found.movement + 3 * u8::from(magic > 0));
                if suit.replace(found.class).is_some() || found.class == 10 && name.contains("shield") {
                    return None;
                }
            }
        }
        let kind = suit.or(shield.map(|_| 10))? - i8::from(shield.is_some());
        Some(Self { kind, shield: shield.unwrap_or(0), shield_size, plus, movement })
    }

    /// The suit and the shield, as they are written.
    pub fn pieces(text: &str) -> Vec<String> {
        let text = text.to_lowercase().replace("+ shield", "&shield").replace("+shield", "&shield");
        let text = text.replace(" and ", "&").replace(" with ", "&");
        text.split(['&', ',', '/']).take(4).map(|piece| piece.trim().to_owned()).collect()
    }

    pub fn without_shield(self) -> Self {
        let has_one = i8::from(self.shield != 0);
        Self { kind: self.kind + has_one, shield: 0, plus: self.plus - (self.shield - has_one), ..self }
    }

    pub fn class(self) -> ArmourClass {
        ArmourClass(self.kind - self.plus)
    }

    pub fn names() -> Vec<&'static str> {
        SUITS.iter().map(|suit| suit.name.as_str()).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn suits_shields_and_magic_add_up() {
        for (text, kind, class) in [
            ("Chain", 5, 5),
            ("plate + shield", 2, 2),
            ("leather armor", 8, 8),
            ("shield", 9, 9),
            ("chain mail +2 and shield +1", 4, 1),
            ("7", 7, 7),
        ] {
            let armour = Armour::find(text).unwrap();
            assert_eq!((armour.kind, armour.class().0), (kind, class), "{text}");
        }
    }
}
