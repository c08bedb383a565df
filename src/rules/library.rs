//! Finding a ruleset, and writing in everything that it extends.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use include_dir::{Dir, include_dir};

use super::Fact;
use crate::error::{Error, Place, Result, Source};
use crate::input::{self, Files, Node, Table, Value};
use crate::message::{List, Remedy};
use crate::{limits, names, tables};

static BUILT_IN: Dir = include_dir!("$CARGO_MANIFEST_DIR/data/rulesets");
static HOUSE_RULES: Dir = include_dir!("$CARGO_MANIFEST_DIR/scenarios/house-rules");

/// The options that hold wherever a ruleset is silent.
static DEFAULTS: LazyLock<Table> = LazyLock::new(|| {
    let text = include_str!("../../data/default-options.toml").to_owned();
    input::parse(Source { name: "the default options".to_owned(), text }).expect("the defaults are sound")
});

/// Room for the whole cookbook.
const MOST_STACKED: usize = 64;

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

/// Each of them with its text.
pub fn house_rules() -> impl Iterator<Item = (&'static str, &'static str)> {
    HOUSE_RULES.files().filter_map(|file| file.path().file_stem()?.to_str().zip(file.contents_utf8()))
}

fn embedded(name: &str) -> &'static str {
    let file = BUILT_IN.get_file(format!("{name}.toml")).or(HOUSE_RULES.get_file(format!("{name}.toml")));
    file.and_then(|file| file.contents_utf8()).unwrap_or_default()
}

/// The built-in ruleset or cookbook rule that has this name, title or alias.
pub fn called(typed: &str) -> Option<&'static str> {
    // With a slash it is a path, unless it is spelt just as "B/X" is.
    let is_meant = |known: &str| match typed.contains(['/', '\\']) {
        true => names::folded(known) == names::folded(typed),
        false => names::same(known, typed),
    };
    let title = |name| embedded(name).lines().find_map(|line| line.strip_prefix("title = \"")?.strip_suffix('"'));
    let known = || built_in_names().chain(house_rule_names());
    let by_another = || known().find(|name| tables::aliases("ruleset", name).chain(title(name)).any(is_meant));
    known().find(|name| is_meant(name)).or_else(by_another)
}

/// The rulesets of a list with commas between, in which `all` stands for the built-in ones.
pub fn named_in(list: &str) -> Vec<String> {
    let is_known = |stack: &str| stack.split('+').all(|name| called(name).is_some());
    let each = |name: String| match name.eq_ignore_ascii_case("all") {
        true => built_in_names().map(str::to_owned).collect(),
        false => vec![name],
    };
    names::split(list, is_known).into_iter().flat_map(each).collect()
}

/// A ruleset's file, with everything that it extends written in.
pub struct Flattened {
    pub table: Table,
    /// The last built-in ruleset among those.
    pub base: &'static str,
}

/// One file of a ruleset, without what it extends.
struct Layer {
    name: String,
    table: Table,
}

impl Layer {
    fn is_built_in(&self) -> bool {
        built_in_names().any(|name| name == self.name)
    }
}

pub fn flatten_named(name: &str, files: &dyn Files, folder: &Path, place: &Place) -> Result<Flattened> {
    flatten(follow(name, files, folder, place, &[])?)
}

pub fn flatten_text(name: &str, source: Source, files: &dyn Files) -> Result<Flattened> {
    flatten(layers(name, source, files, Path::new(""), &[])?)
}

fn flatten(layers: Vec<Layer>) -> Result<Flattened> {
    let base = layers.iter().rev().find_map(|layer| built_in_names().find(|name| *name == layer.name));
    let table = layers.into_iter().try_fold(DEFAULTS.clone(), |mut base, Layer { name, table }| {
        let summary =
            base.scalar("name").map_or("A house rule".to_owned(), |parent| format!("A house rule on {parent}"));
        base.set("name", Node::text(name, &Place::Nowhere));
        base.set("summary", Node::text(summary, &Place::Nowhere));
        base.remove("title");
        extend(base, table)
    })?;
    Ok(Flattened { table, base: base.unwrap_or(default_name()) })
}

