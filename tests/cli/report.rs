//! The report's files. `tests/browser.py` tries the page in a browser.

use crate::project::{NORTH_POLE, PRINCESS, Project, ROAD, has_all};

/// Without any time, its optimum is only known to lie between the 100 that it starts with and some thousands.
fn circuits(keys: &str) -> Project {
    let level = include_str!("../cases/grid/circuits.toml").replace("[30, 45]", "300");
    Project::level(&format!("{keys}\n{}", level.replace("[resources]", "[resources]\ncircuits.start = 100")))
}

fn page(project: &Project, arguments: &str) -> String {
    project.run(&format!("report {arguments}"));
    project.read("reports/difficulty.html")
}

#[track_caller]
fn section<'a>(page: &'a str, id: &str) -> &'a str {
    page.split_once(&format!("<section id=\"{id}\">")).unwrap().1.split_once("</section>").unwrap().0
}

#[track_caller]
fn has_none(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(!text.contains(part), "{part:?} is in:\n{text}");
    }
}

#[test]
fn csv_has_the_columns_and_is_safe_in_a_spreadsheet() {
    let project = Project::level(&format!("name = '=1+é'\nenergy = 7\n{ROAD}"));
    project.run("report --out out --format csv,json").exits(0);
    let expected = "level,file,kind,mode,variant,horizon,status,unit,required,available,bound,difficulty,win_chance,bottleneck,\
                    message,hero,confidence,novice_chance,soft_lock,margin,rounds\n'=1+é,levels/a.toml,energy,,,,optimal,energy,11,7,11,1.5714,0.840000000,encounter 1: up to 10 \
                    damage in one blow,,,1,,,,\n";
    assert_eq!(project.read("out/difficulty.csv"), format!("\u{feff}{expected}"));
    assert_eq!(project.run("solve --format csv").out, expected);
    assert_eq!(project.read("out/difficulty.json"), project.run("solve --format json").out);
    assert!(!project.path("out/difficulty.html").exists());
}

#[test]
fn the_page_leads_with_what_needs_attention_and_keeps_text_as_text() {
    let hostile = "</script><img src=x onerror=alert(1)>";
    let project = Project::new(&[
        ("levels/a.toml", &format!("name = '{hostile}'\nhealth = 3\n{PRINCESS}")),
        ("levels/b.toml", &NORTH_POLE.replace("\"toy-robot\"", &format!("'{hostile}'"))),
        ("levels/c.toml", &format!("'{hostile}' = 1\n{ROAD}")),
    ]);
    project.run("report --set health=3..5").exits(2);
    let page = project.read("reports/difficulty.html");
    has_all(
        &page,
        &[
            "2 results and 1 lint need attention",
            "Fix: set health = 7",
            "&lt;/script&gt;&lt;img",
            "difficulty by health",
        ],
    );
    assert!(!page.contains("<img") && !page.contains("http:") && !page.contains("https:"));
}

#[test]
fn the_page_is_the_same_bytes_for_the_same_levels() {
    let page = |jobs| {
        let project = Project::campaign();
        project.run(&format!("report --jobs {jobs} --time-limit 600")).exits(0);
        project.read("reports/difficulty.html")
    };
    assert!(page(1) == page(3));
}

#[test]
fn the_page_stays_small_and_says_what_it_left_out() {
    let level = format!("[[level]]\nhealth = 9\n{PRINCESS}");
    let row = format!("{}\n", ["-7,3,#,-2,0"; 200].join(",").replace(",#", ",1"));
    let project = Project::new(&[
        ("calibra.toml", "[modes.easy]\n[modes.hard]\n[modes.harder]"),
        ("levels/a.toml", &level.repeat(10_000)),
        ("levels/b.toml", "kind = 'dungeon'\nhealth = 1\nmap_file = 'b.csv'"),
        ("levels/b.csv", &row.repeat(1000)),
    ]);
    project.run("report").exits(0);
    let page = project.read("reports/difficulty.html");
    assert!(page.len() < 10_000_000);
    has_all(&page, &["are left out", "mean of 10 × 10 cells", "thinned out"]);
}

#[test]
fn the_csv_is_the_same_with_the_page_and_without() {
    let project = Project::level("kind = 'energy'\nlives = 1\nencounters = ['nope']");
    let [with, without] = ["", "--format csv"].map(|format| {
        project.run(&format!("report --set lives=2 {format}")).exits(2);
        project.read("reports/difficulty.csv")
    });
    assert_eq!(with, without);
}

