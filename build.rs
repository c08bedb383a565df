//! Tabulates the font's widths, since plotters can measure text in WebAssembly only through a
//! page's DOM. Also rebuilds when a folder that is embedded whole changes.

use std::path::Path;

use ab_glyph::{Font, FontRef, GlyphId};

/// The width of a missing glyph, and of each character that has one, in font units.
fn widths(name: &str, font: &[u8]) -> String {
    let font = FontRef::try_from_slice(font).expect("the embedded font is sound");
    let width = |glyph| font.h_advance_unscaled(glyph) as u16;
    let missing = GlyphId(0);
    // DejaVu has nothing past Unicode's second plane.
    let glyphs = ('\0'..='\u{1FFFF}').map(|c| (c, font.glyph_id(c))).filter(|&(_, glyph)| glyph != missing);
    let known: String = glyphs.map(|(c, glyph)| format!("('{}', {}),", c.escape_unicode(), width(glyph))).collect();
    format!("static {name}: Widths = Widths {{ missing: {}, known: &[{known}] }};\n", width(missing))
}

fn main() -> std::io::Result<()> {
    println!("cargo::rerun-if-changed=data/rulesets");
    println!("cargo::rerun-if-changed=scenarios");
    let out = std::env::var_os("OUT_DIR").expect("cargo sets it");
    let tables = widths("REGULAR", dejavu::sans::regular()) + &widths("BOLD", dejavu::sans::bold());
    std::fs::write(Path::new(&out).join("widths.rs"), tables)
}
