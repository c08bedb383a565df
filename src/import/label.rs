//! The labels of stat blocks, and how people spell them.

use super::text::after_word;

/// What a label introduces.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Label {
    Name,
    Count,
    Class,
    Level,
    ArmourClass,
    Move,
    HitDice,
    HitPoints,
    Thac0,
    Attacks,
    Damage,
    Gear,
    Morale,
    Size,
    /// An ability score, with its field if it is simulated.
    Ability(Option<&'static str>),
    /// A saving throw, whose letters and classes are not the combatant's own.
    Save,
    /// Special attacks, or abilities of any kind.
    Special,
    Defences,
    MagicResistance,
    /// Anything else that stat blocks print, in free text.
    Other,
}

impl Label {
    /// Whether the label is one that marks a stat block, and that each gives only once.
    pub fn is_core(self) -> bool {
        use Label::{ArmourClass, HitDice, HitPoints, Move, Thac0};
        matches!(self, ArmourClass | HitDice | HitPoints | Move | Thac0)
    }

    /// Whether the value may be words, where others start with a figure.
    pub fn takes_words(self) -> bool {
        use Label::{Attacks, Damage, Gear, Morale, Size};
        matches!(self, Attacks | Damage | Gear | Morale | Size) || self.is_free_text()
    }

    /// Whether the value may run on in words of any kind.
    pub fn is_free_text(self) -> bool {
        matches!(self, Self::Special | Self::Defences | Self::MagicResistance | Self::Other | Self::Save)
    }

    /// The longest label with which the text starts, and the rest of the text.
    pub fn starting(text: &str) -> Option<(Self, &str)> {
        let first = text.bytes().next()?.to_ascii_lowercase();
        spellings()
            .filter(|(_, spelling)| spelling.as_bytes()[0] == first)
            .filter_map(|(label, spelling)| Some((label, after_spelling(text, spelling)?)))
            .min_by_key(|(_, rest)| rest.len())
    }
}

/// Every label with each of its spellings.
pub fn spellings() -> impl Iterator<Item = (Label, &'static str)> {
    SPELLINGS.iter().flat_map(|&(label, all)| all.split(',').map(move |spelling| (label, spelling)))
}

/// What follows the spelling, whose words may be shortened with points or wrapped.
fn after_spelling<'a>(text: &'a str, spelling: &str) -> Option<&'a str> {
    spelling.split(' ').try_fold(text, |rest, word| {
        let rest = after_word(rest, &[word])?;
        let decimal = rest.starts_with(".5");
        Some(rest.strip_prefix('.').filter(|_| !decimal).unwrap_or(rest))
    })
}

const SPELLINGS: [(Label, &str); 25] = [
    (Label::Name, "name"),
    (
        Label::Count,
        "no appearing,number appearing,no encountered,number encountered,no enc,# appearing,\
         # app,# enc,# e,na,count,number,qty,quantity",
    ),
    (Label::Class, "class,class / level,class & level"),
    (Label::Level, "level,lvl,lv,lev"),
    (Label::ArmourClass, "ac,a c,armor class,armour class,dac"),
    (Label::Move, "mv,move,movement,movement rate,move rate,mov"),
    (Label::HitDice, "hd,h d,hit dice,hit die"),
    (Label::HitPoints, "hp,h p,hps,htk,hit points,hit pts,hits"),
    (Label::Thac0, "thac0,thaco,thac 0,to hit ac 0,to hit ac0"),
    (
        Label::Attacks,
        "# at,# att,# atk,# atks,# attacks,# of attacks,at,att,atk,atks,attack,attacks,\
         no of attacks,no attacks,number of attacks,attacks / round,attacks per round",
    ),
    (
        Label::Damage,
        "d,dm,dam,dmg,dg,damage,damage / attack,damage / attacks,damage per attack,dmg / att,\
         dam / att,d / a",
    ),
    (Label::Gear, "weapon,weapons,wpn,armed with,armor,armour,equipment,gear,possessions,items"),
    (Label::Morale, "ml,morale,mor"),
    (Label::Size, "sz,size"),
    (Label::Ability(Some("str")), "s,st,str,strength"),
    (Label::Ability(Some("dex")), "dx,dex,dexterity"),
    (Label::Ability(Some("cha")), "ch,cha,chr,charisma"),
    (Label::Ability(Some("con")), "c,co,cn,con,constitution"),
    (Label::Ability(Some("wis")), "w,wi,wis,wisdom"),
    (Label::Ability(None), "i,in,com,cms,comeliness"),
    (Label::Save, "sv,sav,save,saves,save as,saving throw,saving throws"),
    (Label::Special, "sa,sq,special,special attack,special attacks,special abilities"),
    (Label::Defences, "sd,special defense,special defenses,special defence,special defences"),
    (Label::MagicResistance, "mr,magic resistance"),
    (
        Label::Other,
        "sw,sp,al,align,\
         alignment,int,intelligence,xp,x p,exp,xp value,x p value,experience,level / xp,\
         level / x p,level / xp value,level / x p value,cl / xp,hde / xp,challenge level / xp,\
         tt,treasure,treasure type,hoard class,hc,frequency,% in lair,lair probability,\
         psionic ability,psionics,attack / defense modes,climate / terrain,organization,\
         activity cycle,diet,aac,bhb,to hit,attack bonus,speed,spells,spell,languages,race,notes",
    ),
];
