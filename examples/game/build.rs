//! Fails the build if a level is off, and otherwise turns the computed numbers into constants.

use std::collections::HashMap;
use std::error::Error;
use std::fmt::Write;
use std::path::Path;
use std::{env, fs};

fn main() -> Result<(), Box<dyn Error>> {
    let report = calibra::Campaign::load("calibra.toml")?.solve()?;
    for input in report.inputs() {
        println!("cargo::rerun-if-changed={}", input.display());
    }
    for warning in report.warnings() {
        println!("cargo::warning={warning}");
    }
    for failure in report.check() {
        println!("cargo::error={failure}");
    }
    let (mut constants, mut named) = (String::new(), HashMap::new());
    for row in report.rows().filter(|row| row.mode.is_none()) {
        let (name, Some(number)) = (constant(row), row.computed()) else { continue };
        if let Some(other) = named.insert(name.clone(), &row.file) {
            println!("cargo::error=levels in {other} and {} would both give {name}: rename one", row.file);
        }
        writeln!(constants, "pub const {name}: i64 = {number};")?;
    }
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("levels.rs"), constants)?)
}

/// `CRYPT_REQUIRED` is the least that wins, and `MINE_MOST_IN_30` the most that a grid makes in 30 minutes.
/// A level with heroes gives one for each, such as `ARENA_WITCH_REQUIRED`.
fn constant(row: &calibra::Row) -> String {
    let name = row.hero.as_ref().map_or(row.level.clone(), |hero| format!("{} {hero}", row.level));
    let level = name.to_uppercase().replace(|c: char| !c.is_ascii_alphanumeric(), "_");
    let prefix = if level.starts_with(|c: char| c.is_ascii_alphabetic()) { "" } else { "LEVEL_" };
    match row.horizon {
        Some(minutes) => format!("{prefix}{level}_MOST_IN_{minutes}"),
        None => format!("{prefix}{level}_REQUIRED"),
    }
}
