//! Who is on which side, and who stands behind. Sides are never told from what a combatant is.

use super::text::{bare, is_any};
use super::words::WORDS;
use super::{ImportError, Imported, Options};
use crate::message::{Message, Remedy};
use crate::names;
use crate::tables::Class;

pub const PARTY: &str = "Party";
const MONSTERS: &str = "Monsters";
/// For those with a class when nothing says whose side they are on.
const CHARACTERS: &str = "Characters";

/// A combatant with its place in the file.
pub struct Member {
    pub line: usize,
    pub name: String,
    /// The heading over it.
    pub group: Option<String>,
    /// The room of a dungeon in which it is a foe.
    pub room: Option<String>,
    pub imported: Imported,
}

impl Member {
    pub fn side(&self) -> Option<&str> {
        self.imported.text("side")
    }

    fn heading(&self) -> Option<&str> {
        self.group.as_deref().map(bare)
    }

    fn has_class(&self) -> bool {
        self.imported.get("class").is_some()
    }

    fn is_caster(&self) -> bool {
        let stays_back =
            |classes: &str| classes.split('/').all(|class| Class::find(class).is_some_and(|class| class.stays_back));
        // A ranger's or a paladin's few spells do not keep him back.
        let is_a_fighter = self.imported.text("class").and_then(Class::find).is_some_and(|class| class.is_fighter())
            && !self.imported.text("class").is_some_and(|classes| classes.contains('/'));
        ["spells", "cast"].iter().any(|field| self.imported.get(field).is_some()) && self.has_class() && !is_a_fighter
            || self.imported.text("class").is_some_and(stays_back)
    }
}

fn distinct<'a>(names: impl Iterator<Item = &'a str>) -> Vec<String> {
    let mut seen = rustc_hash::FxHashSet::default();
    names.filter(|name| seen.insert(names::folded(name))).map(str::to_owned).collect()
}

/// The names that the options give as the party.
fn party(members: &[Member], options: &Options) -> Result<Vec<String>, ImportError> {
    let everyone: Vec<&str> = members.iter().map(|member| member.name.as_str()).collect();
    let is_here = |name: &str| everyone.iter().any(|own| names::same(own, name));
    let party = names::split(&options.party.join(","), is_here);
    if let Some(stranger) = party.iter().find(|name| !is_here(name)) {
        let mend = names::choices(stranger, &everyone[..everyone.len().min(30)]);
        return Err(ImportError::new(
            None,
            format!("\"{stranger}\" is named as one of the party, and is not in the file"),
            mend,
        ));
    }
    Ok(party)
}

/// Takes a dungeon's party out of its rooms, and puts it first. Everyone else is a foe.
pub fn in_dungeon(members: &mut [Member], options: &Options, notes: &mut Vec<Message>) -> Result<(), ImportError> {
    let named = party(members, options)?;
    for member in members.iter_mut() {
        let is_ours = named.iter().any(|name| names::same(name, &member.name))
            || member.side().or(member.heading()).is_some_and(|side| is_any(side, &WORDS.party))
            || member.room.is_none() && member.side().is_some_and(|side| !is_any(side, &WORDS.foes));
        if is_ours {
            member.room = None;
        } else if member.room.is_some() {
            member.imported.fields.retain(|(field, _)| *field != "side");
        } else {
            let cause = format!("{} is in no room, and nothing says that it is of the party", member.name);
            let mend = "put it under a room's key, or under the heading `Party:`";
            return Err(ImportError::new(Some(member.line), cause, mend));
        }
        if member.side().is_none() {
            member.imported.fields.push(("side", if is_ours { PARTY } else { MONSTERS }.into()));
        }
    }
    members.sort_by_key(|member| member.room.is_some());
    notes.push(Message::with_flags("each room with a stat block is an encounter", "; --side makes one list instead"));
    notes.push(
        "every fight starts at 10 feet, within reach: set `distance` at the top for all, or under a room's name".into(),
    );
    if members.iter().all(|member| member.room.is_some()) {
        notes.push(Message::with_flags(
            "there is no party: add its members as [[combatant]] tables",
            ", or run `speedfactor run party.toml --against dungeon.toml`",
        ));
    }
    Ok(())
}

