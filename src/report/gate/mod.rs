//! What a check found, for people and for build servers.

pub mod github;
pub mod json;
pub mod junit;
pub mod text;

use crate::calibrate::check::{Gate, Verdict};

/// "12 passed, 1 failed", and whatever else there was.
fn totals(gate: &Gate) -> String {
    let rare = [(Verdict::Unchecked, "unchecked"), (Verdict::Broken, "could not be read")];
    let rare = rare.into_iter().filter(|&(verdict, _)| gate.count(verdict) > 0);
    let all = [(Verdict::Passed, "passed"), (Verdict::Failed, "failed")].into_iter().chain(rare);
    all.map(|(verdict, word)| format!("{} {word}", gate.count(verdict))).collect::<Vec<_>>().join(", ")
}

fn gone(row: &str) -> String {
    format!("gone: {row} is in the baseline only")
}
