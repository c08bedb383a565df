//! The library's enums as options' values, so that the library itself needs no clap.

use clap::ValueEnum;
use clap::builder::PossibleValue;

use crate::report::{ChartKind, Format};

/// Gives each variant its name, aliases and help. One that is left out does not compile.
macro_rules! choices {
    ($kind:ty { $($variant:ident: $name:literal $(| $alias:literal)* => $help:literal,)* }) => {
        impl ValueEnum for $kind {
            fn value_variants<'a>() -> &'a [Self] {
                &[$(Self::$variant),*]
            }

            fn to_possible_value(&self) -> Option<PossibleValue> {
                Some(match self {
                    $(Self::$variant => PossibleValue::new($name)$(.alias($alias))*.help($help),)*
                })
            }
        }
    };
}

choices!(Format {
    Table: "table" => "For reading in a terminal",
    Csv: "csv" => "Every row of the results",
    Json: "json" => "Every row of the results",
    Markdown: "markdown" | "md" => "For a blog or a chat",
    Html: "html" => "A fragment for a blog",
    Bbcode: "bbcode" => "For a forum that has tables",
    Text: "text" => "Fixed width and plain ASCII rules, for a forum's code box",
});

choices!(ChartKind {
    Bars: "bars" | "bar" => "Bars with intervals",
    Lines: "lines" | "line" => "One line a ruleset along an axis; marks an even fight",
    Heatmap: "heatmap" => "Two axes, with small multiples for a third",
    Difference: "difference" | "diff" | "diverging" => "How each ruleset differs from the first",
    Dice: "dice" | "grid" | "initiative" => "Who goes first on each fall of the initiative dice",
    Outcomes: "outcomes" | "stacked" => "Stacked bars of win, rout, draw and loss",
    Ranking: "ranking" | "rank" | "averages" => "Spells, weapons or options by their average against several foes",
    Day: "day" | "adventure" => "An adventure, from encounter to encounter",
    Length: "length" | "histogram" | "distribution" => "How many rounds the fight lasts",
});
