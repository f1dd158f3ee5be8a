//! `diff` in the repositories that studios have, and the hook and workflow of the manual.

#![cfg(unix)]

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::Command;

use crate::project::{BINARY, Project, REPOSITORY, Run, has_all};

const CLEAN: &[&str] = &["Nothing has changed: 2 results"];

/// A project in the folder `game`, whose two levels need 3 and 5.
fn game() -> Project {
    Project::new(&[
        ("game/calibra.toml", "things_file = 'data/foes.csv'\nlegend.r = 'rat'\n"),
        ("game/data/foes.csv", "name,damage\nrat,2\n"),
        ("game/levels/a.toml", "kind = 'energy'\nlives = 1\nenergy = 9\nencounters = ['rat']\n"),
        ("game/levels/b.toml", "kind = 'dungeon'\nmoves = 'four-way'\nhealth = 9\nmap_file = 'b.txt'\n"),
        ("game/levels/b.txt", "SrrG\n"),
    ])
}

fn diff_in(project: &Project, folder: &str) -> Run {
    Run::of(project.command("diff").current_dir(project.path(folder)), b"")
}

/// Runs a script as a hook or a workflow would be, with `calibra` on the `PATH`.
fn shell(project: &Project, script: &str) -> Run {
    let path = format!("{}:{}", Path::new(BINARY).parent().unwrap().display(), std::env::var("PATH").unwrap());
    let mut shell = Command::new("sh");
    shell.args(["-ec", script]).current_dir(project.path("")).env("PATH", path).env_remove("GITHUB_WORKSPACE");
    shell.env("GITHUB_BASE_REF", "main").env("GITHUB_STEP_SUMMARY", project.path("summary.md"));
    Run::of(&mut shell, b"")
}

fn commit(project: &Project, arguments: &str) -> Run {
    let settings = "-c user.name=test -c user.email=test@example.invalid -c commit.gpgsign=false";
    shell(project, &format!("git {settings} {arguments} -m change"))
}

fn install_hook(project: &Project, script: &str) {
    project.write(".git/hooks/pre-commit", script);
    fs::set_permissions(project.path(".git/hooks/pre-commit"), Permissions::from_mode(0o755)).unwrap();
}

/// The first block of this language on the page about builds.
fn block(language: &str) -> String {
    let page = fs::read_to_string(format!("{REPOSITORY}/docs/engineering/builds.md")).unwrap();
    page.split("```").find_map(|block| block.strip_prefix(&format!("{language}\n"))).unwrap().to_owned()
}

#[test]
fn line_ends_are_no_change() {
    let project = game();
    project.commit();
    project.git("config core.autocrlf true");
    project.git("-c core.autocrlf=true clone --config core.autocrlf=true . clone");
    assert_eq!(project.read("clone/game/levels/b.txt"), "SrrG\r\n");
    for folder in ["game", "clone/game"] {
        diff_in(&project, folder).exits(0).prints(CLEAN);
    }
    project.edit("clone/game/levels/b.txt", "rr", "r");
    diff_in(&project, "clone/game").exits(0).prints(&["1 change", "required 5 → 3"]);
}

#[test]
fn a_tileset_may_have_any_ending() {
    let tileset = r#"<tileset name="t" tilewidth="16" tileheight="16" tilecount="1" columns="1">
        <tile id="0"><properties><property name="damage" type="int" value="4"/></properties></tile></tileset>"#;
    let map = r#"<map orientation="orthogonal" width="2" height="1" tilewidth="16" tileheight="16">
        <tileset firstgid="1" source="../art/tiles.xml"/>
        <layer name="ground" width="2" height="1"><data encoding="csv">1,1</data></layer></map>"#;
    let level = "kind = 'dungeon'\nmoves = 'four-way'\nstart = [0, 0]\ngoal = [0, 1]\nmap_file = 'a.tmx'";
    let project = Project::new(&[("art/tiles.xml", tileset), ("levels/a.tmx", map), ("levels/a.toml", level)]);
    project.commit();
    project.run("diff").exits(0).prints(&["Nothing has changed: 1 result"]);
    project.edit("art/tiles.xml", "\"4\"", "\"5\"");
    project.run("diff").exits(0).prints(&["1 result moved", "the map changed, in art/tiles.xml"]);
}