/// Gives each member a side, by the first of these that has one for it: its own, the options, its heading.
pub fn assign(members: &mut [Member], options: &Options, notes: &mut Vec<Message>) -> Result<(), ImportError> {
    let give = |members: &mut [Member], side: &dyn Fn(&Member) -> Option<String>| {
        for member in members.iter_mut().filter(|member| member.side().is_none()) {
            member.imported.fields.extend(side(member).map(|side| ("side", side.into())));
        }
    };
    let party = party(members, options)?;
    give(members, &|member| {
        let rest = options.side.as_deref().or(Some(MONSTERS).filter(|_| !party.is_empty()));
        if party.iter().any(|name| names::same(name, &member.name)) { Some(PARTY) } else { rest }.map(str::to_owned)
    });
    let headings = distinct(members.iter().filter(|member| member.side().is_none()).filter_map(Member::heading));
    let is_party = |heading: &str| is_any(heading, &WORDS.party);
    let is_side = |heading: &String| is_party(heading) || is_any(heading, &WORDS.foes);
    // A heading is as likely a room or a family of monsters, unless it names a side or there are at most two and they end in colons.
    let all_have_colons = members.iter().all(|member| member.group.as_ref().is_some_and(|group| group.ends_with(':')));
    if matches!(headings.len(), 1 | 2) && (headings.iter().any(is_side) || all_have_colons) {
        notes.push(format!("the headings give the sides: {}", names::listed(&headings, "and")).into());
        give(members, &|member| member.heading().map(str::to_owned));
    } else if headings.iter().any(|heading| is_party(heading)) {
        notes.push(format!("those who are not under the party's heading are the {MONSTERS}").into());
        give(members, &|member| Some(if member.heading().is_some_and(is_party) { PARTY } else { MONSTERS }.to_owned()));
    }
    let lacking = || members.iter().filter(|member| member.side().is_none());
    if let Some(first) = lacking().find(|member| member.has_class()).or(lacking().next()) {
        if members.iter().any(|member| member.side().is_some() || member.has_class() != first.has_class()) {
            let mend = Remedy::CommandLine(format!(
                "name the party, as in --party \"{}\"; put everyone on one side, as in --side Monsters; or ",
                first.name
            ))
            .then("give the file a Side column, or the headings `Party:` and `Monsters:`");
            return Err(ImportError::new(
                Some(first.line),
                format!("nothing says which side {} is on", first.name),
                mend,
            ));
        }
        let side = if first.has_class() { CHARACTERS } else { MONSTERS };
        notes.push(Message::with_flags(
            format!("no side is given, so everyone is among the {side}"),
            "; --side and --party say otherwise",
        ));
        give(members, &|_| Some(side.to_owned()));
    }
    match &distinct(members.iter().filter_map(Member::side))[..] {
        [_] => notes.push(
            Remedy::CommandLine(
                "there is one side: add the other to the file, or run it with --against \"6 orcs\"".to_owned(),
            )
            .into(),
        ),
        [first, second, third, ..] => {
            let line = members.iter().find(|member| member.side() == Some(third)).map(|member| member.line);
            let cause = format!("\"{third}\" would be a third side, and a fight has two");
            return Err(ImportError::new(line, cause, names::choices(third, &[first, second])));
        }
        _ => {}
    }
    Ok(())
}

/// Gives each member a name that no other has in its room, or outside the rooms.
pub fn tell_apart(members: &mut [Member]) {
    for together in members.chunk_by_mut(|a, b| a.room == b.room) {
        let apart = names::told_apart(together.iter().map(|member| member.name.as_str()));
        together.iter_mut().zip(apart).for_each(|(member, name)| member.name = name);
    }
}

/// Puts casters in the second rank, where their side has anyone to stand in front.
pub fn rank(members: &mut [Member]) {
    let is_in_front = |member: &&Member| match member.imported.get("rank") {
        Some(rank) => rank.as_integer() == Some(1),
        None => !member.is_caster(),
    };
    let screened = distinct(members.iter().filter(is_in_front).filter_map(Member::side));
    for member in members.iter_mut().filter(|member| member.is_caster() && member.imported.get("rank").is_none()) {
        if member.side().is_some_and(|side| is_any(side, &screened)) {
            member.imported.fields.push(("rank", 2.into()));
            member.imported.notes.push("as a caster it is put in the second rank".to_owned());
        }
    }
}
