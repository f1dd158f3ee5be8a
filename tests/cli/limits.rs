//! Input at the limits is solved; input past them is refused within a cap on memory and processor time.

#![cfg(target_os = "linux")]

use std::fmt::Write;

use crate::project::{NORTH_POLE, Project, ROAD};

const CAPS: &str = "ulimit -v 1000000; ulimit -t 20";

fn energy(encounters: &str) -> String {
    format!("kind = 'energy'\nlives = 1\nencounters = [{encounters}]\n")
}

fn chain(components: usize) -> String {
    (0..components).fold("kind = 'grid'\nhorizon = 10000\nmaximize = 'r0'\n".to_owned(), |mut text, index| {
        _ = writeln!(text, "[[component]]\nname = 'c{index}'\nstart = 1\ncost.r0 = 1000000000\nproduces.r{index} = 7");
        text
    })
}

#[test]
fn levels_past_a_limit() {
    for (level, word) in [
        (energy("{ damage = 1, times = 10000000000 }"), "limit"),
        (energy(&"{ damage = 1, times = 20000000 },".repeat(500)), "limit"),
        (energy("{ damage = '999999d999999' }"), "limit"),
        (energy("{ damage = '100d1000000000', times = 20000000 }"), "add up"),
        (energy("-1000000001"), "limit"),
        (energy("-9223372036854775808"), "limit"),
        (energy("99999999999999999999999"), "limit"),
        (energy(&("[".repeat(100_000) + &"]".repeat(100_000))), "deep"),
        (format!("{ROAD}meta{} = 1", ".a".repeat(100_000)), "deep"),
        (format!("{ROAD}energy = 1e300"), "limit"),
        (NORTH_POLE.replace("= 30", "= 10001"), "limit"),
        (chain(33), "limit"),
        (chain(1).replace("start = 1", "start = 1000000000").replace("= 7", "= 1000000000"), "overflow"),
    ] {
        Project::level(&level).run_after(CAPS, "solve --jobs 2 --time-limit 1", b"").complains(&["a.toml", word]);
    }
}

#[test]
fn requests_past_a_limit() {
    let project = Project::level(ROAD);
    for line in [
        "--horizon 1..999999999",
        "--set lives=1..999999999999",
        "--set lives=1..1000 --set energy=1..1000",
        "--time-limit 1e30",
    ] {
        project.run_after(CAPS, &format!("solve --jobs 2 {line}"), b"").complains(&["limit"]);
    }
    project.run_after(CAPS, "judge energy", b"1 1000000000 -5").complains(&["case 1", "limit"]);
    project.run_after(CAPS, "judge dungeon", &vec![b'['; 100_000]).complains(&["`[`"]);
    project.run_after(CAPS, "judge energy", &vec![b'7'; 3_000_000]).complains(&["limit"]);
}

#[test]
fn a_sparse_sheet_cannot_ask_for_a_vast_map() {
    let sheet = format!("{}5\n{}", ",".repeat(500_000), "5\n".repeat(500_000));
    let project = Project::new(&[("levels/a.toml", "kind = 'dungeon'\nmap_file = 'm.csv'"), ("levels/m.csv", &sheet)]);
    project.run_after(CAPS, "solve --jobs 2", b"").complains(&["m.csv", "limit"]);
}

#[test]
fn a_check_does_not_search_a_vast_range_for_its_advice() {
    let project =
        Project::level(&format!("{}energy = 20\nexpect.win_chance = [0.9, 1]", energy("-1000000000, -4, 3, -6")));
    project.run_after(CAPS, "check --jobs 2", b"").exits(1).prints(&["calibra tune"]);
}

#[test]
fn levels_at_the_limits() {
    assert_eq!(Project::level(&energy("{ damage = 1000000000, times = 10000000 }")).values(""), "10000000000000001");
    assert_eq!(Project::level(&energy("{ damage = '100d1000000000' }")).values(""), "100000000001");
    assert_eq!(Project::level(&chain(32)).values("--time-limit 1"), "70000");
    let sweep = Project::level(ROAD).values("--set lives=1..1000 --set energy=11..110");
    assert_eq!(sweep.split(' ').count(), 100_000);
}

#[test]
fn a_sweep_of_a_long_level_keeps_to_its_memory_in_every_command() {
    let level = format!("{}energy = 5000000\n", energy("{ damage = 1, times = 1000000 }"));
    let project = Project::level(&level);
    for command in ["solve --format value", "check", "report"] {
        project
            .run_after(
                "ulimit -v 900000; export MALLOC_ARENA_MAX=2",
                &format!("{command} --jobs 32 --set lives=1..150"),
                b"",
            )
            .exits(0);
    }
    let modes = (0..150).fold(level, |text, mode| text + &format!("modes.m{mode}.lives = {}\n", mode + 1));
    let project = Project::level(&modes);
    project
        .run_after("ulimit -v 900000; export MALLOC_ARENA_MAX=2", "tune --jobs 32 --mode all --difficulty 1", b"")
        .exits(0);
}

#[test]
fn levels_with_vast_energies_take_turns() {
    let level = format!("[[level]]\n{}energy = 30000000\n", energy("-60000000"));
    let run = Project::level(&level.repeat(4)).run_after(
        "ulimit -v 900000; export MALLOC_ARENA_MAX=2",
        "solve --jobs 4",
        b"",
    );
    assert_eq!(run.exits(0).out.matches("50.00%").count(), 4);
}

#[test]
fn a_billion_lives_are_tuned_or_refused() {
    let lives = |enemy| Project::level(&energy(enemy).replace("lives = 1", "lives = 1000000000"));
    lives("-10").run_after(CAPS, "tune --jobs 2 --win-chance 0.9", b"").exits(0).prints(&["energy none → 2"]);
    lives("-1000000000").run_after(CAPS, "tune --jobs 2 --win-chance 0.9", b"").exits(1).prints(&["too large"]);
}
