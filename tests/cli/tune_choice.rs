//! The grant that `tune` chooses, against trying every grant.

use std::fmt::Write;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::Value;

use crate::project::Project;

/// Above every grant that these levels can be given by `tune`.
const MOST: usize = 130;

#[derive(Clone, Debug)]
struct Draft {
    rules: String,
    key: &'static str,
    grant: usize,
    /// In the order in which `tune` aims for them.
    ranges: Vec<(&'static str, f64, f64)>,
}

fn draft() -> impl Strategy<Value = Draft> {
    let amounts = || prop::collection::vec(-6..4_i32, 1..5);
    let rules = prop_oneof![
        (1..3, amounts())
            .prop_map(|(lives, run)| (format!("kind='energy'\nlives={lives}\nencounters={run:?}"), "energy")),
        amounts().prop_map(|row| (format!("kind='dungeon'\nmap=[{row:?}]"), "health")),
        (1..25).prop_map(|minutes| {
            let well = "component=[{name='well',start=1,max=1,produces={water=1}}]";
            (format!("kind='grid'\nmaximize='water'\nhorizon={minutes}\n{well}"), "target")
        }),
    ];
    let range = |low: std::ops::Range<i32>| prop::option::weighted(0.5, (low, 0..12));
    (rules, 1..30_usize, range(4..26), range(0..20), range(1..30)).prop_map(
        |((rules, key), grant, hard, chance, own)| {
            let scaled = |name, (low, width): (i32, i32), scale: f64, most: f64| {
                (name, f64::from(low) / scale, (f64::from(low + width) / scale).min(most))
            };
            let ranges = [
                hard.map(|range| scaled("difficulty", range, 20.0, 9.0)),
                chance.filter(|_| key == "energy").map(|range| scaled("win_chance", range, 20.0, 1.0)),
                own.map(|range| scaled(if key == "target" { "required" } else { "available" }, range, 1.0, 99.0)),
            ];
            Draft { rules, key, grant, ranges: ranges.into_iter().flatten().collect() }
        },
    )
}

/// The manual's rule, given the level's row for each grant from 1 up.
fn best(draft: &Draft, rows: &[Value]) -> Option<usize> {
    let value = |grant: usize, name: &str| (rows[grant - 1][name].as_f64().unwrap() * 1e9).round() as i64;
    let passes = |grant: usize| {
        let is_left_to_dice = draft.key == "energy" && !draft.ranges.is_empty();
        let wins =
            if is_left_to_dice { value(grant, "win_chance") > 0 } else { value(grant, "difficulty") <= 1_000_000_000 };
        let end = |end: f64| (end * 1e9).round() as i64;
        wins && draft.ranges.iter().all(|&(name, low, high)| (end(low)..=end(high)).contains(&value(grant, name)))
    };
    if passes(draft.grant) {
        return Some(draft.grant);
    }
    (1..=MOST).filter(|&grant| passes(grant)).min_by_key(|&grant| {
        let Some(&(name, low, high)) = draft.ranges.first() else { return (grant.abs_diff(draft.grant) as i64, 0) };
        let hardness = match draft.key {
            "target" => grant as i64,
            // More energy than makes the win certain is no easier.
            _ if name == "win_chance" && value(grant, name) == 1_000_000_000 => grant as i64 - 1000,
            _ => -(grant as i64),
        };
        // Thirds and sevenths tie only once their last digit is dropped.
        ((2 * value(grant, name) - ((low + high) * 1e9).round() as i64).abs() / 4, hardness)
    })
}

proptest! {
    #![proptest_config(Config { cases: 8, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn tune_chooses_what_trying_every_grant_does(drafts in prop::collection::vec(draft(), 1..100)) {
        let mut text = String::new();
        for Draft { rules, key, grant, ranges } in &drafts {
            _ = writeln!(text, "[[level]]\n{rules}\n{key} = {grant}");
            for (name, low, high) in ranges {
                _ = writeln!(text, "expect.{name} = [{low}, {high}]");
            }
        }
        let project = Project::level(&text);
        let keys: std::collections::BTreeSet<&str> = drafts.iter().map(|draft| draft.key).collect();
        let tried = |key: &str| project.rows(&format!("--set {key}=1..{MOST}"));
        let tried: Vec<Value> = keys.into_iter().flat_map(tried).filter(|row| row["variant"].is_string()).collect();
        let said = project.run("tune --write").out;
        for ((draft, tuned), line) in drafts.iter().zip(project.rows("")).zip(said.lines()) {
            let rows: Vec<Value> = tried.iter().filter(|row| row["level"] == tuned["level"]).cloned().collect();
            let grant = tuned[if draft.key == "target" { "required" } else { "available" }].as_u64().unwrap() as usize;
            let chosen = Some(grant).filter(|_| !line.contains("cannot be tuned"));
            prop_assert_eq!(chosen, best(draft, &rows), "{:?}", draft);
        }
        prop_assert_eq!(said.lines().count(), drafts.len());
    }
}
