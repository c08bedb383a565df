//! What the header of a roster's column says that it holds.

use super::label::{self, Label};

/// How the cells of a column are read.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Column {
    /// As the same label is in a stat block.
    Labelled(Label),
    Text(&'static str),
    Number(&'static str),
    Flag(&'static str),
    Spells,
    Statblock,
}

/// Columns that no stat block has, or that mean something narrower in a roster.
const OWN: [(Column, &str); 36] = [
    (Column::Text("name"), "name,character,charactername,combatant,creature,npc,pc,who"),
    (Column::Text("side"), "side,team,faction,party"),
    (Column::Labelled(Label::Count), "no,#,num,n,howmany"),
    (Column::Labelled(Label::HitPoints), "maxhp,hpmax,hitpoint"),
    (Column::Labelled(Label::Attacks), "#ofatt,noofatt,apr"),
    (Column::Labelled(Label::Gear), "meleeweapon,melee,arms,weapontype"),
    (Column::Statblock, "statblock,stats,statline,statistics"),
    (Column::Spells, "cast,casts,spell,spells"),
    (Column::Text("monster"), "monster"),
    (Column::Text("missile"), "missile,missiles,missileweapon,ranged,rangedweapon"),
    (Column::Text("role"), "role"),
    (Column::Text("use"), "use,device,wand"),
    (Column::Text("drink"), "drink,potion"),
    (Column::Text("action"), "action"),
    (Column::Text("target"), "target"),
    (Column::Labelled(Label::Special), "traits,race"),
    (Column::Flag("specialised"), "specialised,specialized"),
    (Column::Flag("undead"), "undead"),
    (Column::Flag("fearless"), "fearless"),
    (Column::Flag("friendly_fire"), "friendlyfire"),
    (Column::Text("turned_as"), "turnedas"),
    (Column::Number("save_bonus"), "savebonus"),
    (Column::Flag("leader"), "leader"),
    (Column::Flag("iaijutsu"), "iaijutsu"),
    (Column::Number("loyalty"), "loyalty"),
    (Column::Number("speed"), "speed,speedfactor,sf,weaponspeed,wsf"),
    (Column::Number("length"), "length,weaponlength"),
    (Column::Number("casting_time"), "castingtime,ct"),
    (Column::Number("activation_time"), "activationtime"),
    (Column::Number("delay"), "delay"),
    (Column::Number("surprises_on"), "surpriseson"),
    (Column::Number("surprised_on"), "surprisedon"),
    (Column::Number("initiative_bonus"), "initiativebonus,initbonus"),
    (Column::Number("cover"), "cover"),
    (Column::Number("concealment"), "concealment"),
    (Column::Number("reaction_modifier"), "reactionmodifier"),
];

impl Column {
    /// The column that a header names, if it is one that is simulated.
    pub fn find(header: &str) -> Option<Self> {
        // A unit or a hint may follow: `Move (in)`.
        let header = key(header.split('(').next().unwrap_or(header));
        let own = OWN.iter().find(|(_, all)| all.split(',').any(|h| h == header));
        if let Some((column, _)) = own {
            return Some(*column);
        }
        let same = |spelling: &str| spelling.chars().filter(is_kept).eq(header.chars());
        match label::spellings().find(|(_, spelling)| same(spelling))?.0 {
            Label::Ability(None) | Label::Save | Label::Other => None,
            label => Some(Self::Labelled(label)),
        }
    }
}

fn is_kept(c: &char) -> bool {
    c.is_alphanumeric() || *c == '#'
}

/// A header without its case, spacing or punctuation.
pub fn key(header: &str) -> String {
    header.to_lowercase().chars().filter(is_kept).collect()
}
