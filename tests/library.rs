//! The library, as a build script uses it.

use std::fs;

use calibra::{Campaign, Component, ErrorKind, Format, Kind, Level, Status, Witness};

#[test]
fn a_project_is_solved_checked_and_written() {
    let report = Campaign::load("calibra.toml").unwrap().jobs(2).solve().unwrap();
    assert_eq!(report.check_against("reports/difficulty.csv", 0.0).unwrap(), []);
    assert_eq!(report.warnings().count(), 0);
    for input in ["calibra.toml", "levels", "levels/01-meadow.toml", "levels/bestiary.csv", "levels/maps/marsh.csv"] {
        assert!(report.inputs().any(|path| path.ends_with(input)), "{input}");
    }
    assert!(report.inputs().all(std::path::Path::exists), "a missing input would make Cargo run the script every time");
    let folder = tempfile::tempdir().unwrap();
    report.write(folder.path(), &[Format::Csv, Format::Html, Format::Csv]).unwrap();
    assert_eq!(fs::read(folder.path().join("difficulty.csv")).unwrap(), fs::read("reports/difficulty.csv").unwrap());
}

#[test]
fn levels_built_in_code_pass_through_the_same_rules() {
    let mill = Component::new("mill")
        .cost("grain", 1)
        .consumes("grain", 1)
        .produces("flour", 2)
        .max(1)
        .delay(1)
        .requires(["farm"]);
    let levels = [
        Level::dungeon("cellar", [[0, -4]]).set("health", 4),
        Level::grid("bakery", "flour", 4, [Component::new("farm").start(1).max(1).produces("grain", 1), mill]),
        Level::from_toml("road", "kind = 'energy'\nlives = 0\nencounters = []"),
    ];
    let report = Campaign::new(levels).solve().unwrap();
    let rows: Vec<_> = report.rows().collect();
    assert_eq!((rows[0].difficulty(), &rows[0].witness), (Some(1.25), &Some(Witness::Path(vec![[0, 0], [0, 1]]))));
    assert_eq!((rows[1].kind, rows[1].computed(), rows[2].status), (Some(Kind::Grid), Some(4), Status::Error));
    let failures = report.check();
    assert_eq!(failures.iter().map(calibra::Error::kind).collect::<Vec<_>>(), [ErrorKind::Unmet, ErrorKind::Invalid]);
    assert_eq!((failures[0].remedy(), failures[1].line()), (Some("set health = 5"), Some(2)));
    assert_eq!(report.inputs().count(), 0);
}

#[test]
fn nothing_to_solve_is_an_error() {
    assert_eq!(Campaign::load("no such folder").unwrap_err().kind(), ErrorKind::Io);
    assert_eq!(Campaign::new([]).solve().unwrap_err().kind(), ErrorKind::Usage);
}
