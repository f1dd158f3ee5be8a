//! Finding grants, and writing them back.

use crate::project::{NORTH_POLE, PRINCESS, Project, ROAD, column, utf16, windows_1252};

/// Tunes twice, and gives the file after the first time, which the second must leave alone.
#[track_caller]
fn tuned(level: &str, arguments: &str) -> String {
    let project = Project::level(level);
    project.run(&format!("tune {arguments}")).exits(0);
    assert_eq!(project.read("levels/a.toml"), level, "nothing changes without --write");
    project.run(&format!("tune --write {arguments}")).exits(0);
    let once = project.read("levels/a.toml");
    assert!(!project.run(&format!("tune --write {arguments}")).exits(0).out.contains('→'));
    assert_eq!(project.read("levels/a.toml"), once);
    once
}

#[test]
fn goals() {
    assert!(tuned(PRINCESS, "--difficulty 0.7").contains("health = 10\n"));
    assert!(tuned(PRINCESS, "--difficulty 0.69").contains("health = 11\n"));
    assert!(tuned(NORTH_POLE, "--difficulty 0.5 --horizon 10,20").contains("target = 21\n"));
    let one_roll = "kind = 'energy'\nlives = 1\nencounters = [-10]\n";
    assert!(tuned(one_roll, "--win-chance 0.7").contains("energy = 8\n"));
    assert!(tuned(one_roll, "--win-chance 1").contains("energy = 11\n"));
}

#[test]
fn without_a_goal_it_aims_for_the_middle_and_the_easier_on_a_tie() {
    let passing = format!("{PRINCESS}health = 8\nexpect.difficulty = [0.1, 0.9]");
    assert_eq!(tuned(&passing, ""), passing);
    assert!(tuned(&passing.replace("= 8", "= 7"), "").contains("health = 14\n"));
    assert!(tuned(&format!("{PRINCESS}expect.available = [20, 23]"), "").contains("health = 22\n"));
    assert!(tuned(&format!("expect.required = [20, 23]\n{NORTH_POLE}"), "").contains("target = 21\n"));
    assert!(tuned(&format!("{ROAD}expect.win_chance = [1, 1]"), "").contains("energy = 11\n"));
    assert!(tuned(&format!("{ROAD}energy = 5"), "").ends_with("energy = 11"));
}

#[test]
fn only_the_value_changes() {
    let before = "# top\r\n[[level]]\r\n  Kind='dungeon' # why\r\n  map=[[-4]]\r\n\r\n[[level]]\r\nhealth   =  3_0 # old\r\nkind='dungeon'\r\nmap=[[-1]]";
    let after = before.replace("# why\r\n", "# why\r\n  health = 10\r\n").replace("3_0", "4");
    assert_eq!(tuned(before, "--difficulty 0.5"), after);
    assert_eq!(
        tuned("level = [{ kind = 'dungeon', map = [[-4]] }]", "--difficulty 1"),
        "level = [{ kind = 'dungeon', health = 5, map = [[-4]] }]"
    );
}

#[test]
fn a_new_key_leaves_scattered_dotted_keys_and_mixed_line_ends_alone() {
    let before = "legend.a = -1\r\nmoves = 'four-way'\nmap = '''\r\nSabG\r\n'''\r\nkind = 'dungeon'\r\nlegend.b = -2\n[meta . x]\n[meta.y]";
    assert_eq!(tuned(before, "--difficulty 1"), before.replace("'dungeon'\r\n", "'dungeon'\r\nhealth = 4\r\n"));
}

#[test]
fn a_modes_value_goes_into_its_table_however_that_is_written() {
    for (before, after) in [
        ("[modes.x]\nhealth = 1 # c\n", "[modes.x]\nhealth = 7 # c\n"),
        ("[modes.x] # c\n", "[modes.x] # c\nhealth = 7\n"),
        ("modes.x = {}\n", "modes.x = { health = 7 }\n"),
        ("modes = { x = { start = [0, 0] } }\n", "modes = { x = { health = 7, start = [0, 0] } }\n"),
        ("[modes]\nx.start = [0, 0]\n", "[modes]\nx.health = 7\nx.start = [0, 0]\n"),
        ("[modes.x.expect]\n", "\n[modes.x]\nhealth = 7\n[modes.x.expect]\n"),
    ] {
        assert_eq!(tuned(&format!("{PRINCESS}{before}"), "--mode x --difficulty 1"), format!("{PRINCESS}{after}"));
    }
    let dotted = tuned(&format!("{PRINCESS}modes.x.start = [0, 0]\n"), "--mode x --difficulty 1");
    assert!(dotted.contains("\nmodes.x.health = 7\n"));
}

#[test]
fn all_modes_at_once_in_a_file_of_many() {
    let levels = format!(
        "[[level]]\nmap = [[-9]]\nkind = 'dungeon'\n\n# next\n[[level]]\nhealth = 14\n{PRINCESS}modes = {{}}\n"
    );
    let modes = "[modes.'very hard']\ndamage = 200\n[modes.same]\n[modes.soft]\ndamage = 50";
    let project = Project::new(&[("calibra.toml", modes), ("levels/a.toml", &levels)]);
    project.run("tune --mode all --difficulty 1 --write").exits(0);
    assert_eq!(column(&project.rows("--mode all"), "available"), "10 19 10 6 7 15 7 4");
    let text = project.read("levels/a.toml");
    assert!(text.contains("[level.modes.\"very hard\"]\nhealth = 19\n") && !text.contains("same"), "{text}");
}

#[test]
fn the_encoding_stays() {
    for encode in [utf16, windows_1252, |text: &str| format!("\u{feff}{text}").into_bytes()] {
        let project = Project::new(&[]);
        project.write("levels/a.toml", encode(&format!("# déjà\n{PRINCESS}health = 1")));
        project.run("tune --write").exits(0);
        assert_eq!(
            std::fs::read(project.path("levels/a.toml")).unwrap(),
            encode(&format!("# déjà\n{PRINCESS}health = 7"))
        );
    }
}

#[test]
fn what_cannot_be_met_is_not_written() {
    let circuits = include_str!("../cases/grid/circuits.toml");
    for (level, arguments, why) in [
        (&*format!("{PRINCESS}expect.difficulty = [0.9, 0.95]"), "", "no whole `health`"),
        (&format!("{PRINCESS}max_health = 9"), "--difficulty 0.5", "`max_health`"),
        ("kind = 'dungeon'\nmap = [[0, '#', 0]]", "--difficulty 0.5", "impossible"),
        (circuits, "--difficulty 0.5 --time-limit 0", "not proven"),
    ] {
        let project = Project::level(level);
        project.run(&format!("tune --write {arguments}")).exits(1).prints(&[why]);
        assert_eq!(project.read("levels/a.toml"), level);
    }
}
