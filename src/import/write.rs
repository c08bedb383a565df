//! A whole file, made into a scenario that is known to be sound.

use std::sync::Arc;

use super::label::Label;
use super::sides::{self, Member};
use super::text::{brief, plain_lines};
use super::{Given, ImportError, Imported, MOST_RECORDS, Options, find, mention, presence, read, rooms};
use crate::error::{Error, Fault, Place, Result, Source};
use crate::input::{self, Node, Note, Table, Value};
use crate::message::{Message, Remedy};
use crate::names::{self, thousands};
use crate::scenario::Draft;

const PREAMBLE: &str = "# Take the # off a line to use it.\n# rounds = \"all\"\n# distance = 60\n# morale = true\n";

/// An adventure is always fought to the finish.
const ADVENTURES_PREAMBLE: &str = "# Take the # off a line to use it.\n# distance = 30\n# morale = true\n";

/// How to mend a sheet that is refused.
const ONE_LINE: &str = "give it on one line, with only such parts as in `Mira, elf F3/MU3; CG; AC 4; hp 17; Str 16; long sword +1; \
    potion of healing; Spells: sleep, web`";

/// A scenario's text, and what its user should know.
pub struct Written {
    /// The scenario, with each note as a comment.
    pub text: String,
    /// For each combatant, what could change a fight and is not simulated.
    pub(crate) not_simulated: Vec<Note>,
    pub(crate) notes: Vec<Note>,
}

/// Imports a file. Its `name` is for messages, and its ending says whether it is a workbook.
pub fn scenario(name: &str, bytes: &[u8], options: &Options) -> Result<Written> {
    let mut notes = Vec::new();
    let source = Arc::new(Source { name: name.to_owned(), text: text_of(name, bytes, &mut notes)? });
    let place = |line: Option<usize>| line.map_or(Place::Nowhere, |line| Place::line(&source, line));
    let refuse = |errors: Vec<ImportError>| {
        let faults = errors.into_iter().take(1000).map(|error| place(error.line).fault(error.message, error.mend));
        Error::unless(faults.collect(), ())
    };
    let mut members = members(&source, options, &mut notes).or_else(|errors| refuse(errors).map(|()| Vec::new()))?;
    let is_a_dungeon = members.iter().any(|member| member.room.is_some());
    let assign = if is_a_dungeon { sides::in_dungeon } else { sides::assign };
    refuse(assign(&mut members, options, &mut notes).err().into_iter().collect())?;
    sides::tell_apart(&mut members);
    members.chunk_by_mut(|a, b| a.room == b.room).for_each(sides::rank);
    let nowhere = |_| Place::Nowhere;
    if options.skip_unreadable && check(&members, nowhere).is_err() {
        let cause = |member: &Member| check(std::slice::from_ref(member), nowhere).err()?.into_faults().pop();
        // With none left, the faults are the answer.
        if members.iter().any(|member| cause(member).is_none()) {
            members
                .retain(|member| cause(member).map(|fault| notes.push(left_out(member.line, &fault.cause))).is_none());
        }
    }
    // Finding a line takes a while, so only a scenario that is at fault is checked again with its places.
    if check(&members, nowhere).is_err() {
        check(&members, place)?;
    }
    let preamble = if is_a_dungeon { ADVENTURES_PREAMBLE } else { PREAMBLE };
    let mut written = Written {
        text: notes.iter().fold(preamble.to_owned(), |text, note| text + &comment("Note", &note.to_string())),
        not_simulated: Vec::new(),
        notes: notes.iter().map(|note| Note::new("", note.clone())).collect(),
    };
    for together in members.chunk_by(|a, b| a.room == b.room) {
        if let Some(room) = &together[0].room {
            written.text += &format!("\n[[encounter]]\n{}", named(room, &Place::Nowhere).to_toml());
        }
        together.iter().for_each(|member| written.add(member));
    }
    Ok(written)
}

