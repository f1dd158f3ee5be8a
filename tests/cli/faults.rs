//! Whatever goes wrong, a file is the old one or the new one.

#![cfg(unix)]

use std::fs::{self, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::process::Stdio;
use std::time::Duration;

use crate::project::{PRINCESS, Project, ROAD};

/// No file can grow, as on a full disk.
const NO_SPACE: &str = "trap '' XFSZ; ulimit -f 0";

#[test]
fn a_failed_write_leaves_the_old_files_and_no_litter() {
    let level = format!("{PRINCESS}health = 1");
    let project = Project::new(&[("levels/a.toml", &level), ("reports/difficulty.csv", "old")]);
    project.run_after(NO_SPACE, "report", b"").complains(&["cannot write"]);
    project.run_after(NO_SPACE, "tune --write", b"").complains(&["cannot write"]);
    project.run("report nowhere").exits(2);
    assert_eq!((project.read("reports/difficulty.csv"), project.read("levels/a.toml")), ("old".to_owned(), level));
    assert_eq!(["reports", "levels"].map(|folder| fs::read_dir(project.path(folder)).unwrap().count()), [1, 1]);
}

#[test]
fn one_unwritable_file_keeps_the_whole_report_as_it_was() {
    let project =
        Project::new(&[("levels/a.toml", ROAD), ("reports/difficulty.csv", "old"), ("reports/difficulty.html/x", "")]);
    project.run("report").complains(&["difficulty.html"]);
    project.run("report --out levels/a.toml").complains(&["levels/a.toml"]);
    assert_eq!(project.read("reports/difficulty.csv"), "old");
}

#[cfg(target_os = "linux")]
#[test]
fn output_to_a_full_disk_is_an_error() {
    Project::level(ROAD).run_after("exec >/dev/full", "solve", b"").complains(&["standard output"]);
}

#[test]
fn killed_and_simultaneous_reports_leave_whole_files() {
    let project = Project::level(ROAD);
    let line = |last| format!("report --format csv --set lives=1..{last}");
    let whole = [20_000, 20_001].map(|last| {
        project.run(&line(last)).exits(0);
        project.read("reports/difficulty.csv")
    });
    for pause in [0, 20, 60, 120, 200, 400] {
        let [mut killed, mut other] =
            [20_000, 20_001].map(|last| project.command(&line(last)).stderr(Stdio::null()).spawn().unwrap());
        std::thread::sleep(Duration::from_millis(pause));
        killed.kill().unwrap();
        assert!(whole.contains(&project.read("reports/difficulty.csv")));
        killed.wait().unwrap();
        assert!(other.wait().unwrap().success());
        assert!(whole.contains(&project.read("reports/difficulty.csv")));
    }
}

#[test]
fn tuning_keeps_permissions_and_links_and_respects_read_only() {
    let project = Project::new(&[("real/a.toml", &format!("{PRINCESS}health = 1")), ("levels/keep.txt", "")]);
    let real = project.path("real/a.toml");
    symlink(&real, project.path("levels/a.toml")).unwrap();
    fs::set_permissions(&real, Permissions::from_mode(0o444)).unwrap();
    project.run("tune --write").complains(&["read-only"]);
    fs::set_permissions(&real, Permissions::from_mode(0o640)).unwrap();
    project.run("tune --write").exits(0);
    assert!(project.path("levels/a.toml").is_symlink() && project.read("real/a.toml").ends_with("health = 7"));
    assert_eq!(real.metadata().unwrap().permissions().mode() & 0o777, 0o640);
}
