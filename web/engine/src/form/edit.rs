//! What the form's controls do to the scenario's text.

use serde::{Deserialize, Serialize};
use speedfactor::{Draft, catalogue, folded_name, same_name, unused_name};
use toml_edit::Table;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::wasm_bindgen;

use super::mentions::{Asked, change_axes, is_axis_of};
use super::options::Options;
use super::sheet::{COMBATANT, ENCOUNTER, Sheet, gone, put_list, with_list};
use super::{Form, Owner, form, notes};
use crate::problem::{Refusal, Result, sent};
use crate::text::{NOTHING, parse, set, take, texts, values_of};

/// A side that is being added to, or the foes of one encounter. The leading side is the one whose odds are told first.
#[derive(Deserialize, Tsify)]
pub struct Side {
    pub name: String,
    pub leads: bool,
    pub encounter: Option<usize>,
}

/// How a member is to begin the fight, as an answer gives it.
#[derive(PartialEq, Serialize, Deserialize, Tsify)]
pub struct Order {
    pub who: String,
    /// Each is a line of TOML.
    pub fields: Vec<String>,
}

#[derive(Deserialize, Tsify)]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum Edit {
    /// With no values the key is taken out. It is no longer varied.
    Set {
        owner: Owner,
        key: String,
        values: Vec<String>,
    },
    /// A monster or a class.
    Add {
        side: Side,
        name: String,
    },
    Remove {
        member: usize,
    },
    Move {
        member: usize,
        side: Side,
    },
    /// The number of all who have a name, as an even fight finds it.
    Count {
        name: String,
        count: usize,
    },
    Order {
        orders: Vec<Order>,
    },
    /// One named option is written into the fight, and the rest of its table are dropped.
    KeepOption {
        table: usize,
        name: String,
    },
    /// What was not read of its stat block has been seen to.
    Forget {
        member: usize,
    },
    RenameSide {
        side: usize,
        name: String,
    },
    StopVarying {
        key: String,
    },
    /// A fight becomes an adventure, whose first encounter it is.
    AddEncounter {
        party: String,
    },
    RemoveEncounter {
        at: usize,
    },
    /// It changes places with the one before.
    RaiseEncounter {
        at: usize,
    },
}

/// A fight after an edit, and what is then asked of it.
#[derive(Serialize, Tsify)]
pub struct Edited {
    text: String,
    asked: Asked,
}

fn is_of(table: &Table, side: &str) -> bool {
    values_of(table, "side").is_some_and(|own| folded_name(&own.concat()) == folded_name(side))
}

fn newcomer(name: &str) -> Table {
    let is_class = catalogue::classes().iter().any(|class| class.name == name);
    let (mut table, mut called) = (Table::new(), name.to_owned());
    called.get_mut(..1).into_iter().for_each(str::make_ascii_uppercase);
    set(&mut table, "name", &[called]);
    set(&mut table, "side", &["to be given"]);
    set(&mut table, if is_class { "class" } else { "monster" }, &[name]);
    set(&mut table, "level", is_class.then_some("1").as_slice());
    table
}

fn plain_titles(form: &Form) -> [String; 2] {
    let party = form.sides.first().cloned().unwrap_or_default();
    [format!("{}: who wins?", form.sides.join(" against ")), format!("{party}: do they get through?")]
}

impl Sheet {
    /// Puts combatants on a side, each under a name that nobody whom it will meet has.
    pub(super) fn add(&mut self, side: &Side, newcomers: Vec<Table>) -> Result<()> {
        let now = form(&self.text())?;
        let mut taken: Vec<String> = now.names_met_in(side.encounter).cloned().collect();
        self.with_members(side.encounter, |all| {
            for mut table in newcomers {
                let name = unused_name(&super::name_of(&table), taken.iter().map(String::as_str));
                set(&mut table, "name", &[&name]);
                set(&mut table, "side", side.encounter.is_none().then_some(&side.name).as_slice());
                taken.push(name);
                all.push(table);
            }
        })?;
        if side.leads {
            self.lead_with(&side.name);
        }
        Ok(())
    }

    /// The side of the first combatant is the one that leads.
    fn lead_with(&mut self, side: &str) {
        with_list(&mut self.file, COMBATANT, |all| {
            let first = all.iter().position(|own| is_of(own, side));
            first.into_iter().for_each(|at| all[..=at].rotate_right(1));
        });
    }

    /// The text, with a new title in place of one that the user did not write, since "six gnolls" may be eight by now.
    pub(super) fn retitled(mut self, before: &Form) -> Result<Edited> {
        let title = before.settings.values.get("title").map(|title| title.concat());
        let is_built_in = |title: &str| {
            catalogue::scenarios().any(|(name, text)| {
                text.contains(title) && Draft::parse(name, text).is_ok_and(|draft| draft.title() == title)
            })
        };
        if title.is_none_or(|title| plain_titles(before).contains(&title) || is_built_in(&title)) {
            let now = form(&self.text())?;
            set(&mut self.file, "title", &[&plain_titles(&now)[usize::from(!now.encounters.is_empty())]]);
        }
        Ok(self.edited())
    }

