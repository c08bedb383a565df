//! No file imports from a later layer than its own.

use std::path::{Path, PathBuf};

/// Modules in one row may use each other.
const CRATE: &[&[&str]] = &[
    &["limits", "names", "sides", "message", "error", "input"],
    &["dice", "tables"],
    &["formula"],
    &["rules", "scenario", "import"],
    &["engine"],
    &["simulate"],
    &["results"],
    &["catalogue"],
    &["charts", "report"],
    &["cli"],
];

const ENGINE: &[&[&str]] =
    &[&["tables"], &["state"], &["questions"], &["tactics"], &["rules"], &["trial"], &["shortcuts"]];

fn sources(path: &Path) -> Vec<PathBuf> {
    match path.read_dir() {
        Ok(entries) => entries.flat_map(|entry| sources(&entry.unwrap().path())).collect(),
        Err(_) => Some(path.to_owned()).into_iter().filter(|file| file.extension().unwrap() == "rs").collect(),
    }
}

/// The names that follow a prefix in some code: one for a path, and each for a list in braces.
fn named_after<'a>(code: &'a str, prefix: &str) -> Vec<&'a str> {
    let first_word = |text: &'a str| text.trim_start().split(|c: char| !c.is_alphanumeric() && c != '_').next();
    let names = code.split(prefix).skip(1).flat_map(|rest| match rest.strip_prefix('{') {
        Some(list) => list.split('}').next().unwrap().split(',').collect(),
        None => vec![rest],
    });
    names.filter_map(first_word).filter(|name| !name.is_empty()).collect()
}

/// Checks the modules in a folder, which name each other after `prefix`. Gives how many imports it has seen.
fn check(folder: &str, prefix: &str, rows: &[&[&str]], may_use_exports: bool) -> usize {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join(folder);
    let row_of = |name: &str| rows.iter().position(|row| row.contains(&name));
    let mut seen = 0;
    for module in folder.read_dir().unwrap().map(|entry| entry.unwrap().path()) {
        let name = module.file_stem().unwrap().to_str().unwrap();
        if ["lib", "main", "mod", "tests"].contains(&name) {
            continue;
        }
        let own = row_of(name).unwrap_or_else(|| panic!("{name} is in no layer"));
        for file in sources(&module).into_iter().filter(|file| !file.ends_with("tests.rs")) {
            let text = std::fs::read_to_string(&file).unwrap();
            let lines = text.split("#[cfg(test)]\nmod tests {").next().unwrap().lines();
            let code = lines.filter(|line| !line.trim_start().starts_with("//")).collect::<Vec<_>>().join("\n");
            let depth = file.strip_prefix(&folder).unwrap().iter().count() - usize::from(file.ends_with("mod.rs"));
            assert!(!code.contains(&"super::".repeat(depth)), "{} leaves its layer by `super`", file.display());
            for used in named_after(&code, prefix) {
                let is_earlier = row_of(used).map_or(may_use_exports, |row| row <= own);
                assert!(is_earlier, "{} imports {used}, which comes later", file.display());
                seen += 1;
            }
        }
    }
    seen
}

#[test]
fn no_file_of_the_engine_imports_from_a_later_layer() {
    assert!(check("src/engine", "crate::engine::", ENGINE, false) > 100);
}

#[test]
fn no_module_imports_from_a_later_row() {
    assert!(check("src", "crate::", CRATE, true) > 500);
}