#[test]
fn it_works_from_a_hook_in_a_linked_work_tree() {
    let project = game();
    project.commit();
    project.git("worktree add linked");
    install_hook(&project, "#!/bin/sh\ntest -n \"$GIT_DIR\" && cd game && calibra diff\n");
    has_all(&commit(&project, "-C linked commit --allow-empty").exits(0).err, CLEAN);
    project.edit("linked/game/data/foes.csv", "2", "3");
    has_all(&commit(&project, "-C linked commit -a").exits(0).err, &["1 change: 2 results moved"]);
}

#[test]
fn a_repository_that_only_the_environment_names_is_found() {
    let project = game();
    project.commit();
    fs::rename(project.path(".git"), project.path("store")).unwrap();
    shell(&project, "GIT_DIR=store calibra diff --config game/calibra.toml").exits(0).prints(CLEAN);
    shell(&project, "cd game; GIT_DIR=../store GIT_WORK_TREE=.. calibra diff").exits(0).prints(CLEAN);
}

#[test]
fn only_the_files_that_are_read_go_through_a_filter() {
    let project = game();
    project.write("game/levels/credits.txt", "unrelated");
    project.write("art/atlas.json", "{}");
    project.write(".gitattributes", "credits.txt filter=big\n*.json filter=big\nfoes.csv filter=secret\n");
    project.git("init");
    let scramble = "'tr a-z n-za-m'";
    shell(&project, &format!("git config filter.secret.clean {scramble}; git config filter.secret.smudge {scramble}"));
    project.commit();
    project.git("config filter.big.clean cat");
    project.git("config filter.big.smudge false");
    project.git("config filter.big.required true");
    project.edit("game/levels/credits.txt", "un", "");
    diff_in(&project, "game").exits(0).prints(CLEAN);
    project.edit("game/data/foes.csv", "2", "3");
    diff_in(&project, "game").exits(0).prints(&["things.rat.damage 2 → 3"]);

    // A map that Git cannot give must not pass for one that was broken.
    project.edit(".gitattributes", "credits", "b");
    project.git("add .gitattributes");
    project.git("commit -m more");
    project.edit("game/levels/b.txt", "rr", "r");
    assert_eq!(diff_in(&project, "game").complains(&["b.txt", "cannot read its earlier version"]).out, "");
}

#[test]
fn a_partial_clone_fetches_only_what_is_read() {
    let project = game();
    let commit_version = |damage: usize| {
        project.write("game/data/foes.csv", format!("name,damage\nrat,{damage}\n"));
        for index in 0..10 {
            project.write(&format!("game/levels/notes-{index}.txt"), format!("{index} {damage}"));
            project.write(&format!("text/{index}.json"), format!("[{index}, {damage}]"));
        }
        project.commit();
    };
    commit_version(1);
    commit_version(2);
    project.git("config uploadpack.allowFilter true");
    project.git(&format!("clone --filter=blob:none file://{} clone", project.path("").display()));
    let missing = || shell(&project, "git -C clone rev-list --objects --missing=print HEAD").out.matches('?').count();
    assert_eq!(missing(), 21);
    project.run("diff HEAD~1 --config clone/game/calibra.toml").exits(0).prints(&["things.rat.damage 1 → 2"]);
    assert_eq!(missing(), 20);
}

#[test]
fn a_table_in_a_submodule_is_compared() {
    let data = Project::new(&[("foes.csv", "name,damage\nrat,2\n")]);
    data.commit();
    let project = game();
    fs::remove_dir_all(project.path("game/data")).unwrap();
    project.git("init");
    project.git(&format!("-c protocol.file.allow=always submodule add {} game/data", data.path("").display()));
    project.commit();
    diff_in(&project, "game").exits(0).prints(CLEAN);
    project.edit("game/data/foes.csv", "2", "3");
    diff_in(&project, "game").exits(0).prints(&["things.rat.damage 2 → 3"]);
}

#[test]
fn a_submodule_that_is_not_checked_out_stops_nothing() {
    let project = game();
    project.commit();
    fs::create_dir(project.path("game/levels/engine")).unwrap();
    project.git(&format!("update-index --add --cacheinfo 160000,{},game/levels/engine", "1".repeat(40)));
    project.git("commit -m engine");
    diff_in(&project, "game").exits(0).prints(CLEAN);
}

