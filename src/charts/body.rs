//! The figures that each kind of chart shows.

/// What a value measures, and so how it is printed.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Unit {
    /// A probability from 0 to 1, shown as `41.7%`.
    Percent,
    /// A difference of probabilities from -1 to 1, shown in percentage points as `+13.8`.
    Points,
    /// Anything else, such as rounds or hit points.
    Number,
}

/// A value and its interval. `low == high` when the value is exact.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Estimate {
    /// The best estimate.
    pub value: f64,
    /// The bottom of the interval.
    pub low: f64,
    /// The top of the interval.
    pub high: f64,
}

impl Estimate {
    pub(super) fn margin(self) -> f64 {
        (self.high - self.value).max(self.value - self.low)
    }

    /// Whether it is a difference that is within noise.
    pub(super) fn may_be_nothing(self) -> bool {
        self.low < 0.0 && self.high > 0.0
    }

    /// The part that can be drawn: nothing without a finite value, and no unbounded interval.
    pub(super) fn drawable(self) -> Option<Self> {
        let value = self.value;
        let bound = |end: f64| if end.is_finite() { end } else { value };
        value.is_finite().then(|| Self { value, low: bound(self.low).min(value), high: bound(self.high).max(value) })
    }
}

/// The kind of chart, with its figures. Several panels are drawn as small multiples on one scale.
#[derive(Debug, Clone, PartialEq)]
pub enum Body {
    /// Horizontal bars with intervals and figures.
    Bars {
        /// What the length of a bar measures.
        axis: String,
        /// The unit of the values, which may be negative.
        unit: Unit,
        /// The bars, from the top down.
        bars: Vec<Bar>,
    },
    /// Two chances for each name, one bar over the other.
    Paired {
        /// What the length of a bar measures.
        axis: String,
        /// What the upper bar is, and the lower.
        legend: [String; 2],
        /// The pairs, from the top down.
        pairs: Vec<Pair>,
    },
    /// Averages as bars, the best first, each beside the figures that it is the average of.
    Ranking {
        /// What the bars are, and what the columns are.
        titles: [String; 2],
        /// The unit of the values.
        unit: Unit,
        /// The column labels, from the left. With none, there are only the bars.
        columns: Vec<String>,
        /// The rows, from the top down.
        rows: Vec<Ranked>,
    },
    /// Lines labelled at their ends. Lines that coincide are drawn once, under all their names.
    Lines {
        /// What varies from left to right.
        x_axis: String,
        /// What the height of a line measures.
        y_axis: String,
        /// The unit of the values.
        unit: Unit,
        /// Numbers in rising or falling order are placed to scale; anything else is evenly spaced.
        xs: Vec<String>,
        /// The panels.
        panels: Vec<LinePanel>,
        /// A point to call out, in the first panel.
        mark: Option<Mark>,
    },
    /// A coloured table. Rows and columns swap when the columns are too many to read.
    Heatmap {
        /// What the columns are.
        x_axis: String,
        /// What the rows are.
        y_axis: String,
        /// What the figures measure.
        legend: String,
        /// The unit of the figures.
        unit: Unit,
        /// Whether the colours are centred on zero.
        diverging: bool,
        /// The column labels, from the left.
        columns: Vec<String>,
        /// The row labels, from the top.
        rows: Vec<String>,
        /// The panels.
        panels: Vec<HeatPanel>,
    },
    /// Every pair of initiative rolls, coloured by who goes first.
    DiceGrid {
        /// Whose die the rows are.
        row_axis: String,
        /// Whose die the columns are.
        column_axis: String,
        /// The name of each category. Those that no cell has are left out.
        legend: Vec<String>,
        /// The panels.
        panels: Vec<DicePanel>,
    },
    /// Bars split into shares that sum to 1.
    Stacked {
        /// Up to six outcomes, from the first side's best to the second side's best.
        legend: Vec<String>,
        /// The bars, from the top down.
        bars: Vec<Stack>,
    },
    /// Shares in ordered bins.
    Histogram {
        /// What the bins count.
        x_axis: String,
        /// What the shares are shares of.
        y_axis: String,
        /// The bin labels.
        bins: Vec<String>,
        /// The panels.
        panels: Vec<HistogramPanel>,
    },
    /// A round, one lane a combatant.
    Timeline {
        /// What the columns are.
        axis: String,
        /// One label a column. Column `i` covers the times from `i` to `i + 1`.
        ticks: Vec<String>,
        /// The lanes, from the top down.
        lanes: Vec<Lane>,
    },
}

