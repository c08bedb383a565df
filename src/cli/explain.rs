//! `explain`.

use super::arguments::Explain;
use super::patience::{watch, watch_reading};
use super::{print, tell_notes, tell_written};
use crate::error::Result;
use crate::{Draft, Focus, Format, Replay, Study};

pub fn explain(explain: &Explain) -> Result<()> {
    let draft = watch_reading(&explain.scenario, || Draft::load(&explain.scenario))?;
    let study = explain.dice.apply(explain.setup.apply(Study::new(draft)?)?);
    explain.output.out.as_deref().map(Replay::check_folder).transpose()?;
    let rounds: Vec<Vec<i64>> = explain.rounds.iter().map(|faces| faces.0.clone()).collect();
    let replay = watch(if explain.find.is_some() { "searching" } else { "working" }, |_| match &explain.find {
        _ if !rounds.is_empty() => {
            study.explain_dice(&rounds, explain.surprise_dice.as_ref().map(|faces| &faces.0[..]))
        }
        Some(metric) => study.explain_trial(study.find(&Focus::new(metric)?)?),
        None => study.explain_trial(explain.trial.unwrap_or(1)),
    })?;
    let save = |folder| watch("writing the report", |_| replay.save(folder, &explain.output.layout(None)?));
    let written = explain.output.out.as_deref().map(save).transpose()?;
    // The account itself has a line for each note.
    if matches!(explain.output.format, Format::Csv | Format::Json) {
        tell_notes(&replay.omissions);
        tell_notes(&replay.notes);
    }
    print(&replay.render(explain.output.format))?;
    explain.output.out.iter().zip(written).for_each(|(folder, paths)| tell_written(folder, &paths));
    Ok(())
}
