//! What each figure declares and why, in a player's words.

use crate::engine::{Approach, Declaration, Doubt, Encounter, Id, Intent, Reason};
use crate::names;
use crate::scenario::Item;

/// Whether a first declaration is no news: there was nothing else to do, or the acts will show it at once.
pub fn is_foregone(encounter: &Encounter, Declaration { intent, reason, runner_up, .. }: Declaration) -> bool {
    let is_all_that_it_has = matches!(
        (intent, reason),
        (Intent::Strike(Approach::Best), Reason::WeaponInHand) | (Intent::Shoot, Reason::OnlyAMissile)
    );
    is_all_that_it_has && runner_up.is_none() || reason == Reason::FirstOnItsList && encounter.size() == 2
}

/// To follow "will".
fn deed(encounter: &Encounter, id: Id, intent: Intent) -> Option<String> {
    Some(match intent {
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
                Item::Thrown => "throw a",
                Item::Wand | Item::Staff | Item::Rod | Item::Other | Item::Breath | Item::Innate => "use",
            };
            format!("{verb} {}", magic.name)
        }
        Intent::MoveUp(feet) => format!("move up to within {feet} feet"),
        Intent::BackOff(feet) => format!("back off {feet} feet"),
        Intent::TurnUndead => "try to turn undead".to_owned(),
        Intent::Bind => "bind a fallen friend's wounds".to_owned(),
        Intent::Rouse => "wake a sleeper".to_owned(),
        Intent::Parry => "parry".to_owned(),
        Intent::Flee => "flee".to_owned(),
        Intent::Parley => "parley".to_owned(),
    })
}

/// What a figure will do and why, to follow its name. `None` where it goes without saying.
pub fn choice(
    encounter: &Encounter,
    id: Id,
    Declaration { intent, reason, chance, runner_up, .. }: Declaration,
) -> Option<String> {
    let mut why = match reason {
        Reason::UnderWay => return None,
        Reason::Ordered | Reason::FirstOnItsList => "as ordered",
        Reason::Surprised => "the side is surprised",
        Reason::HoldsOn => "it has hold of its prey",
        Reason::Concentrates => "keeping up a spell",
        Reason::Unable => "unable to act",
        Reason::NextOnItsList => "next on the list, and now of use",
        Reason::WeaponInHand if runner_up.is_none() => "nothing else would tell",
        Reason::ShouldDoMost | Reason::WeaponInHand => "that should do most",
        Reason::SpellOutOfRange => "the magic that should do most is not yet in range",
        Reason::FriendOutOfReach => "a friend who needs a cure is out of reach",
        Reason::FriendsInTheWay => "friends are in the way of the magic that should do most",
        Reason::OutOfBowshot => "no foe is near enough to hit",
        Reason::OnlyAMissile => "no other weapon",
        Reason::NoClearShot => "there is no good shot clear of the melee",
        Reason::StandsFast => "the side does better to hold its ground",
        Reason::Screens => "stepping in front of those who are casting",
        Reason::Silenced => "to get to where it can cast",
        Reason::WalledOff => "a wall is in the way",
        Reason::KeepsRank => "at the pace of the slowest, to keep the rank",
        Reason::StaysBack => "a magic-user keeps out of melee",
        Reason::IsNeeded => "no spell would do more, and too few others are left to fight",
        Reason::TooHurt => "badly hurt, and the others can do without it",
        Reason::WaitsForFriends => "too few would go forward with it",
        Reason::Retreats => "too many of the side are out of the fight",
        Reason::IsFaster => "the fight is lost, and no foe is fast enough to catch it",
        Reason::FightIsLost => "the fight is lost, and nobody can see it go",
        Reason::FallingBack => "falling back after a failed morale check",
        Reason::CannotHurt => "no foe can be hurt by that weapon",
        Reason::DrawsBlows => "it can hurt no foe, but can draw blows from those who can",
        Reason::FriendIsDying => "the friend is bleeding to death",
        Reason::NoFoeToStrike => "there is no foe to strike",
        Reason::Unarmed => "nothing to fight with",
    }
    .to_owned();
    // It is a player's reckoning, and no finer than that.
    if let tenths @ ..10 = (chance + 5) / 10 {
        why += &format!(", at a guess with {} in 10 of coming off in time", names::counted(tenths.max(1), "chance"));
    }
    let runner_up = runner_up.filter(|_| reason != Reason::Ordered);
    if let Some((other, doubt)) = runner_up.and_then(|(other, doubt)| Some((deed(encounter, id, other)?, doubt))) {
        why += &match doubt {
            None => format!("; next best is to {other}"),
            Some(Doubt::Spoiled) => format!("; to {other} would do more, but is too likely to be spoiled"),
            Some(Doubt::TooLate) => format!("; to {other} would do more, but the foe may be in melee first"),
            Some(Doubt::Woken) => format!("; to {other} will do more when fewer are left to wake the sleepers"),
            Some(Doubt::Spared) => format!("; to {other} would do more, but that is kept for a harder fight"),
            Some(Doubt::OutOfRange) => format!("; to {other} would do more, but the foe may not be in range"),
        };
    }
    Some(format!("will {} ({why}).", deed(encounter, id, intent)?))
}