#[test]
fn the_levels_as_written_lead_the_curves() {
    let project = Project::new(&[
        ("levels/a.toml", &format!("modes.hard.health = 9\n{PRINCESS}")),
        ("levels/b.toml", &format!("health = 9\n{PRINCESS}")),
    ]);
    project.run("report").exits(0);
    has_all(&project.read("reports/difficulty.html"), &["\"line s0\" d=\"M0 6H26\"></path></svg>as written"]);
}

#[test]
fn one_huge_picture_leaves_room_for_the_others() {
    let mut dice = fastrand::Rng::with_seed(1);
    let mut row = || (0..100).map(|_| dice.char('a'..='f')).collect::<String>() + "\n";
    let mut floor = |ends: &str| {
        format!("[[floors]]\nmap = '''\n{ends:.<100}\n{}'''\n", (1..100).map(|_| row()).collect::<String>())
    };
    let floors: String = (0..24).map(|number| floor(if number == 0 { "SG" } else { "." })).collect();
    let legend = "legend = { a = -9, b = -6, c = -2, d = 2, e = 6, f = 9 }";
    let huge = format!("kind = 'dungeon'\nlints.unreachable = 'allow'\n{legend}\n{floors}");
    let project = Project::new(&[("levels/a.toml", &huge), ("levels/b.toml", PRINCESS)]);
    project.run("report").exits(0);
    has_all(&project.read("reports/difficulty.html"), &["This page draws 1 picture for 2 levels"]);
}

#[test]
fn the_page_tells_of_every_measure_that_is_missed() {
    let corridor = "kind = 'dungeon'\nmoves = 'four-way'\nhealth = 9\nmap = 'S.G'\n";
    let levels = [
        ("energy", format!("energy = 7\n{ROAD}")),
        ("dungeon", corridor.to_owned()),
        ("grid", format!("target = 50\n{NORTH_POLE}")),
    ];
    let ranges = [
        ("difficulty = [7, 8]", "energy dungeon grid"),
        ("required = [700, 800]", "energy dungeon grid"),
        ("available = [700, 800]", "energy dungeon grid"),
        ("win_chance = [0.1, 0.2]", "energy dungeon"),
        ("novice_chance = [0.1, 0.2]", "energy dungeon"),
        ("earliest = [1, 2]", "grid"),
    ];
    for (range, kinds) in ranges {
        for (_, level) in levels.iter().filter(|(kind, _)| kinds.contains(kind)) {
            let project = Project::level(&format!("expect.{range}\n{level}"));
            project.run("report").exits(0);
            has_all(&project.read("reports/difficulty.html"), &["<b>1</b>off target", ", expected "]);
        }
    }
}

#[test]
fn the_page_tells_of_a_thing_that_can_be_passed_by() {
    let level = "kind = 'dungeon'\nmoves = 'four-way'\nhealth = 9\nlegend.b = -3\nexpect.must_meet = ['b']";
    let bypassed = page(&Project::level(&format!("{level}\nmap = \"SbG\\n...\"")), "");
    has_all(
        section(&bypassed, "attention"),
        &["<b>1</b>off target", "without meeting <code>b</code>, by the path DRRU", "Fix: close that way"],
    );
    has_all(section(&bypassed, "levels"), &["class=\"verdict bad\"", "The map, 2 × 3 cells"]);
    let met = page(&Project::level(&format!("{level}\nmap = 'SbG'")), "");
    has_all(section(&met, "attention"), &["Nothing needs attention", "<b>1</b>on target"]);
}

#[test]
fn other_horizons_stand_beside_the_level_as_written() {
    let project = Project::level(&format!("target = 120\n{NORTH_POLE}"));
    let plain = page(&project, "");
    has_all(section(&plain, "attention"), &["<b>1</b>cannot be won"]);
    for arguments in ["--horizon 38..40", "--set horizon=38..40", "--horizon 40"] {
        let swept = page(&project, arguments);
        for id in ["attention", "curves"] {
            let without_links = |page| section(page, id).replace(|c: char| c.is_ascii_digit(), "");
            assert_eq!(without_links(&swept), without_links(&plain), "{arguments}");
        }
        has_all(&swept, &["<b>1</b>cannot be won", "<td>horizon=40</td>", "gifts most made by horizon"]);
        has_none(section(&swept, "sweeps"), &["as written, horizon"]);
        let csv = project.read("reports/difficulty.csv");
        assert_eq!(csv, format!("\u{feff}{}", project.run(&format!("solve --format csv {arguments}")).out));
    }
    project.run("check --horizon 40").exits(0);
}

