//! A study: a scenario, the rulesets to play it under, the fields to vary, and how to get the odds.

use std::path::Path;
use std::sync::Arc;

use super::{Focus, Question};
use crate::error::{Error, Fault, Place, Result};
use crate::input::{Node, Note};
use crate::message::Message;
use crate::names;
use crate::rules::Ruleset;
use crate::scenario::{self, Axis, Draft, Matchup, OPTION, Staged, same_key};

/// The Dungeon Masters Guide's year.
const DEFAULT_SEED: u64 = 1979;

/// How the odds are got.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Method {
    /// By playing for as long as the answer needs. One round has a million trials. A longer fight is
    /// played until every chance, and every difference of chances, is within half a point; and on, up
    /// to a million trials, while the answer rests on a difference that is still in doubt.
    Auto,
    /// By playing so many trials.
    Trials(u64),
    /// By playing until the 95% interval of every chance, and of every difference of chances, is
    /// within this much either way.
    Margin(f64),
    /// By counting every way that the dice can fall.
    Exact,
}

/// A scenario with everything needed to run it. The crate's front page has an example.
#[derive(Clone, Debug)]
pub struct Study {
    pub(crate) draft: Draft,
    /// The same against other foes, and then each other file against them all. Axes run through them.
    others: Vec<Draft>,
    pub(crate) is_of_files: bool,
    /// Each file's ruleset, where they differ.
    pub(super) own_rules: Vec<Arc<Ruleset>>,
    pub(crate) question: Question,
    pub(crate) judged_by: Option<Focus>,
    pub(crate) axes: Vec<Axis>,
    /// What `worth` weighs besides its own steps.
    pub(super) changes: Vec<Axis>,
    /// `None` for those that the scenario names.
    pub(crate) chosen_rules: Option<Vec<Arc<Ruleset>>>,
    rule_changes: Vec<(String, Node)>,
    pub(super) notes: Vec<Note>,
    pub(crate) method: Method,
    pub(crate) seed: u64,
    pub(crate) threads: usize,
    pub(crate) compared: bool,
    /// Only the order and the spell are of interest.
    pub(crate) is_matchup: bool,
    /// But what each of a few spells does to the attacker is, too.
    pub(crate) shows_gains: bool,
    pub(super) takes_shortcuts: bool,
    loaded: std::sync::OnceLock<Result<Vec<Arc<Ruleset>>>>,
}

/// The part of a key after `rules.`, if it names a ruleset's option.
pub(super) fn option(key: &str) -> Option<&str> {
    key.split_once('.').filter(|(head, _)| head.trim().eq_ignore_ascii_case("rules")).map(|(_, option)| option)
}

/// A scenario that names no ruleset has the default.
fn ruleset_named(text: &str) -> &str {
    if scenario::is_none(&Node::text(text, &Place::Nowhere)) { crate::rules::default_name() } else { text }
}

impl Study {
    /// A study of a scenario, with the rulesets and the `[vary]` table that it gives.
    pub fn new(mut draft: Draft) -> Result<Self> {
        let axes = draft.take_axes()?;
        let mut study = Self {
            draft,
            others: Vec::new(),
            is_of_files: false,
            own_rules: Vec::new(),
            question: Question::Odds,
            judged_by: None,
            axes: Vec::new(),
            changes: Vec::new(),
            chosen_rules: None,
            rule_changes: Vec::new(),
            notes: Vec::new(),
            method: Method::Auto,
            seed: DEFAULT_SEED,
            threads: 0,
            compared: false,
            is_matchup: false,
            shows_gains: false,
            takes_shortcuts: true,
            loaded: Default::default(),
        };
        for axis in axes {
            study = study.with_axis(axis)?;
        }
        Ok(study)
    }

    /// A study of one attacker against one caster.
    pub fn matchup(matchup: &Matchup) -> Result<Self> {
        let Staged { draft, axes, notes, shows_gains } = matchup.draft()?;
        Ok(Self { axes, notes, is_matchup: true, shows_gains, ..Self::new(draft)? })
    }

    /// Looks among these files for the rulesets that are named from here on.
    pub fn files(mut self, files: Arc<dyn crate::Files>) -> Self {
        self.draft.files = files;
        self
    }

    /// Plays it under these rulesets instead: names or files with commas between, or `all`.
    pub fn rules(self, list: &str) -> Result<Self> {
        let list = Node::text(list, &Place::option(format!("--rules {list}")));
        let rulesets = scenario::rulesets(&list, &*self.draft.files, Path::new(""))?;
        Ok(self.rulesets(rulesets))
    }

