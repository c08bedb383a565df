//! Tabulates the font's widths, since plotters can measure text in WebAssembly only through a
//! page's DOM. Also rebuilds when a folder that is embedded whole changes, and has the program linked small.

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

/// Unoptimised polars is mostly copies of the same few functions, and pointers to them. Folding the copies and
/// fixing the addresses takes a sixth off the program, but only the linker that Rust brings is known to do both.
fn links_with_its_own_linker() -> bool {
    let var = |name| std::env::var(name).unwrap_or_default();
    let libraries = std::process::Command::new(var("RUSTC")).args(["--print", "target-libdir"]).output();
    let has_one = |folder: Vec<u8>| {
        Path::new(String::from_utf8_lossy(&folder).trim()).with_file_name("bin").join("gcc-ld").exists()
    };
    [var("HOST"), var("TARGET")] == ["x86_64-unknown-linux-gnu"; 2]
        && (var("CARGO_ENCODED_RUSTFLAGS") + &var("RUSTC_LINKER")).is_empty()
        && libraries.is_ok_and(|output| has_one(output.stdout))
}

fn main() -> std::io::Result<()> {
    println!("cargo::rerun-if-changed=data/rulesets");
    println!("cargo::rerun-if-changed=scenarios");
    if links_with_its_own_linker() {
        println!("cargo::rustc-link-arg-bins=-Wl,--icf=all");
        println!("cargo::rustc-link-arg-bins=-no-pie");
    }
    let out = std::env::var_os("OUT_DIR").expect("cargo sets it");
    let tables = widths("REGULAR", dejavu::sans::regular()) + &widths("BOLD", dejavu::sans::bold());
    std::fs::write(Path::new(&out).join("widths.rs"), tables)
}