#[test]
fn the_example_has_a_page_at_other_horizons() {
    let project = Project::campaign();
    project.run("report --level bakery --horizon 10..40 --out out").exits(0);
    has_all(&project.read("out/difficulty.html"), &["Nothing needs attention", "loaves most made by horizon"]);
}

#[test]
fn the_clear_rate_counts_levels_without_dice_and_those_that_did_not_load() {
    let duel = "kind = 'energy'\nlives = 1\nheroes.ann.hp = 4\nheroes.bo.hp = 5\nencounters = [-10]";
    for (level, rate) in [
        (format!("health = 7\n{PRINCESS}"), "30.00%"),
        (format!("health = 7\nconfidence = 0.9\n{PRINCESS}"), "30.00%"),
        (PRINCESS.to_owned(), "30.00%"),
        (format!("health = 6\n{PRINCESS}"), "0%"),
        ("kind = 'dungeon'\nmoves = 'four-way'\nmap = 'S#G'".to_owned(), "0%"),
        (format!("target = 97\n{NORTH_POLE}"), "0%"),
        (format!("target = 96\n{}", NORTH_POLE.replace("horizon = 30", "horizon = [10, 30]")), "30.00%"),
        ("kind = 'dungeon'\nmap = [['nope']]".to_owned(), "not known"),
        ("kind = ".to_owned(), "not known"),
    ] {
        let project = Project::new(&[("levels/a.toml", duel), ("levels/b.toml", &level)]);
        has_all(&page(&project, ""), &[&format!("Clear rate</th><td>{rate}</td>")]);
        let text = project.run("solve").out;
        has_all(text.split_once("clear rate").unwrap().1.lines().nth(1).unwrap(), &["ann", &format!(" {rate}")]);
    }
}

#[test]
fn a_mode_or_a_sweep_of_a_level_without_dice_moves_the_clear_rate() {
    let duel = "kind = 'energy'\nlives = 1\nheroes.ann.hp = 4\nencounters = [-10]";
    let cellar = format!("health = 7\nmodes.hard.health = 6\n{PRINCESS}");
    let project = Project::new(&[("levels/a.toml", duel), ("levels/b.toml", &cellar)]);
    has_all(&page(&project, ""), &["Clear rate</th><td>30.00%</td><td>0%</td>"]);
    let text = project.run("solve --set lives=1 --set health=6,7").out;
    let rates: Vec<&str> = text.split_once("clear rate").unwrap().1.lines().skip(1).collect();
    has_all(rates[0], &["lives=1 health=6", " 0%"]);
    has_all(rates[1], &["lives=1 health=7", " 30.00%"]);
}

#[test]
fn an_unproven_result_is_listed_once_and_fails_where_its_whole_interval_does() {
    let attention = |keys: &str| section(&page(&circuits(keys), "--time-limit 0"), "attention").to_owned();
    let passing = attention("target = 1");
    has_all(&passing, &["1 result needs attention", "<b>1</b>unproven", "allow more time"]);
    has_all(&attention("target = 1\nlints.unproven = 'deny'"), &["1 result needs attention", "is denied"]);
    for (keys, tile) in [
        ("target = 1\nexpect.difficulty = [0.5, 0.6]", "<b>1</b>off target"),
        ("target = 1\nexpect.available = [1, 2]", "<b>1</b>off target"),
        ("target = 1\nexpect.earliest = [299, 300]", "<b>1</b>off target"),
        ("target = 999999999", "<b>1</b>cannot be won"),
    ] {
        let text = attention(keys);
        has_all(&text, &["1 result needs attention", tile]);
        has_none(&text, &["allow more time"]);
    }
    // Both ends miss a range that lies between them, and yet the optimum may be in it.
    let row = circuits("").rows("--time-limit 0").remove(0);
    let middle = i64::midpoint(row["available"].as_i64().unwrap(), row["bound"].as_i64().unwrap());
    let between = attention(&format!("target = 1\nexpect.available = [{middle}, {middle}]"));
    has_all(&between, &["<b>1</b>unproven", "allow more time"]);
}

#[test]
fn a_check_asks_for_more_time_only_where_that_could_help() {
    let check = |keys: &str| circuits(&format!("lints.unproven = 'allow'\n{keys}")).run("check --time-limit 0");
    check("target = 101").exits(1).prints(&["not proven winnable", "allow more time"]);
    check("target = 999999999").exits(1).prints(&["it cannot be won", "set target = 100"]);
    check("target = 1\nexpect.available = [1, 2]").exits(1).prints(&["no proof would help"]);
}