    /// Plays it under these rulesets instead.
    pub fn rulesets(self, rulesets: Vec<Arc<Ruleset>>) -> Self {
        Self {
            chosen_rules: Some(rulesets).filter(|rulesets| !rulesets.is_empty()),
            own_rules: Vec::new(),
            loaded: Default::default(),
            ..self
        }
    }

    /// Changes one field: `distance`, `Mage.ac` or `rules.casting.spoiled_by`. With `none` it is left out, and
    /// `option` chooses one of the scenario's named options.
    pub fn set(mut self, key: &str, value: &str) -> Result<Self> {
        let place = Place::option(format!("--set {key}={value}"));
        let node = Node::typed(value, &place);
        if let Some(axis) = self.options_called(key, &place)? {
            return Ok(self.axes[axis].narrow(value, &place).map(|()| self)?);
        }
        self.note_overruled(key);
        self.axes.retain(|axis| !same_key(&axis.key, key));
        self.loaded = Default::default();
        match option(key) {
            Some(option) => self.rule_changes.push((option.to_owned(), node)),
            None if same_key(key, "rules") => return self.rules(ruleset_named(value)),
            None => {
                // A combatant may be in only one of the files, or of the bands of foes.
                let outcomes: Vec<Result<()>> = self.drafts_mut().map(|draft| draft.set(key, node.clone())).collect();
                outcomes.into_iter().reduce(Result::or).unwrap_or(Ok(()))?
            }
        }
        Ok(self)
    }

    /// The axis of named options that a key means: `Aldric.option`, or `option` for the first.
    fn options_called(&self, key: &str, place: &Place) -> Result<Option<usize>> {
        let (whose, field) = key.rsplit_once('.').unwrap_or(("", key));
        if !names::same(&names::singular(field.trim()), OPTION) {
            return Ok(None);
        }
        let all = || self.axes.iter().enumerate().filter(|(_, axis)| axis.is_of_options);
        let named = all().find(|(_, axis)| same_key(axis.key.rsplit_once('.').map_or("", |(own, _)| own), whose));
        let known: Vec<&str> = all().map(|(_, axis)| axis.name.as_str()).collect();
        let fault = || match known[..] {
            [] => place
                .fault("the scenario has no named options", "give it some, under a heading such as [options.Fighter]"),
            _ => place.fault(format!("{whose} has no named options"), names::choices(key, &known)),
        };
        Ok(Some(named.or(all().next().filter(|_| whose.is_empty())).ok_or_else(fault)?.0))
    }

    /// Says so if a named option gives the field its own value.
    fn note_overruled(&mut self, key: &str) {
        for axis in self.axes.iter().filter(|axis| axis.is_of_options) {
            let sets_it = |at: &usize| axis.changes(*at).iter().any(|(own, _)| same_key(own, key));
            let those: Vec<String> =
                (0..axis.values.len()).filter(sets_it).map(|at| format!("\"{}\"", axis.values[at].0)).collect();
            let note = format!("{key} stays as the option gives it in {}", names::listed(&those, "and"));
            self.notes.extend((!those.is_empty()).then(|| Note::new("", note)));
        }
    }

    /// Plays the fight without an ability or spell, or with `all`, without any that is not simulated.
    /// The results say so.
    pub fn leave_out(mut self, name: &str) -> Self {
        let node = Node::text(name, &Place::option(format!("--leave-out \"{name}\"")));
        self.drafts_mut().for_each(|draft| draft.leave_out(node.clone()));
        self
    }

    /// Adds an axis: a field as for [`Study::set`], and a range such as `1..10` or a comma list.
    /// For `option`, the list keeps some of the scenario's named options. After [`Study::worth`], each value is
    /// one more change to weigh.
    pub fn vary(mut self, key: &str, values: &str) -> Result<Self> {
        let place = Place::option(format!("--vary {key}={values}"));
        if let Some(axis) = self.options_called(key, &place)? {
            return Ok(self.axes[axis].narrow(values, &place).map(|()| self)?);
        }
        self.note_overruled(key);
        let values = Node::text(values, &place);
        let combatants: Vec<String> = self.drafts().flat_map(Draft::names).collect();
        let mut axis = Axis::read_among(key, &values, &combatants)?;
        if matches!(self.question, Question::Worth { .. }) && !same_key(key, "rules") {
            self.notes.append(&mut axis.notes);
            self.changes.push(axis);
            return Ok(self);
        }
        self.with_axis(axis)
    }

