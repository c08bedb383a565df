//! HTML: a fragment to paste, and a report that is whole in one file. Maud escapes all text.

use base64::Engine;
use maud::{Markup, html};

use super::formats::Table;
use super::{Drawing, Page};
#[cfg(feature = "native")]
use crate::results::About;

pub fn table(table: &Table) -> Markup {
    let align = |nth: usize| if nth < table.labels { "text-align:left" } else { "text-align:right" };
    html! {
        @if !table.caption.is_empty() { p.caption { (table.caption) } }
        div.scroll style="overflow-x:auto" {
            table {
                thead { tr { @for (nth, cell) in table.header.iter().enumerate() { th scope="col" style=(align(nth)) { (cell) } } } }
                tbody {
                    @for row in &table.rows {
                        tr { @for (nth, cell) in row.iter().enumerate() { td.figure[nth >= table.labels] style=(align(nth)) { (cell) } } }
                    }
                }
            }
        }
    }
}

pub fn fragment(page: &Page, drawings: &[Drawing]) -> Markup {
    let source = |drawing: &Drawing| {
        format!("data:image/svg+xml;base64,{}", base64::engine::general_purpose::STANDARD.encode(&drawing.picture.svg))
    };
    html! {
        @if drawings.is_empty() { h2 { (page.title) } } @else { h1 { (page.title) } }
        p.answer { (page.answer.join(" ")) }
        @for note in page.notes.iter().filter(|_| !drawings.is_empty()) { p { "Note: " (note) } }
        @for drawing in drawings {
            figure.scroll { img src=(source(drawing)) alt=(drawing.alt) width=(drawing.picture.width) height=(drawing.picture.height); }
        }
        @for each in &page.tables { (table(each)) }
        p { small { (page.footer) } }
    }
}

#[cfg(feature = "native")]
pub fn report(page: &Page, drawings: &[Drawing], about: &About) -> String {
    let report = html! {
        (maud::DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (page.title) }
                style { (maud::PreEscaped(include_str!("report.css"))) }
            }
            body {
                main {
                    (fragment(page, drawings))
                    h2 { "Assumptions" }
                    ul { @for note in about.assumptions() { li { (note) } } }
                    h2 { "To reproduce" }
                    p { "With speedfactor " (about.version) ", in this folder:" }
                    @if let Some(command) = &about.command { pre { code { (command) } } }
                    details { summary { "The scenario as it was run" } pre { code { (about.scenario) } } }
                    @for rules in &about.rules {
                        details { summary { "The ruleset " (rules.name) } pre { code { (rules.toml) } } }
                    }
                }
            }
        }
    };
    report.into_string() + "\n"
}
