//! Finding levels, and solving many.

use std::io::Read;
use std::process::Stdio;

use crate::project::{PRINCESS, Project, ROAD, Run, column};

#[test]
fn folders_are_walked_in_natural_order_past_other_tools_files() {
    let names = ["level10.toml", "level2.toml", "Level3.TOML", "act 1/déjà.toml", "level2-b.toml"];
    let project = Project::new(&[
        ("Cargo.toml", "[package]"),
        (".git/x.toml", "?"),
        ("target/x.toml", "?"),
        ("calibra.toml", ""),
    ]);
    for name in names {
        project.write(name, ROAD);
    }
    assert_eq!(
        column(&project.rows(". level2.toml"), "file"),
        "act 1/déjà.toml level2.toml level2-b.toml Level3.TOML level10.toml"
    );
    project.write("forgetful.toml", "lives = 2\nencounters = []");
    project.run("solve .").complains(&["forgetful.toml", "`kind`"]);
}

#[test]
fn padded_numbers_and_spaces_keep_their_order() {
    let names =
        ["0", "1", "02", "2", "9", "010", "10a", "100", "a b", "a-1", "a00", "a01b", "a1c", "A2", "aa", "b", "é"];
    let project = Project::new(&[]);
    for name in names {
        project.write(&format!("levels/{name}.toml"), ROAD);
    }
    assert_eq!(column(&project.rows(""), "level"), names.join(" "));
}

#[cfg(unix)]
#[test]
fn links_neither_loop_nor_count_twice() {
    let project = Project::level(ROAD);
    std::os::unix::fs::symlink("..", project.path("levels/up")).unwrap();
    std::os::unix::fs::symlink("a.toml", project.path("levels/b.toml")).unwrap();
    std::os::unix::fs::symlink("nowhere", project.path("levels/.#a.toml")).unwrap();
    assert_eq!(project.values(""), "11");
    std::os::unix::fs::symlink("nowhere", project.path("levels/c.toml")).unwrap();
    assert_eq!(column(&project.rows(""), "status"), "optimal error");
}

#[test]
fn a_file_of_many_names_its_levels() {
    let project = Project::level(&format!("[[level]]\n{ROAD}[[level]]\nname = 'b'\n{PRINCESS}[[level]]\n{ROAD}"));
    assert_eq!(column(&project.rows(""), "level"), "a#1 b a#3");
}

#[test]
fn results_are_the_same_on_any_number_of_threads_and_from_any_folder() {
    let project = Project::campaign();
    let one = project.run("solve --mode all --format json --jobs 1 --time-limit 600");
    let mut elsewhere = project.command("solve --mode all --format json --jobs 4 --time-limit 600");
    assert_eq!(Run::of(elsewhere.current_dir(project.path("levels/maps")), b"").out, one.exits(0).out);
    assert_eq!(one.err, "", "a pipe gets no progress bar");
}

#[test]
fn the_project_file_says_where_things_are() {
    let project = Project::new(&[("game/game.toml", "levels = ['.']\nreports = 'out'"), ("game/one/a.toml", ROAD)]);
    project.run("report --config game/game.toml").exits(0);
    assert!(project.read("game/out/difficulty.csv").contains("a,one/a.toml,energy"));
}

#[test]
fn a_broken_level_is_one_error_row_and_the_rest_are_solved() {
    let many = format!("[[level]]\n{}[[level]]\n{PRINCESS}", ROAD.replace("= 2", "= 0"));
    let project =
        Project::new(&[("calibra.toml", "[modes.hard]"), ("levels/a.toml", "kind = "), ("levels/b.toml", &many)]);
    assert_eq!(column(&project.rows("--mode all levels nowhere"), "status"), "error error optimal optimal error");
    project.run("report").exits(2);
    assert!(project.read("reports/difficulty.csv").contains("levels/b.toml:3: `lives`"));
}

#[test]
fn a_closed_pipe_is_no_error() {
    let project = Project::level(ROAD);
    let mut command = project.command("solve --format csv --set lives=1..20000");
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdout.take().unwrap().read_exact(&mut [0; 10]).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}
