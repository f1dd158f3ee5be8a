//! A designer's own runs.

use crate::project::{NORTH_POLE, PRINCESS, Project, ROAD};

#[test]
fn energy() {
    let project = Project::level(ROAD);
    project.run("replay --start 13").exits(0).prints(&["2 to spare"]);
    project.run("replay --start 10").exits(1).prints(&["at encounter 1", "1 more"]);
    project.run("replay --path RD").complains(&["--start"]);
}

#[test]
fn dungeons() {
    let project = Project::level(PRINCESS);
    project.run("replay --path RRDD").exits(0).prints(&["needs 7 too"]);
    project.run("replay --path ddrr").exits(0).prints(&["needs 8", "1 less"]);
    project.run("replay --path DDRR --start 7").exits(1).prints(&["dies at [1, 0]"]);
    project.run("replay --path RL").exits(1).prints(&["move 2", "right-down"]);
    project.run("replay --path RRR").exits(1).prints(&["off the edge"]);
    project.run("replay --path R").exits(1).prints(&["ends at [0, 1]"]);
    project.run("replay --path RRDDD").exits(1).prints(&["ended the level"]);
    project.run("replay --path RX").complains(&["`X`"]);
    let locked = Project::level(include_str!("../cases/dungeon/free-roaming.toml"));
    locked.run("replay --level 'key detour' --path RRDD").exits(1).prints(&["no red key"]);
    locked.run("replay --level 'key detour' --path DR").exits(1).prints(&["wall"]);
    locked.run("replay").complains(&["--level"]);
}

#[test]
fn the_north_poles_first_four_minutes() {
    let run =
        Project::level(NORTH_POLE).run("replay --horizon 4 --schedule geothermal,toy-robot,paper-robot,wrapping-robot");
    let last: Vec<&str> = run.exits(0).out.lines().last().unwrap().split_whitespace().collect();
    assert_eq!(last, ["4", "wrapping-robot", "3", "2", "1", "0"]);
}

#[test]
fn an_illegal_activation_names_its_rule() {
    let project = Project::level(include_str!("../cases/grid/outpost.toml"));
    let replay = |schedule: &str| project.run(&format!("replay --horizon 16 --schedule {schedule}"));
    replay("town-hall").exits(1).prints(&["minute 1", "`cost`"]);
    replay("-,smithy").exits(1).prints(&["minute 2", "`requires` an active town-hall"]);
    replay("-,-,farm+woodcutter+farm").exits(1).prints(&["`activations_per_minute`"]);
    replay(&format!("{}town-hall,town-hall", "-,".repeat(8))).exits(1).prints(&["`max`"]);
    replay(&format!("{}farm", "-,".repeat(16))).exits(1).prints(&["past the horizon"]);
    replay("fram").complains(&["did you mean `farm`?"]);
    replay("farm").exits(0).prints(&["20 more"]);
    replay("farm --set target=1").exits(1).prints(&["misses the target"]);
}
