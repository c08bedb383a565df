//! Charts for tests: each kind as it usually comes, at its most crowded, and degenerate.

use super::*;

pub const LONG_NAME: &str = "Sir Wolfram Maximilian of the Western Marches, Warden of Hom";

fn chart(body: Body) -> Chart {
    Chart {
        title: "How often does the fighter strike before the spell goes off?".into(),
        subtitle: "A 5th-level fighter in melee with a magic-user".into(),
        setting: String::new(),
        footer: "Ruleset by-the-book · 100,000 trials · seed 1 · ±0.3 points".into(),
        body,
    }
}

fn strings(texts: &[&str]) -> Vec<String> {
    texts.iter().map(|&text| text.into()).collect()
}

fn counting(count: usize) -> Vec<String> {
    (1..=count).map(|n| n.to_string()).collect()
}

/// Names of mixed lengths. The fifth has sixty letters.
fn names(count: usize) -> Vec<String> {
    let stems = ["by-the-book", "Dagger", "Sword, two-handed", "Éowyn", LONG_NAME, "Bec de corbin"];
    let name = |i: usize| match stems.get(i) {
        Some(&stem) => stem.to_owned(),
        None => format!("{} {i}", stems[i % 4]),
    };
    (0..count).map(name).collect()
}

fn titles(count: usize) -> impl Iterator<Item = (usize, String)> {
    let titles = if count == 1 { vec![String::new()] } else { names(count) };
    titles.into_iter().enumerate()
}

/// A chance that falls as `x` passes `middle`.
fn falling(x: usize, middle: usize) -> f64 {
    1.0 / (1.0 + ((x as f64 - middle as f64) / 2.0).exp())
}

fn about(value: f64) -> Estimate {
    let margin = 0.08 * value.abs() * (1.0 - value.abs());
    Estimate { value, low: value - margin, high: value + margin }
}

fn shifted(chance: f64, unit: Unit) -> f64 {
    if unit == Unit::Points { (chance - 0.4) / 3.0 } else { chance }
}

pub fn bars(count: usize, unit: Unit) -> Chart {
    let bar = |(i, label)| Bar { label, estimate: about(shifted(falling(i, count / 2), unit)) };
    let bars = names(count).into_iter().enumerate().map(bar).collect();
    chart(Body::Bars { axis: "Chance that the fighter wins".into(), unit, bars })
}

pub fn ranking(count: usize, columns: usize) -> Chart {
    let row = |(i, label): (usize, String)| Ranked {
        place: format!("{}=", i + 1),
        label,
        average: Some(about(falling(i, count / 2))),
        cells: (0..columns).map(|x| Some(about(falling(i, x)))).collect(),
    };
    let (titles, rows) =
        (["Average".into(), "Against".into()], names(count).into_iter().enumerate().map(row).collect());
    chart(Body::Ranking { titles, unit: Unit::Percent, columns: names(columns), rows })
}

pub fn lines(xs: Vec<String>, count: usize, panels: usize) -> Chart {
    let middle = xs.len() / 2;
    let line = |panel: usize, (i, label): (usize, String)| Line {
        label,
        points: (0..xs.len()).map(|x| Some(about(falling(x, middle + panel + i % 9)))).collect(),
    };
    let panel = |(p, title)| LinePanel { title, lines: titles(count).map(|l| line(p, l)).collect() };
    chart(Body::Lines {
        x_axis: "Number of orcs".into(),
        y_axis: "Chance that the lord wins".into(),
        unit: Unit::Percent,
        panels: titles(panels).map(panel).collect(),
        mark: Some(Mark { x: middle as f64, y: 0.5, label: "even fight: about 14 orcs".into() }),
        xs,
    })
}

pub fn heatmap(columns: Vec<String>, rows: Vec<String>, panels: usize, unit: Unit) -> Chart {
    let cell = |r: usize, c| (r + c != 17).then(|| about(shifted(falling(r % 14, c), unit)));
    let row = |r| (0..columns.len()).map(|c| cell(r, c)).collect();
    let panel = |(p, title)| HeatPanel { title, cells: (p..p + rows.len()).map(row).collect() };
    chart(Body::Heatmap {
        x_axis: "Casting time (segments)".into(),
        y_axis: "Weapon".into(),
        legend: "Chance that the blow lands first".into(),
        unit,
        diverging: unit == Unit::Points,
        panels: titles(panels).map(panel).collect(),
        columns,
        rows,
    })
}

pub fn dice(faces: usize, panels: usize) -> Chart {
    let cell = |r: usize, c: usize| match r.cmp(&c) {
        _ if r + c == 0 => 3,
        order => (1 - order as i8) as usize,
    };
    let row = |r| (0..faces).map(|c| cell(r, c)).collect();
    let panel = |(p, title)| DicePanel { title, cells: (p % 3..p % 3 + faces).map(row).collect() };
    chart(Body::DiceGrid {
        row_axis: "Fighter's die".into(),
        column_axis: "Magic-user's die".into(),
        legend: strings(&["Fighter first", "Together", "Magic-user first", "It varies"]),
        panels: titles(panels).map(panel).collect(),
    })
}

pub fn stacked(count: usize) -> Chart {
    let stack = |(i, label)| {
        let win = 0.7 * falling(i, count / 2);
        Stack { label, shares: vec![win, 0.16, 0.02, 0.12, 0.7 - win], margin: 0.0 }
    };
    chart(Body::Stacked {
        legend: strings(&["Party wins", "Gnolls rout", "Draw", "Party routs", "Gnolls win"]),
        bars: names(count).into_iter().enumerate().map(stack).collect(),
    })
}

