//! Cleaning, measuring and wrapping text.

use plotters::style::{FontDesc, FontFamily, FontStyle};

/// The fallbacks are about as wide as DejaVu Sans or narrower, so the layout holds in a browser.
const FAMILIES: &str = "DejaVu Sans, Verdana, Helvetica, Arial, sans-serif";
const UNITS_PER_EM: f64 = 2048.0;
/// Plotters divides a font's size by this when it writes SVG.
const SVG_SHRINK: f64 = 1.24;

/// A size in pixels and a weight.
#[derive(Debug, Clone, Copy)]
pub struct Font {
    pub size: i32,
    pub bold: bool,
}

impl Font {
    pub fn regular(size: i32) -> Self {
        Self { size, bold: false }
    }

    pub fn bold(size: i32) -> Self {
        Self { size, bold: true }
    }

    pub fn line_height(self) -> i32 {
        (self.size * 5 + 2) / 4
    }

    pub fn for_svg(self) -> FontDesc<'static> {
        let style = if self.bold { FontStyle::Bold } else { FontStyle::Normal };
        FontDesc::new(FontFamily::Name(FAMILIES), f64::from(self.size) * SVG_SHRINK, style)
    }

    /// Ignores kerning, which nearly always tightens, and which fallback fonts do differently.
    pub fn width(self, text: &str) -> i32 {
        let units: f64 = text.chars().map(|c| advance(c, self.bold)).sum();
        (units * f64::from(self.size) / UNITS_PER_EM).ceil() as i32
    }

    /// The narrowest that `text` wraps without a break inside a word.
    pub fn longest_word(self, text: &str) -> i32 {
        let text = clean(text);
        let widths = words(&text).map(|word| self.width(word.trim_end()));
        widths.max().unwrap_or(0)
    }

    /// `text` on one line.
    pub fn line(self, text: &str) -> Block {
        self.wrap(text, i32::MAX)
    }

    /// `text` on as few lines as fit `width`, evened out so that no word is left stranded.
    pub fn wrap(self, text: &str, width: i32) -> Block {
        let text = clean(text);
        let mut lines = self.fill(&text, width);
        if lines.len() > 1 {
            let narrowest = self.longest_word(&text).max(width / 2);
            let widths = (narrowest..width).step_by(self.size.max(1) as usize);
            let mut tries = widths.map(|narrower| self.fill(&text, narrower));
            if let Some(even) = tries.find(|even| even.len() <= lines.len()) {
                lines = even;
            }
        }
        self.block(lines)
    }

    /// Measures lines that are already clean.
    pub fn block(self, lines: Vec<String>) -> Block {
        Block {
            font: self,
            width: lines.iter().map(|line| self.width(line)).max().unwrap_or(0),
            height: lines.len() as i32 * self.line_height(),
            lines,
        }
    }

    pub fn wrap_all<S: AsRef<str>>(self, texts: impl IntoIterator<Item = S>, width: i32) -> Vec<Block> {
        let wrap = |text: S| self.wrap(text.as_ref(), width);
        texts.into_iter().map(wrap).collect()
    }

    fn fill(self, text: &str, width: i32) -> Vec<String> {
        let mut lines: Vec<String> = Vec::new();
        let mut push = |piece: &str| match lines.last_mut() {
            Some(line) if self.width(format!("{line}{piece}").trim_end()) <= width => {
                line.push_str(piece);
            }
            _ => lines.push(piece.to_owned()),
        };
        for word in words(text) {
            if self.width(word.trim_end()) <= width {
                push(word);
            } else {
                word.split_inclusive(|_| true).for_each(&mut push);
            }
        }
        lines.iter().map(|line| line.trim().to_owned()).collect()
    }
}

/// Lines of text, clean and measured. Empty text has no lines and takes no room.
#[derive(Debug, Clone)]
pub struct Block {
    pub font: Font,
    pub lines: Vec<String>,
    pub width: i32,
    pub height: i32,
}

pub fn widest<'a>(blocks: impl IntoIterator<Item = &'a Block>) -> i32 {
    blocks.into_iter().map(|b| b.width).max().unwrap_or(0)
}

pub fn tallest<'a>(blocks: impl IntoIterator<Item = &'a Block>) -> i32 {
    blocks.into_iter().map(|b| b.height).max().unwrap_or(0)
}

/// Drops what XML forbids and what would reorder the text around it, and collapses white space
/// as SVG does. No-break spaces stay.
pub fn clean(text: &str) -> String {
    let unwanted = |c: &char| matches!(c, '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}' | '\u{FFFE}' | '\u{FFFF}');
    let kept: String = text.chars().filter(|c| !unwanted(c)).collect();
    let pieces = kept.split(|c: char| c.is_control() || (c.is_whitespace() && c != '\u{A0}'));
    let pieces: Vec<_> = pieces.filter(|piece| !piece.is_empty()).collect();
    pieces.join(" ")
}

/// Splits after spaces, and after hyphens that follow a letter: never after a minus sign.
fn words(text: &str) -> impl Iterator<Item = &str> {
    let mut previous = ' ';
    text.split_inclusive(move |c: char| {
        let splits = c == ' ' || (c == '-' && previous.is_alphabetic());
        previous = c;
        splits
    })
}

/// A font's widths in its own units, as `build.rs` tabulates them.
struct Widths {
    missing: u16,
    /// In order of character.
    known: &'static [(char, u16)],
}

include!(concat!(env!("OUT_DIR"), "/widths.rs"));

/// Whether the embedded font has every character, in both weights.
#[cfg(feature = "native")]
pub fn is_covered(text: &str) -> bool {
    let has = |c: char, font: &Widths| font.known.binary_search_by_key(&c, |&(own, _)| own).is_ok();
    text.chars().all(|c| c.is_ascii() || has(c, &REGULAR) && has(c, &BOLD))
}

/// The width of a character in font units.
fn advance(c: char, bold: bool) -> f64 {
    let Widths { missing, known } = if bold { &BOLD } else { &REGULAR };
    let units = f64::from(known.binary_search_by_key(&c, |&(c, _)| c).map_or(*missing, |at| known[at].1));
    // DejaVu lacks the East Asian scripts, which a browser draws a full em wide.
    if c >= '\u{2E80}' { units.max(UNITS_PER_EM) } else { units }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn widths_are_those_of_the_embedded_font() {
        assert_eq!(Font::regular(2048).width("0"), 1303);
        assert_eq!(Font::bold(2048).width("0"), 1425);
    }

    #[test]
    fn a_word_wider_than_the_line_is_broken_and_loses_nothing() {
        let name = "W".repeat(60);
        let block = Font::regular(22).wrap(&name, 300);
        assert!(block.width <= 300);
        assert_eq!(block.lines.concat(), name);
    }

    #[test]
    fn a_minus_sign_stays_with_its_number() {
        let split: Vec<_> = words("two-handed AC -3").collect();
        assert_eq!(split, ["two-", "handed ", "AC ", "-3"]);
    }
}
