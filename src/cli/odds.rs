//! `run`, `compare`, `best`, `worth`, `even`, `matchup` and `chart`.

use super::arguments::{self, Dice, Odds, Output, Setup, Subject};
use super::inputs::Inputs;
use super::patience::watch;
use super::{print_from, tell_notes, tell_written};
use crate::error::{Fault, Result};
use crate::names;
use crate::report::Layout;
use crate::simulate::{Focus, Method};
use crate::{Draft, Matchup, Results, Study};

impl Setup {
    /// What several `--against` options say together.
    fn foes(&self) -> Option<String> {
        Some(self.against.join("\n\n")).filter(|_| !self.against.is_empty())
    }

    pub fn apply(&self, study: Study) -> Result<Study> {
        self.apply_but_for_foes(self.foes().iter().try_fold(study, |study, foes| study.against(foes))?)
    }

    fn apply_but_for_foes(&self, mut study: Study) -> Result<Study> {
        study = self.leave_out.iter().fold(study, |study, name| study.leave_out(name));
        if !self.rules.is_empty() {
            study = study.rules(&self.rules.join(","))?;
        }
        self.set.iter().try_fold(study, |study, (field, value)| study.set(field, value))
    }
}

impl Dice {
    pub fn apply(&self, study: Study) -> Study {
        let seed = self.seed.unwrap_or(study.seed);
        study.seed(seed).threads(self.threads.unwrap_or(0))
    }
}

impl Output {
    pub fn layout(&self, subject: Option<&Subject>) -> Result<Layout> {
        Ok(Layout {
            interface: crate::Interface::default(),
            title: self.title.clone(),
            metric: subject.and_then(|subject| subject.metric.as_deref()).map(Focus::new).transpose()?,
            chart: subject.and_then(|subject| subject.chart),
            style: crate::charts::Style { theme: self.theme, size: self.size },
            all: subject.is_some_and(|subject| subject.all),
        })
    }
}

impl Odds {
    fn apply(&self, study: Study) -> Result<Study> {
        self.apply_but_for_setup(self.setup.apply(study)?)
    }

    fn apply_but_for_setup(&self, study: Study) -> Result<Study> {
        if let Some((field, _)) = self
            .vary
            .iter()
            .enumerate()
            .find(|(nth, (field, _))| self.vary[..*nth].iter().any(|(other, _)| other.eq_ignore_ascii_case(field)))
            .map(|(_, pair)| pair)
        {
            return Err(Fault::new(
                format!("{field} is varied twice"),
                "give all its values in one --vary, with commas between",
            )
            .into());
        }
        let study = self.vary.iter().try_fold(study, |study, (field, values)| study.vary(field, values))?;
        let method = self
            .trials
            .map(Method::Trials)
            .or(self.margin.map(Method::Margin))
            .or(self.exact.then_some(Method::Exact))
            .unwrap_or(study.method);
        let focus = self.subject.metric.as_deref().map(Focus::new).transpose()?;
        Ok(focus.into_iter().fold(self.dice.apply(study).method(method), Study::judged_by))
    }

    fn play(&self, study: &Study, mut inputs: Inputs) -> Result<()> {
        let layout = self.output.layout(Some(&self.subject))?;
        let checked = self.output.out.as_deref().map(Results::check_folder).transpose()?;
        if checked.is_none() && (layout.chart.is_some() || layout.style.size.is_some()) {
            return Err(Fault::new("a chart needs a folder to be written in", "add --out, as in --out my-chart").into());
        }
        self.setup.against.iter().try_for_each(|foes| inputs.load_foes(foes, study))?;
        let mut results = watch("working", |progress| study.run_with_progress(progress))?;
        inputs.note_rules(study);
        results.about.command = Some(inputs.command());
        results.about.inputs = inputs.files;
        results.about.title = layout.title.clone().unwrap_or(results.about.title);
        results.about.focus = layout.metric.clone().or(results.about.focus);
        let text = watch("laying out the answer", |_| results.spool(self.output.format, &layout))?;
        tell_notes(results.notes());
        match results.details() {
            details if layout.all => tell_notes(details),
            [] => {}
            details => {
                let place = if study.is_matchup { "--all" } else { "`speedfactor check`" };
                tell_notes(&[format!("{place} gives {}", names::counted(details.len(), "lesser note"))]);
            }
        }
        print_from(text)?;
        if let Some((folder, checked)) = self.output.out.as_ref().zip(checked) {
            let (paths, skipped) = watch("writing the report", |_| results.save_in(checked, &layout))?;
            tell_notes(&skipped);
            tell_written(folder, &paths);
        }
        Ok(())
    }
}

