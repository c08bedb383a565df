//! Finding a ruleset, and writing in everything that it extends.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use include_dir::{Dir, include_dir};

use super::Fact;
use crate::error::{Error, Place, Result, Source};
use crate::input::{self, Files, Node, Table, Value};
use crate::{limits, names};

static BUILT_IN: Dir = include_dir!("$CARGO_MANIFEST_DIR/data/rulesets");
static HOUSE_RULES: Dir = include_dir!("$CARGO_MANIFEST_DIR/scenarios/house-rules");

/// The options that hold wherever a ruleset is silent.
static DEFAULTS: LazyLock<Table> = LazyLock::new(|| {
    let text = include_str!("../../data/default-options.toml").to_owned();
    input::parse(Source { name: "the default options".to_owned(), text }).expect("the defaults are sound")
});

const CLAUSE_LISTS: [&str; 2] = ["timing", "extra_blow"];

/// The built-in rulesets in the order they are shown, the default first.
pub fn built_in_names() -> std::str::Lines<'static> {
    include_str!("../../data/rulesets/order.txt").lines()
}

pub fn default_name() -> &'static str {
    built_in_names().next().unwrap_or_default()
}

/// The cookbook's house rules, which also load by name.
pub fn house_rule_names() -> impl Iterator<Item = &'static str> {
    HOUSE_RULES.files().filter_map(|file| file.path().file_stem()?.to_str())
}

pub fn flatten_named(name: &str, files: &dyn Files, folder: &Path, place: &Place) -> Result<Table> {
    follow(name, files, folder, place, &mut Vec::new())
}

pub fn flatten_text(name: &str, source: Source, files: &dyn Files) -> Result<Table> {
    flatten(name, source, files, Path::new(""), &mut Vec::new())
}

/// `trail` holds the files already passed through, to catch a circle.
fn follow(typed: &str, files: &dyn Files, folder: &Path, place: &Place, trail: &mut Vec<PathBuf>) -> Result<Table> {
    let typed = typed.trim();
    let embedded =
        |name: &str| BUILT_IN.get_file(format!("{name}.toml")).or(HOUSE_RULES.get_file(format!("{name}.toml")));
    let known = || built_in_names().chain(house_rule_names());
    // The user's own copy of a cookbook rule is the one meant, unless it is the file that asks.
    let has_own_copy = files.identify(&folder.join(format!("{typed}.toml"))).is_some_and(|path| !trail.contains(&path));
    let mut offered = built_in_names().chain(house_rule_names().filter(|_| !has_own_copy));
    if let Some(name) = offered.find(|name| !typed.contains(['/', '\\']) && names::same(name, typed)) {
        let text = embedded(name).and_then(|file| file.contents_utf8()).unwrap_or_default().to_owned();
        return flatten(name, Source { name: format!("the built-in ruleset {name}"), text }, files, folder, trail);
    }
    let Some((path, identity)) = input::find(files, folder, typed) else {
        let family: Vec<&str> =
            built_in_names().filter(|name| typed.len() > 2 && name.starts_with(&typed.to_lowercase())).collect();
        let mend = if family.len() > 1 {
            format!("choose {}", names::listed(&family, "or"))
        } else {
            names::suggest(typed, known(), "check the file's name and folder, or see `speedfactor list rules`")
        };
        return Err(place.fault(format!("there is no ruleset or file called \"{typed}\""), mend).into());
    };
    let circular = trail.contains(&identity);
    trail.push(identity);
    if circular || trail.len() > limits::FORMULA_DEPTH {
        let chain: Vec<_> = trail.iter().filter_map(|path| path.file_name()?.to_str()).collect();
        let cause = match circular {
            true => format!("`extends` is circular: {}", chain.join(" extends ")),
            false => format!("`extends` is nested past the limit of {}", limits::FORMULA_DEPTH),
        };
        return Err(place.fault(cause, "make one of them extend a built-in ruleset").into());
    }
    let name = path.file_stem().unwrap_or_default().to_string_lossy();
    // A user's file must not pass for a built-in ruleset in results.
    let name = if built_in_names().any(|known| known == name) { format!("{name}.toml") } else { name.into_owned() };
    flatten(&name, input::read(files, &path)?, files, path.parent().unwrap_or(folder), trail)
}

