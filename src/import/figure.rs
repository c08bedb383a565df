//! Single figures: armour class, movement, morale and the like.
//!
//! Each reader sets its field and returns the text that it did not use, or `None` if the value
//! does not start with a figure of its kind.

use super::draft::Draft;
use super::roll;
use super::text::{after_word, bracketed, is_nil, number, number_after, signed};

/// The worst armour class, so anything higher is on an ascending scale.
const UNARMOURED: i32 = 10;

pub fn armour_class<'a>(value: &'a str, draft: &mut Draft) -> Option<&'a str> {
    let (first, rest) = signed(value)?;
    let (ac, rest) = match twin(rest) {
        // `6 [13]` and `13 [6]` give both scales.
        Some((second, rest)) if (19..=20).contains(&(first + second)) => (first.min(second), rest),
        _ => (first, rest),
    };
    if ac > UNARMOURED {
        draft.fault(
            format!("AC {ac} looks like an ascending armour class"),
            format!("give the descending one: {} where no armour is 10, as in first edition", 2 * UNARMOURED - ac),
        );
    }
    draft.set("ac", ac);
    Some(rest)
}

pub fn thac0<'a>(value: &'a str, draft: &mut Draft) -> Option<&'a str> {
    let (thac0, rest) = signed(value)?;
    draft.set("thac0", thac0);
    // `19 [0]` repeats it as an attack bonus.
    let repeated = twin(rest).filter(|(bonus, _)| (19..=20).contains(&(thac0 + bonus)));
    Some(repeated.map_or(rest, |(_, rest)| rest))
}

/// A number alone in brackets, and the rest.
fn twin(text: &str) -> Option<(i32, &str)> {
    let (inside, rest) = bracketed(text)?;
    let (number, after) = signed(inside)?;
    after.trim().is_empty().then_some((number, rest))
}

pub fn movement<'a>(value: &'a str, draft: &mut Draft) -> Option<&'a str> {
    if is_nil(value) {
        draft.set("move", 0);
        return Some("");
    }
    // Basic modules may give only the rate for an encounter, a third of the whole: `MV (40')`.
    if let Some((inside, rest)) = bracketed(value) {
        let speed = number(inside).filter(|(_, unit)| *unit == "'")?.0 * 3 / 10;
        draft.read_as(&format!("a move of ({inside})"), format!("{speed}\""));
        draft.set("move", speed);
        return Some(rest);
    }
    let Some((rate, rest)) = number(value) else {
        // Only flight or swimming is given.
        return after_word(value, &["/", "fl", "fly", "sw", "swim"]).map(|_| value);
    };
    let inches = after_word(rest, &["\"", "inches", "in"]);
    let feet = after_word(rest, &["'", "feet", "ft.", "ft", "-ft"]);
    let mut rest = inches.or(feet).unwrap_or(rest);
    // `120' (40')` repeats it as the rate for an encounter.
    let third = bracketed(rest)
        .filter(|(inside, _)| number(inside).is_some_and(|(n, unit)| n * 3 == rate && unit.trim().len() <= 3));
    // A foot mark on 9 or 15 is a misprinted inch mark, and nothing walks at 60 inches.
    let in_feet = inches.is_none() && rate >= 10 && rate % 10 == 0 && (feet.is_some() || third.is_some() || rate >= 40);
    if let Some((_, after)) = third.filter(|_| in_feet) {
        rest = after;
    }
    let speed = if in_feet { rate / 10 } else { rate };
    if in_feet {
        draft.read_as(&format!("a move of {rate} feet"), format!("{speed}\""));
    } else if feet.is_some() {
        draft.read_as(&format!("a move of {rate}'"), format!("{speed}\""));
    }
    draft.set("move", speed);
    Some(rest)
}

pub fn morale<'a>(value: &'a str, draft: &mut Draft) -> Option<&'a str> {
    let (score, rest) = number(value)?;
    let percent = after_word(rest, &["%"]);
    // Second edition's `11-12` and `14` are rolled on 2d10, which is neither scale in use here.
    if number_after(rest, &["-"]).is_some() || (percent.is_none() && (13..=20).contains(&score)) {
        return None;
    }
    draft.set("morale", score);
    Some(percent.unwrap_or(rest))
}

pub fn size<'a>(value: &'a str, draft: &mut Draft) -> Option<&'a str> {
    const SIZES: [(&str, &[&str]); 3] = [
        ("small", &["s", "small", "t", "tiny"]),
        ("medium", &["man-sized", "m", "medium", "med"]),
        ("large", &["l", "large", "h", "huge", "g", "gargantuan"]),
    ];
    let (size, rest) = SIZES.iter().find_map(|(size, words)| Some((*size, after_word(value, words)?)))?;
    let printed = &value[..value.len() - rest.len()];
    if !printed.to_lowercase().starts_with(&size[..1]) {
        draft.read_as(&format!("size {printed}"), size);
    }
    draft.set("size", size);
    Some(rest)
}

pub fn ability<'a>(field: &'static str, value: &'a str, draft: &mut Draft) -> Option<&'a str> {
    let (score, rest) = number(value)?;
    let percentile = number_after(rest, &["/", ":"]).or_else(|| {
        let (inside, rest) = bracketed(rest)?;
        Some((number(inside)?.0, rest))
    });
    match percentile.filter(|_| field == "str" && score == 18) {
        Some((percent, rest)) => {
            draft.set(field, format!("18/{:02}", percent % 100));
            Some(after_word(rest, &["%"]).unwrap_or(rest))
        }
        None => {
            draft.set(field, score);
            Some(rest)
        }
    }
}

/// A whole number that is not the start of a range or of dice.
pub fn whole<'a>(field: &'static str, value: &'a str, draft: &mut Draft) -> Option<&'a str> {
    let (n, rest) = number(value).filter(|_| !roll::starts(value))?;
    draft.set(field, n);
    Some(after_word(rest, &["st", "nd", "rd", "th"]).unwrap_or(rest))
}
