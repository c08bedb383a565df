//! Where a scenario's parts are spoken of by name: in targets, under `[vary]` and `[options]`, in its settings,
//! and in what is asked of it.

use serde::{Deserialize, Serialize};
use speedfactor::{Metric, same_name};
use toml_edit::{InlineTable, Item, Table, TableLike, Value};
use tsify::Tsify;

use super::options::Options;
use super::sheet::{ENCOUNTER, Sheet, with_list};
use crate::text::{get, set, take, texts, values_of};

const VARY: &str = "vary";
/// A target that leaves it to default play.
const ANY_TARGET: &str = "auto";

/// The controls over the answer that name a member, a side or an encounter. Each is empty for the usual one.
#[derive(Default, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Asked {
    metric: String,
    judged_by: String,
    against: String,
    chooser: String,
    weighed: String,
    swept: String,
}

impl Asked {
    pub fn rename(&mut self, old: &str, new: Option<&str>) {
        for who in [&mut self.against, &mut self.chooser, &mut self.weighed].into_iter().filter(|who| *who == old) {
            *who = new.unwrap_or_default().to_owned();
        }
    }
}

fn flattened(prefix: &str, table: &dyn TableLike) -> Vec<(String, Value)> {
    let each = |(key, item): (&str, &Item)| match item.as_table_like() {
        Some(inner) => flattened(&format!("{prefix}{key}."), inner),
        None => item.as_value().map(|value| (format!("{prefix}{key}"), value.clone())).into_iter().collect(),
    };
    table.iter().flat_map(each).collect()
}

fn varied(file: &Table) -> Vec<(String, Value)> {
    get(file, VARY).and_then(Item::as_table_like).map_or(Vec::new(), |table| flattened("", table))
}

pub fn axes(file: &Table) -> Vec<(String, String)> {
    varied(file).into_iter().map(|(key, values)| (key, texts(&values).join(", "))).collect()
}

/// Whether an axis is of this key, after any of some paths such as `Orcs.`.
pub fn is_axis_of(axis: &str, paths: &[String], key: &str) -> bool {
    let is_it = |whole: String| {
        let (ours, theirs) = (whole.split('.'), axis.split('.'));
        ours.clone().count() == theirs.clone().count() && ours.zip(theirs).all(|(a, b)| a == b || same_name(a, b))
    };
    paths.iter().any(|path| is_it(format!("{path}{key}")))
}

/// Gives each axis another key, or takes it out.
pub fn change_axes(file: &mut Table, change: impl Fn(&str) -> Option<String>) {
    let all = varied(file);
    if all.iter().all(|(key, _)| change(key).as_ref() == Some(key)) {
        return;
    }
    take(file, VARY);
    let kept: Table = all.into_iter().filter_map(|(key, values)| Some((change(&key)?, values))).collect();
    if !kept.is_empty() {
        file.insert(VARY, Item::Table(kept));
    }
}

/// Some names with a mark between, with one of them changed. `None` if that one is among them, and is no more.
fn replaced(whole: &str, mark: char, old: &str, new: Option<&str>) -> Option<String> {
    let parts: Vec<&str> = whole.split(mark).collect();
    // A name may itself hold the mark.
    let width = old.split(mark).count();
    let names =
        if mark == '.' { 0..parts.len().saturating_sub(width) } else { 1..(parts.len() + 1).saturating_sub(width) };
    match names.into_iter().find(|&at| same_name(&parts[at..at + width].join(&mark.to_string()), old)) {
        Some(at) => Some([&parts[..at], &[new?], &parts[at + width..]].concat().join(&mark.to_string())),
        None => Some(whole.to_owned()),
    }
}

impl Sheet {
    /// Orders to strike at someone follow it to a new name, or lapse.
    pub fn retarget(&mut self, old: &str, new: Option<&str>) {
        let followed = |targets: Vec<String>| {
            let now = |own: &String| if same_name(own, old) { new.unwrap_or(ANY_TARGET) } else { own }.to_owned();
            targets.iter().any(|own| same_name(own, old)).then(|| targets.iter().map(now).collect::<Vec<_>>())
        };
        self.each_member(|member| {
            if let Some(targets) = values_of(member, "target").and_then(followed) {
                let is_an_order = targets.iter().any(|own| own != ANY_TARGET);
                set(member, "target", if is_an_order { &targets[..] } else { &[] });
            }
        });
        self.change_options(|all| {
            let fields = all.iter_mut().flat_map(|own| &mut own.fields).flat_map(InlineTable::iter_mut);
            for (_, own) in fields.filter(|(key, _)| key.ends_with(".target")) {
                *own = followed(texts(own)).map_or(own.clone(), Value::from_iter);
            }
        });
    }

    /// A side that always wins the dice does so under its new name.
    pub fn rename_in_initiative(&mut self, old: &str, new: &str) {
        let follow = |table: &mut Table| {
            if values_of(table, "wins_initiative").is_some_and(|own| same_name(&own.concat(), old)) {
                set(table, "wins_initiative", &[new]);
            }
        };
        follow(&mut self.file);
        with_list(&mut self.file, ENCOUNTER, |all| all.iter_mut().for_each(follow));
    }

    pub fn rename_in_axes(&mut self, old: &str, new: Option<&str>) {
        let renamed = |key: &str| replaced(key, '.', old, new);
        change_axes(&mut self.file, renamed);
        self.asked.swept = renamed(&self.asked.swept).unwrap_or_default();
        self.change_options(|all| {
            let is_its = |own: &Options| own.whose.as_ref().is_some_and(|whose| same_name(whose, old));
            all.retain(|own| new.is_some() || !is_its(own));
            all.iter_mut().filter(|own| is_its(own)).for_each(|own| own.whose = new.map(str::to_owned));
            for fields in all.iter_mut().flat_map(|own| &mut own.fields) {
                *fields = fields.iter().filter_map(|(key, own)| Some((renamed(key)?, own.clone()))).collect();
            }
        });
    }

    /// A side and a member may share a name, and then the figure tells which is meant.
    pub fn rename_in_metric(&mut self, old: &str, new: Option<&str>, is_meant: impl Fn(Metric) -> bool) {
        let is_its = |figure: &str| figure.split(':').next().and_then(Metric::named).is_some_and(&is_meant);
        let figure = values_of(self.file.as_table(), "metric").unwrap_or_default().concat();
        if is_its(&figure) {
            set(&mut self.file, "metric", replaced(&figure, ':', old, new).as_slice());
        }
        for figure in [&mut self.asked.metric, &mut self.asked.judged_by].into_iter().filter(|own| is_its(own)) {
            *figure = replaced(figure, ':', old, new).unwrap_or_default();
        }
    }
}
