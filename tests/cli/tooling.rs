//! `init`, `completions`, help and colour.

use std::fs;

use crate::project::{Project, ROAD, Run};

#[test]
fn init_passes_at_once_and_never_overwrites() {
    let project = Project::new(&[]);
    project.run("init").exits(0);
    project.run("check").exits(0).prints(&["12 passed"]);
    project.run("report").exits(0);
    fs::remove_file(project.path("calibra.toml")).unwrap();
    project.write("levels/1-forest.toml", "mine");
    project.run("init").complains(&["already exists"]);
    assert!(project.read("levels/1-forest.toml") == "mine" && !project.path("calibra.toml").exists());
}

#[test]
fn help_version_and_completions() {
    let project = Project::new(&[]);
    for command in "solve report serve check tune impact diff replay legend judge init schema completions".split(' ') {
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