/// One bar of [`Body::Bars`].
#[derive(Debug, Clone, PartialEq)]
pub struct Bar {
    /// Its name.
    pub label: String,
    /// Its length and interval.
    pub estimate: Estimate,
}

/// One row of [`Body::Ranking`].
#[derive(Debug, Clone, PartialEq)]
pub struct Ranked {
    /// Such as `1`, or `2=` for one of several.
    pub place: String,
    /// Its name.
    pub label: String,
    /// Its bar; `None` where there is no figure.
    pub average: Option<Estimate>,
    /// Its figure in each column.
    pub cells: Vec<Option<Estimate>>,
}

/// One pair of [`Body::Paired`].
#[derive(Debug, Clone, PartialEq)]
pub struct Pair {
    /// Its name.
    pub label: String,
    /// Its bars; `None` where there is no figure.
    pub estimates: [Option<Estimate>; 2],
}

/// One panel of [`Body::Lines`].
#[derive(Debug, Clone, PartialEq)]
pub struct LinePanel {
    /// Its heading; empty when it is alone.
    pub title: String,
    /// Its lines.
    pub lines: Vec<Line>,
}

/// One line of a [`LinePanel`].
#[derive(Debug, Clone, PartialEq)]
pub struct Line {
    /// Its name. A name keeps its colour from panel to panel.
    pub label: String,
    /// One point for each x; `None` leaves a gap.
    pub points: Vec<Option<Estimate>>,
}

/// A point called out on a line chart, such as the even fight.
#[derive(Debug, Clone, PartialEq)]
pub struct Mark {
    /// A fractional index into the xs.
    pub x: f64,
    /// Its value.
    pub y: f64,
    /// What it means.
    pub label: String,
}

/// One panel of [`Body::Heatmap`].
#[derive(Debug, Clone, PartialEq)]
pub struct HeatPanel {
    /// Its heading; empty when it is alone.
    pub title: String,
    /// The figures, by row and then by column.
    pub cells: Vec<Vec<Option<Estimate>>>,
}

/// One panel of [`Body::DiceGrid`].
#[derive(Debug, Clone, PartialEq)]
pub struct DicePanel {
    /// Its heading; empty when it is alone.
    pub title: String,
    /// The category at `[row die - 1][column die - 1]`: 0 if the first goes first, 1 if they go
    /// together, 2 if the second goes first, and 3 if it varies or neither acts.
    pub cells: Vec<Vec<usize>>,
}

/// One bar of [`Body::Stacked`].
#[derive(Debug, Clone, PartialEq)]
pub struct Stack {
    /// Its name.
    pub label: String,
    /// One share for each entry of the legend.
    pub shares: Vec<f64>,
    /// The widest of their margins.
    pub margin: f64,
}

/// One panel of [`Body::Histogram`].
#[derive(Debug, Clone, PartialEq)]
pub struct HistogramPanel {
    /// Its heading; empty when it is alone.
    pub title: String,
    /// One share for each bin.
    pub shares: Vec<f64>,
}

/// One combatant's part in a [`Body::Timeline`].
#[derive(Debug, Clone, PartialEq)]
pub struct Lane {
    /// Who it is.
    pub name: String,
    /// 0 or 1, which picks the colour.
    pub side: usize,
    /// What takes time.
    pub spans: Vec<Span>,
    /// What happens in an instant.
    pub marks: Vec<Tick>,
}

/// What fills a [`Span`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum SpanKind {
    /// Closing, charging or fleeing.
    Movement,
    /// Casting a spell or using a device.
    Casting,
}

/// Something that takes time.
#[derive(Debug, Clone, PartialEq)]
pub struct Span {
    /// When it starts, in columns.
    pub from: f64,
    /// When it ends, in columns.
    pub to: f64,
    /// What it is.
    pub kind: SpanKind,
    /// Its name, such as the spell's.
    pub label: String,
}

/// What happens at a [`Tick`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TickKind {
    /// A melee attack.
    Blow,
    /// A missile.
    Shot,
    /// A spell or device takes effect.
    Magic,
    /// It loses hit points.
    Wound,
    /// It goes out of the fight.
    Fall,
    /// Its spell is spoiled.
    LostSpell,
    /// It gains or sheds a condition.
    Condition,
}

/// Something that happens in an instant. Several may share a position.
#[derive(Debug, Clone, PartialEq)]
pub struct Tick {
    /// When it happens, in columns.
    pub at: f64,
    /// What it is.
    pub kind: TickKind,
    /// An act's place in the order, such as `3`, or what befalls.
    pub label: String,
}
