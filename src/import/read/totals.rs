//! A character sheet's bonuses are totals. The rules add Strength, magic and the rest again, so those are taken out.

use super::draft::Draft;
use super::gear::Arm;
use crate::names;
use crate::scenario::Ability;
use crate::tables::{Class, Dexterity, Specialist, Strength, Training};

/// What the rules add to the combatant's blows, and why.
#[derive(Default)]
pub struct Added {
    pub amount: i32,
    causes: Vec<&'static str>,
    /// The part that is for Strength, which a sheet prints by itself beside the score.
    of_strength: i32,
}

impl Added {
    pub fn causes(&self) -> String {
        names::listed(&self.causes, "and")
    }
}

/// To hit, and to damage.
pub fn added(draft: &Draft) -> [Added; 2] {
    let strength = draft.get("str").and_then(|score| score.to_string().replace('"', "").parse::<Strength>().ok());
    let arm = draft.text("weapon").or(draft.text("missile").filter(|_| !draft.has("damage"))).and_then(Arm::find_any);
    let is_shot = arm.as_ref().is_some_and(|arm| arm.melee.is_none());
    let specialisation =
        draft.get("specialised").and_then(|own| if own.as_bool() == Some(true) { Some("melee") } else { own.as_str() });
    let specialist = specialisation.filter(|_| !is_shot).and_then(Specialist::of);
    let dexterity = draft
        .whole("dex")
        .and_then(|score| u8::try_from(score).ok())
        .filter(|score| is_shot && (3..=18).contains(score));
    let parts = [
        ("Strength", strength.filter(|_| !is_shot).map_or([0, 0], |strength| [strength.to_hit(), strength.damage()])),
        ("Dexterity", [dexterity.map_or(0, |score| Dexterity::of(score).reaction), 0]),
        ("magic", [arm.as_ref().map_or(0, |arm| arm.plus); 2]),
        ("specialisation", specialist.map_or([0, 0], |own| own.bonuses(0))),
        ("race", [draft.text("race").zip(arm.as_ref()).map_or(0, |(race, arm)| racial_bonus(race, arm.name)), 0]),
    ];
    [0, 1].map(|which| Added {
        amount: parts.iter().map(|(_, bonuses)| bonuses[which]).sum(),
        of_strength: parts[0].1[which],
        causes: parts.iter().filter(|(_, bonuses)| bonuses[which] != 0).map(|(cause, _)| *cause).collect(),
    })
}

/// What a race adds to hit with a weapon, against any foe.
fn racial_bonus(race: &str, weapon: &str) -> i32 {
    let tables = Ability::find(Ability::built_in(), race).into_iter().flat_map(|(ability, _)| &ability.tables);
    let bonus = |table: &crate::input::Table| -> Option<i32> {
        let is_for_it = table.get("wielding")?.items().iter().any(|own| own.scalar().as_deref() == Some(weapon));
        table.scalar("to_hit").filter(|_| is_for_it)?.parse().ok()
    };
    tables.filter_map(|(table, _)| bonus(table)).sum()
}

pub fn settle(draft: &mut Draft) {
    let [to_hit, damage] = added(draft);
    settle_thac0(&to_hit, draft);
    for (field, what, added) in [("to_hit", "to hit", to_hit), ("damage_bonus", "to damage", damage)] {
        let Some(total) = draft.whole(field) else { continue };
        draft.remove(field);
        if total == added.of_strength && total != added.amount && !draft.is_row {
            draft.note(format!("{total:+} {what} is taken to be for Strength alone"));
            continue;
        }
        if added.amount != 0 {
            let rest = total - added.amount;
            draft.note(format!(
                "{total:+} {what} is taken as a total: {:+} for {}, and {rest:+} besides",
                added.amount,
                added.causes()
            ));
        }
        if total != added.amount {
            draft.set(field, total - added.amount);
        }
    }
    match draft.damage_besides {
        0 => {}
        // A `damage_bonus` would be added to its shots too.
        rest if draft.has("missile") || draft.has("monster") => {
            draft.push("traits", &format!("{rest:+} on its damage in melee"))
        }
        rest => draft.set("damage_bonus", rest),
    }
}

/// Takes out a THAC0 that is the class's own with its bonuses counted in.
fn settle_thac0(added: &Added, draft: &mut Draft) {
    let bonus = draft.whole("to_hit").unwrap_or(added.amount);
    let Some(printed) = draft.whole("thac0").filter(|_| bonus != 0) else { return };
    let levels = draft.get("level").map(|level| level.to_string().replace('"', "")).unwrap_or_default();
    let callings = draft.text("class").unwrap_or_default().split('/').zip(levels.split('/').cycle());
    let base = callings
        .filter_map(|(class, level)| Some(Training::Class(Class::find(class)?, level.parse().ok()?).attack_base()))
        .min();
    if base == Some(printed + bonus) {
        draft.remove("thac0");
        draft.note(format!(
            "THAC0 {printed} is its class's {} with {bonus:+} counted in, which is not added twice",
            printed + bonus
        ));
    } else {
        draft.note(format!(
            "THAC0 {printed} is taken to be without its {bonus:+} to hit: if that is counted in, write thac0 = {}",
            printed + bonus
        ));
    }
}