#[test]
fn the_target_advised_for_an_unproven_result_passes() {
    let page = page(&circuits("target = 999999999"), "--time-limit 0");
    let advice = page.split_once("Fix: set ").unwrap().1.split_once('<').unwrap().0;
    circuits(advice).run("check --time-limit 0").exits(0);
}

#[test]
fn a_level_too_large_for_a_proof_did_not_run_out_of_time() {
    let row = format!("{}\n", ".rpr".repeat(10));
    let map = format!("S{}{}{}G\n", &row[1..], row.repeat(10), &row[..39]);
    let keys = "kind = 'dungeon'\nmoves = 'four-way'\nconfidence = 0.9\nlegend = { r = 'rat', p = 'herb' }\n\
                things = { rat.damage = 'd20', herb.heal = 'd4' }";
    let project = Project::level(&format!("{keys}\nhealth = 900\nmap = \"\"\"\n{map}\"\"\""));
    let page = page(&project, "");
    has_all(section(&page, "attention"), &["1 result needs attention", "too large for a proof"]);
    has_none(&page, &["time ran out", "allow more time"]);
}

#[test]
fn levels_tuned_by_win_chance_stay_off_the_difficulty_line() {
    let level = |energy| format!("energy = {energy}\nexpect.win_chance = [0, 1]\n{ROAD}");
    let project = Project::new(&[
        ("calibra.toml", "[modes.hard]\ndamage = 120"),
        ("levels/a.toml", &level(9)),
        ("levels/b.toml", &level(6)),
        ("levels/c.toml", &level(9)),
    ]);
    for arguments in ["", "--mode hard"] {
        let page = page(&project, arguments);
        let difficulty = section(&page, "curves").split_once("</figure>").unwrap().0;
        assert_eq!(difficulty.matches("dot apart").count(), 3 + 1, "one for each level, and one in the legend");
        has_none(difficulty, &["spike", "line s0", "dot s0"]);
    }
}

#[test]
fn the_curves_follow_the_hero_who_has_it_hardest() {
    let heroes = "heroes.ann.hp = 20\nheroes.bo.hp = 8\nheroes.cy.hp = 10\n";
    let project = Project::new(&[
        ("levels/a.toml", &format!("{heroes}expect.win_chance = [0, 1]\n{ROAD}")),
        ("levels/b.toml", &format!("{heroes}{PRINCESS}")),
    ]);
    has_all(section(&page(&project, ""), "curves"), &["<title>a: 1.38</title>", "<title>b: 0.88 (as written)"]);
}

#[test]
fn what_cannot_be_won_has_the_hardest_shade_and_what_did_not_load_has_none() {
    let project = Project::new(&[
        ("levels/a.toml", "kind = 'dungeon'\nhealth = 5\nmoves = 'four-way'\nmap = 'S#G'"),
        ("levels/b.toml", "kind = 'dungeon'\nmap = [['nope']]"),
    ]);
    let page = page(&project, "");
    has_all(section(&page, "heat"), &["<td class=\"heat5\"><a href=\"#level-1\">impossible", "<td>error"]);
    has_all(section(&page, "curves"), &["a: cannot be won"]);
}

#[test]
fn levels_that_a_sweep_does_not_change_leave_their_places_to_those_it_does() {
    let flat = "[[level]]\nkind = 'energy'\nlives = 1\nenergy = 5\nencounters = [1]\n".repeat(13);
    let project = Project::new(&[("levels/a.toml", &flat), ("levels/b.toml", &format!("energy = 7\n{ROAD}"))]);
    for values in ["1..3", "3"] {
        let page = page(&project, &format!("--set lives={values}"));
        let sweeps = section(&page, "sweeps");
        has_all(sweeps, &["make no difference: a", "<h3>b</h3>", "win chance by lives"]);
        assert_eq!(sweeps.matches("<article>").count(), 1);
    }
}

#[test]
fn the_page_shows_the_earliest_minute_of_a_level_that_is_held_to_it() {
    let project = Project::level(&format!("target = 50\nexpect.earliest = [1, 30]\n{NORTH_POLE}"));
    let minute = &project.rows("--explain")[0]["insights"][0]["minute"];
    let page = page(&project, "--format html,json");
    has_all(&page, &[&format!("<dt>Earliest</dt><dd>{minute}</dd>"), ">Earliest</th>"]);
    has_none(&project.read("reports/difficulty.json"), &["insights"]);
}