#[test]
fn a_file_that_git_does_not_keep_is_named_as_not_compared() {
    let outside = Project::new(&[("b.txt", "SrG")]);
    let project = game();
    project.edit("game/levels/b.toml", "b.txt", outside.path("b.txt").to_str().unwrap());
    project.write(".gitignore", "data\n");
    project.commit();
    let said = ["Nothing has changed in what could be compared", "Not compared", "data/foes.csv", "/b.txt"];
    diff_in(&project, "game").exits(0).prints(&said);
    project.run("diff --format markdown --config game/calibra.toml").exits(0).prints(&said);
    project.run("diff --format json --config game/calibra.toml").exits(0).prints(&["\"not_compared\":[\""]);
    project.copy_from(game().path("game").to_str().unwrap(), "data");
    diff_in(&project, "data").complains(&["Git ignores the project's folder"]);
}

#[test]
fn a_folder_whose_files_are_all_ignored_is_no_change() {
    let project = game();
    project.write("game/made/maps/b.txt", "SrrG\n");
    project.edit("game/levels/b.toml", "b.txt", "../made/maps/b.txt");
    project.write(".gitignore", "*.csv\n*.txt\n");
    project.commit();
    let said = ["Nothing has changed in what could be compared", "data/foes.csv", "made/maps/b.txt"];
    diff_in(&project, "game").exits(0).prints(&said);
    shell(&project, "cd game; GIT_LITERAL_PATHSPECS=1 calibra diff").exits(0).prints(&said);

    project.write("game/levels/more/c.toml", "kind = 'energy'\nlives = 1\nencounters = [-1]");
    diff_in(&project, "game/levels/more").exits(0).prints(&["1 change: 1 result moved", "level added: c"]);
}

#[test]
fn without_git_it_says_so() {
    let project = game();
    project.commit();
    let run = Run::of(project.command("diff --config game/calibra.toml").env("PATH", project.path("game")), b"");
    run.complains(&["the `git` program is not installed", "install Git"]);
}

/// A committed project with its baseline.
fn gated() -> Project {
    let project = Project::level("kind = 'energy'\nlives = 1\nenergy = 9\nencounters = [-2]\n");
    project.write("calibra.toml", "");
    project.run("report --format csv").exits(0);
    project.commit();
    project
}

#[test]
fn the_hook_of_the_manual_checks_what_is_staged() {
    let project = gated();
    install_hook(&project, &block("sh"));
    project.edit("levels/a.toml", "-2", "-20");
    project.git("add levels");
    project.edit("levels/a.toml", "-20", "-2");
    has_all(&commit(&project, "commit").exits(1).err, &["levels/a.toml", "required 3 → 21"]);

    project.edit("levels/a.toml", "lives = 1", "lives = 1 # only one");
    project.git("add levels");
    project.edit("levels/a.toml", "-2", "-20");
    commit(&project, "commit").exits(0);
    commit(&project, "commit -a").exits(1);
}

/// Runs the steps of the workflow that call `calibra`, as GitHub would. Gives whether all passed, and what they printed.
fn run_workflow(project: &Project) -> (bool, String) {
    let mut has_passed = true;
    let mut log = String::new();
    for step in block("yaml").split("- run: ").filter(|step| step.starts_with("calibra ")) {
        let mut lines = step.lines();
        let script = lines.next().unwrap();
        if has_passed || lines.next().is_some_and(|line| line.trim() == "if: ${{ !cancelled() }}") {
            let run = shell(project, script);
            has_passed &= run.code == Some(0);
            log += &run.out;
        }
    }
    (has_passed, log)
}

#[test]
fn the_workflow_of_the_manual_annotates_a_typo_and_still_writes_the_summary() {
    let project = gated();
    project.git("update-ref refs/remotes/origin/main HEAD");
    assert!(run_workflow(&project).0);
    has_all(&project.read("summary.md"), &["Nothing has changed"]);

    project.edit("levels/a.toml", "lives", "livs");
    fs::remove_file(project.path("reports/difficulty.html")).unwrap();
    let (has_passed, log) = run_workflow(&project);
    assert!(!has_passed && project.path("reports/difficulty.html").exists());
    has_all(&log, &["::error file=levels/a.toml,line=2"]);
    has_all(&project.read("summary.md"), &["Cannot be read", "livs"]);
}
