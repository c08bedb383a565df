//! A scenario as typed, which can still be changed field by field.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Axis, FIELDS, Scenario, folded, groups, lacks, library, options, presets};
use crate::error::{Error, Fault, Place, Result, Source};
use crate::input::{self, Files, Findings, Node, Table, Value};
use crate::message::{List, Remedy};
use crate::names;
use crate::rules::{self, Ruleset};

/// A scenario as typed: read, but not yet checked.
#[derive(Clone, Debug)]
pub struct Draft {
    pub(super) table: Table,
    name: String,
    /// The foes whose number is left open.
    pub(crate) uncounted: Vec<String>,
    /// The combatants whose `count` has been changed, by their places in the list.
    pub(super) recounted: BTreeSet<usize>,
    pub(crate) files: Arc<dyn Files>,
    /// Where among them the rulesets that it names are looked for.
    pub(super) folder: PathBuf,
    pub(super) start: Place,
    is_a_file: bool,
}

impl Draft {
    /// Reads a file, a built-in scenario by name, or standard input for `-`.
    pub fn load(name_or_file: &str) -> Result<Self> {
        Self::load_from(name_or_file, input::default_files())
    }

    /// As [`Draft::load`], looking for it and for its rulesets among `files`.
    pub fn load_from(name_or_file: &str, files: Arc<dyn Files>) -> Result<Self> {
        Self::as_typed(name_or_file, files, Path::new(""))?.spelt_out()
    }

    /// A file in some folder, or a built-in scenario, with no other file read for it.
    pub(super) fn as_typed(name_or_file: &str, files: Arc<dyn Files>, folder: &Path) -> Result<Self> {
        let file = match name_or_file {
            "-" => Some(("Scenario".to_owned(), PathBuf::from("-"))),
            _ => input::find(&*files, folder, name_or_file)
                .map(|(path, _)| (path.file_stem().unwrap_or_default().to_string_lossy().into_owned(), path)),
        };
        if let Some((name, path)) = file {
            let source = input::read(&*files, &path)?;
            let draft = Self::from_source(&name, source, files, path.parent().unwrap_or(Path::new("")))?;
            return Ok(Self { is_a_file: true, ..draft });
        }
        match library::built_in().find(|(name, _)| names::same(name, name_or_file)) {
            Some((name, text)) => Self::from_text(name, text, files),
            None => {
                let known = library::built_in().map(|(name, _)| name);
                let mend = names::suggest(
                    name_or_file,
                    known,
                    Remedy::See(List::Scenarios).after("check the file's name and folder, or "),
                );
                Err(Fault::new(format!("there is no file or built-in scenario called \"{name_or_file}\""), mend).into())
            }
        }
    }

    fn spelt_out(mut self) -> Result<Self> {
        self.spell_out_encounters().map(|()| self)
    }

    /// Reads a scenario from its text; `name` stands in for the file's name.
    pub fn parse(name: &str, text: &str) -> Result<Self> {
        Self::parse_with(name, text, input::default_files())
    }

    /// As [`Draft::parse`], looking among `files` for the rulesets that it or its study names.
    pub fn parse_with(name: &str, text: &str, files: Arc<dyn Files>) -> Result<Self> {
        Self::from_text(name, text, files)?.spelt_out()
    }

    fn from_text(name: &str, text: &str, files: Arc<dyn Files>) -> Result<Self> {
        Self::from_source(name, Source { name: name.to_owned(), text: text.to_owned() }, files, Path::new(""))
    }

    fn from_source(name: &str, source: Source, files: Arc<dyn Files>, folder: &Path) -> Result<Self> {
        let file = source.name.clone();
        let is_roster = || !source.text.contains(['=', '[']) && crate::import::holds_combatants(&source.text);
        if file.to_lowercase().ends_with(".csv") || is_roster() {
            return Err(Fault::new(
                format!("{file} holds stat blocks or a roster, not a scenario"),
                Remedy::Import(file),
            )
            .into());
        }
        let start = Place::line(
            &Arc::new(Source { name: file.clone(), text: source.text.lines().next().unwrap_or_default().to_owned() }),
            1,
        );
        let table = input::parse(source)?;
        if let Some(node) = mark_of_a_ruleset(&table) {
            return Err(node.place.fault("this is a ruleset, not a scenario", Remedy::OpenAsRuleset(file)).into());
        }
        let files = input::with_house_rule(files, table.get("house_rule"))?;
        Ok(Self { files, folder: folder.to_owned(), start, ..Self::from_table(name, table) })
    }

    /// Whether a file is a ruleset, and not a scenario.
    #[cfg(feature = "native")]
    pub(crate) fn is_ruleset(file: &str) -> bool {
        file != "-"
            && input::read(&*input::default_files(), Path::new(file))
                .and_then(input::parse)
                .is_ok_and(|table| mark_of_a_ruleset(&table).is_some())
    }

