//! What is settled before a round's acts, in sentences: places, declarations, dice and movement.

use super::Names;
use crate::engine::log::{Event, Move, NoBlow, Snapshot};
use crate::engine::{Approach, Declaration, Encounter, Id, Inches, Intent, Reason, Span, Status};
use crate::report::Entry;
use crate::rules::RolledBy;
use crate::scenario::Item;

pub fn feet(inches: Inches) -> f64 {
    (f64::from(inches) / 12.0).round()
}

/// Puts together the figures of whom the same thing is said, in the order that each is first said.
pub fn gathered<K: PartialEq>(all: impl IntoIterator<Item = (Id, K)>) -> Vec<(Vec<Id>, K)> {
    let mut groups: Vec<(Vec<Id>, K)> = Vec::new();
    for (id, said) in all {
        match groups.iter_mut().rfind(|(_, known)| *known == said) {
            Some((ids, _)) => ids.push(id),
            None => groups.push((vec![id], said)),
        }
    }
    groups
}

pub fn places(names: &Names, positions: &[Snapshot], origin: Inches) -> String {
    let mut all: Vec<(Id, (f64, bool))> =
        positions.iter().map(|own| (own.figure, (feet(own.place - origin), own.status == Status::Helpless))).collect();
    all.sort_by(|(_, one), (_, other)| one.0.total_cmp(&other.0));
    let at = |(ids, (feet, is_helpless)): (Vec<Id>, (f64, bool))| {
        format!("{}{} at {feet}", names.several(&ids), if is_helpless { ", helpless," } else { "" })
    };
    format!("Places, in feet: {}.", gathered(all).into_iter().map(at).collect::<Vec<_>>().join("; "))
}

/// Whether a first declaration is no news: there was nothing else to do, or the acts will show it at once.
pub fn is_foregone(encounter: &Encounter, Declaration { intent, reason, .. }: Declaration) -> bool {
    matches!(
        (intent, reason),
        (Intent::Strike(Approach::Best), Reason::WeaponInHand) | (Intent::Shoot, Reason::OnlyAMissile)
    ) || reason == Reason::FirstOnItsList && encounter.size() == 2
}

/// What a figure will do and why, to follow its name. `None` where it goes without saying.
pub fn choice(encounter: &Encounter, id: Id, Declaration { intent, reason, .. }: Declaration) -> Option<String> {
    let what = match intent {
        Intent::GoOn => return None,
        Intent::Nothing => "do nothing".to_owned(),
        Intent::Strike(Approach::Best) => "fight hand to hand".to_owned(),
        Intent::Strike(Approach::Charge) => "charge".to_owned(),
        Intent::Strike(Approach::Close) => "close and strike".to_owned(),
        Intent::Strike(Approach::Sneak) => "backstab".to_owned(),
        Intent::Strike(Approach::Hold) => "stand, and strike only a foe in reach".to_owned(),
        Intent::Strike(Approach::Set) => "set a weapon against a charge".to_owned(),
        Intent::Shoot => "shoot".to_owned(),
        Intent::Cast(magic) => {
            let magic = &encounter.combatant(id).magic[usize::from(magic)];
            let verb = match magic.item {
                Item::Spell => "cast",
                Item::Scroll => "read a",
                Item::Potion if magic.name.starts_with("a ") => "drink",
                Item::Potion => "drink a",
                Item::Wand | Item::Staff | Item::Rod | Item::Other | Item::Breath | Item::Innate => "use",
            };
            format!("{verb} {}", magic.name)
        }
        Intent::MoveUp(feet) => format!("move up to within {feet} feet"),
        Intent::TurnUndead => "try to turn undead".to_owned(),
        Intent::Rouse => "wake a sleeper".to_owned(),
        Intent::Parry => "parry".to_owned(),
        Intent::Flee => "flee".to_owned(),
        Intent::Parley => "parley".to_owned(),
    };
    let why = match reason {
        Reason::UnderWay => return None,
        Reason::Ordered | Reason::FirstOnItsList => "as ordered",
        Reason::Surprised => "surprised",
        Reason::HoldsOn => "it has hold of its prey",
        Reason::Unable => "unable to act",
        Reason::NextOnItsList => "next on the list, and now of use",
        Reason::ShouldDoMost => "the spell that should do most",
        Reason::SpellOutOfRange => "no spell is in range yet",
        Reason::NoSpellWouldTell => "no spell left would help, or spare friends",
        Reason::ClearShot => "there is a foe in range who is not in melee with a friend",
        Reason::OnlyAMissile => "no other weapon",
        Reason::HeedlessOfFriends => "heedless of friends in the melee",
        Reason::NoClearShot => "every foe in range is in melee with a friend",
        Reason::OutOfBowshot => "no foe is in range",
        Reason::WeaponInHand => "no spell or missile to use",
        Reason::StaysBack => "a magic-user with no spell to cast stays back",
        Reason::NobodyElseWill => "no foe will come, and nobody else will go",
        Reason::KeepsClear => "keeping clear of a friend's spell",
        Reason::FriendOutOfReach => "a friend who needs a cure is out of reach",
        Reason::FairChance => "there is a fair chance of it",
        Reason::TooCloseToThrow => "a foe is too close to throw at",
        Reason::WouldCatchAFoe => "it would catch a foe and no friend",
        Reason::FallingBack => "falling back after a failed morale check",
        Reason::CannotHurt => "no foe can be hurt by that weapon",
        Reason::NoFoeToStrike => "there is no foe to strike",
        Reason::Unarmed => "nothing to fight with",
    };
    Some(format!("will {what} ({why})."))
}

