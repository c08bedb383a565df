//! Hit dice and hit points.

use toml::Value;

use super::draft::Draft;
use super::roll;
use crate::dice::Roll;
use crate::import::text::{after_word, bare, bonus, bracketed, is_any, number, number_after};
use crate::import::words::WORDS;

/// More than this in one list of hit points is a misreading, not a horde.
const LONGEST_LIST: i32 = 10_000;

/// Reads hit dice, and any hit points given with them, and returns the rest.
pub fn hit_dice<'a>(value: &'a str, draft: &mut Draft) -> Option<&'a str> {
    let rest = points_for_dice(value, draft).or_else(|| dice(value, draft))?;
    let is_choice = after_word(rest, &["/", "to", "or", ","])
        .is_some_and(|rest| number(rest).is_some() || after_word(rest, &["more", "higher"]).is_some());
    let rest = if is_choice { choice(value, rest, draft) } else { rest };
    let rest = after_word(rest, &["hit dice", "hit die", "hd"]).unwrap_or(rest).trim_start_matches('*');
    // `(3hp)`, `(hp 9, 7)`
    let Some((inside, after)) = bracketed(rest) else { return Some(rest) };
    // `(8hp per HD)`
    let each = number(inside).filter(|(_, unit)| {
        after_word(unit, &WORDS.hit_points).is_some_and(|per| is_any(per.trim(), &["per hd", "per hit die", "per die"]))
    });
    if let Some(((points, _), (dice, ""))) = each.zip(draft.text("hd").and_then(number)).filter(|_| !draft.has("hp")) {
        draft.set("hp", points.saturating_mul(dice));
        return Some(after);
    }
    let labelled = after_word(inside, &WORDS.hit_points).map(|points| points.trim_start_matches([':', ' ']));
    let is_points =
        !inside.starts_with('+') && WORDS.hit_points.iter().any(|unit| inside.to_lowercase().ends_with(unit));
    let Some(points) = labelled.or(is_points.then_some(inside)).filter(|_| !draft.has("hp")) else { return Some(rest) };
    // Each choice of hit dice has its own hit points.
    let points = if is_choice { points.split(['/', ',']).next().unwrap_or(points) } else { points };
    hit_points(points, draft).map_or(Some(rest), |unused| {
        draft.not_read(unused);
        Some(after)
    })
}

/// Passes over the rest of `3 to 8` or `6, 7 or 8`. The least is taken, since a block's other figures start with its own.
fn choice<'a>(value: &'a str, rest: &'a str, draft: &mut Draft) -> &'a str {
    let end = rest.find(['(', ';']).unwrap_or(rest.len());
    let least = draft.text("hd").unwrap_or_default().to_owned();
    let printed = bare(&value[..value.len() - rest.len() + end]);
    draft.doubt(format!("its hit dice are {printed}, and the first is taken: change hd = \"{least}\" for another"));
    &rest[end..]
}

/// `1-4 hp`, `1d6` or `3d8+1`, where hit dice were called for.
fn points_for_dice<'a>(value: &'a str, draft: &mut Draft) -> Option<&'a str> {
    let flat = || number(value).map(|(n, rest)| (Roll::fixed(n), rest));
    // A trial reading, since `1-1` is no range and must leave no fault behind.
    let mut trial = Draft::at(draft.line);
    let (points, rest) = roll::read(value, &mut trial).or_else(flat)?;
    let printed = &value[..value.len() - rest.len()];
    // `HD 4-7; hp 5` can only be hit points.
    let holds_its_points =
        points.most() <= 8 && points.count > 0 && draft.whole("hp").is_some_and(|hp| hp <= points.most());
    let marked = after_word(rest, &WORDS.hit_points)
        .or(Some(rest).filter(|_| holds_its_points && !printed.contains(['d', 'D'])));
    if marked.is_none() && !printed.contains(['d', 'D']) {
        return None;
    }
    draft.fill_from(trial);
    if marked.is_none() && points.sides == 8 {
        draft.set("hd", spelled(points.count as i32, points.plus));
        return Some(rest);
    }
    let hd = match points.most() {
        ..=6 => "1/2".to_owned(),
        7 => "1-1".to_owned(),
        _ if marked.is_none() => spelled(points.count as i32, points.plus),
        // A hit die averages 4 1/2 points.
        highest => ((points.least() + highest + 4) / 9).max(1).to_string(),
    };
    draft.note(format!("{printed} hit points attack as {hd} hit dice"));
    draft.set("hd", hd);
    if !draft.has("hp") {
        draft.set("hp", points_value(points));
    }
    Some(marked.unwrap_or(rest))
}

