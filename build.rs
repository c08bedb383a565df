//! Rebuilds when a file is added to, or changed in, a folder that is embedded whole.

fn main() {
    println!("cargo::rerun-if-changed=data/rulesets");
    println!("cargo::rerun-if-changed=scenarios");
}
