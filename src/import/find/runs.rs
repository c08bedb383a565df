//! Runs of labelled passages, and which of them are stat blocks.

use std::ops::Range;

use super::Found;
use super::evidence::{self, Evidence};
use super::passages::Passage;
use crate::import::label::Label;
use crate::import::read::{gives_class, is_a_calling, starts_with_an_alignment};
use crate::import::text::{is_name, is_title, small_words};

/// How many lines of other text may stand among a block's figures, as the foot of a page does.
const MOST_INTRUDERS: usize = 4;

/// Passages that follow each other and repeat no figure.
pub struct Run<'a> {
    all: &'a [Passage],
    pub range: Range<usize>,
}

impl Run<'_> {
    pub fn passages(&self) -> &[Passage] {
        &self.all[self.range.clone()]
    }

    pub fn first(&self) -> &Passage {
        &self.all[self.range.start]
    }

    pub fn labels(&self) -> impl Iterator<Item = Label> + Clone {
        self.passages().iter().flat_map(Passage::labels)
    }

    pub fn is_stacked(&self) -> bool {
        self.passages().iter().filter(|passage| passage.is_stacked).count() > 2
    }

    fn is_block(&self) -> bool {
        evidence::of(self.passages()) > Evidence::None
    }

    /// Whether it is as sure a block as one must be in a bestiary, whose prose is full of leaders and variants.
    fn stands_out(&self) -> bool {
        let first = self.first();
        let has = |labels: &[Label]| self.labels().any(|own| labels.contains(&own));
        let is_whole = has(&[Label::Ac]) && (has(&[Label::Hd, Label::Thac0, Label::Level]) || gives_class(&first.text))
            || has(&[Label::Ac, Label::Hp]) && gives_class(&first.head);
        let above = self.range.start.checked_sub(1).map(|at| &self.all[at].text);
        let is_mid_sentence =
            above.is_some_and(|text| small_words(text) > 3 && text.ends_with(|c: char| c.is_lowercase() || c == ','));
        let ends_in_a_word = first.head.trim_end().ends_with(char::is_alphabetic);
        let is_led_by_a_name =
            small_words(&first.head) < if ends_in_a_word && !first.head.starts_with(char::is_numeric) { 1 } else { 3 };
        let is_set_off = first.text.matches(';').count() > 2;
        let has_title = first.head.is_empty() && above.is_some_and(|text| is_name(text));
        self.is_stacked()
            || !first.is_item
                && (is_whole && (is_set_off || is_led_by_a_name && !is_mid_sentence)
                    || has_title && !first.text.ends_with('.'))
    }

    /// Whether the run gives a figure again that this one has, and so cannot be part of it.
    fn clashes(&self, mut labels: impl Iterator<Item = Label>) -> bool {
        labels.any(|label| {
            (label.is_mark() || matches!(label, Label::Name | Label::Class)) && self.labels().any(|own| own == label)
        })
    }
}

/// Whether the passage is a sentence that happens to start with a label: `Weapons: Most of them favour spears.`
pub fn is_sentence(passage: &Passage) -> bool {
    let is_a_list = passage.labels().next().is_some_and(|label| label.is_list() || label == Label::Description);
    passage.is_stacked && !is_a_list && passage.text.ends_with('.') && small_words(&passage.text) > 3
}

fn run_at(all: &[Passage], start: usize) -> Run<'_> {
    let mut run = Run { all, range: start..start + 1 };
    let mut is_apart = false;
    for (at, next) in all.iter().enumerate().skip(start + 1).take(200) {
        if next.text.is_empty() {
            is_apart = true;
            continue;
        }
        let is_again = |label| label != Label::NoBearing && run.labels().any(|own| own == label);
        let is_named =
            next.labels().any(|label| label == Label::Name) && (is_apart || run.labels().any(Label::is_mark));
        let starts_anew = is_named || is_apart && next.labels().any(is_again);
        // `Name: Wil`, then `Human ranger 3`.
        let tells_its_class =
            run.labels().any(|own| own == Label::Name) && !run.labels().any(Label::is_mark) && is_a_calling(&next.text);
        let tells_its_alignment = !is_apart && starts_with_an_alignment(&next.head) && !gives_class(&next.head);
        if (next.entries.is_empty() || !next.head.is_empty()) && !tells_its_class && !tells_its_alignment
            || starts_anew
            || is_apart && is_sentence(next)
            || run.clashes(next.labels())
        {
            break;
        }
        (run.range.end, is_apart) = (at + 1, false);
    }
    run
}