    pub(crate) fn from_table(name: &str, mut table: Table) -> Self {
        name_combatants(&mut table, "Combatant");
        Self {
            table,
            name: name.to_owned(),
            uncounted: Vec::new(),
            recounted: BTreeSet::new(),
            files: input::default_files(),
            folder: PathBuf::new(),
            start: Place::Nowhere,
            is_a_file: false,
        }
    }

    /// Another table, read from where this one was.
    pub(super) fn with_table(&self, table: Table) -> Self {
        let (files, folder, start) = (self.files.clone(), self.folder.clone(), self.start.clone());
        Self {
            table,
            files,
            folder,
            start,
            recounted: self.recounted.clone(),
            ..Self::from_table(&self.name, Table::default())
        }
    }

    /// Its title, or else its file's name.
    pub fn title(&self) -> String {
        self.table
            .scalar("title")
            .filter(|title| !title.is_empty())
            .unwrap_or(self.name.clone())
            .replace(char::is_control, " ")
    }

    /// What each combatant is called, in order.
    pub fn names(&self) -> Vec<String> {
        self.members().map(|own| own.scalar("name").unwrap_or_default()).collect()
    }

    /// Its file's name, without the ending.
    pub(crate) fn name(&self) -> &str {
        &self.name
    }

    /// Whether it was read from a file or from standard input.
    pub fn is_a_file(&self) -> bool {
        self.is_a_file
    }

    #[cfg(feature = "native")]
    pub(crate) fn name_rulesets(&mut self, names: &[String]) {
        let names = names.iter().map(|name| Node::text(name, &Place::Nowhere)).collect();
        self.table.set("rules", Node { value: Value::List(names), place: Place::Nowhere });
    }

    /// Gives a scenario that has one side a bare foe, last in its list, so that the side can be checked.
    pub(crate) fn add_stand_in(&mut self) -> bool {
        let Some(Node { value: Value::List(combatants), .. }) = self.table.get_mut("combatant") else { return false };
        let mut sides = combatants.iter().map(|one| Some(folded(&one.table()?.scalar("side")?)));
        let Some(only) = sides.next().flatten().filter(|first| sides.all(|side| side.as_ref() == Some(first))) else {
            return false;
        };
        let mut foe = Table::default();
        ["name", "side"].iter().for_each(|field| foe.set(field, Node::text(format!("(not {only})"), &Place::Nowhere)));
        combatants.push(Node { value: Value::Table(foe), place: Place::Nowhere });
        true
    }

    pub(crate) fn has_a_title(&self) -> bool {
        self.table.get("title").is_some()
    }

    /// The title that the user gave it, and not one that was made for it.
    pub(crate) fn own_title(&self) -> Option<String> {
        self.table.get("title").filter(|node| !matches!(node.place, Place::Nowhere)).map(|_| self.title())
    }

    pub(crate) fn metric(&self) -> Option<&Node> {
        self.table.get("metric").filter(|node| !lacks::is_none(node))
    }

    /// The scenario as a file, with any changes written in.
    pub fn to_toml(&self) -> String {
        self.table.to_toml()
    }

    pub(crate) fn check(&self, rules: Option<&Ruleset>) -> Result<Scenario> {
        let (table, notes) = groups::fit_hit_points(&self.table, &self.recounted);
        let mut scenario = Scenario::read(&table, &self.start, rules)?;
        scenario.notes.extend(notes);
        Ok(scenario)
    }

    pub(crate) fn leave_out(&mut self, name: Node) {
        self.table.append("leave_out", name);
    }

    /// The rulesets that it names, or else the default.
    pub(crate) fn rulesets(&self) -> Result<Vec<Arc<Ruleset>>> {
        let default = Node::text(rules::default_name(), &Place::Nowhere);
        let named = self.table.get("rules").filter(|node| !lacks::is_none(node));
        rulesets(named.unwrap_or(&default), &*self.files, &self.folder)
    }

    /// Takes out the axes of its `[vary]` table and of its `[options]`.
    pub(crate) fn take_axes(&mut self) -> Result<Vec<Axis>> {
        let (findings, mut axes, names) = (Findings::default(), Vec::new(), self.names());
        if let Some(vary) = self.table.remove("vary") {
            let mend = "put them under a [vary] heading, as in \"Fighter.speed\" = \"1..10\"";
            let table =
                findings.keep(vary.table().ok_or_else(|| vary.place.fault("vary holds several settings", mend)));
            for entry in table.into_iter().flat_map(|table| options::flattened(&table.0)) {
                axes.extend(findings.keep(Axis::read_among(&entry.key, &entry.node, &names)));
            }
        }
        axes.extend(self.take_options(&findings));
        findings.finish().map(|_| axes)
    }

