//! The command that made a report, and copies of the files that it read, so that the folder reproduces itself.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use super::patience::watch_reading;
use crate::error::Result;
use crate::input::quoted;
use crate::{Draft, Ruleset, Study, names};

const FOLDER: &str = "inputs";
/// Options that cannot change a figure.
const IDLE: [&str; 3] = ["--threads", "--out", "--format"];

#[derive(Default)]
pub struct Inputs {
    /// By their paths within the report's folder.
    pub files: Vec<(String, String)>,
    /// Each file as it was typed, and what stands in its place, if anything.
    words: Vec<(String, Option<String>)>,
    /// In place of every option that chose rulesets.
    rules: Option<String>,
}

/// A name that is safe as a file's on any system, and in a list of rulesets.
fn plain(name: &str) -> String {
    let kept: String =
        name.chars().take(60).map(|c| if c.is_alphanumeric() || " ()_".contains(c) { c } else { '-' }).collect();
    if kept.trim().is_empty() { "untitled".to_owned() } else { kept.trim().to_owned() }
}

fn is_built_in(rules: &Ruleset) -> bool {
    Ruleset::load_from(rules.name(), &BTreeMap::<PathBuf, String>::new())
        .is_ok_and(|own| own.to_toml() == rules.to_toml())
}

impl Inputs {
    /// Keeps a text under a name that nothing else has, and gives its path within `FOLDER`.
    fn keep(&mut self, folder: &str, name: &str, text: String) -> String {
        let within = format!("{FOLDER}/{folder}");
        // A ruleset that is named twice is kept once.
        let others = self.files.iter().filter(|(_, own)| folder.is_empty() || *own != text);
        let taken = others.filter_map(|(path, _)| path.strip_prefix(&within)?.strip_suffix(".toml"));
        let path = format!("{folder}{}.toml", names::unused(&plain(name), taken));
        self.files.retain(|(own, _)| *own != format!("{FOLDER}/{path}"));
        self.files.push((format!("{FOLDER}/{path}"), text));
        path
    }

    /// The list that names these rulesets from some folder; `None` if all are built in. Each is kept whole,
    /// so that it needs nothing that it extends.
    fn list(&mut self, rulesets: &[Arc<Ruleset>], from: &str) -> Option<Vec<String>> {
        let name = |rules: &Arc<Ruleset>| match is_built_in(rules) {
            true => rules.name().to_owned(),
            false => format!(
                "{from}{}",
                self.keep(
                    "rules/",
                    rules.name(),
                    format!("name = {}\ntitle = {}\n{}", quoted(rules.name()), quoted(rules.title()), rules.to_toml())
                )
            ),
        };
        let are_built_in = rulesets.iter().all(|rules| is_built_in(rules));
        (!are_built_in).then(|| rulesets.iter().map(name).collect())
    }

    /// Loads a scenario, and keeps a copy unless it is built in.
    pub fn load(&mut self, typed: &str) -> Result<Draft> {
        let draft = watch_reading(typed, || Draft::load(typed))?;
        if draft.is_a_file() {
            let copy = self.copy(&draft);
            self.words.push((typed.to_owned(), Some(copy)));
        }
        Ok(draft)
    }

    /// Keeps a copy of each file that some foes are read from.
    pub fn load_foes(&mut self, typed: &str, study: &Study) -> Result<()> {
        let (mut of_copies, mut rest, mut copies) = (String::new(), typed, BTreeMap::new());
        for file in study.draft.files_among(typed) {
            let Some((before, after)) = rest.split_once(&file) else { continue };
            let draft = watch_reading(&file, || Draft::load(&file))?;
            of_copies += &format!("{before}{}", copies.entry(file).or_insert_with(|| self.copy(&draft)));
            rest = after;
        }
        self.words.extend((!of_copies.is_empty()).then(|| (typed.to_owned(), Some(of_copies + rest))));
        Ok(())
    }

    /// Gives the copy's path within the report's folder.
    fn copy(&mut self, draft: &Draft) -> String {
        let mut copy = draft.clone();
        // Its own rulesets need not be sound if others are chosen.
        if let Some(list) = draft.rulesets().ok().and_then(|own| self.list(&own, "")) {
            copy.name_rulesets(&list);
        }
        format!("{FOLDER}/{}", self.keep("", draft.name(), copy.to_toml()))
    }

    /// A ruleset's file was given where a scenario's might be.
    pub fn moves_to_rules(&mut self, typed: &str) {
        self.words.push((typed.to_owned(), None));
    }

    pub fn note_rules(&mut self, study: &Study) {
        let chosen = study.chosen_rules.as_deref().unwrap_or_default();
        self.rules = self.list(chosen, &format!("{FOLDER}/")).map(|list| list.join(","));
    }

    /// The command as typed, but reading the copies.
    pub fn command(&self) -> String {
        let (mut words, mut files) = (Vec::new(), self.words.clone());
        let mut typed = std::env::args_os().skip(1).map(|word| word.to_string_lossy().into_owned());
        words.extend(typed.next());
        while let Some(word) = typed.next() {
            if !word.starts_with("--") {
                let copy = files.iter().position(|(own, _)| *own == word).map(|at| files.remove(at).1);
                words.extend(copy.unwrap_or(Some(word)));
                continue;
            }
            let is_whole = word.contains('=') || ["--exact", "--all", "--"].contains(&word.as_str());
            let value = (!is_whole).then(|| typed.next()).flatten();
            let (option, given) = word.split_once('=').unwrap_or((&word, value.as_deref().unwrap_or_default()));
            let sets_rules = ["--set", "--vary"].contains(&option)
                && given.split('=').next().is_some_and(|key| names::same(key, "rules"));
            if let Some(at) = files.iter().position(|(own, _)| option == "--against" && own == given) {
                words.extend([option.to_owned()].into_iter().chain(files.remove(at).1));
            } else if !(IDLE.contains(&option) || self.rules.is_some() && (option == "--rules" || sets_rules)) {
                words.extend([word.clone()].into_iter().chain(value));
            }
        }
        words.extend(self.rules.iter().flat_map(|list| ["--rules".to_owned(), list.clone()]));
        // Most words need no quotes, and read better without them.
        let is_plain =
            |word: &str| !word.is_empty() && word.chars().all(|c| c.is_ascii_alphanumeric() || "-_./=,:%+".contains(c));
        let for_a_shell = |word: &String| {
            if is_plain(word) { word.clone() } else { shlex::try_quote(word).map_or(word.clone(), Into::into) }
        };
        format!("speedfactor {}", words.iter().map(for_a_shell).collect::<Vec<_>>().join(" "))
    }
}
