//! The library, as build scripts and level generators use it. `released.rs` has its first items.

use std::fs;
use std::ops::ControlFlow;
use std::time::Duration;

use calibra::Cell::{Amount, Door, Floor, Key, Start, Thing, Wall};
use calibra::{
    Campaign, Cancel, Cell, Component, ErrorKind, Format, Goal, Insight, Kind, Level, Moves, Progress, Project, Row,
    Status, Weight,
};

#[test]
fn a_project_is_solved_checked_and_written() {
    let report = Campaign::load("calibra.toml").unwrap().jobs(2).solve().unwrap();
    assert_eq!(report.check_against("reports/difficulty.csv", 0.0).unwrap(), []);
    assert_eq!(report.warnings().count(), 0);
    for input in ["calibra.toml", "levels", "levels/01-meadow.toml", "levels/bestiary.csv", "levels/maps/marsh.csv"] {
        assert!(report.inputs().any(|path| path.ends_with(input)), "{input}");
    }
    assert!(report.inputs().all(std::path::Path::exists), "a missing input would make Cargo run the script every time");
    let folder = tempfile::tempdir().unwrap();
    report.write(folder.path(), &[Format::Csv, Format::Html, Format::Json, Format::Csv]).unwrap();
    assert_eq!(fs::read(folder.path().join("difficulty.csv")).unwrap(), fs::read("reports/difficulty.csv").unwrap());
    assert_eq!(fs::read_to_string(folder.path().join("difficulty.html")).unwrap(), report.html());
    let written: serde_json::Value =
        serde_json::from_slice(&fs::read(folder.path().join("difficulty.json")).unwrap()).unwrap();
    let serialized = serde_json::to_string(&report.rows().collect::<Vec<_>>()).unwrap();
    assert_eq!(written, serde_json::from_str::<serde_json::Value>(&serialized).unwrap());
}

#[test]
fn one_level_gives_its_row_or_its_error() {
    let road = Level::energy("road", 2, [-10, 2, -1, 4, 2]).set("energy", 7);
    assert_eq!(Some(&road.solve().unwrap()), Campaign::new([road.clone()]).solve().unwrap().rows().next());
    assert!(road.set("lives", 3).solve().unwrap_err().message().contains("`lives` is given twice"));
    assert!(Level::energy("vast", 1, [i64::MIN]).solve().unwrap_err().message().contains("limit"));
    let two = "[[level]]\nkind = 'dungeon'\nmap = [[0]]\n".repeat(2);
    assert_eq!(Level::from_toml("two", &two).solve().unwrap_err().kind(), ErrorKind::Usage);
}

#[test]
fn a_map_in_memory_uses_the_projects_things_and_modes_but_not_its_symbols() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("calibra.toml");
    fs::write(&path, "things.rat.damage = 'd4'\nlegend = { '#' = 'floor', rat = 9 }\nmodes.hard.damage = 200").unwrap();
    fs::write(folder.path().join("m.csv"), "0,-8").unwrap();
    let project = Project::load(&path).unwrap();
    let rows = [
        [Start, Thing("rat".into()), Key("red".into())],
        [Door("red".into()), Wall, Wall],
        [Amount(-1), Floor, Cell::Goal],
    ];
    let level = Level::map("cellar", Moves::FourWay, rows.clone()).set("health", 9);
    assert_eq!(project.solve(&level).unwrap().required, Some(6));
    let report = project.campaign([level.clone()]).mode("hard").solve().unwrap();
    assert_eq!(report.rows().map(|row| row.required).collect::<Vec<_>>(), [Some(11)]);
    assert_eq!(report.inputs().collect::<Vec<_>>(), [&path]);
    assert_eq!(
        project.solve(&Level::from_toml("m", "kind = 'dungeon'\nmap_file = 'm.csv'")).unwrap().required,
        Some(9)
    );
    assert!(level.solve().unwrap_err().message().contains("no thing called `rat`"));
    assert!(project.solve(&Level::map("m", Moves::RightDown, rows)).unwrap_err().message().contains("four-way"));
}

#[test]
fn rows_arrive_in_order_until_they_are_declined() {
    let campaign = Campaign::new((1..5000).map(|damage| Level::dungeon("pit", [[-damage]]))).jobs(3);
    let mut found = Vec::new();
    let receive = |row: Row| {
        found.extend(row.required);
        if found.len() < 3000 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    };
    campaign.for_each_row(receive).unwrap();
    assert_eq!(found, (2..3002).collect::<Vec<_>>());
}

#[test]
fn an_idle_game_is_built_in_code() {
    let components = [
        Component::new("click").start(1).max(1).produces_formula("coins", "2 + units.farm"),
        Component::new("farm").max(2).cost_formula("coins", "1 + bought"),
        Component::new("sign").max(1).requires_units([("farm", 2)]).boosts_by("coins", 1.5),
    ];
    let level = Level::grid("stall", "coins", 5, components).set("earned", true);
    let report = Campaign::new([level]).solve().unwrap();
    assert_eq!(report.rows().next().unwrap().available, Some(2 + 3 + 4 + 6 + 6));
}

#[test]
fn insights_come_when_asked_for() {
    let drill = Component::new("drill").start(1).cost("ore", 2).produces("ore", 1);
    let campaign =
        Campaign::new([Level::grid("mine", "ore", 6, [drill]).set("target", 3), Level::energy("duel", 1, [-10])]);
    assert!(campaign.solve().unwrap().rows().all(|row| row.insights.is_empty()));
    let insights: Vec<Insight> =
        campaign.explain().solve().unwrap().rows().flat_map(|row| row.insights.clone()).collect();
    assert!(matches!(insights[0], Insight::Earliest { minute: Some(3), proven: true, .. }));
    assert!(matches!(insights[1], Insight::OtherLives { lives: 2, required: 11, .. }));
    assert!(matches!(insights[2..], [Insight::GrantForChance { grant: 6, .. }, _, _]));
}

