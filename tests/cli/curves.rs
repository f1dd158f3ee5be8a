//! Curves that are pinned to levels, and curves of modes.

use crate::project::Project;

/// Its difficulty is `percent`.
fn level(percent: i64) -> String {
    format!("kind = 'dungeon'\nhealth = 100\nmap = [[{}]]\n", 1 - percent)
}

fn campaign(rules: &str, percents: &[i64]) -> Project {
    let project = Project::new(&[("calibra.toml", rules)]);
    for (name, &percent) in "acegi".chars().zip(percents) {
        project.write(&format!("levels/{name}.toml"), level(percent));
    }
    project
}

#[test]
fn lines_run_between_pins_and_are_flat_beyond_them() {
    let project = campaign("curve = { difficulty = { g = 0.6, c = 0.2 }, tolerance = 0 }", &[20, 20, 40, 60, 60]);
    project.run("check").exits(0).prints(&["5 passed"]);
    project.write("levels/e.toml", level(41));
    project.run("check levels/e.toml").exits(1).prints(&["the curve wants 0.4 to 0.4"]);
}

#[test]
fn a_level_that_does_not_follow_a_pinned_line_moves_no_other() {
    let rules = "curve = { difficulty = { a = 0.2, e = 0.6 }, win_chance = [1], tolerance = 0 }\n\
                 modes.hard.curve = { difficulty = { a = 0.2, e = 0.6 }, tolerance = 0 }";
    let project = campaign(rules, &[20, 40, 60]);
    project.write("levels/b.toml", level(30) + "expect.difficulty = [0, 1]");
    project.run("check").exits(0);
    project.write(
        "levels/d.toml",
        "kind = 'energy'\nlives = 1\nenergy = 9\nencounters = [-1]\nmodes.hard.expect.required = [2, 2]",
    );
    project.run("check").exits(0);
    project.write("levels/b.toml", level(30));
    project.run("check").exits(1);
}

#[test]
fn a_mode_is_held_to_its_own_curve_and_tuned_to_it() {
    let project =
        campaign("[modes.hard]\ndamage = 200\ncurve = { difficulty = [0.4, 0.5], tolerance = 0.02 }", &[20, 40]);
    let run = project.run("check");
    run.exits(1).prints(&["c (hard): difficulty is 0.7900, the curve wants 0.48 to 0.52", "3 passed, 1 failed"]);
    project.run("tune --mode hard --write").exits(0);
    project.run("check").exits(0);
}

#[test]
fn a_pin_must_name_one_level() {
    let project = campaign("[curve]\ndifficulty = { cavern = 0.2 }", &[20]);
    project.write("levels/cavern2.toml", level(20));
    project.run("check").complains(&["calibra.toml:2", "did you mean `cavern2`"]);
    project.write("levels/b.toml", level(20) + "name = 'cavern'");
    project.run("check").exits(0);
    project.write("levels/cavern.toml", level(20));
    project.run("check").complains(&["several levels are called `cavern`"]);
    project.write("calibra.toml", "[modes.hard.curve]\nwin_chance = { a = 80 }");
    project.run("check").complains(&["calibra.toml:2", "above 1"]);
}