/// Every run, with those joined that only a few stray lines had parted.
fn runs(all: &[Passage]) -> Vec<Run<'_>> {
    let (mut runs, mut at) = (Vec::<Run>::new(), 0);
    while let Some(passage) = all.get(at) {
        if passage.entries.is_empty()
            && !(passage.heading.is_none() && passage.text.contains([',', '(', ':']) && gives_class(&passage.text))
        {
            at += 1;
            continue;
        }
        let run = run_at(all, at);
        at = run.range.end;
        let joins = |last: &&mut Run| {
            let between = all[last.range.end..run.range.start].iter().filter(|own| !own.text.is_empty());
            let is_stray =
                |own: &Passage| own.heading.is_none() && !(own.text.ends_with('.') && small_words(&own.text) > 3);
            let is_again =
                |label| label == Label::Name || label != Label::NoBearing && last.labels().any(|own| own == label);
            let repeats = run.labels().any(is_again);
            let has_title = || {
                between.clone().next_back().is_some_and(|own| is_title(&own.text) && !own.text.contains([':', '\t']))
            };
            between.clone().count() <= MOST_INTRUDERS
                && between.clone().all(is_stray)
                && !repeats
                && run.first().head.is_empty()
                && !is_sentence(run.first())
                && !is_sentence(last.first())
                && last.passages().last().is_some_and(|own| own.is_stacked)
                && !(has_title()
                    && run.is_block()
                    && (last.is_block() || !last.is_stacked() && run.is_stacked() && has_own_start(&run, last)))
        };
        match runs.last_mut().filter(joins) {
            Some(last) => last.range.end = run.range.end,
            None => runs.push(run),
        }
    }
    runs
}

/// Whether the lines before a block are some other's last, and not its own first.
fn has_own_start(run: &Run, before: &Run) -> bool {
    let line_above = before.range.start.checked_sub(1).map(|at| &run.all[at]);
    !line_above.is_some_and(|above| is_title(&above.text) && above.entries.is_empty())
}

/// The runs that are stat blocks. Text that `is_lone` is known to hold one, so any figure will do.
pub fn blocks<'a>(all: &'a [Passage], is_lone: bool, found: &mut Found) -> Vec<Run<'a>> {
    let runs: Vec<(Evidence, Run)> = runs(all).into_iter().map(|run| (evidence::of(run.passages()), run)).collect();
    let likely = || runs.iter().filter(|(evidence, _)| *evidence > Evidence::None).map(|(_, run)| run);
    let has_blocks = likely().next().is_some();
    let is_bestiary = likely().any(|run| run.is_stacked() && run.labels().any(|own| own == Label::Hd));
    let is_prose = !is_lone && evidence::is_mostly_prose(all, likely().flat_map(Run::passages));
    let (mut blocks, mut in_prose) = (Vec::new(), Vec::new());
    for (evidence, run) in runs {
        let first = run.first();
        // `Aldo, F3` is a character only in the company of others.
        let is_bare_class = || is_title(&first.text) && first.is_named() && gives_class(&first.text);
        let has_a_figure =
            || run.labels().any(|label| label.is_mark() || matches!(label, Label::Class | Label::Damage | Label::Gear));
        let is_kept = match evidence {
            Evidence::None | Evidence::Weak if is_prose => false,
            Evidence::Weak | Evidence::Strong => !is_bestiary || run.stands_out(),
            Evidence::None if has_blocks => !is_bestiary && !is_lone && is_bare_class(),
            Evidence::None => {
                is_lone && blocks.is_empty() && (has_a_figure() || is_bare_class()) && small_words(&first.head) < 7
            }
        };
        if is_kept {
            blocks.push(run);
        } else if evidence > Evidence::None
            || !is_bestiary && is_bare_class()
            || evidence::is_enough(run.labels())
            || run.labels().filter(|own| own.is_mark()).count() > 1
        {
            in_prose.push(format!("line {}", first.line));
        }
    }
    found.not_read("figures among prose, which are not made a combatant", &in_prose);
    blocks
}
