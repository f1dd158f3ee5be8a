//! What the earlier releases promised. Nothing here may be changed to make a later release pass.

use std::fmt::{Debug, Display};
use std::fs;
use std::hash::Hash;
use std::path::{Path, PathBuf};
use std::time::Duration;

use calibra::{Campaign, Component, Error, ErrorKind, Format, Kind, Level, Report, Row, Status, Witness};
use serde_json::Value;

const STORED: &str = "tests/fixtures/release-1";

fn records(path: PathBuf) -> Vec<csv::StringRecord> {
    let mut reader = csv::ReaderBuilder::new().has_headers(false).from_path(path).unwrap();
    reader.records().map(Result::unwrap).collect()
}

#[test]
fn its_project_opens_and_gives_its_report() {
    let (stored, written) = (Path::new(STORED), tempfile::tempdir().unwrap());
    let report = Campaign::load(stored.join("calibra.toml")).unwrap().time_limit(Duration::MAX).solve().unwrap();
    assert_eq!(report.check_against(stored.join("reports/difficulty.csv"), 0.0).unwrap(), []);
    report.write(written.path(), &[Format::Csv, Format::Json, Format::Html]).unwrap();
    let folders = [stored.join("reports"), written.path().to_owned()];

    let [old, new] = folders.each_ref().map(|folder| records(folder.join("difficulty.csv")));
    assert_eq!((old.len(), new.len()), (55, 55));
    assert!(old[0].iter().eq(new[0].iter().take(15)), "new columns go at the end");
    for (old, new) in old.iter().zip(&new) {
        // The wording of `bottleneck` and `message` is free, and a dungeon with dice has gained a win chance.
        let kept = if &old[2] == "dungeon" { 12 } else { 13 };
        assert!(old.iter().take(kept).eq(new.iter().take(kept)), "{old:?} became {new:?}");
    }

    let [old, new]: [Vec<Value>; 2] =
        folders.map(|folder| serde_json::from_slice(&fs::read(folder.join("difficulty.json")).unwrap()).unwrap());
    for (old, new) in old.iter().zip(&new) {
        for (key, value) in old.as_object().unwrap() {
            match (key.as_str(), value) {
                ("witness", Value::Object(play)) => assert!(play.keys().all(|key| new["witness"][key].is_array())),
                ("win_chance", Value::Null) if old["kind"] == "dungeon" => {}
                ("bottleneck", _) => assert!(new[key].is_string()),
                ("win_chance", Value::Number(chance)) => {
                    assert!((chance.as_f64().unwrap() - new[key].as_f64().unwrap()).abs() < 1e-12);
                }
                _ => assert_eq!(Some(value), new.get(key), "{key}"),
            }
        }
    }
}

#[test]
fn the_second_releases_project_opens_and_gives_its_report() {
    let stored = Path::new("tests/fixtures/release-2");
    let written = tempfile::tempdir().unwrap();
    let report = Campaign::load(stored.join("calibra.toml")).unwrap().time_limit(Duration::MAX).solve().unwrap();
    assert_eq!(report.check_against(stored.join("reports/difficulty.csv"), 0.0).unwrap(), []);
    report.write(written.path(), &[Format::Csv, Format::Json]).unwrap();
    let folders = [stored.join("reports"), written.path().to_owned()];

    let [old, new] = folders.each_ref().map(|folder| records(folder.join("difficulty.csv")));
    assert_eq!((old.len(), new.len()), (70, 70));
    assert!(old[0].iter().eq(new[0].iter().take(19)), "new columns go at the end");
    for (old_row, new_row) in old.iter().zip(&new) {
        for (column, (old, new)) in old[0].iter().zip(old_row.iter().zip(new_row)) {
            let is_free_wording = matches!(column, "bottleneck" | "message");
            assert!(old == new || (is_free_wording && !new.is_empty()), "{old_row:?} became {new_row:?}");
        }
    }

    let [old, new]: [Vec<Value>; 2] =
        folders.map(|folder| serde_json::from_slice(&fs::read(folder.join("difficulty.json")).unwrap()).unwrap());
    for (old, new) in old.iter().zip(&new) {
        for (key, value) in old.as_object().unwrap() {
            match value {
                Value::Object(play) => assert!(play.keys().all(|part| new[key].get(part).is_some()), "{key}"),
                Value::Number(number) => assert!((number.as_f64().unwrap() - new[key].as_f64().unwrap()).abs() < 1e-12),
                Value::String(_) if key == "bottleneck" => assert!(new[key].is_string()),
                _ => assert_eq!(Some(value), new.get(key), "{key}"),
            }
        }
    }
}

