//! `init`, `schema`, `completions`, help and colour.

use std::fs;

use serde_json::{Value, json};

use crate::project::{NORTH_POLE, Project, REPOSITORY, ROAD, Run};

#[test]
fn init_passes_at_once_and_never_overwrites() {
    let project = Project::new(&[]);
    project.run("init").exits(0);
    project.run("check").exits(0).prints(&["10 passed"]);
    project.run("report").exits(0);
    fs::remove_file(project.path("calibra.toml")).unwrap();
    project.write("levels/1-forest.toml", "mine");
    project.run("init").complains(&["already exists"]);
    assert!(project.read("levels/1-forest.toml") == "mine" && !project.path("calibra.toml").exists());
}

#[test]
fn the_schemas_take_every_example_and_refuse_mistakes() {
    let project = Project::new(&[]);
    project.run("init").exits(0);
    let [levels, projects] = ["schema", "schema project"].map(|line| {
        let schema = serde_json::from_str(&project.run(line).exits(0).prints(&["\"description\""]).out).unwrap();
        jsonschema::validator_for(&schema).unwrap()
    });
    let read = |path: std::path::PathBuf| toml::from_str::<Value>(&fs::read_to_string(path).unwrap()).unwrap();
    let folders = ["levels", "examples/game/levels", "tests/cases/energy", "tests/cases/grid", "tests/cases/dungeon"];
    let folders =
        folders.map(|folder| format!("{REPOSITORY}/{folder}").into()).into_iter().chain([project.path("levels")]);
    let files = folders.flat_map(|folder| fs::read_dir(folder).unwrap()).map(|entry| entry.unwrap().path());
    for path in files.filter(|path| path.extension().is_some_and(|ending| ending == "toml")) {
        assert!(levels.is_valid(&read(path.clone())), "{path:?}");
    }
    assert!(
        projects.is_valid(&read(format!("{REPOSITORY}/calibra.toml").into()))
            && projects.is_valid(&read(project.path("calibra.toml")))
    );
    assert!(!levels.is_valid(&json!({ "kind": "energy", "lives": 0, "encounters": [] })));
    assert!(!levels.is_valid(&json!({ "kind": "dungeon", "lives": 1, "encounters": [] })));
    assert!(!projects.is_valid(&json!({ "level": [] })));
}

#[test]
fn one_typo_is_one_error_in_an_editor_and_it_names_the_key() {
    let schema = serde_json::from_str(&Project::new(&[]).run("schema").out).unwrap();
    let schema = jsonschema::validator_for(&schema).unwrap();
    let many = format!("[[level]]\n{ROAD}[[level]]\n{ROAD}");
    for (text, typo) in [
        (ROAD.replace("lives", "livs"), "livs"),
        (ROAD.replace("kind", "knid"), "knid"),
        (ROAD.replace("energy", "enrgy"), "enrgy"),
        (ROAD.replace("-10", "{ damge = 1 }"), "damge"),
        (format!("{ROAD}health = 4"), "health"),
        (format!("{ROAD}lints.unusd = 'deny'"), "unusd"),
        (many.replacen("lives", "livs", 1), "livs"),
        (NORTH_POLE.replacen("name = \"geo", "nme = \"geo", 1), "nme"),
    ] {
        let file: Value = toml::from_str(&text).unwrap();
        let errors: Vec<String> =
            schema.iter_errors(&file).map(|error| format!("{}: {error}", error.instance_path())).collect();
        assert!(matches!(&errors[..], [only] if only.contains(typo) && only.len() < 100), "{errors:?}");
    }
}

#[test]
fn help_version_and_completions() {
    let project = Project::new(&[]);
    for command in "solve report check tune impact diff replay legend judge init schema completions".split(' ') {
        project.run(&format!("{command} --help")).exits(0).prints(&["Example", &format!("calibra {command} ")]);
    }
    project.run("--version").prints(&[env!("CARGO_PKG_VERSION")]);
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        project.run(&format!("completions {shell}")).exits(0).prints(&["win-chance"]);
    }
}

#[test]
fn no_color_wins() {
    let project = Project::level(ROAD);
    let mut command = project.command("solve");
    assert!(Run::of(command.env("CLICOLOR_FORCE", "1"), b"").out.contains('\u{1b}'));
    assert!(!Run::of(command.env("NO_COLOR", "1"), b"").out.contains('\u{1b}'));
}