/// The layers of a ruleset, the lowest first. `trail` holds the files passed through, to catch a circle.
fn follow(typed: &str, files: &dyn Files, folder: &Path, place: &Place, trail: &[PathBuf]) -> Result<Vec<Layer>> {
    let typed = typed.trim();
    if typed.contains('+') && input::find(files, folder, typed).is_none() {
        return follow_each(&typed.split('+').collect::<Vec<_>>(), files, folder, place, trail);
    }
    let known = || built_in_names().chain(house_rule_names());
    // The user's own copy of a cookbook rule is the one meant, unless it is the file that asks.
    let has_own_copy = files.identify(&folder.join(format!("{typed}.toml"))).is_some_and(|path| !trail.contains(&path));
    let mut offered = built_in_names().chain(house_rule_names().filter(|_| !has_own_copy));
    let named = offered.find(|name| !typed.contains(['/', '\\']) && names::same(name, typed));
    // A title or an alias gives way to a file of that name.
    if let Some(name) = named.or_else(|| called(typed).filter(|_| input::find(files, folder, typed).is_none())) {
        let text = embedded(name).to_owned();
        return layers(name, Source { name: format!("the built-in ruleset {name}"), text }, files, folder, trail);
    }
    let Some((path, identity)) = input::find(files, folder, typed) else {
        let family: Vec<&str> =
            built_in_names().filter(|name| typed.len() > 2 && name.starts_with(&typed.to_lowercase())).collect();
        let mend = if family.len() > 1 {
            format!("choose {}", names::listed(&family, "or")).into()
        } else {
            names::suggest(typed, known(), Remedy::See(List::Rules).after("check the file's name and folder, or "))
        };
        return Err(place.fault(format!("there is no ruleset or file called \"{typed}\""), mend).into());
    };
    let circular = trail.contains(&identity);
    let trail = &[trail, &[identity]].concat();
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
    layers(&name, input::read(files, &path)?, files, path.parent().unwrap_or(folder), trail)
}

fn follow_each(
    names: &[impl AsRef<str>],
    files: &dyn Files,
    folder: &Path,
    place: &Place,
    trail: &[PathBuf],
) -> Result<Vec<Layer>> {
    if names.len() > MOST_STACKED {
        return Err(place.fault(format!("the stack is past the limit of {MOST_STACKED}"), "shorten it").into());
    }
    let parts = names.iter().map(|name| follow(name.as_ref(), files, folder, place, trail));
    let mut parts: Vec<Vec<Layer>> = parts.collect::<Result<_>>()?;
    if parts.len() > 1 { stack(parts, place) } else { Ok(parts.pop().unwrap_or_default()) }
}

/// A ruleset with house rules laid over it, as in `dmg+critical-hits+cleave`.
fn stack(parts: Vec<Vec<Layer>>, place: &Place) -> Result<Vec<Layer>> {
    let top = |part: &[Layer]| part.last().map(|top| (top.name.clone(), top.table.scalar("title")));
    let (names, titles): (Vec<String>, Vec<_>) = parts.iter().filter_map(|part| top(part)).unzip();
    let mut stacked: Vec<Layer> = Vec::new();
    for (part, name) in parts.into_iter().zip(&names) {
        let root = part[0].name.clone();
        let own: Vec<Layer> = part.into_iter().filter(|layer| stacked.is_empty() || !layer.is_built_in()).collect();
        let times =
            own.iter().any(|layer| ["let", "timing", "extra_blow"].iter().any(|key| layer.table.get(key).is_some()));
        let refuse = |cause: String, mend: &str| Err(place.fault(cause, mend).into());
        if own.is_empty() {
            return refuse(
                format!("{name} is a whole ruleset, not a house rule"),
                "put it first, since a stack has only one",
            );
        } else if times
            && stacked.first().is_some_and(|base| base.name != root)
            && built_in_names().any(|known| known == root)
        {
            return refuse(
                format!("{name} changes the timing of {root}"),
                &format!("stack it on {root}, or on a ruleset that extends it"),
            );
        }
        for (below, layer) in stacked
            .iter()
            .filter(|below| !below.is_built_in())
            .flat_map(|below| own.iter().map(move |layer| (below, layer)))
        {
            if let Some(key) = clash(&below.table, &layer.table) {
                return refuse(
                    format!("{} and {name} both set {key}", below.name),
                    "write one file that says how the two go together",
                );
            }
        }
        stacked.extend(own);
    }
    let titles: Vec<String> =
        titles.into_iter().zip(&names).map(|(title, name)| title.unwrap_or(name.clone())).collect();
    let mut table = Table::default();
    table.set("title", Node::text(titles.join(" + "), &Place::Nowhere));
    table.set(
        "summary",
        Node::text(format!("{}, with {}", names[0], names::listed(&names[1..], "and")), &Place::Nowhere),
    );
    stacked.push(Layer { name: names.join("+"), table });
    Ok(stacked)
}