pub fn no_blow(why: NoBlow) -> &'static str {
    match why {
        NoBlow::Closing => "closing without a charge takes the round",
        NoBlow::OutOfReach => "no foe comes within reach",
        NoBlow::NoRoom => "there is no room at the foe",
        NoBlow::NoTime => "no time is left",
    }
}

pub fn initiative(encounter: &Encounter, names: &Names, dice: &[(Id, u8)]) -> String {
    let (rules, sides) = (&encounter.rules.options.initiative, &encounter.scenario.sides);
    let mut dice = dice.to_vec();
    dice.sort_by_key(|&(id, _)| encounter.roller(id));
    dice.dedup_by_key(|&mut (id, _)| encounter.roller(id));
    let roller = |id: Id| match rules.rolled_by {
        RolledBy::Side => sides[encounter.combatant(id).side].clone(),
        RolledBy::Group => encounter.combatant(id).name.clone(),
        RolledBy::Combatant => names.spoken(id),
    };
    let verdict = match dice[..] {
        [(_, one), (_, other)] if rules.rolled_by == RolledBy::Side && one == other => "; a tie".to_owned(),
        [one, other] if rules.rolled_by == RolledBy::Side => {
            format!("; won by {}", roller(if rules.beats(one.1, other.1) { one.0 } else { other.0 }))
        }
        _ => String::new(),
    };
    let rolls: Vec<String> = dice.iter().map(|&(id, die)| format!("{} {die}", roller(id))).collect();
    format!("Initiative: {}{verdict}.", rolls.join(", "))
}

/// A round's moves as they turned out, from its events. Those who move together share a sentence.
pub fn moves(
    encounter: &Encounter,
    names: &Names,
    events: &[Event],
    round: u16,
    free_segment: Option<u8>,
) -> Vec<Entry> {
    let halt = |id: Id| {
        events.iter().find_map(|event| match *event {
            Event::Halts { actor, at, after_segment } if actor == id => Some((at, after_segment)),
            _ => None,
        })
    };
    let as_it_went = |event: &Event| {
        let Event::Moves(Move { actor, towards, charges, span, from, to, pace, sets_off, contact, gap }) = *event
        else {
            return None;
        };
        let gone = (halt(actor).map_or(to, |(at, _)| at) - from).abs();
        let last = (sets_off + ((gone - 1) / pace.max(1)).min(10) as u8).min(10);
        let segments = match span {
            Span::Round => Some([
                sets_off,
                halt(actor).map_or(contact.unwrap_or(last), |(_, after)| after).min(last.max(contact.unwrap_or(0))),
            ]),
            Span::FreeSegment => Some([free_segment.unwrap_or(1); 2]),
            Span::Turns => None,
        };
        let during = match segments {
            None => "in the movement phase".to_owned(),
            Some([first, last]) if first >= last => format!("in segment {first}"),
            Some([first, last]) => format!("in segments {first} to {last}, at {} feet a segment", feet(pace)),
        };
        let ends = match contact {
            _ if halt(actor).is_some() => ", and no farther".to_owned(),
            _ if halt(towards).is_some() => String::new(),
            Some(_) => ", to within reach".to_owned(),
            None => format!(", to {} feet from {}", feet(gap), names.spoken(towards)),
        };
        let stage = if span == Span::FreeSegment { 0 } else { sets_off };
        let said = (encounter.combatant(actor).side, charges, segments, stage, feet(gone), during + &ends);
        Some((actor, said)).filter(|_| feet(gone) > 0.0)
    };
    let mut entries = Vec::new();
    for (ids, (_, charges, segments, stage, feet, how)) in gathered(events.iter().filter_map(as_it_went)) {
        let verb = format!("{}{}", if charges { "charge" } else { "move" }, if ids.len() == 1 { "s" } else { "" });
        let text = format!(
            "{} {verb} {} {how}.",
            names.several(&ids),
            if feet == 1.0 { "1 foot".to_owned() } else { format!("{feet} feet") }
        );
        let entry = |&id: &Id| Entry::Move {
            round,
            actor: names.listed(id),
            charges,
            segments,
            stage,
            feet,
            text: text.clone(),
        };
        entries.extend(ids.iter().map(entry));
    }
    entries
}
