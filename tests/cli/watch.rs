//! `--watch`.

use std::fs::{self, File};
use std::process::Child;
use std::time::{Duration, Instant};

use crate::diff::{CAVE, CAVE_CLASSES, CAVE_MAP};
use crate::project::{Project, ROAD};
use crate::workbooks::xlsx;

struct Watching(Child);

impl Drop for Watching {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

#[test]
fn each_save_is_followed_and_only_what_changed_is_solved() {
    let project = Project::new(&[
        ("calibra.toml", "levels = ['.']\nthings.rat.damage = 2"),
        ("a.toml", ROAD),
        ("b.toml", "kind = 'dungeon'\nmap_file = 'maps/b.csv'"),
        ("maps/b.csv", "-4,rat"),
    ]);
    let log = tempfile::NamedTempFile::new().unwrap();
    let _watching =
        Watching(project.command("report --watch").stderr(File::create(log.path()).unwrap()).spawn().unwrap());
    let runs = || {
        fs::read_to_string(log.path())
            .unwrap()
            .lines()
            .filter(|line| line.contains("Watching"))
            .map(String::from)
            .collect::<Vec<_>>()
    };
    let expect = |run: usize, counts: &str, row: &str| {
        let patience = Instant::now() + Duration::from_mins(1);
        while runs().len() < run && Instant::now() < patience {
            std::thread::sleep(Duration::from_millis(10));
        }
        assert!(runs()[run - 1].starts_with(counts), "{:?}", runs());
        assert!(project.read("reports/difficulty.csv").contains(row));
    };
    let save = |name: &str, text: &str| {
        project.write(".saving", text);
        fs::rename(project.path(".saving"), project.path(name)).unwrap();
    };
    expect(1, "Solved 2, unchanged 0", "health,7,");
    save("maps/b.csv", "-5,rat");
    expect(2, "Solved 1, unchanged 1", "health,8,");
    save("a.toml", "kind = ");
    expect(3, "Solved 0, unchanged 1", "error");
    save("a.toml", ROAD);
    expect(4, "Solved 0, unchanged 2", "energy,11,");
    save("calibra.toml", "levels = ['.']\nthings.rat.damage = 30");
    expect(5, "Solved 1, unchanged 1", "health,36,");
    save("c.toml", &ROAD.replace("-10", "-20"));
    expect(6, "Solved 1, unchanged 2", "energy,21,");
    save("cave.tmj", CAVE_MAP);
    save("cave.toml", CAVE);
    expect(7, "Solved 1, unchanged 3", "health,1,");
    save("game.tiled-project", CAVE_CLASSES);
    expect(8, "Solved 1, unchanged 3", "health,21,");
    project.write("foes/bat.yaml", "damage: 1");
    save("calibra.toml", "levels = ['.']\nthings_file = 'foes'");
    expect(9, "Solved 0, unchanged 3", "error");
    project.write(".saving", xlsx("name,damage\nrat,40"));
    fs::rename(project.path(".saving"), project.path("foes/more.xlsx")).unwrap();
    expect(10, "Solved 1, unchanged 3", "health,46,");
    std::thread::sleep(Duration::from_millis(1500));
    assert_eq!(runs().len(), 10, "its own reports start nothing");
}

#[test]
fn a_save_in_rpg_maker_is_followed() {
    let project = Project::game();
    project.write("calibra.toml", "rpg_maker = '.'");
    project.write("levels/a.toml", "kind = 'battle'\nencounters = [{ troop = 1 }]");
    let log = tempfile::NamedTempFile::new().unwrap();
    let mut command = project.command("report --watch --quiet --format csv");
    let _watching = Watching(command.stderr(File::create(log.path()).unwrap()).spawn().unwrap());
    let wait_for = |status: &str| {
        let has_come =
            || fs::read_to_string(project.path("reports/difficulty.csv")).is_ok_and(|it| it.contains(status));
        let patience = Instant::now() + Duration::from_mins(1);
        while !has_come() && Instant::now() < patience {
            std::thread::sleep(Duration::from_millis(10));
        }
        assert!(has_come(), "{}", fs::read_to_string(log.path()).unwrap());
    };
    wait_for("optimal");
    project.edit("data/Enemies.json", "[14,0,4,1,", "[14,0,4,99,");
    wait_for("impossible");
}
