//! What the names in a ruleset's formulas mean.

/// The names that one kind of formula may use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Names {
    /// What such formulas decide.
    pub subject: &'static str,
    /// Where they are written.
    pub used_in: &'static str,
    /// Names with commas between, and their meaning.
    pub rows: &'static [(&'static str, &'static str)],
}

/// Every name that a ruleset's formulas may use.
#[rustfmt::skip]
pub const GLOSSARY: [Names; 4] = [
    Names {
        subject: "Who goes first",
        used_in: "[let], [[timing]], [[extra_blow]], casting.starts and movement.starts. The target's are target.speed and so on",
        rows: &[
            ("own, foe", "Its side's initiative die, and the other's, unmodified"),
            ("low, high", "The lower and the higher of the two"),
            ("won, tied, lost", "How the dice fell for it"),
            ("dice_sign", "1 if the high die wins, and -1 if the low one does"),
            ("blow, shot, spell, scroll, device, potion, turning, breath, gaze, innate", "What it is doing"),
            ("speed, length, plus", "Its weapon's speed factor, feet and magic; 0 if it is not striking"),
            ("two_handed, armed, natural", "It strikes with both hands; with a speed factor; with claws or teeth"),
            ("timed, time", "It is using a spell, device or potion; the segments that this still needs"),
            ("carried", "That was begun in surprise or an earlier round"),
            ("spell_level", "The level of the spell"),
            ("routine, routines", "Which of how many routines or shots this round"),
            ("sweep", "They are a fighter's sweep"),
            ("nth", "Which of an [[extra_blow]]'s repeats it is"),
            ("contact", "The segment in which it comes within 10 feet of its target; 0 if it already has"),
            ("charge, charging, set", "That ends a charge by either; it is the one who charges; its weapon is set"),
            ("distance, hp", "Feet to its target, and its hit points, as the round begins"),
            ("damage", "What this attack will roll if it hits"),
            ("engaged", "A foe who is striking at it is in reach this round"),
            ("delay, bonus", "The segments that it spends first; its own bonus to initiative"),
            ("dex, reaction, missile_dex", "Its Dexterity; the reaction adjustment; the same, but only for a shot"),
            ("level, hd, str, move, ac", "Its figures. A monster's level is its hit dice"),
            ("size, armour", "From 1 (small) to 3; the type of its armour, or 10"),
            ("player, leader, first_side, hasted, slowed", "What is true of it"),
            ("round", "The number of the round"),
        ],
    },
    Names {
        subject: "Hitting, damage, saves and dying",
        used_in: "[attacks], [saves], [hit_points], [dying] and [[trait]]. The foe's are target.hd and so on",
        rows: &[
            ("roll, needed", "The natural face of the d20, and the least that hits or saves"),
            ("damage", "What the hit would do by the usual rule"),
            ("dice, most", "What its damage dice showed, and the most that they can show"),
            ("bonus, times", "What is added to the dice; what a backstab, lance or set weapon multiplies by"),
            ("blow, shot, backstab, charge", "The kind of attack"),
            ("attack, hits", "Which attack of the routine it is; how many of them have hit"),
            ("saved", "The wound is what was left after a save"),
            ("level, hd, hd_plus, thac0, ac, str, int, dex, con, weight", "The creature's figures"),
            ("size, armour", "From 1 (small) to 3; the type of its armour, or 10"),
            ("hit_die, first_dice", "The sides of its hit die; how many it has at first level"),
            ("hp, full_hp", "Its hit points now, and unhurt"),
            ("bleeding", "In dying.dies_at: it is losing blood, and has not just been struck"),
            ("fighter, cleric, thief, magic_user", "The matrix on which it attacks"),
            ("character, player, leader, first_side, caster, armed, shield, human, good, evil", "What is true of it"),
            ("person, animal, mammal, giant, conjured, undead, understands, metal", "Its kind"),
            ("in_melee, gripping", "A foe is within 10 feet of it; it has hold of one"),
            ("round, distance", "The round, or 0 in surprise; feet to the foe"),
            ("rounds_hurt", "The rounds that have ended since its first wound"),
            ("source_hp, victims, tally", "The unhurt hit points of a trait's owner; how many it falls on; the number that it keeps"),
        ],
    },
    Names {
        subject: "Keeping a spell",
        used_in: "casting.keeps",
        rows: &[
            ("damage", "What the caster has just taken"),
            ("save", "The caster's saving throw against spells"),
            ("level, dex, hp", "The caster's figures"),
            ("spell_level", "The level of the spell"),
        ],
    },
    Names {
        subject: "Morale and parley",
        used_in: "[morale] and [reaction]",
        rows: &[
            ("hd, hd_plus, hireling", "Those of the one who checks"),
            ("loyalty", "Its leader's Charisma adjustment"),
            ("wounds", "The share of its hit points lost, if it checks alone"),
            ("leader_standing, leader_helpless, leader_lost", "How its side's leader is"),
            ("friends, friends_standing, friends_slain, friends_deserted", "The numbers of its side, itself included"),
            ("enemies, enemies_standing, enemies_slain, enemies_deserted", "The numbers of the other side"),
            ("friend_hd, friend_hd_lost, enemy_hd, enemy_hd_lost", "Each side's hit dice standing, and out"),
        ],
    },
];

#[cfg(test)]
mod tests {
    use crate::rules::{CreatureFact, Fact, KeepsFact, MoraleFact};

    #[test]
    fn every_name_is_explained_once() {
        let of_creatures = [CreatureFact::NAMES, &["bleeding"]].concat();
        let known = [Fact::NAMES, &of_creatures, KeepsFact::NAMES, MoraleFact::NAMES];
        for (names, known) in super::GLOSSARY.iter().zip(known) {
            let mut told: Vec<&str> = names.rows.iter().flat_map(|(row, _)| row.split(", ")).collect();
            let mut known = known.to_vec();
            told.sort_unstable();
            known.sort_unstable();
            assert_eq!(told, known);
        }
    }
}
