//! Levels with known answers.

use crate::project::{Project, REPOSITORY, Run, has_all};

#[test]
fn every_case_gives_its_known_answer_or_an_interval_round_it() {
    let (project, mut proven) = (Project::new(&[]), 0);
    for record in csv::Reader::from_path(format!("{REPOSITORY}/tests/cases/expected.csv")).unwrap().records() {
        let record = record.unwrap();
        let [file, level, horizon, answer, chance] = std::array::from_fn(|column| &record[column]);
        // The hard grids are cut short here; the benchmark proves them.
        let is_hard = ["slow-start", "circuits"].iter().any(|name| file.contains(name)) || horizon.len() > 2;
        let choice = if level.is_empty() { format!("--horizon {horizon}") } else { format!("--level '{level}'") };
        let limit = if is_hard { 1 } else { 600 };
        let row = project.rows(&format!("'{REPOSITORY}/tests/cases/{file}' {choice} --time-limit {limit}")).remove(0);
        if answer == "impossible" {
            assert_eq!(row["status"], answer);
            continue;
        }
        let (low, high) = answer.split_once("..").unwrap_or((answer, answer));
        let found = row[if level.is_empty() { "available" } else { "required" }].as_i64().unwrap();
        assert!(found <= high.parse().unwrap() && row["bound"].as_i64().unwrap() >= low.parse().unwrap(), "{row}");
        assert!(is_hard || row["status"] == "optimal", "{row}");
        assert_eq!(row["status"] == "optimal", row["bound"] == found);
        proven += usize::from(row["status"] == "optimal");
        if let Ok(chance) = chance.parse::<f64>() {
            assert!((row["win_chance"].as_f64().unwrap() - chance).abs() < 1e-11, "{row}");
        }
    }
    assert!(proven >= 23);
}

#[test]
fn every_small_fault_gives_its_answer() {
    let (project, folder) = (Project::new(&[]), format!("{REPOSITORY}/tests/cases/faults"));
    let records: Vec<_> = csv::Reader::from_path(format!("{folder}/expected.csv")).unwrap().into_records().collect();
    assert!(records.len() > 10);
    for record in records.into_iter().map(Result::unwrap) {
        let [case, line, exit, prints, mentions] = std::array::from_fn(|column| &record[column]);
        // The repository's own project file lies above these folders, so each is run from a copy.
        project.copy_from(&format!("{folder}/{case}"), case);
        let run = Run::of(project.command(line).current_dir(project.path(case)), b"");
        assert!(exit.is_empty() || run.code == exit.parse().ok(), "{case}: {run:?}");
        match prints.strip_prefix("not ") {
            Some(wrong) => assert!(run.out.trim() != wrong, "{case}: {run:?}"),
            None => assert!(prints.is_empty() || run.out.trim() == prints, "{case}: {run:?}"),
        }
        has_all(&(run.out + &run.err), &[mentions]);
    }
}

#[test]
fn the_contest_samples() {
    let project = Project::new(&[]);
    assert_eq!(
        project.feed("judge energy", "2 5 -10 2 -1 4 2 1 7 2\n-1 -2 2 1 -5 6 1 1 10").exits(0).out,
        "11\n6\n1\n"
    );
    for matrix in [
        "[[-2,-3,3],[-5,-10,1],[10,30,-5]]",
        "-2 -3 3\n-5 -10 1\n10 30 -5\n",
        "[-2, -3, 3],\n[-5, -10, 1],\n[10, 30, -5]",
    ] {
        assert_eq!(project.feed("judge dungeon", matrix).exits(0).out, "7\n");
    }
}

#[test]
fn the_committed_report_is_current() {
    let project = Project::campaign();
    let committed = project.read("reports/difficulty.csv");
    let run = project.run("report --quiet --time-limit 600");
    assert_eq!(run.exits(0).err, "");
    assert_eq!(project.read("reports/difficulty.csv"), committed, "run `cargo run -- report` and commit the result");
}
