//! Numbers as people write them: `1,000`, `30 ft`, `5th`.

/// Fields, the unit that they are in, and the marks that may follow their numbers, the longest first.
#[rustfmt::skip]
const UNITS: [(&[&str], &str, &[&str]); 6] = [
    (&["weight"], "pounds", &["pounds", "pound", "lbs.", "lbs", "lb.", "lb"]),
    (&["distance", "width", "height", "length", "within"], "feet", &["feet", "foot", "ft.", "ft", "'", "’", "′"]),
    (&["move", "fly", "range"], "inches", &["inches", "inch", "in.", "in", "\"", "''", "”", "″"]),
    (&["casting_time", "activation_time", "delay"], "segments", &["segments", "segment", "segs", "seg"]),
    (&["rounds"], "", &["rounds", "round"]),
    (&["level", "rank"], "", &["st", "nd", "rd", "th"]),
];

fn unit_and_marks(field: &str) -> (&'static str, &'static [&'static str]) {
    let own = UNITS.iter().find(|(fields, ..)| fields.iter().any(|own| crate::names::same(own, field)));
    own.map_or(("", &["%"]), |&(_, unit, marks)| (unit, marks))
}

/// What a field is measured in, if that needs saying.
pub fn unit(field: &str) -> Option<&'static str> {
    Some(unit_and_marks(field).0).filter(|unit| !unit.is_empty())
}

/// One number without its field's unit or its thousands marks, ready to be parsed.
pub fn bare(text: &str, field: &str) -> String {
    if text.bytes().all(|byte| byte.is_ascii_digit()) {
        return text.to_owned();
    }
    let text = text.trim().to_lowercase().replace(['–', '—', '−'], "-");
    let number = unit_and_marks(field).1.iter().find_map(|mark| text.strip_suffix(mark)).unwrap_or(&text).trim_end();
    let is_grouped = number.match_indices(',').all(|(at, _)| grouped_at(number, at).is_some());
    if is_grouped { number.replace(',', "") } else { number.to_owned() }
}

/// The digits on each side of the comma at `at`, if it stands where a thousands mark could.
pub fn grouped_at(text: &str, at: usize) -> Option<(&str, &str)> {
    let is_other = |c: char| !c.is_ascii_digit();
    let (before, after) = (text[..at].rsplit(is_other).next()?, text[at + 1..].split(is_other).next()?);
    ((1..=3).contains(&before.len()) && before != "0" && after.len() == 3).then_some((before, after))
}

/// Takes out each comma that can only be a thousands mark, since nobody lists a number as `000` or `050`.
pub fn ungrouped(text: &str) -> String {
    let is_a_mark = |at| grouped_at(text, at).is_some_and(|(_, after)| after.starts_with('0'));
    text.char_indices().filter(|&(at, c)| c != ',' || !is_a_mark(at)).map(|(_, c)| c).collect()
}