#[test]
fn its_types_keep_their_traits() {
    fn shared<T: Debug + Send + Sync + 'static>() {}
    fn cloned<T: Clone + Debug + Send + Sync + 'static>() {}
    fn compared<T: Clone + Debug + Eq + Send + Sync>() {}
    fn choice<T: Copy + Debug + Eq + Hash + Send + Sync>() {}
    fn word<T: Display>() {}
    fn error<T: std::error::Error>() {}
    fn record<T: Clone + Debug + Default + PartialEq + Send + Sync>() {}
    let _ = [shared::<Campaign>, shared::<Report>, cloned::<Level>, cloned::<Component>, record::<Row>];
    let _ = [compared::<Witness>, compared::<Error>, compared::<ErrorKind>, error::<Error>, word::<Kind>];
    let _ = [choice::<Kind>, choice::<Status>, choice::<Format>, word::<Status>];
    assert_eq!([Kind::Energy, Kind::Grid, Kind::Dungeon].map(Kind::as_str), ["energy", "grid", "dungeon"]);
    assert_eq!(
        [Status::Optimal, Status::Bounded, Status::Unknown, Status::Impossible, Status::Error].map(Status::as_str),
        ["optimal", "bounded", "unknown", "impossible", "error"]
    );
    assert_eq!(Status::default(), Status::Unknown);
}

fn built() -> Report {
    let farm = Component::new("farm").start(1).max(1).produces("grain", 1);
    let mill = Component::new("mill").cost("grain", 1).consumes("grain", 1).produces("flour", 2);
    let levels = [
        Level::energy("road", 2, [-10, 2, -1, 4, 2]).set("energy", 7).set("expect.win_chance", "[0.8, 0.9]"),
        Level::dungeon("cellar", [[0, -4]]).set("health", 4),
        Level::grid("bakery", "flour", 4, [farm, mill.max(1).delay(1).requires(["farm"])]),
        Level::from_toml("broken", "kind = 'energy'\nlives = 0\nencounters = []"),
    ];
    Campaign::new(levels).time_limit(Duration::from_mins(10)).jobs(1).solve().unwrap()
}

#[test]
fn its_rows_keep_their_fields() {
    let report = built();
    let [road, cellar, bakery, broken]: [&Row; 4] = report.rows().collect::<Vec<_>>().try_into().unwrap();
    let Row { level, file, kind, mode, variant, horizon, status, unit, .. } = road.clone();
    assert_eq!((level, file, kind, status), ("road".into(), "road.toml".into(), Some(Kind::Energy), Status::Optimal));
    assert_eq!((mode, variant, horizon, unit), (None::<String>, None::<String>, None::<u32>, Some("energy".into())));
    assert_eq!([road.required, road.available, road.bound, road.computed()], [11_i64, 7, 11, 11].map(Some));
    assert!(road.win_chance.is_some_and(|chance: f64| (chance - 0.84).abs() < 1e-12));
    assert!(road.bottleneck.as_ref().is_some_and(|text: &String| text.contains("encounter 1")));
    assert_eq!(road.witness, Some(Witness::Deaths(Vec::<usize>::new())));
    assert_eq!((cellar.difficulty(), &cellar.witness), (Some(1.25), &Some(Witness::Path(vec![[0_usize, 0], [0, 1]]))));
    assert_eq!(bakery.witness, Some(Witness::Schedule(vec![vec!["mill".to_owned()], vec![], vec![], vec![]])));
    assert_eq!((bakery.horizon, bakery.computed()), (Some(4), Some(4)));
    assert!(broken.message.as_ref().is_some_and(|text: &String| text.starts_with("broken.toml:2: `lives`")));
    assert_eq!(broken.error.as_ref().map(Error::kind), Some(ErrorKind::Invalid));
}

#[test]
fn its_errors_keep_their_parts() {
    let report = built();
    let [short, broken]: [Error; 2] = report.check().try_into().unwrap();
    assert_eq!((short.kind(), short.remedy()), (ErrorKind::Unmet, Some("set health = 5")));
    assert_eq!((broken.file(), broken.line()), (Some(Path::new("broken.toml")), Some(2_usize)));
    assert!(broken.message().contains("`lives`") && broken.to_string().starts_with("broken.toml:2: "));
    assert_eq!(report.inputs().next(), None::<&Path>);
    assert!(report.warnings().all(|warning: &Error| warning.kind() != ErrorKind::Internal));
    assert_eq!(Campaign::load("no such folder").unwrap_err().kind(), ErrorKind::Io);
    assert_eq!(Campaign::new([]).solve().unwrap_err().kind(), ErrorKind::Usage);

    let folder = tempfile::tempdir().unwrap();
    report.write(folder.path(), &[Format::Csv]).unwrap();
    let harder = Campaign::new([Level::dungeon("cellar", [[0, -1]]).set("health", 4)]).solve().unwrap();
    let drift = harder.check_against(folder.path().join("difficulty.csv"), 0.0).unwrap();
    assert_eq!(drift.iter().map(Error::kind).collect::<Vec<_>>(), [ErrorKind::Drift]);
}