fn dice<'a>(value: &'a str, draft: &mut Draft) -> Option<&'a str> {
    for spellings in &WORDS.parts_of_a_die {
        if let Some(rest) = after_word(value, spellings).filter(|rest| !rest.starts_with(char::is_numeric)) {
            let printed = &value[..value.len() - rest.len()];
            if printed != spellings[0] && !printed.contains(['.', ',']) {
                draft.read_as(&format!("HD {printed}"), &spellings[0]);
            }
            draft.set("hd", spellings[0].as_str());
            return Some(rest);
        }
    }
    let (count, rest) = number(value)?;
    // `8 + 1-2`, `12 (+1d4 hp)`
    let in_brackets = bracketed(rest).filter(|(inside, _)| after_word(inside, &["+"]).is_some_and(roll::starts));
    let spread = after_word(in_brackets.map_or(rest, |(inside, _)| inside), &["+"]).filter(|extra| roll::starts(extra));
    let (plus, rest) = match spread.and_then(|extra| roll::read(extra, &mut Draft::default())) {
        Some((extra, after)) => {
            let (middle, rest) = ((extra.least() + extra.most()) / 2, in_brackets.map_or(after, |(_, rest)| rest));
            draft.read_as(&format!("HD {}", &value[..value.len() - rest.len()]), spelled(count, middle));
            (middle, rest)
        }
        None => bonus(rest).unwrap_or((0, rest)),
    };
    let rest = after_word(rest, &WORDS.hit_points).unwrap_or(rest);
    // `4-7` is a range, and `1-1` or `3-1` is less a point.
    if -plus > count {
        draft.set("hd", spelled(count, 0));
        return Some(choice(value, rest, draft));
    }
    draft.set("hd", if count == 0 { "1/2".to_owned() } else { spelled(count, plus) });
    if count == 0 {
        draft.read_as("HD 0", "1/2");
    }
    Some(rest)
}

fn spelled(count: i32, plus: i32) -> String {
    match plus {
        0 => count.to_string(),
        _ => format!("{count}{plus:+}"),
    }
}

fn points_value(points: Roll) -> Value {
    match points.count {
        0 => points.plus.into(),
        _ => points.to_string().into(),
    }
}

/// Reads hit points as a number, a list or dice, and returns the rest.
pub fn hit_points<'a>(value: &'a str, draft: &mut Draft) -> Option<&'a str> {
    let (points, rest) = match roll::read(value, draft) {
        Some((dice, rest)) => (points_value(dice), rest),
        None => match list(value, draft)? {
            (list, rest) if list.len() == 1 => (list[0].into(), rest),
            (list, rest) => {
                draft.has_paired_points = list.len() == 2 && value[..value.len() - rest.len()].contains('/');
                (list.into(), rest)
            }
        },
    };
    draft.set("hp", points);
    let rest = after_word(rest, &WORDS.hit_points).unwrap_or(rest);
    Some(after_word(rest, &["each", "(each)", "ea", "apiece"]).unwrap_or(rest))
}

fn list<'a>(value: &'a str, draft: &mut Draft) -> Option<(Vec<i32>, &'a str)> {
    let mut list = Vec::new();
    let (mut points, mut rest) = number(value)?;
    loop {
        // `4 (x3)` is three of 4, but `3x40` could be either way about, and needs a count to bear it out.
        let run =
            bracketed(rest).and_then(|(inside, after)| number_after(inside, &["x"]).map(|(times, _)| (times, after)));
        let (mut times, mut after) = run.unwrap_or((1, rest));
        if let Some((other, following)) = number_after(rest, &["x"]) {
            (times, points, after) = (points.min(other), points.max(other), following);
            draft.has_shortened_points = true;
        }
        if !(1..=LONGEST_LIST - list.len() as i32).contains(&times) {
            return None;
        }
        list.extend((0..times).map(|_| points));
        let next = after_word(after, &[", and", ",", ";", "and", "&", "/"]).unwrap_or(after);
        match number(next).filter(|(_, following)| ends_item(following)) {
            Some(item) => (points, rest) = item,
            None => return Some((list, after)),
        }
    }
}

/// Whether a number belongs to the list, unlike those of `hp 7, 2 daggers` or `hp 7, 3rd level`.
fn ends_item(following: &str) -> bool {
    let following = following.trim_start_matches(' ');
    let word = following.split(|c: char| !c.is_alphabetic()).next();
    is_any(word.unwrap_or(""), &["", "and", "each", "hp", "x"]) && !following.starts_with('-')
}

/// Makes the count agree with a list of hit points, or takes the first of `22/28` as what is left of the second.
pub fn settle(draft: &mut Draft) {
    let Some(points) = draft.get("hp").and_then(Value::as_array) else { return };
    let points: Vec<i64> = points.iter().filter_map(Value::as_integer).collect();
    let listed = points.len() as i32;
    match (draft.whole("count"), &points[..]) {
        (Some(count), _) if count == listed => {}
        (_, &[current, full]) if draft.has_paired_points && current <= full => {
            draft.replace("hp", if current < full { format!("{current}/{full}").into() } else { Value::from(full) });
            draft.read_as(&format!("hp {current}/{full}"), format!("{current} left of {full}"));
        }
        (None, [first, second]) if draft.has_paired_points => draft.fault(
            format!("hp {first}/{second} could be two creatures, or one that is wounded"),
            format!("write `{first}, {second}` for two, or `{second}/{first}` for one with {second} left"),
        ),
        (Some(count), _) => draft.fault(
            format!("the count is {count}, but hit points are listed for {listed}"),
            "list one figure for each, or give one for all",
        ),
        (None, _) if draft.has_shortened_points => draft.fault(
            "hit points such as `4x3` could be four of 3, or three of 4",
            "give the count before the name, or write `4 (x3)` for three of 4",
        ),
        (None, _) => {
            draft.note(format!("the list of hit points makes a group of {listed}"));
            draft.set("count", listed);
        }
    }
}