    /// Adds a second side to a scenario that has one: monsters or a stat block, each after any number
    /// or range or dice, as in `6 gnolls and an ogre`, `1..30 orcs` or `2d4 gnolls`.
    /// The name of a `.toml` file adds everyone in it. With `then`, or in an adventure, each band is a further encounter.
    /// With `or` between any of these, each is played by itself, and the results gain the axis `foes`.
    pub fn against(self, foes: &str) -> Result<Self> {
        self.with_foes(foes, false)
    }

    /// Asks how many of some foes make an even fight. They are named as for [`Study::against`] but
    /// with no number, or are already in the scenario. `chance` asks for other odds than even.
    ///
    /// The results have a row for each number that was tried; [`Results::even_numbers`](crate::Results::even_numbers) has the answer.
    pub fn even(self, foes: &str, chance: Option<f64>) -> Result<Self> {
        let study = self.with_foes(foes, true)?;
        if study.drafts().any(|draft| draft.uncounted.is_empty()) {
            let place = Place::option(format!("--against \"{foes}\""));
            let mend = Message::with_flags("leave out the number that is to be found", ", as in --against orcs");
            return Err(place.fault("every kind of foe already has its number", mend).into());
        }
        Ok(Self { question: Question::Even { chance, counted: super::Counted::of(&study) }, ..study })
    }

    /// Asks which first-round declaration is best for a combatant. The results gain the axis
    /// `choice`, the best first, and each row's difference is from the best. Of an adventure, ask for `rest`.
    ///
    /// For a side, the choices are the side as it is, from which differences are taken, and then the best orders
    /// that were found, if any do better. [`Results::orders`](crate::Results::orders) has them as fields.
    pub fn best(self, who: &str) -> Self {
        Self { question: Question::Best { who: who.to_owned() }, ..self }
    }

    /// Asks what each small change to a combatant, or to all of a side, is worth. The results gain the axis
    /// `change`, and each row's difference is from `no change`.
    pub fn worth(self, who: &str) -> Self {
        Self { question: Question::Worth { who: who.to_owned() }, ..self }
    }

    /// The figure that [`Study::best`], [`Study::worth`] and [`Study::even`] go by, and whose difference a
    /// comparison plays on to tell, in place of the side's wins.
    pub fn judged_by(self, metric: Focus) -> Self {
        Self { judged_by: Some(metric), ..self }
    }

    fn with_foes(mut self, text: &str, are_to_be_counted: bool) -> Result<Self> {
        if !self.others.is_empty() {
            return Err(
                Fault::new("the study has its foes already", "name them all at once, before any comparison").into()
            );
        }
        let (mut drafts, axes) = self.draft.against(text, are_to_be_counted)?;
        (self.draft, self.others) = (drafts.remove(0), drafts);
        axes.into_iter().try_fold(self, Self::with_axis)
    }

    /// Compares it with another scenario on the same dice. The results gain the axis `scenario`.
    pub fn compare_with(mut self, other: Self) -> Result<Self> {
        let refuse = |cause: &str, mend: &str| Err(Fault::new(cause, mend).into());
        if other.is_of_files {
            return refuse("one comparison cannot be compared with another", "add each of its scenarios in turn");
        }
        if self.draft.is_an_adventure() != other.draft.is_an_adventure() {
            return refuse(
                "an adventure cannot be compared with a single fight",
                "make the fight's foes an [[encounter]]",
            );
        }
        let mut labels = self.files_axis().map_or(vec![self.draft.name().to_owned()], |nth| {
            self.axes.remove(nth).values.into_iter().map(|(label, _)| label).collect()
        });
        let varied = |study: &Self| -> Vec<(String, Vec<String>)> {
            let value = |axis: &Axis, (label, node): &(String, Node)| match axis.is_of_options {
                true => format!("{label} = {node}"),
                false => label.clone(),
            };
            let whole =
                |axis: &Axis| (names::squash(&axis.key), axis.values.iter().map(|own| value(axis, own)).collect());
            study.axes.iter().map(whole).collect()
        };
        if varied(&self) != varied(&other) {
            return refuse(
                "the two files vary different things",
                "give both the same [vary] table and options, or neither",
            );
        }
        let [ours, theirs] = [&self, &other].map(Self::unchanged_rules);
        let (ours, theirs) = (ours?, theirs?);
        let texts = |all: &[Arc<Ruleset>]| all.iter().map(|own| own.to_toml()).collect::<Vec<_>>();
        match (&ours[..], &theirs[..]) {
            _ if texts(&ours) == texts(&theirs) && self.own_rules.is_empty() => {}
            ([ours], [theirs]) => {
                self.own_rules.resize(labels.len(), ours.clone());
                self.own_rules.push(theirs.clone());
            }
            _ => {
                return Err(Fault::new(
                    "the two files list different rulesets",
                    Message::with_flags("choose for both", " with --rules"),
                )
                .into());
            }
        }
        labels.push(other.draft.name().to_owned());
        self.others.extend([other.draft].into_iter().chain(other.others));
        Draft::agree_on_sides(self.drafts_mut().collect());
        self.axes.push(Axis::of_drafts("scenario", names::told_apart(labels.iter().map(String::as_str))));
        Ok(Self { is_of_files: true, compared: true, ..self })
    }

