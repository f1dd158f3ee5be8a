//! Fails the build if a level is off, and otherwise turns the computed numbers into constants.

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
    let mut constants = String::new();
    for row in report.rows().filter(|row| row.mode.is_none()) {
        let name = row.level.to_uppercase().replace(|c: char| !c.is_ascii_alphanumeric(), "_");
        if let Some(required) = row.required {
            writeln!(constants, "pub const {name}_REQUIRED: i64 = {required};")?;
        }
    }
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("levels.rs"), constants)?)
}
