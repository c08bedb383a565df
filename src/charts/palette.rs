//! The colours of each theme.
//!
//! The sides are blue and orange, which the common kinds of colour blindness leave distinct.
//! Lines and categories also differ in shape, so that hue never carries a meaning alone.

use plotters::style::{BLACK, RGBColor, WHITE};

use super::Theme;

#[derive(Debug)]
pub struct Palette {
    pub paper: RGBColor,
    pub ink: RGBColor,
    /// Lesser text.
    pub muted: RGBColor,
    /// Grid lines.
    pub rule: RGBColor,
    /// Barely off the paper, for bands and empty cells.
    pub wash: RGBColor,
    /// Bars above and below zero, mild enough for an interval in ink to show on them.
    pub bars: [RGBColor; 2],
    pub sides: [RGBColor; 2],
    /// The sides' colours, nearer to the paper.
    pub tints: [RGBColor; 2],
    /// Outcomes that favour neither side.
    pub neutrals: [RGBColor; 2],
    pub lines: &'static [RGBColor],
    pub sequential: &'static [RGBColor],
    pub diverging: &'static [RGBColor],
}

const fn rgb(hex: u32) -> RGBColor {
    RGBColor((hex >> 16) as u8, (hex >> 8) as u8, hex as u8)
}

const fn all<const N: usize>(hexes: [u32; N]) -> [RGBColor; N] {
    let mut colours = [BLACK; N];
    let mut i = 0;
    while i < N {
        colours[i] = rgb(hexes[i]);
        i += 1;
    }
    colours
}

const LIGHT: Palette = Palette {
    paper: WHITE,
    ink: rgb(0x1B1F24),
    muted: rgb(0x525A65),
    rule: rgb(0xDADEE3),
    wash: rgb(0xF3F5F7),
    bars: all([0x4A94CC, 0xDD7F2B]),
    sides: all([0x14609E, 0xE5862A]),
    tints: all([0xA6CDEB, 0xF9D5A7]),
    neutrals: all([0xD5D8DC, 0x7B828C]),
    lines: &all([0x0072B2, 0xD55E00, 0x009E73, 0x332288, 0xC4689B, 0x4D4D4D]),
    sequential: &all([0xF7FBFF, 0xC6DBEF, 0x6BAED6, 0x2171B5, 0x08306B]),
    diverging: &all([0x9C4503, 0xF2A65A, 0xF5F5F5, 0x7DB4DA, 0x11508F]),
};

const DARK: Palette = Palette {
    paper: rgb(0x16191E),
    ink: rgb(0xF0F2F5),
    muted: rgb(0xAEB6C1),
    rule: rgb(0x383E47),
    wash: rgb(0x20242B),
    bars: all([0x3585C2, 0xC46F1F]),
    sides: all([0x3F95D8, 0xF7B15C]),
    tints: all([0x24547C, 0x86561F]),
    neutrals: all([0x434953, 0xC3C8CF]),
    lines: &all([0x56B4E9, 0xE69F00, 0x1FB58A, 0xF0E442, 0xD98BB6, 0xD8DCE2]),
    sequential: &all([0x1D2733, 0x1C4670, 0x2C76B3, 0x74B6E2, 0xDDEFFB]),
    diverging: &all([0xFBC07A, 0xA5611C, 0x2A2E35, 0x2C6CA3, 0x9CD0F5]),
};

const PRINT: Palette = Palette {
    paper: WHITE,
    ink: BLACK,
    muted: rgb(0x404040),
    rule: rgb(0xD0D0D0),
    wash: rgb(0xF4F4F4),
    bars: all([0x909090, 0xBEBEBE]),
    sides: all([0x262626, 0x9A9A9A]),
    tints: all([0x636363, 0xC4C4C4]),
    neutrals: all([0xE8E8E8, 0x484848]),
    lines: &all([0x000000, 0x6B6B6B]),
    sequential: &all([0xFAFAFA, 0x262626]),
    // Grey has no hue to show a sign, so the ramp runs one way, through zero.
    diverging: &all([0xFCFCFC, 0xB8B8B8, 0x1A1A1A]),
};

impl Palette {
    pub fn of(theme: Theme) -> &'static Self {
        match theme {
            Theme::Light => &LIGHT,
            Theme::Dark => &DARK,
            Theme::Print => &PRINT,
        }
    }

    /// Colours for `count` outcomes that run from the first side's best to the second side's.
    pub fn outcomes(&self, count: usize) -> Vec<RGBColor> {
        let ([first, second], [near_first, near_second]) = (self.sides, self.tints);
        let [even, other] = self.neutrals;
        let colours = match count {
            ..=2 => vec![first, second],
            3 => vec![first, even, second],
            4 => vec![first, near_first, near_second, second],
            5 => vec![first, near_first, even, near_second, second],
            _ => vec![first, near_first, even, other, near_second, second],
        };
        colours.into_iter().cycle().take(count).collect()
    }
}

/// The colour at `fraction` of the way along evenly spaced stops.
pub fn blend(stops: &[RGBColor], fraction: f64) -> RGBColor {
    let place = fraction * (stops.len() - 1) as f64;
    let index = (place as usize).min(stops.len() - 2);
    let (from, to, part) = (stops[index], stops[index + 1], place - index as f64);
    let mix = |a: u8, b: u8| (f64::from(a) * (1.0 - part) + f64::from(b) * part).round() as u8;
    RGBColor(mix(from.0, to.0), mix(from.1, to.1), mix(from.2, to.2))
}

/// Black or white. The better of the two has a contrast above 4.5 on any colour.
pub fn ink_on(fill: RGBColor) -> RGBColor {
    if contrast(fill, BLACK) > contrast(fill, WHITE) { BLACK } else { WHITE }
}

/// The WCAG contrast ratio, from 1 to 21.
pub fn contrast(a: RGBColor, b: RGBColor) -> f64 {
    let (a, b) = (luminance(a) + 0.05, luminance(b) + 0.05);
    a.max(b) / a.min(b)
}

fn luminance(RGBColor(red, green, blue): RGBColor) -> f64 {
    let linear = |channel: u8| match f64::from(channel) / 255.0 {
        dim if dim <= 0.04045 => dim / 12.92,
        bright => ((bright + 0.055) / 1.055).powf(2.4),
    };
    0.2126 * linear(red) + 0.7152 * linear(green) + 0.0722 * linear(blue)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_and_lines_stand_out_in_every_theme() {
        for palette in [LIGHT, DARK, PRINT] {
            assert!(contrast(palette.muted, palette.wash) >= 4.5);
            for &line in palette.lines {
                assert!(contrast(line, palette.paper) >= 3.0, "{line:?}");
            }
            for bar in palette.bars {
                assert!(contrast(bar, palette.ink) >= 3.0, "{bar:?}");
            }
            for stops in [palette.sequential, palette.diverging] {
                for fill in (0..=200).map(|i| blend(stops, f64::from(i) / 200.0)) {
                    assert!(contrast(fill, ink_on(fill)) >= 4.5, "{fill:?}");
                }
            }
        }
    }

    #[test]
    fn the_sides_differ_in_lightness_as_well_as_hue() {
        for palette in [LIGHT, DARK, PRINT] {
            assert!(contrast(palette.sides[0], palette.sides[1]) >= 1.7);
        }
    }
}
