//! Labelled values, from a stat block or a row of a roster, gathered into one combatant.

use super::attack::Attack;
use super::draft::Draft;
use super::label::Label;
use super::text::{after_word, bare, brief, is_nil, number, signed, starts_with_digit};
use super::{class, figure, head, health};
use crate::names;

/// Reads values in any order, and settles those that depend on each other at the end.
pub struct Reader {
    pub draft: Draft,
    pub attack: Attack,
    /// Text that may name a class, weapons or armour.
    remarks: Vec<String>,
}

impl Reader {
    pub fn new(line: Option<usize>) -> Self {
        Self { draft: Draft::at(line), attack: Attack::default(), remarks: Vec::new() }
    }

    /// Keeps text that has no label.
    pub fn remark(&mut self, text: &str) {
        self.remarks.push(text.to_owned());
    }

    /// Reads a value. `whole` is the value with its label, to quote in notes.
    pub fn read(&mut self, label: Label, value: &str, whole: &str) {
        if is_nil(value) && (value.is_empty() || label != Label::Move) {
            return;
        }
        let draft = &mut self.draft;
        let rest = match label {
            Label::Name => {
                head::name(value, draft);
                return;
            }
            Label::Attacks | Label::Damage => {
                let slot = match label {
                    Label::Attacks => &mut self.attack.attacks,
                    _ => &mut self.attack.damage,
                };
                match slot {
                    Some(_) => draft.not_simulated(whole),
                    None => *slot = Some(value.to_owned()),
                }
                return;
            }
            // `Armour 5` is an armour class.
            Label::Gear if is_armour_class(value, whole) => figure::armour_class(value, draft),
            Label::Gear | Label::Class => return self.remark(value),
            Label::Count => figure::whole("count", value, draft),
            Label::Level => figure::whole("level", value, draft),
            Label::ArmourClass => figure::armour_class(value, draft),
            Label::Move => figure::movement(value, draft),
            Label::HitDice => health::hit_dice(value, draft),
            Label::HitPoints => health::hit_points(value, draft),
            Label::Thac0 => figure::thac0(value, draft),
            Label::Morale => figure::morale(value, draft),
            Label::Size => figure::size(value, draft),
            // Their initials stand for other things too.
            Label::Ability(Some("con" | "wis"))
                if !number(value).is_some_and(|(score, _)| (3..=18).contains(&score)) =>
            {
                return draft.not_simulated(whole);
            }
            Label::Ability(Some(field)) => figure::ability(field, value, draft),
            Label::Special | Label::Defences => return draft.abilities(value, whole, label == Label::Defences),
            Label::MagicResistance if names::same(value, "standard") => return,
            Label::MagicResistance => return draft.abilities(&format!("magic resistance {value}"), whole, true),
            Label::Ability(None) | Label::Save | Label::Other => None,
        };
        match rest {
            Some(rest) => self.leftover(rest, value, whole),
            None => self.unread(label, value, whole),
        }
    }

    /// Deals with what follows a figure: `(chain)` is armour, but `//6"` is a second figure.
    fn leftover(&mut self, rest: &str, value: &str, whole: &str) {
        let qualifies = after_word(rest, &["/", "-", "+", "or", "to"]).is_some()
            || (starts_with_digit(bare(rest)) && rest.trim_start().starts_with(['(', '[']));
        if qualifies || rest.len() == value.len() {
            let unused = brief(bare(rest));
            self.draft.not_simulated(&format!("`{unused}` in {}", brief(whole)));
        } else {
            self.remark(rest);
        }
    }

    /// Deals with a value that has no figure: a fault, if the combatant depends on it.
    fn unread(&mut self, label: Label, value: &str, whole: &str) {
        let (what, examples) = match label {
            // `HD F3` gives a class in place of hit dice.
            Label::HitDice | Label::Level if class::take(value, &mut self.draft) != value => return,
            Label::HitDice => ("hit dice", "2, 4+1, 1/2 or `1-4 hp`"),
            Label::ArmourClass => ("an armour class", "5 or -1"),
            Label::HitPoints => ("hit points", "9, 2d8, `9, 7, 4` or `4 (x3)`"),
            Label::Move => ("a movement rate", "9\" or 90'"),
            Label::Thac0 => ("a THAC0", "19"),
            Label::Level => ("a level", "3"),
            Label::Ability(Some(_)) => ("an ability score", "16 or 18/76"),
            _ => return self.draft.not_simulated(whole),
        };
        self.draft.unreadable(what, value, examples);
    }

    pub fn finish(mut self) -> Draft {
        let draft = &mut self.draft;
        // A class decides how attacks are counted, so it is looked for first.
        let remarks = self.remarks.iter().map(|text| class::take(text, draft));
        let mut remarks: Vec<_> = remarks.collect();
        remarks.retain(|text| {
            let class = class::named(bare(text), draft).filter(|_| !draft.has("hd"));
            class.map(|class| draft.set("class", class)).is_none()
        });
        if draft.has("level") {
            class::from_name(draft, class::mentioned);
        }
        self.attack.settle(remarks, draft);
        health::match_count(draft);
        self.draft
    }
}

fn is_armour_class(value: &str, whole: &str) -> bool {
    after_word(whole, &["armor", "armour"]).is_some() && !value.starts_with('+') && signed(value).is_some()
}