fn text_of(name: &str, bytes: &[u8], notes: &mut Vec<Message>) -> Result<String, Fault> {
    if find::is_workbook(name) {
        let mend = "save it again from the spreadsheet, with the roster on its first sheet";
        let (text, others) = find::first_sheet(bytes).map_err(|why| Fault::new(format!("{name} {why}"), mend))?;
        notes.extend((!others.is_empty()).then(|| format!("sheets not read: {}", others.join(", ")).into()));
        return Ok(text);
    }
    let text = input::decode(bytes);
    if text.contains('\0') {
        let mend =
            "give a text or CSV file, or a workbook whose name ends in .xlsx, .xls or .ods; from a PDF, copy the text";
        return Err(Fault::new(format!("{name} is not text"), mend));
    }
    if text.contains("combatant") && text.parse::<toml::Table>().is_ok_and(|table| table.contains_key("combatant")) {
        return Err(Fault::new(format!("{name} is a scenario already"), Remedy::OpenAsScenario(name.to_owned())));
    }
    Ok(plain_lines(&text))
}

/// Every combatant of the file, each with a name of its own.
fn members(source: &Source, options: &Options, notes: &mut Vec<Message>) -> Result<Vec<Member>, Vec<ImportError>> {
    let dungeon = rooms::records(&source.text, options.side.is_some());
    let found = dungeon.unwrap_or_else(|| find::records(&source.text, false));
    let whole = |cause: String, mend: &str| Err(vec![ImportError::new(None, cause, mend)]);
    if !found.faults.is_empty() {
        return Err(found.faults);
    } else if found.records.is_empty() {
        let mend = "give stat blocks such as `Orc: AC 6; HD 1; D 1-8` or `Aldo, dwarf F3; AC 4; hp 20; battle axe`, or rows under a header such as `name,side,ac,hd,damage`";
        return whole(format!("no stat block or roster was found in {}", source.name), mend);
    } else if found.records.len() > MOST_RECORDS {
        let [count, limit] = [found.records.len(), MOST_RECORDS].map(|count| thousands(count as u64));
        return whole(
            format!("{count} entries is past the limit of {limit} in one file"),
            "give those that are alike as one, with a count",
        );
    }
    let ascending = read::ascending_at(&found.records).filter(|_| !options.ascending);
    notes.extend(ascending.map(|line| {
        format!("line {line} has an armour class over 10, so all in the file are taken as ascending").into()
    }));
    notes.extend(found.notes.into_iter().map(Message::from));
    let (mut members, mut errors) = (Vec::new(), Vec::new());
    for record in found.records {
        let read = read::combatant(&record, options.ascending || ascending.is_some(), Given::default());
        if let Some(name) = read.as_ref().ok().filter(|own| presence::is_a_captive(&record, own)).map(name_of)
            && options.side.is_none()
            && !options.party.iter().flat_map(|all| all.split(',')).any(|own| names::same(own, &name))
        {
            let cause = format!("{name} is taken for a captive or a friend, and so for no foe");
            notes.push(left_out(record.line, &cause));
            continue;
        }
        let read = read.and_then(|imported| mention::counted(&record, imported, options.side.is_some()));
        match read.and_then(|imported| presence::timed(&record, imported)) {
            Ok(Imported { misgiving: Some(cause), .. }) => {
                errors.push(ImportError::new(Some(record.line), cause, ONE_LINE))
            }
            Ok(imported) => {
                let (line, group, room) = (record.line, record.group, record.room.filter(|_| options.side.is_none()));
                members.push(Member { line, name: name_of(&imported), group, room, imported });
            }
            // One fault on a sheet brings others after it.
            Err(mut faults) if record.is_spread_out() && record.has(Label::Score("str")) => {
                let first = faults.remove(0);
                errors.push(ImportError { mend: first.mend.then("; or ").then(ONE_LINE), ..first })
            }
            Err(faults) => errors.extend(faults),
        }
    }
    if errors.is_empty() && members.is_empty() {
        return whole("every stat block is of a captive or a friend".to_owned(), "add the foes, each in its room");
    } else if errors.is_empty() || options.skip_unreadable && !members.is_empty() {
        errors.dedup_by(|a, b| a.message == b.message && a.line == b.line);
        notes.extend(errors.iter().map(|error| left_out(error.line.unwrap_or(1), &error.message)));
        sides::tell_apart(&mut members);
        return Ok(members);
    }
    if let Some(last) = errors.last_mut().filter(|_| !members.is_empty()) {
        last.mend = last.mend.clone().then("; or ").then(Remedy::SkipUnreadable);
    }
    Err(errors)
}