#[test]
fn the_picture_of_any_grid_with_a_target_has_its_earliest_minute() {
    let project = Project::level(&format!("target = 50\n{NORTH_POLE}"));
    let minute = &project.rows("--explain")[0]["insights"][0]["minute"];
    has_all(&page(&project, "--time-limit 600"), &[&format!("<dt>Earliest</dt><dd>{minute}</dd>")]);
    has_none(&page(&Project::level(NORTH_POLE), ""), &["Earliest"]);

    let project = Project::level(&format!("target = 50\nmodes.hard.target = 90\n{NORTH_POLE}"));
    let page = page(&project, "--time-limit 600");
    for row in project.rows("--explain --mode all") {
        has_all(&page, &[&format!("<dt>Earliest</dt><dd>{}</dd>", row["insights"][0]["minute"])]);
    }
}

#[test]
fn a_sweep_that_only_fails_is_not_said_to_make_no_difference() {
    let project = Project::level(&format!("energy = 7\n{ROAD}"));
    let page = page(&project, "--set lives=-2,-1");
    has_all(section(&page, "results"), &["did not load"]);
    has_none(&page, &["make no difference"]);
}

#[test]
fn messages_have_no_backquotes_and_no_long_decimals() {
    let project = Project::new(&[
        ("calibra.toml", "curve = { difficulty = [0.1, 0.2], tolerance = 0.01 }"),
        ("levels/a.toml", "kind = 'dungeon'\nmap = [['<b>']]"),
        ("levels/b.toml", &format!("health = 7\n{PRINCESS}")),
        ("levels/c.toml", "kind = 'dungeon'\nhealth = 5\nmoves = 'four-way'\nmap = 'S#G'"),
        ("levels/d.toml", &format!("health = 7\nthings.imp.damage = 1\n{PRINCESS}")),
    ]);
    let page = page(&project, "");
    let main = page.split_once("<main>").unwrap().1.split_once("</main>").unwrap().0;
    has_all(main, &["<code>&lt;b&gt;</code>", "<code>imp</code>", "is 1.0000, the curve wants 0.1233 to 0.1433 "]);
    has_none(main, &["`"]);
}

/// Without any time, its fight is not worked out, so it does not load.
const LONG_FIGHT: &str = "kind = 'energy'\nlives = 1\nencounters = ['ogre']\nheroes.ann.hp = 9\nthings.ogre.hp = 500000\n\
                          combat.damage = 'd2000'";
/// Without any time, it has what it requires, but no win chance.
const LONG_RUN: &str = "kind = 'energy'\nlives = 3\nenergy = 20000\nencounters = [{ damage = 'd100', times = 1000 }]";

#[test]
fn every_command_says_that_a_level_was_stopped_as_it_loaded() {
    let project = Project::level(LONG_FIGHT);
    let why = "time ran out before any number was worked out";
    project.run("solve --time-limit 0").exits(0).prints(&["is unknown", why, "--time-limit"]);
    project.run("tune --time-limit 0").exits(1).prints(&["cannot be tuned", why]);
    project.run("replay --time-limit 0").complains(&[why, "--time-limit"]);
    has_none(&project.run("impact --time-limit 0").prints(&["is unknown", "unproven"]).out, &["no effect"]);
    for format in ["text", "github", "junit", "json"] {
        let run = project.run(&format!("check --time-limit 0 --format {format}"));
        run.exits(1).prints(&["not known to be winnable", why]);
    }
    let page = page(&project, "--time-limit 0");
    has_all(section(&page, "attention"), &["1 result needs attention", "<b>1</b>unproven", why, "allow more time"]);
}

#[test]
fn a_level_that_was_stopped_leaves_the_clear_rate_unknown() {
    let duel = "kind = 'energy'\nlives = 1\nheroes.ann.hp = 4\nencounters = [-10]";
    for level in [LONG_FIGHT, LONG_RUN] {
        let project = Project::new(&[("levels/a.toml", duel), ("levels/b.toml", level)]);
        project.run("solve --time-limit 0").prints(&[": time ran out before", "not known: see b"]);
        has_all(&page(&project, "--time-limit 0"), &["Clear rate</th><td>not known</td>"]);
    }
}

#[test]
fn the_picture_of_a_row_that_was_cut_short_says_what_it_leaves_out() {
    let page = page(&Project::level(LONG_RUN), "--time-limit 0");
    has_all(section(&page, "levels"), &["was stopped, so this is left out: the win chance by starting energy"]);
    has_none(section(&page, "levels"), &["too large"]);
}