    /// The axis that runs through the files of a comparison.
    pub(crate) fn files_axis(&self) -> Option<usize> {
        self.axes.iter().rposition(Axis::is_of_drafts).filter(|_| self.is_of_files)
    }

    /// The figure that the scenario itself leads with.
    pub(crate) fn own_focus(&self) -> Result<Option<Focus>> {
        self.draft.metric().map(|node| Focus::at(&node.scalar().unwrap_or_default(), &node.place)).transpose()
    }

    pub(crate) fn drafts(&self) -> impl Iterator<Item = &Draft> {
        [&self.draft].into_iter().chain(&self.others)
    }

    fn drafts_mut(&mut self) -> impl Iterator<Item = &mut Draft> {
        [&mut self.draft].into_iter().chain(&mut self.others)
    }

    fn with_axis(mut self, mut axis: Axis) -> Result<Self> {
        if same_key(&axis.key, "rules") {
            let labels: Vec<&str> = axis.values.iter().map(|(label, _)| ruleset_named(label)).collect();
            return self.rules(&labels.join(","));
        }
        self.notes.append(&mut axis.notes);
        match self.axes.iter_mut().find(|old| same_key(&old.key, &axis.key)) {
            Some(old) => *old = axis,
            None => self.axes.push(axis),
        }
        Ok(self)
    }

    /// How the odds are got; [`Method::Auto`] by default.
    pub fn method(self, method: Method) -> Self {
        Self { method, ..self }
    }

    /// The seed of the dice.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// How many threads to use; every core by default. It never changes a result.
    ///
    /// Without the `native` feature no pool is built, and the study runs in rayon's current one.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads, ..self }
    }

    /// For tests: plays every trial by the plain rules alone. It never changes a result.
    #[doc(hidden)]
    pub fn without_shortcuts(self) -> Self {
        Self { takes_shortcuts: false, ..self }
    }

    /// Adds each ruleset's difference from the first, on the same dice. A lone ruleset that was
    /// chosen is compared with the scenario's own. With one ruleset, the differences are along the
    /// last thing that varies.
    pub fn compare(self) -> Result<Self> {
        let varies_rules = self.axes.iter().any(|axis| option(&axis.key).is_some());
        let study = match (self.chosen_rules.as_deref(), varies_rules) {
            (Some([lone]), false) if !self.is_of_files => {
                let own = self.draft.rulesets()?.remove(0);
                let pair = if own.name == lone.name { vec![own] } else { vec![own, lone.clone()] };
                self.rulesets(pair)
            }
            _ => self,
        };
        Ok(Self { compared: true, ..study })
    }

    fn unchanged_rules(&self) -> Result<Vec<Arc<Ruleset>>> {
        self.chosen_rules.clone().map_or_else(|| self.draft.rulesets(), Ok)
    }

    /// A ruleset with any options that were set.
    pub(super) fn changed(&self, ruleset: Arc<Ruleset>) -> Result<Arc<Ruleset>> {
        self.rule_changes.iter().try_fold(ruleset, |ruleset, (key, node)| ruleset.with(key, node.clone()))
    }

    /// The rulesets, with any options that were set.
    pub(crate) fn loaded_rules(&self) -> Result<&[Arc<Ruleset>]> {
        let load = || self.unchanged_rules()?.into_iter().map(|ruleset| self.changed(ruleset)).collect();
        self.loaded.get_or_init(load).as_deref().map_err(Error::clone)
    }

    /// The options that were set, as typed.
    pub(crate) fn rule_changes(&self) -> Vec<String> {
        self.rule_changes
            .iter()
            .map(|(key, node)| format!("{key} = {}", node.scalar().unwrap_or(node.to_string())))
            .collect()
    }
}