/// Its own name, or else its kind: `Drow fighters`.
fn name_of(imported: &Imported) -> String {
    let calling = || {
        let words: Vec<&str> = imported.text("race").into_iter().chain([imported.text("class")?]).collect();
        let one = names::capitalised(&words.join(" "));
        Some(if imported.get("count").is_some_and(|own| own.as_integer() != Some(1)) {
            names::plural(&one)
        } else {
            one
        })
    };
    let given = imported.text("name").or(imported.text("monster")).map(str::to_owned);
    given.or_else(calling).unwrap_or("Combatant".to_owned())
}

fn left_out(line: usize, cause: &str) -> Message {
    format!("the entry at line {line} is left out: {cause}").into()
}

fn named(name: &str, place: &Place) -> Table {
    let mut table = Table::default();
    table.set("name", Node::text(name, place));
    table
}

fn table(member: &Member, place: &Place) -> Table {
    let mut table = named(&member.name, place);
    if member.room.is_none() {
        table.set("side", Node::text(member.side().unwrap_or_default(), place));
    }
    let others = member.imported.fields.iter().filter(|(field, _)| !["name", "side"].contains(field));
    others.for_each(|(field, value)| table.set(field, Node::from_toml(value, place)));
    table
}

fn check(members: &[Member], place: impl Fn(Option<usize>) -> Place) -> Result<()> {
    let list = |tables: Vec<Table>| {
        let node = |value| Node { value, place: Place::Nowhere };
        node(Value::List(tables.into_iter().map(|table| node(Value::Table(table))).collect()))
    };
    let tables = |members: &[Member]| list(members.iter().map(|own| table(own, &place(Some(own.line)))).collect());
    let (party, foes) = members.split_at(members.partition_point(|member| member.room.is_none()));
    let mut file = Table::at_path(&["combatant"], tables(party));
    if foes.is_empty() {
        let mut draft = Draft::from_table("", file);
        draft.add_stand_in();
        return draft.check(None).map(drop);
    } else if party.is_empty() {
        let mut stand_in = named("(the party)", &Place::Nowhere);
        stand_in.set("side", Node::text(sides::PARTY, &Place::Nowhere));
        file.set("combatant", list(vec![stand_in]));
    }
    for together in foes.chunk_by(|a, b| a.room == b.room) {
        let place = place(Some(together[0].line));
        let mut encounter = named(together[0].room.as_deref().unwrap_or_default(), &place);
        encounter.set("combatant", tables(together));
        file.append("encounter", Node::list_of(encounter, &place));
    }
    let mut draft = Draft::from_table("", file);
    draft.spell_out_encounters()?;
    draft.stops(None).map(drop)
}

fn comment(heading: &str, text: &str) -> String {
    format!("# {heading}: {}\n", text.replace(char::is_control, " "))
}

impl Written {
    /// What is not simulated, and then the choices that were made.
    pub fn remarks(&self) -> Vec<Message> {
        let lacking =
            Note::gather(&self.not_simulated).into_iter().map(|line| Message::from("not simulated: ").then(line));
        lacking.chain(Note::gather(&self.notes)).collect()
    }

    fn add(&mut self, member: &Member) {
        let imported = &member.imported;
        let notes = &imported.notes;
        let (within, who) = match &member.room {
            Some(room) => ("encounter.", format!("{} ({room})", member.name)),
            None => ("", member.name.clone()),
        };
        self.text += &format!("\n[[{within}combatant]]\n{}", table(member, &Place::Nowhere).to_toml());
        notes.iter().for_each(|note| self.text += &comment("Note", note));
        if !imported.no_bearing.is_empty() {
            self.text += &comment("No bearing on a fight", &imported.no_bearing.join("; "));
        }
        let lacking = imported.get("not_simulated").and_then(toml::Value::as_array).into_iter().flatten();
        let lacking: Vec<String> = lacking.filter_map(toml::Value::as_str).map(brief).collect();
        self.not_simulated.extend((!lacking.is_empty()).then(|| Note::new(&who, lacking.join("; "))));
        self.notes.extend(notes.iter().map(|note| Note::new(&who, note)));
    }
}
