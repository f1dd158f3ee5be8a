//! The play that is learned for a sampled battle, beside the optimum of battles that are small enough to have one.

use serde_json::Value;

use crate::project::{Project, REPOSITORY};

fn number(row: &Value, key: &str) -> f64 {
    row[key].as_f64().unwrap_or_else(|| panic!("{row} has no {key}"))
}

/// Each battle's exact row, and its sampled one.
fn both_ways(project: &Project, path: &str) -> Vec<(Value, Value)> {
    project.rows(path).into_iter().zip(project.rows(&format!("{path} --sample --runs 10000"))).collect()
}

#[test]
fn it_finds_the_idea_that_wins_each_battle() {
    let rows = both_ways(&Project::new(&[]), &format!("{REPOSITORY}/tests/cases/battles/lessons.toml"));
    assert_eq!(rows.len(), 12);
    let mut near_misses = 0;
    for (exact, sampled) in rows {
        assert_eq!([&exact["status"], &sampled["status"]], ["optimal", "sampled"]);
        let optimum = number(&exact, "win_chance");
        let gap = optimum - number(&sampled, "win_chance");
        assert!(gap > -1.5 * number(&sampled, "margin"), "{sampled} beats {optimum}");
        assert!(gap < (optimum - number(&exact, "novice_chance")) / 5.0, "{sampled} is far from {optimum}");
        near_misses += usize::from(gap > 0.03);
    }
    assert!(near_misses <= 1);
}

/// The sphinx strikes left or right, after the hero has chosen where to parry. Any glimpse of the dice, or of its
/// command, would win more than a quarter of the time.
#[test]
fn it_sees_neither_the_dice_nor_the_enemys_command() {
    for order in ["sides", "commands"] {
        let project = Project::level(&format!(
            "kind = 'battle'\nencounters = ['sphinx']\ncombat = {{ order = '{order}' }}\n\
             heroes.seer = {{ hp = 1, actions = ['parry-left', 'parry-right'] }}\n\
             things.sphinx = {{ hp = 3, actions = ['left', 'right'] }}\n\
             [actions]\n\
             parry-left = {{ target = 'self', inflict = {{ on_left = true }}, then = ['jab'] }}\n\
             parry-right = {{ target = 'self', inflict = {{ on_right = true }}, then = ['jab'] }}\n\
             jab = {{ target = 'enemies', damage = 1 }}\n\
             left = {{ damage = 'not b.on_left' }}\nright = {{ damage = 'not b.on_right' }}\n\
             [conditions]\non_left = {{ rounds = 1 }}\non_right = {{ rounds = 1 }}\n"
        ));
        let (exact, sampled) = &both_ways(&project, ".")[0];
        assert!((number(exact, "win_chance") - 0.25).abs() < 1e-7, "{exact}");
        assert!((number(sampled, "win_chance") - 0.25).abs() < 1.5 * number(sampled, "margin"), "{sampled}");
    }
}

/// The lock opens only for a knock at exactly 37 hit points, which no smooth rule finds.
#[test]
fn the_designers_tactics_are_the_best_play_where_they_are_better() {
    let project = Project::level(
        "kind = 'battle'\nencounters = ['door']\n\
         things.door = { hp = 99, damage = 1 }\n\
         [heroes.thief]\nhp = 60\nkeys = 1\nactions = ['knock']\ntactics = [{ use = 'knock', when = 'a.hp == 37' }]\n\
         [actions]\nknock = { target = 'self', cost = { keys = 1 }, inflict = { heard = 'a.hp == 37' }, then = ['open'] }\n\
         open = { target = 'enemies', hit = 'a.heard and d4 > 1', damage = 99 }\n\
         [conditions]\nheard = {}\n",
    );
    let row = &project.rows(". --sample --runs 2000")[0];
    assert!((number(row, "novice_chance") - 0.75).abs() < 0.04, "{row}");
    assert_eq!(row["win_chance"], row["novice_chance"]);
}

#[test]
fn the_rank_that_sampling_requires_is_within_one_of_the_exact_one() {
    let hp: Vec<i32> = (6..46).collect();
    for (rank, confidence) in [(1, 0.9), (14, 0.99), (40, 0.6)] {
        let project = Project::level(&format!(
            "kind = 'battle'\nrank = {rank}\nconfidence = {confidence}\nsupplies = {{ bomb = 1 }}\n\
             encounters = ['rat', {{ heal = 50 }}, {{ fight = ['rat', 'wolf'] }}]\n\
             combat = {{ hit = 'd6 > 1', damage = 'a.weapon' }}\n\
             heroes.sapper = {{ hp = {hp:?}, weapon = 'd6', actions = ['bomb', 'attack'] }}\n\
             things = {{ rat = {{ hp = 7, weapon = 'd3' }}, wolf = {{ hp = 14, weapon = 'd8' }} }}\n\
             actions.bomb = {{ cost = {{ bomb = 1 }}, damage = 'd6 + 8' }}\n"
        ));
        let (exact, sampled) = &both_ways(&project, ".")[0];
        let required = number(sampled, "required");
        assert!((number(exact, "required") - required).abs() <= 1.0, "{exact} and {sampled}");
        let granted = &project.rows(&format!(". --sample --runs 10000 --set rank={required}"))[0];
        assert!(number(granted, "win_chance") >= confidence, "{granted}");
    }
}

/// The exact verdicts say which actions and supplies are of no use. Sampling must call just those unused.
#[test]
fn impact_tells_the_skills_that_are_never_worth_using() {
    let project = Project::level(
        "kind = 'battle'\nsupplies = { bomb = 1, pebble = 2 }\nencounters = ['wolf']\n\
         combat = { hit = 'd6 > 1', damage = 'a.weapon' }\n\
         heroes.sapper = { hp = 16, weapon = 'd6', actions = ['attack', 'bomb', 'pebble', 'tickle'] }\n\
         things.wolf = { hp = 22, weapon = 'd8' }\n\
         [actions]\nbomb = { cost = { bomb = 1 }, damage = 'd6 + 8' }\n\
         pebble = { cost = { pebble = 1 }, hit = 'd6 > 5', damage = 1 }\ntickle = { hit = 'd6 > 4', damage = 1 }\n",
    );
    let parts_with = |verdict: &str, options: &str| {
        let output = project.run(&format!("impact --format json {options}")).exits(0).out.clone();
        let rows: Vec<Value> = serde_json::from_str(&output).unwrap();
        let mut parts: Vec<String> = Vec::new();
        for row in rows.iter().filter(|row| row["verdict"] == verdict) {
            parts.push(row["without"].as_str().unwrap().to_owned());
        }
        parts.sort();
        parts
    };
    let useless = ["heroes.sapper.actions.pebble", "heroes.sapper.actions.tickle", "supplies.pebble"];
    assert_eq!(parts_with("no_effect", ""), useless);
    assert_eq!(parts_with("unused", "--sample --runs 3000"), useless);
    assert_eq!(parts_with("matters", "--sample --runs 3000"), parts_with("matters", ""));
}
