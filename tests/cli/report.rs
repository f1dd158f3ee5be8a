//! The report's files. `tests/browser.py` tries the page in a browser.

use crate::project::{NORTH_POLE, PRINCESS, Project, ROAD, has_all};

#[test]
fn csv_has_the_columns_and_is_safe_in_a_spreadsheet() {
    let project = Project::level(&format!("name = '=1+é'\nenergy = 7\n{ROAD}"));
    project.run("report --out out --format csv,json").exits(0);
    let expected = "level,file,kind,mode,variant,horizon,status,unit,required,available,bound,difficulty,win_chance,bottleneck,\
                    message,hero,confidence,novice_chance,soft_lock\n'=1+é,levels/a.toml,energy,,,,optimal,energy,11,7,11,1.5714,0.840000000,encounter 1: up to 10 \
                    damage in one blow,,,1,,\n";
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