/// An option to which two files give different values.
fn clash(one: &Table, other: &Table) -> Option<String> {
    one.0.iter().filter(|section| !CLAUSE_LISTS.iter().chain(&["trait"]).any(|list| section.is(list))).find_map(
        |section| {
            let (ours, theirs) = (section.node.table()?, other.get(&section.key)?.table()?);
            let differs = |entry: &&input::Entry| {
                theirs.get(&entry.key).is_some_and(|node| node.to_string() != entry.node.to_string())
            };
            ours.0.iter().find(differs).map(|entry| format!("{}.{}", section.key, entry.key))
        },
    )
}

fn layers(name: &str, source: Source, files: &dyn Files, folder: &Path, trail: &[PathBuf]) -> Result<Vec<Layer>> {
    let file = source.name.clone();
    let mut table = input::parse(source)?;
    if let Some(node) = table.get("combatant") {
        return Err(node.place.fault("this is a scenario, not a ruleset", Remedy::OpenAsScenario(file)).into());
    }
    let mut layers = match table.remove("extends") {
        Some(parent) => {
            let mend = "name a ruleset and any house rules, as in extends = [\"dmg\", \"critical-hits\"]";
            let names: Option<Vec<String>> = parent.items().iter().map(Node::scalar).collect();
            let names = names.filter(|names| !names.is_empty());
            let names = names.ok_or_else(|| parent.place.fault(format!("extends cannot be {parent}"), mend))?;
            follow_each(&names, files, folder, &parent.place, trail)?
        }
        None => Vec::new(),
    };
    layers.push(Layer { name: name.to_owned(), table });
    Ok(layers)
}

/// Lays a house rule over a flattened ruleset.
pub fn extend(mut base: Table, mut own: Table) -> Result<Table> {
    for list in CLAUSE_LISTS {
        let Some(clauses) = own.remove(list) else { continue };
        let inherited = base.remove(list).map_or(Vec::new(), |node| node.items().to_vec());
        let merged = merge_clauses(list, inherited, &clauses)?;
        base.set(list, Node { value: Value::List(merged), place: clauses.place });
    }
    // A trait takes the place of an inherited one of its name, whole.
    if let Some((traits, inherited)) = own.get_mut("trait").zip(base.get("trait")) {
        let names: Vec<String> = traits.items().iter().filter_map(clause_name).collect();
        let is_kept = |old: &&Node| clause_name(old).is_none_or(|old| !names.iter().any(|new| names::same(new, &old)));
        traits.value = Value::List(inherited.items().iter().filter(is_kept).chain(traits.items()).cloned().collect());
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
                // The old reason does not explain a new moment.
                if ["wave", "turn", "segment", "step"].iter().any(|part| table.get(part).is_some()) {
                    inherited[at].table_mut().and_then(|old| old.remove("why"));
                }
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
    let mend = names::suggest(name, known.iter().map(String::as_str), Remedy::SeeRuleset);
    Err(place.fault(format!("the ruleset has no {what} called \"{name}\""), mend).into())
}