#[test]
fn tuning_proposes_refuses_and_writes() {
    let folder = tempfile::tempdir().unwrap();
    let level = |health| format!("kind = 'dungeon'\nhealth = {health} # a guess\nmap = [[-6]]\n");
    fs::write(folder.path().join("a.toml"), level(1)).unwrap();
    fs::write(folder.path().join("b.toml"), "kind = 'dungeon'\nmap = [[0, '#', 0]]").unwrap();
    fs::write(folder.path().join("c.toml"), "?").unwrap();
    let campaign = Campaign::load(folder.path()).unwrap();
    let tuning = campaign.tune(Goal::Difficulty(0.5)).unwrap();
    let found: Vec<_> = tuning
        .proposals()
        .map(|it| (it.tuned.as_ref().and_then(Row::grant), it.error.as_ref().map(calibra::Error::kind)))
        .collect();
    assert_eq!(found, [(Some(14), None), (None, Some(ErrorKind::Unmet)), (None, Some(ErrorKind::Invalid))]);
    tuning.write().unwrap();
    assert_eq!(fs::read_to_string(folder.path().join("a.toml")).unwrap(), level(14));
    assert_eq!(campaign.tune(Goal::WinChance(f64::NAN)).unwrap_err().kind(), ErrorKind::Usage);
    Campaign::new([Level::dungeon("nowhere", [[-1]])]).tune(Goal::Difficulty(1.0)).unwrap().write().unwrap();
}

#[test]
fn a_mode_that_takes_the_dice_out_of_a_level_takes_it_out_of_the_clear_rate() {
    let cellar = "kind = 'dungeon'\nhealth = 3\nmap = [[0, 'rat']]\nthings.rat.damage = 'd4'\n\
                  [modes.easy]\nthings.rat = { damage = 1 }";
    let duel = Level::energy("duel", 1, [-10]).set("energy", 4).set("modes.easy.energy", 9);
    let rates = Campaign::new([Level::from_toml("cellar", cellar), duel]).solve().unwrap().clear_rates();
    assert_eq!(rates.iter().map(|rate| format!("{:.6}", rate.chance)).collect::<Vec<_>>(), ["0.150000", "0.800000"]);
}

#[test]
fn progress_counts_every_piece_and_cancelling_stops_a_search_and_what_follows() {
    let roads = (0..3).map(|_| Level::energy("road", 1, [-10]));
    let (sender, receiver) = std::sync::mpsc::channel();
    let campaign = Campaign::new(roads).jobs(1).on_progress(move |progress| {
        if let Progress::Done { done, total, .. } = progress {
            sender.send((done, total)).unwrap();
        }
    });
    campaign.solve().unwrap();
    assert_eq!(receiver.try_iter().collect::<Vec<_>>(), [(1, 3), (2, 3), (3, 3)]);

    // Without cancelling, this search would go on for a day.
    let hard = Level::from_toml("hard", &include_str!("cases/grid/circuits.toml").replace("[30, 45]", "200"));
    let cancel = Cancel::new();
    let campaign = Campaign::new([hard, Level::energy("road", 1, [-10])]).jobs(1).time_limit(Duration::from_hours(24));
    let campaign = campaign.cancel_with(&cancel).on_progress(move |progress| {
        if matches!(progress, Progress::Searching { .. }) {
            cancel.cancel();
        }
    });
    let report = campaign.solve().unwrap();
    let rows: Vec<&Row> = report.rows().collect();
    assert_eq!(rows.iter().map(|row| row.status).collect::<Vec<_>>(), [Status::Bounded, Status::Unknown]);
    assert!(rows[1].message.as_ref().unwrap().contains("cancelled"));
    assert!(report.check().iter().any(|failure| failure.message().contains("road")));
}

#[test]
fn a_battle_is_solved_sampled_tuned_and_weighed() {
    let duel = Level::battle("duel", [["rat"]])
        .set("combat.hit", "'d2 == 1'")
        .set("heroes.cat", "{ hp = [1, 2, 3, 4, 5], damage = 1 }")
        .set("things.rat", "{ hp = 1, damage = 1 }");
    let row = duel.solve().unwrap();
    assert_eq!((row.kind, row.status, row.margin), (Some(Kind::Battle), Status::Optimal, None));
    assert_eq!((row.available, row.required), (Some(1), Some(5)));
    assert!((row.win_chance.unwrap() - 2.0 / 3.0).abs() < 1e-6 && (row.rounds.unwrap() - 4.0 / 3.0).abs() < 1e-6);

    let campaign = || Campaign::new([duel.clone()]);
    let report = campaign().sample().runs(400).solve().unwrap();
    let sampled = report.rows().next().unwrap();
    assert_eq!(sampled.status, Status::Sampled);
    assert!((0.03..0.06).contains(&sampled.margin.unwrap()));
    assert_eq!(report.check().len(), 1);

    let tuning = campaign().tune(Goal::WinChance(0.9)).unwrap();
    assert_eq!(tuning.proposals().map(|proposal| proposal.tuned.as_ref()?.available).collect::<Vec<_>>(), [Some(3)]);
    let impacts = campaign().impact().unwrap();
    assert_eq!((impacts[0].without.as_str(), impacts[0].verdict), ("heroes.cat.actions.attack", Weight::Essential));
}