    fn edited(mut self) -> Edited {
        Edited { text: self.text(), asked: self.asked }
    }

    fn set_key(&mut self, before: &Form, owner: Owner, key: &str, values: &[String]) -> Result<()> {
        let paths = before.paths(owner)?;
        if self.options.iter().any(|options| options.values(&paths, key).is_some()) {
            let cause = "that differs among the options that are tried in turn";
            return Err(Refusal::new(cause, "first keep only one of them, at the top of the form"));
        }
        match owner {
            Owner::Scenario => set(&mut self.file, key, values),
            Owner::Member { at } => self.with_member(before, at, |all, nth| set(&mut all[nth], key, values))?,
            Owner::Encounter { at } => set(self.encounter(at)?, key, values),
        }
        change_axes(&mut self.file, |axis| (!is_axis_of(axis, &paths, key)).then(|| axis.to_owned()));
        self.follow_names(before, owner)
    }

    /// Whatever spoke of a member or an encounter by its old name takes the new one.
    fn follow_names(&mut self, before: &Form, owner: Owner) -> Result<()> {
        let now = form(&self.text())?;
        let is_taken = match owner {
            Owner::Member { at } if now.members[at].name != before.members[at].name => {
                let own = &now.members[at];
                self.forget_or_rename(&now, &before.members[at].name, Some(&own.name));
                now.names_met_in(own.encounter).filter(|other| folded_name(other) == folded_name(&own.name)).count() > 1
            }
            Owner::Encounter { at } if now.encounters[at].name != before.encounters[at].name => {
                let name = &now.encounters[at].name;
                self.rename_in_axes(&before.encounters[at].name, Some(name));
                now.encounters.iter().filter(|other| folded_name(&other.name) == folded_name(name)).count() > 1
            }
            _ => false,
        };
        if is_taken {
            return Err(Refusal::new("another has that name already", "give each a name of its own"));
        }
        Ok(())
    }

    /// A name that someone still bears is left alone.
    fn forget_or_rename(&mut self, now: &Form, old: &str, new: Option<&str>) {
        if now.members.iter().all(|member| member.name != old) {
            self.retarget(old, new);
            self.asked.rename(old, new);
            self.rename_in_axes(old, new);
            self.rename_in_metric(old, new, |metric| !metric.is_of_a_side());
        }
    }

    /// Clears away what spoke of those who have gone.
    pub(super) fn forget_the_gone(&mut self, before: &Form) -> Result<()> {
        let now = form(&self.text())?;
        before.members.iter().for_each(|member| self.forget_or_rename(&now, &member.name, None));
        Ok(())
    }

    fn recount(&mut self, before: &Form, name: &str, count: usize) -> Result<()> {
        for (at, member) in before.members.iter().enumerate().filter(|(_, member)| member.name == name) {
            self.set_key(before, Owner::Member { at }, "count", &[count.to_string()])?;
            // The search gave its members the listed hit points in turn.
            if let Some(listed) = member.keys.values.get("hp").filter(|hp| hp.len() > 1) {
                let fitted: Vec<&String> = listed.iter().cycle().take(count).collect();
                self.with_member(before, at, |all, nth| set(&mut all[nth], "hp", &fitted))?;
            }
        }
        Ok(())
    }

    fn give(&mut self, before: &Form, Order { who, fields }: &Order) -> Result<()> {
        let at = before.members.iter().position(|member| member.name == *who).ok_or_else(gone)?;
        for (key, own) in parse(&fields.join("\n"))?.iter() {
            self.set_key(before, Owner::Member { at }, key, &own.as_value().map(texts).unwrap_or_default())?;
        }
        Ok(())
    }

    /// A field that has no place in the form, such as a rule, stays behind as the only option.
    fn keep_option(&mut self, before: &Form, table: usize, name: &str) -> Result<()> {
        let mut kept = before.options.get(table).cloned().ok_or_else(gone)?;
        let fields = kept.fields.remove(kept.names.iter().position(|own| own == name).ok_or_else(gone)?);
        self.change_options(|all| drop(all.remove(table)));
        let members = (0..before.members.len()).map(|at| Owner::Member { at });
        let encounters = (0..before.encounters.len()).map(|at| Owner::Encounter { at });
        let all: Vec<Owner> = [Owner::Scenario].into_iter().chain(members).chain(encounters).collect();
        let mut left = fields.clone();
        for (whole, own) in &fields {
            let key = whole.rsplit('.').next().unwrap_or(whole);
            for &owner in &all {
                if is_axis_of(whole, &before.paths(owner)?, key) {
                    self.set_key(before, owner, key, &texts(own))?;
                    left.remove(whole);
                }
            }
        }
        self.change_options(|all| all.push(Options { names: vec![name.to_owned()], fields: vec![left], ..kept }));
        Ok(())
    }