pub fn run(run: &arguments::Run) -> Result<()> {
    let mut inputs = Inputs::default();
    let study = run.odds.apply(Study::new(inputs.load(&run.scenario)?)?)?;
    run.odds.play(&study, inputs)
}

pub fn compare(arguments::Compare { files, odds }: &arguments::Compare) -> Result<()> {
    let (mut inputs, mut rules) = (Inputs::default(), odds.setup.rules.clone());
    let mut drafts = vec![inputs.load(&files[0])?];
    for file in &files[1..] {
        if Draft::is_ruleset(file) {
            inputs.moves_to_rules(file);
            rules.push(file.clone());
        } else {
            drafts.push(inputs.load(file)?);
        }
    }
    let study = |draft: Draft| {
        let study = odds.apply(Study::new(draft)?)?;
        if rules.len() > odds.setup.rules.len() { study.rules(&rules.join(",")) } else { Ok(study) }
    };
    let first = study(drafts.remove(0))?;
    let all = drafts.into_iter().try_fold(first, |all, draft| all.compare_with(study(draft)?))?;
    odds.play(&all.compare()?, inputs)
}

pub fn best(arguments::About { who, run }: &arguments::About) -> Result<()> {
    let mut inputs = Inputs::default();
    let study = run.odds.apply(Study::new(inputs.load(&run.scenario)?)?)?;
    run.odds.play(&study.best(who), inputs)
}

pub fn worth(arguments::About { who, run }: &arguments::About) -> Result<()> {
    let mut inputs = Inputs::default();
    let study = run.odds.apply(Study::new(inputs.load(&run.scenario)?)?.worth(who))?;
    run.odds.play(&study, inputs)
}

pub fn even(arguments::Even { chance, run }: &arguments::Even) -> Result<()> {
    let (mut inputs, odds) = (Inputs::default(), &run.odds);
    let none =
        || Fault::new("`even` needs foes to count", "name a monster, or a group of the scenario: --against orcs");
    let study = Study::new(inputs.load(&run.scenario)?)?.even(&odds.setup.foes().ok_or_else(none)?, *chance)?;
    let study = odds.apply_but_for_setup(odds.setup.apply_but_for_foes(study)?)?;
    odds.play(&study, inputs)
}

pub fn matchup(typed: &arguments::Matchup) -> Result<()> {
    let study = typed.odds.apply(Study::matchup(&Matchup {
        weapon: typed.weapon.clone(),
        missile: typed.missile.clone(),
        speed: typed.speed.clone(),
        monster: typed.monster.clone(),
        statblock: typed.statblock.clone(),
        spell: typed.spell.clone(),
        casting_time: typed.casting_time.clone(),
        class: typed.class.clone(),
        level: typed.level.clone(),
        distance: typed.distance.clone(),
    })?)?;
    let several = study.loaded_rules()?.len() > 1;
    typed.odds.play(&if several { study.compare()? } else { study }, Inputs::default())
}

pub fn chart(chart: &arguments::Chart) -> Result<()> {
    let layout = chart.output.layout(Some(&chart.subject))?;
    let beside = if chart.results.is_dir() { Some(chart.results.as_path()) } else { chart.results.parent() };
    let folder =
        chart.output.out.as_deref().or(beside).filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(".".as_ref());
    let (text, (paths, skipped)) = watch("drawing", |_| -> Result<_> {
        let results = Results::load(&chart.results)?;
        Ok((results.spool(chart.output.format, &layout)?, results.redraw(folder, &layout)?))
    })?;
    print_from(text)?;
    tell_notes(&skipped);
    tell_written(folder, &paths);
    Ok(())
}