fn flatten(name: &str, source: Source, files: &dyn Files, folder: &Path, trail: &mut Vec<PathBuf>) -> Result<Table> {
    let file = source.name.clone();
    let mut own = input::parse(source)?;
    if let Some(node) = own.get("combatant") {
        return Err(node
            .place
            .fault("this is a scenario, not a ruleset", format!("run it with `speedfactor run {file}`"))
            .into());
    }
    let mut base = match own.remove("extends") {
        Some(parent) => follow(&parent.scalar().unwrap_or_default(), files, folder, &parent.place, trail)?,
        None => DEFAULTS.clone(),
    };
    let summary = base.scalar("name").map_or("A house rule".to_owned(), |parent| format!("A house rule on {parent}"));
    base.set("name", Node::text(name, &Place::Nowhere));
    base.set("summary", Node::text(summary, &Place::Nowhere));
    extend(base, own)
}

/// Lays a house rule over a flattened ruleset.
pub fn extend(mut base: Table, mut own: Table) -> Result<Table> {
    for list in CLAUSE_LISTS {
        let Some(clauses) = own.remove(list) else { continue };
        let inherited = base.remove(list).map_or(Vec::new(), |node| node.items().to_vec());
        let merged = merge_clauses(list, inherited, &clauses)?;
        base.set(list, Node { value: Value::List(merged), place: clauses.place });
    }
    base.merge(own);
    Ok(base)
}

fn clause_name(clause: &Node) -> Option<String> {
    clause.table()?.scalar("name")
}

/// A clause with an inherited name changes only the keys that it gives; new ones are tried first.
fn merge_clauses(list: &str, mut inherited: Vec<Node>, clauses: &Node) -> Result<Vec<Node>> {
    if inherited.len() + clauses.items().len() > limits::CLAUSES {
        return Err(clauses
            .place
            .fault(format!("[[{list}]] is past the limit of {} clauses", limits::CLAUSES), "join some with `if`")
            .into());
    }
    let (mut fresh, mut faults, mut seen) = (Vec::new(), Vec::new(), Vec::<String>::new());
    let known: Vec<String> = inherited.iter().filter_map(clause_name).collect();
    for mut clause in clauses.items().iter().cloned() {
        let place = clause.place.clone();
        let Some(table) = clause.table_mut() else {
            fresh.push(clause);
            continue;
        };
        let unused =
            (1..).map(|number| format!("clause-{number}")).find(|name| !known.contains(name) && !seen.contains(name));
        table.fill("name", Node::text(unused.unwrap_or_default(), &place));
        let name = table.scalar("name").unwrap_or_default();
        let place = table.get("name").map_or(place, |name| name.place.clone());
        let removes = table.remove("remove").and_then(|node| node.scalar()).is_some_and(|on| on != "false");
        let at = inherited.iter().position(|old| clause_name(old).is_some_and(|old| names::same(&old, &name)));
        // A misspelt name would otherwise make a new clause that catches every action.
        let slip = |old: &&String| {
            !old.starts_with("clause-")
                && strsim::damerau_levenshtein(&names::squash(old), &names::squash(&name)) <= old.len() / 5
        };
        let meant = known.iter().find(slip).filter(|_| table.get("action").is_none() || table.get("when").is_none());
        match at {
            _ if seen.iter().any(|seen| names::same(seen, &name)) => {
                faults.push(place.fault(format!("two clauses are called \"{name}\""), "rename one"))
            }
            Some(at) if removes => drop(inherited.remove(at)),
            Some(at) => {
                table.remove("name");
                inherited[at].table_mut().into_iter().for_each(|old| old.merge(table.clone()));
            }
            None if removes || meant.is_some() => {
                let mend =
                    names::suggest(&name, known.iter().map(String::as_str), "give a new clause a name of its own");
                faults.push(place.fault(format!("no inherited clause is called \"{name}\""), mend));
            }
            None => fresh.push(clause),
        }
        seen.push(name);
    }
    fresh.append(&mut inherited);
    Error::unless(faults, fresh)
}

pub fn require_clause(flat: &Table, list: &str, name: &str, place: &Place) -> Result<()> {
    require("clause", name, flat.get(list).map_or(&[][..], Node::items).iter().filter_map(clause_name).collect(), place)
}

/// Setting a name that nothing uses would change nothing, silently.
pub fn require_let(flat: &Table, name: &str, place: &Place) -> Result<()> {
    let own =
        flat.get("let").and_then(Node::table).into_iter().flat_map(|table| &table.0).map(|entry| entry.key.clone());
    require("[let] name", name, own.chain(Fact::NAMES.iter().map(|name| (*name).to_owned())).collect(), place)
}

fn require(what: &str, name: &str, known: Vec<String>, place: &Place) -> Result<()> {
    if known.iter().any(|known| names::same(known, name)) {
        return Ok(());
    }
    let mend = names::suggest(name, known.iter().map(String::as_str), "`speedfactor show RULESET` lists them");
    Err(place.fault(format!("the ruleset has no {what} called \"{name}\""), mend).into())
}