    fn rename_side(&mut self, before: &Form, side: usize, name: &str) -> Result<()> {
        let old = before.sides.get(side).ok_or_else(gone)?;
        let is_taken = before.sides.iter().any(|other| other != old && same_name(other, name));
        if is_taken || name.trim().is_empty() {
            return Err(Refusal::new("each side needs a name of its own", "choose another"));
        }
        for (at, _) in before.members.iter().enumerate().filter(|(_, member)| member.side == side) {
            self.with_member(before, at, |all, nth| set(&mut all[nth], "side", &[name]))?;
        }
        let has_a_namesake = before.members.iter().any(|member| same_name(&member.name, old));
        self.rename_in_metric(old, Some(name), |metric| metric.is_of_a_side() || !has_a_namesake);
        self.rename_in_initiative(old, name);
        self.asked.rename(&format!("side {old}"), Some(&format!("side {}", name.trim())));
        Ok(())
    }

    /// An encounter at the end. The foes of a single fight become the one before it.
    pub(super) fn add_encounters(&mut self, before: &Form, party: &str, more: Vec<Table>) {
        let mut all = Vec::new();
        if before.encounters.is_empty() {
            let mut foes: Vec<Table> =
                with_list(&mut self.file, COMBATANT, |own| own.extract_if(.., |one| !is_of(one, party)).collect());
            foes.iter_mut().for_each(|foe| drop(take(foe, "side")));
            set(&mut self.file, "rounds", NOTHING);
            if !foes.is_empty() {
                all.push(Table::new());
                put_list(&mut all[0], COMBATANT, foes);
            }
        }
        with_list(&mut self.file, ENCOUNTER, |own| own.extend(all.into_iter().chain(more)));
    }

    fn remove_encounter(&mut self, before: &Form, at: usize) -> Result<()> {
        let name = &before.encounters.get(at).ok_or_else(gone)?.name;
        with_list(&mut self.file, ENCOUNTER, |all| all.remove(at));
        self.rename_in_axes(name, None);
        if before.encounters.len() == 1 {
            set(&mut self.file, "rounds", &["all"]);
            self.each_member(|member| set(member, "side", &before.sides[..1]));
        }
        self.forget_the_gone(before)
    }
}

#[wasm_bindgen]
pub fn edit(text: &str, asked: Ts<Asked>, edit: Ts<Edit>) -> Result<Ts<Edited>> {
    let (before, mut sheet) = (form(text)?, Sheet { asked: asked.to_rust()?, ..Sheet::open(text)? });
    match edit.to_rust()? {
        Edit::Set { owner, key, values } => {
            sheet.set_key(&before, owner, &key, &values)?;
            if let Owner::Scenario = owner {
                return sent(sheet.edited());
            }
        }
        Edit::Add { side, name } => sheet.add(&side, vec![newcomer(&name)])?,
        Edit::Remove { member } => {
            sheet.with_member(&before, member, |all, nth| all.remove(nth))?;
            sheet.lead_with(&before.sides[0]);
            sheet.forget_the_gone(&before)?;
        }
        Edit::Move { member, side } => {
            let mut table = sheet.with_member(&before, member, |all, nth| all.remove(nth))?;
            // Its foes are now its friends.
            set(&mut table, "target", NOTHING);
            sheet.retarget(&before.members[member].name, None);
            set(&mut table, "name", &[&before.members[member].name]);
            sheet.lead_with(&before.sides[0]);
            sheet.add(&side, vec![table])?;
        }
        Edit::Count { name, count } => sheet.recount(&before, &name, count)?,
        Edit::Order { orders } => orders.iter().try_for_each(|order| sheet.give(&before, order))?,
        Edit::KeepOption { table, name } => sheet.keep_option(&before, table, &name)?,
        Edit::Forget { member } => {
            sheet.with_member(&before, member, |all, nth| notes::forget_unread(&mut all[nth]))?
        }
        Edit::RenameSide { side, name } => sheet.rename_side(&before, side, &name)?,
        Edit::StopVarying { key } => change_axes(&mut sheet.file, |axis| (axis != key).then(|| axis.to_owned())),
        Edit::AddEncounter { party } => sheet.add_encounters(&before, &party, vec![Table::new()]),
        Edit::RemoveEncounter { at } => sheet.remove_encounter(&before, at)?,
        Edit::RaiseEncounter { at } if (1..before.encounters.len()).contains(&at) => {
            with_list(&mut sheet.file, ENCOUNTER, |all| all.swap(at - 1, at))
        }
        Edit::RaiseEncounter { .. } => return Err(gone()),
    }
    sent(sheet.retitled(&before)?)
}
