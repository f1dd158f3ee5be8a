//! Editors' maps through the command line.
#![cfg(feature = "cli")]

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::{Value, json};
use tempfile::TempDir;

struct Outcome {
    rows: Vec<Value>,
    stderr: String,
    code: Option<i32>,
}

fn fixtures() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/maps")
}

fn solve(level: &Path) -> Outcome {
    let mut command = Command::new(env!("CARGO_BIN_EXE_calibra"));
    let output = command.args(["solve", "--format", "json"]).arg(level).output().unwrap();
    Outcome {
        rows: serde_json::from_slice(&output.stdout).unwrap(),
        stderr: String::from_utf8(output.stderr).unwrap(),
        code: output.status.code(),
    }
}

/// Solves a level whose map is an edited copy of one of the vault's drawings.
fn solve_edited(map: &str, edit: impl FnOnce(String) -> String) -> Outcome {
    let folder = TempDir::new().unwrap();
    let level = folder.path().join("level.toml");
    fs::copy(fixtures().join("calibra.toml"), folder.path().join("calibra.toml")).unwrap();
    fs::write(folder.path().join(map), edit(fs::read_to_string(fixtures().join(map)).unwrap())).unwrap();
    fs::write(&level, format!("kind = 'dungeon'\nmoves = 'four-way'\nmap_file = '{map}'")).unwrap();
    solve(&level)
}

#[test]
fn one_dungeon_drawn_five_ways_gives_one_result() {
    let Outcome { rows, stderr, code } = solve(&fixtures().join("vault.toml"));
    assert_eq!((rows.len(), stderr.as_str(), code), (5, "", Some(0)));
    for row in &rows {
        assert_eq!([&row["status"], &row["required"]], [&json!("optimal"), &json!(10)], "{row}");
        assert_eq!(row["witness"]["path"], rows[0]["witness"]["path"], "{row}");
    }
}

#[test]
fn an_object_that_the_legend_lacks_is_warned_of_once() {
    let Outcome { rows, stderr, code } = solve_edited("vault.tmx", |map| map.replace("goblin", "gobbo"));
    assert_eq!((&rows[0]["required"], stderr.matches("object `gobbo`").count(), code), (&json!(1), 1, Some(0)));
}

#[test]
fn a_misplaced_start_is_named() {
    let two = solve_edited("vault.tmx", |map| map.replace("\"goal\"", "\"start\""));
    let walled = solve_edited("vault.tmx", |map| map.replace(r#""start" x="0""#, r#""start" x="64""#));
    for (Outcome { rows, code, .. }, cell) in [(two, "[4, 0]"), (walled, "[0, 4]")] {
        let message = rows[0]["message"].as_str().unwrap();
        assert!(message.contains(cell) && message.contains("vault.tmx") && code == Some(2), "{message}");
    }
}

#[test]
fn an_ldtk_level_without_a_goal_is_an_error_row_of_its_own() {
    let Outcome { rows, code, .. } = solve_edited("vault.ldtk", |map| {
        let mut project: Value = serde_json::from_str(&map).unwrap();
        let unfinished = project["levels"][0].to_string().replace("Vault", "Draft").replace("goal", "torch");
        project["levels"].as_array_mut().unwrap().push(serde_json::from_str(&unfinished).unwrap());
        project.to_string()
    });
    let results: Vec<_> = rows.iter().map(|row| json!([row["level"], row["status"]])).collect();
    assert_eq!((results, code), (vec![json!(["Vault", "optimal"]), json!(["Draft", "error"])], Some(2)));
}