    /// Changes several fields at once. Those that are `none` go first, since they take others with them.
    pub(crate) fn set_all<'a>(&mut self, changes: impl IntoIterator<Item = (&'a str, &'a Node)>) -> Result<()> {
        let mut changes: Vec<_> = changes.into_iter().collect();
        changes.sort_by_key(|(_, node)| !lacks::is_none(node));
        changes.into_iter().try_for_each(|(key, node)| self.set(key, node.clone()))
    }

    /// Changes one field: `distance`, or `Mage.ac`. With `none` it is left out.
    pub(crate) fn set(&mut self, key: &str, node: Node) -> Result<()> {
        if !key.contains('.') {
            // These are read from the draft itself.
            match ["title", "metric", "rules", "leave_out"].into_iter().find(|own| names::same(own, key)) {
                Some(field) if lacks::is_none(&node) => drop(self.table.remove(field)),
                _ => self.table.set(key.trim(), node),
            }
            return Ok(());
        }
        let mut combatants: Vec<&mut Table> =
            self.table.get_mut("combatant").into_iter().flat_map(Node::items_mut).filter_map(Node::table_mut).collect();
        let known: Vec<String> = combatants.iter().map(|own| own.scalar("name").unwrap_or_default()).collect();
        // A name may itself hold a dot, so try the longest first.
        for (dot, _) in key.rmatch_indices('.') {
            let (name, field) = (&key[..dot], &key[dot + 1..]);
            let exact = known.iter().position(|known| folded(known) == folded(name));
            if let Some(at) = exact.or_else(|| known.iter().position(|known| names::same(known, name))) {
                if names::same(field, "count") {
                    self.recounted.insert(at);
                } else if names::same(field, "hp") && node.items().len() == 1 {
                    groups::keep_count(combatants[at]);
                }
                if lacks::is_none(&node) {
                    lacks::make_way(combatants[at], field);
                }
                combatants[at].merge(Table::at_path(&field.trim().split('.').collect::<Vec<_>>(), node));
                return Ok(());
            }
        }
        if self.set_in_encounters(key, &node)? {
            return Ok(());
        }
        let (name, others) = (key.rsplit_once('.').map_or(key, |(name, _)| name), self.names_in_encounters());
        let known: Vec<&str> = known.iter().chain(&others).map(String::as_str).take(30).collect();
        let mend = match FIELDS.iter().any(|field| names::same(field.name, name)) {
            true => "a ruleset's option starts with rules., as in rules.morale.most_checks".to_owned(),
            false => names::choices(name, &known),
        };
        let what = if self.is_an_adventure() { "combatant or encounter" } else { "combatant" };
        Err(node.place.fault(format!("there is no {what} called \"{name}\""), mend).into())
    }
}

/// Combatants are named before anything is varied, so that a name can stand for one.
pub(super) fn name_combatants(table: &mut Table, otherwise: &str) {
    for (index, node) in table.get_mut("combatant").into_iter().flat_map(Node::items_mut).enumerate() {
        let place = node.place.clone();
        if let Some(own) = node.table_mut().filter(|own| own.get("name").is_none()) {
            let name = presets::expand(own, &Findings::default()).scalar("name");
            own.set("name", Node::text(name.unwrap_or(format!("{otherwise} {}", index + 1)), &place));
        }
    }
}

fn mark_of_a_ruleset(table: &Table) -> Option<&Node> {
    let marks = ["extends", "timing", "initiative", "casting", "attacks", "saves", "hit_points", "dying"];
    marks.into_iter().find_map(|mark| table.get(mark)).filter(|_| table.get("combatant").is_none())
}

/// Loads each ruleset of a list, in which `all` stands for the built-in ones.
pub(crate) fn rulesets(list: &Node, files: &dyn Files, folder: &Path) -> Result<Vec<Arc<Ruleset>>> {
    let (mut loaded, mut faults): (Vec<Arc<Ruleset>>, _) = (Vec::new(), Vec::new());
    for item in list.items() {
        let Value::Text(text) = &item.value else {
            faults.push(item.place.fault(format!("rules cannot be {item}"), "give a ruleset's name or file in quotes"));
            continue;
        };
        let is_a_file = files.identify(&folder.join(text)).is_some();
        let names = if is_a_file { vec![text.clone()] } else { rules::named_in(text) };
        if names.is_empty() {
            faults.push(item.place.fault("no ruleset is named", Remedy::See(List::Rules)));
        }
        for name in names {
            match Ruleset::load_at(&name, files, folder, &item.place) {
                Ok(ruleset) => {
                    // Results know a ruleset by its name, so two cannot share one.
                    let name = names::unused(&ruleset.name, loaded.iter().map(|other| other.name()));
                    loaded.push(if name == ruleset.name { ruleset } else { ruleset.renamed(&name)? });
                }
                Err(error) => faults.extend(error.into_faults()),
            }
        }
    }
    if list.items().is_empty() {
        faults.push(list.place.fault("the list of rulesets is empty", "name one, or take the line out"));
    }
    Error::unless(faults, loaded)
}