pub fn histogram(count: usize, panels: usize) -> Chart {
    let mut bins = counting(count);
    bins[count - 1].push('+');
    let share = |bin, middle| falling(bin, middle) - falling(bin + 1, middle);
    let panel =
        |(p, title)| HistogramPanel { title, shares: (0..count).map(|bin| share(bin, count / 3 + p)).collect() };
    chart(Body::Histogram {
        x_axis: "Rounds".into(),
        y_axis: "Share of fights".into(),
        bins,
        panels: titles(panels).map(panel).collect(),
    })
}

pub fn timeline() -> Chart {
    use {SpanKind::*, TickKind::*};
    let span = |from, to, kind, label: &str| Span { from, to, kind, label: label.into() };
    let tick = |at, kind, label: &str| Tick { at, kind, label: label.into() };
    let lane = |name: &str, side, spans, marks| Lane { name: name.into(), side, spans, marks };
    let charge = vec![span(0.0, 4.0, Movement, "charges 60 feet")];
    let missile = vec![span(1.0, 2.0, Casting, "magic missile")];
    let crowded = vec![span(0.0, 2.0, Movement, "closes"), span(8.0, 10.0, Casting, LONG_NAME)];
    let lanes = vec![
        lane("Fighter", 0, charge, vec![tick(4.0, Blow, "4"), tick(4.0, Blow, "5")]),
        lane("Magic-user", 0, missile, vec![tick(2.0, Magic, "2")]),
        lane("Gnoll archer", 1, vec![], vec![tick(0.0, Shot, "1"), tick(6.5, Shot, "10")]),
        lane(LONG_NAME, 1, crowded, vec![tick(2.5, Blow, "3"), tick(10.0, Magic, "12")]),
    ];
    chart(Body::Timeline { axis: "Segment".into(), ticks: counting(10), lanes })
}

/// One of each kind, small enough for a link preview.
pub fn usual() -> Vec<Chart> {
    vec![
        bars(4, Unit::Percent),
        lines(counting(26), 1, 1),
        heatmap(counting(9), names(4), 1, Unit::Percent),
        dice(6, 1),
        stacked(4),
        histogram(12, 1),
        timeline(),
    ]
}

pub fn crowded() -> Vec<Chart> {
    let mut wordy = bars(12, Unit::Points);
    wordy.title = format!("Does {LONG_NAME} beat {}?", "W".repeat(60));
    wordy.footer = names(12).join(", ");
    vec![
        wordy,
        bars(44, Unit::Percent),
        lines(counting(10), 12, 1),
        lines(names(12), 3, 1),
        lines(counting(60), 2, 4),
        heatmap(counting(10), names(44), 1, Unit::Percent),
        heatmap(names(24), counting(6), 1, Unit::Points),
        heatmap(names(12), names(12), 1, Unit::Points),
        heatmap(counting(5), names(4), 5, Unit::Percent),
        ranking(3, 4),
        ranking(30, 8),
        ranking(30, 0),
        dice(6, 12),
        dice(20, 2),
        stacked(12),
        histogram(100, 5),
    ]
}

/// Each kind with `count` of everything, every value `value`, and every text `text`.
pub fn uniform(count: usize, value: f64, text: &str) -> Vec<Chart> {
    fn many<T: Clone>(count: usize, item: T) -> Vec<T> {
        vec![item; count]
    }
    let word = || text.to_owned();
    let words = || many(count, word());
    let (unit, estimate) = (Unit::Number, Estimate { value, low: -value, high: value });
    let line = Line { label: word(), points: many(count, Some(estimate)) };
    let lane = Lane {
        name: word(),
        side: 7,
        spans: many(count, Span { from: value, to: 0.0, kind: SpanKind::Casting, label: word() }),
        marks: many(count, Tick { at: value, kind: TickKind::Blow, label: word() }),
    };
    let bodies = [
        Body::Bars { axis: word(), unit, bars: many(count, Bar { label: word(), estimate }) },
        Body::Ranking {
            titles: [word(), word()],
            unit,
            columns: words(),
            rows: many(
                count,
                Ranked { place: word(), label: word(), average: Some(estimate), cells: vec![Some(estimate), None] },
            ),
        },
        Body::Lines {
            x_axis: word(),
            y_axis: word(),
            unit,
            xs: words(),
            panels: many(count, LinePanel { title: word(), lines: many(count, line) }),
            mark: Some(Mark { x: value, y: value, label: word() }),
        },
        Body::Heatmap {
            x_axis: word(),
            y_axis: word(),
            legend: word(),
            unit,
            diverging: count > 1,
            columns: words(),
            rows: words(),
            panels: many(
                count,
                HeatPanel { title: word(), cells: vec![vec![Some(Estimate { value, low: value, high: value })]] },
            ),
        },
        Body::DiceGrid {
            row_axis: word(),
            column_axis: word(),
            legend: words(),
            panels: many(count, DicePanel { title: word(), cells: vec![vec![0, 9], vec![]] }),
        },
        Body::Stacked {
            legend: words(),
            bars: many(count, Stack { label: word(), shares: vec![value; 3], margin: 0.0 }),
        },
        Body::Histogram {
            x_axis: word(),
            y_axis: word(),
            bins: words(),
            panels: many(count, HistogramPanel { title: word(), shares: vec![value; 3] }),
        },
        Body::Timeline { axis: word(), ticks: words(), lanes: many(count, lane) },
    ];
    bodies.map(|body| Chart { title: word(), subtitle: word(), setting: word(), footer: word(), body }).into()
}
