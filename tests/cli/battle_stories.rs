//! What explains a battle: the figures of its runs, how the best play differs, the advice for a duel, and `replay`.

use std::collections::HashMap;

use serde_json::Value;

use crate::project::{Project, has_all};

fn battle(text: &str) -> Project {
    Project::level(&format!("kind = 'battle'\n{text}"))
}

fn explained(project: &Project) -> Value {
    project.rows("--explain").remove(0)
}

fn insights<'a>(row: &'a Value, kind: &str) -> Vec<&'a Value> {
    row["insights"].as_array().unwrap().iter().filter(|insight| insight["kind"] == kind).collect()
}

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap_or_else(|| panic!("{value} is no number"))
}

#[track_caller]
fn assert_near(value: &Value, expected: f64, tolerance: f64) {
    assert!((number(value) - expected).abs() <= tolerance, "{value} is not near {expected}");
}

/// Each difference as its topic, whom it is about, and what.
fn differences(row: &Value) -> Vec<String> {
    let words =
        |it: &Value| ["topic", "who", "what"].iter().filter_map(|key| it[key].as_str()).collect::<Vec<_>>().join(" ");
    insights(row, "difference").into_iter().map(words).collect()
}

/// The trap fells the hero in a quarter of runs, and leaves 3, 2 or 1. The fight takes two rounds and costs 1.
const COUNTABLE: &str = "
encounters = [{ damage = 'd4' }, 'rat']
heroes.ada = { hp = 4, mp = 3, actions = ['zap'] }
things.rat = { hp = 2, damage = 1 }
actions.zap = { cost = { mp = 1 }, damage = 1 }";

#[test]
fn the_figures_are_those_that_the_rules_give() {
    let row = explained(&battle(COUNTABLE));
    let [runs] = insights(&row, "runs")[..] else { panic!("only the novice is described: {row}") };
    assert_eq!((&runs["player"], &runs["runs"]), (&"novice".into(), &4000.into()));
    assert_near(&runs["wins"], 0.5, 0.03);
    let [trap, fight] = insights(&row, "stage")[..] else { panic!("{row}") };
    assert_near(&trap["run_ends"], 0.25, 0.03);
    assert_near(&fight["run_ends"], 0.25, 0.03);
    assert!(trap["rounds"].is_null());
    assert_near(&fight["rounds"], 5.0 / 3.0, 0.03);
    for (round, (heroes, enemies)) in [(0.5, 1.0), (0.25, 0.5), (0.25, 1.0 / 6.0)].into_iter().enumerate() {
        assert_near(&fight["heroes_hp"][round], heroes, 0.02);
        assert_near(&fight["enemies_hp"][round], enemies, 0.02);
    }
    assert_near(&insights(&row, "falls")[0]["chance"], 0.5, 0.03);
    let [hp, mp] = insights(&row, "left")[..] else { panic!("{row}") };
    assert_near(&hp["after_win"], 1.5, 0.05);
    assert_near(&mp["at_start"], 3.0, 0.0);
    assert_near(&mp["after_win"], 1.0, 0.0);
    let [zap, bite] = insights(&row, "uses")[..] else { panic!("{row}") };
    assert_eq!([&zap["fighter"], &zap["action"], &bite["fighter"]], ["ada", "zap", "rat"]);
    assert_near(&zap["times"], 1.25, 0.05);
    assert_near(&bite["times"], 0.75, 0.03);
}

#[test]
fn the_text_says_how_each_number_is_known() {
    let project = battle(COUNTABLE);
    let sampled_figures = "What follows is sampled, from 4000 runs of the novice.";
    project.run("solve").exits(0).prints(&["won in 50.00% of runs", "The chance is exact", sampled_figures]);
    let sampled = project.run("solve --sample --runs 1000 --jobs 1");
    sampled.exits(0).prints(&["% ± 3.", "The chances are sampled", "the true best is at least that"]);
    assert_eq!(sampled.out, project.run("solve --sample --runs 1000 --jobs 3").out);
}

const ENDLESS: &str =
    "encounters = ['wall']\nheroes.ada = { hp = 4, damage = 0 }\nthings.wall = { hp = 2, damage = 0 }";

#[test]
fn long_runs_are_watched_fewer_times_and_the_time_limit_stops_that() {
    let project = battle(ENDLESS);
    let row = explained(&project);
    let runs = insights(&row, "runs")[0];
    assert!((10.0..1000.0).contains(&number(&runs["runs"])), "{runs}");
    assert_near(&runs["cut_off"], 1.0, 0.0);
    project.run("solve").prints(&["is impossible", "100% of the novice's runs do not come to an end"]);

    // This level is solved in a few steps, and watching its runs takes many more.
    let project = battle(&COUNTABLE.replace("damage = 'd4' }", "damage = 'd4' }, { heal = 0, times = 20 }"));
    let stopped = project.run("solve --time-limit 0");
    stopped.prints(&["won in 50.00% of runs", "time ran out before the explanation was worked out"]);
    assert!(!stopped.out.contains("sampled"), "{}", stopped.out);
    project.run("report --time-limit 0").exits(0);
    has_all(&project.read("reports/difficulty.html"), &["The work was stopped, so this is left out: how its runs go"]);
}

#[test]
fn it_says_whom_the_best_play_fells_first() {
    let project = battle(
        "encounters = [{ fight = ['shield', 'archer'] }]
        heroes.ada = { hp = 12, damage = 'd2' }
        things = { shield = { hp = 5, damage = 'd2-1' }, archer = { hp = 3, damage = 'd4' } }",
    );
    assert_eq!(differences(&explained(&project)), ["felled_first archer shield + archer"]);
    project
        .run("solve")
        .prints(&["Against shield + archer, it fells archer first: in 9", "% of those fights, and the novice in 0%."]);
    project.edit("levels/a.toml", "'shield', 'archer'", "'archer', 'shield'");
    assert_eq!(differences(&explained(&project)), [""; 0]);
}

#[test]
fn it_says_how_hurt_a_hero_is_when_healed() {
    // One blow in four takes 14, so a hero who waits for 10 of 20 is often too late.
    let project = battle(
        "encounters = ['ogre']
        supplies.sip = 4
        heroes.ada = { hp = 20, damage = 1, actions = ['attack', 'sip'] }
        things.ogre = { hp = 7, actions = ['club'] }
        actions.club = { damage = 'if(d4 == 1, 14, 3)' }
        actions.sip = { target = 'self', quick = true, cost = { sip = 1 }, heal = 20 }",
    );
    let row = explained(&project);
    let healing = insights(&row, "difference")[0];
    assert_eq!(healing["topic"], "hp_when_healed");
    assert!(number(&healing["novice"]) <= 0.5 && number(&healing["best"]) > 0.45, "{healing}");
    project.run("solve").prints(&["It heals sooner in a fight"]);
}

#[test]
fn it_names_the_actions_that_only_one_player_uses_and_those_that_neither_does() {
    let project = battle(
        "encounters = ['ogre']
        heroes.ada = { hp = 9, might = 1, tactics = [{ use = 'slap' }], actions = ['punch', 'focus', 'slap', 'dance'] }
        things.ogre = { hp = 24, damage = 'd2' }
        actions.slap = { damage = 1 }
        actions.punch = { damage = '2 * a.might' }
        actions.focus = { target = 'self', inflict = { focused = true } }
        actions.dance = { target = 'self' }
        conditions.focused = { stats = { might = 'a.might * 3' } }",
    );
    let found = differences(&explained(&project));
    assert_eq!(found, ["uses ada slap", "uses ada punch", "uses ada focus", "unused ada dance"]);
    project.run("solve").prints(&[
        "It never has ada use slap. The novice does, ",
        "It has ada use focus, 1.0 times a run. The novice never does.",
        "Neither player ever uses ada's dance.",
    ]);
}

#[test]
fn a_play_that_only_lasts_longer_is_not_said_to_use_its_attack_more() {
    let project = battle(
        "encounters = ['ogre']
        heroes.ada = { hp = 8, damage = 1, actions = ['attack', 'curse'] }
        things.ogre = { hp = 9, actions = ['club'] }
        actions.club = { damage = 'if(a.cursed, d2 - 1, 4)' }
        actions.curse = { inflict = { cursed = true } }
        conditions.cursed = {}",
    );
    assert_eq!(differences(&explained(&project)), ["uses ada curse"]);
}

#[test]
fn it_says_that_the_best_play_raises_the_fallen() {
    // The trap fells ada, who alone hits hard enough. Bea raises her, and falls in the fight.
    let project = battle(
        "encounters = [{ damage = 3 }, 'ogre']
        heroes.ada = { hp = 3, damage = 4 }
        heroes.bea = { hp = 8, damage = 1, mp = 1, actions = ['attack', 'raise'] }
        things.ogre = { hp = 14, damage = 2, tactics = [{ use = 'attack', prefer = 'b.max_hp' }] }
        actions.raise = { target = 'fallen', cost = { mp = 1 }, heal = 3, between = true }",
    );
    project.run("solve").prints(&["It raises 50% of the heroes who fall, and the novice 0%."]);
}

#[test]
fn it_says_what_is_saved_for_the_last_fight() {
    let project = battle(
        "encounters = ['rat', 'ogre']
        supplies.bomb = 1
        heroes.ada = { hp = 8, damage = 1, actions = ['bomb', 'attack'] }
        things = { rat = { hp = 2, damage = 0 }, ogre = { hp = 9, damage = 'd3' } }
        actions.bomb = { cost = { bomb = 1 }, damage = 5 }",
    );
    assert_eq!(differences(&explained(&project))[0], "at_last_fight bomb");
    project.run("solve").prints(&["It saves bomb for the last fight: 1.0 left as that begins, and the novice 0."]);
}

#[test]
fn the_bottleneck_binds() {
    let level = "encounters = ['first', 30, 'second', 30, 'third']
        heroes.ada = { hp = 10, damage = 'd2' }
        things.first = { hp = 5, power = 0, actions = ['claw', 'bite'] }
        things.second = { hp = 5, power = 0, actions = ['claw', 'bite'] }
        things.third = { hp = 5, power = 0, actions = ['claw', 'bite'] }
        actions.claw = { damage = 'd2 + a.power + action.extra', extra = 0 }
        actions.bite = { damage = 'd2 + a.power + action.extra', extra = 0 }";
    let project = battle(level);
    let enemies = ["first", "second", "third"];
    for (place, (enemy, action, other)) in
        [("first", "bite", "claw"), ("second", "claw", "bite"), ("third", "bite", "claw")].into_iter().enumerate()
    {
        let harder = format!("--set things.{enemy}.power=1 --set actions.{action}.extra=2");
        let row = project.rows(&harder).remove(0);
        let named =
            format!("encounter {} ({enemy}): the most runs end here, and {enemy}'s {action} does", 2 * place + 1);
        has_all(row["bottleneck"].as_str().unwrap(), &[&named]);

        let chance = |easing: String| number(&project.rows(&format!("{harder} --set {easing}"))[0]["win_chance"]);
        let eased = chance(format!("things.{enemy}.hp=3"));
        for elsewhere in enemies.iter().filter(|&&name| name != enemy) {
            assert!(eased > chance(format!("things.{elsewhere}.hp=3")));
        }
        assert!(chance(format!("actions.{action}.hit=d2-1")) > chance(format!("actions.{other}.hit=d2-1")));
    }
    for hp in [1, 99] {
        assert!(project.rows(&format!("--set heroes.ada.hp={hp}"))[0]["bottleneck"].is_null());
    }
}

#[test]
fn a_counter_is_blamed_on_the_one_who_makes_it() {
    let project = battle(
        "encounters = ['ogre']
        combat.counter = 'chance(a.riposte)'
        heroes.ada = { hp = 6, damage = 1, riposte = 0 }
        things.ogre = { hp = 4, damage = 2, riposte = 0.5, actions = ['glare'] }
        actions.glare = {}",
    );
    assert_eq!(project.rows("")[0]["bottleneck"], "ogre's attack does the most damage in lost runs");
}

const DUEL: &str = "
encounters = ['troll']
heroes.ada = { hp = 14, mp = 4, damage = 'd3', actions = ['attack', 'bolt', 'mend', 'hush'] }
things.troll = { hp = 20, actions = ['club'] }
actions.club = { damage = 'if(a.quiet, d2, d4 + 1)' }
actions.bolt = { cost = { mp = 2 }, damage = 6 }
actions.mend = { target = 'self', cost = { mp = 1 }, heal = 6 }
actions.hush = { cost = { mp = 1 }, inflict = { quiet = 'd2 == 1' } }
conditions.quiet = {}";

/// A position of `DUEL`, with the hero to move.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Duel {
    hp: i64,
    mp: i64,
    troll: i64,
    quiet: i64,
}

impl Duel {
    fn advised(self, advice: &[&Value]) -> String {
        let holds = |range: &Value| {
            let value = match (range["of"].as_str().unwrap(), range["name"].as_str().unwrap()) {
                ("hero", "hp") => self.hp,
                ("hero", "mp") => self.mp,
                ("enemy", "hp") => self.troll,
                ("enemy", "quiet") => self.quiet,
                other => panic!("{other:?} never changes"),
            };
            (range["least"].as_i64().unwrap_or(0)..=range["most"].as_i64().unwrap_or(99)).contains(&value)
        };
        for line in advice {
            let action = line["action"].as_str().unwrap();
            let cost =
                [("attack", 0), ("bolt", 2), ("mend", 1), ("hush", 1)].iter().find(|it| it.0 == action).unwrap().1;
            if self.mp >= cost && line["when"].as_array().unwrap().iter().all(holds) {
                return action.to_owned();
            }
        }
        panic!("no line applies")
    }

    /// The exact chance of a hero who follows the advice.
    fn chance(self, advice: &[&Value], known: &mut HashMap<Self, f64>) -> f64 {
        if self.hp <= 0 {
            return 0.0;
        }
        if let Some(&chance) = known.get(&self) {
            return chance;
        }
        let outcomes = match self.advised(advice).as_str() {
            "attack" => (1..=3).map(|damage| Self { troll: self.troll - damage, ..self }).collect(),
            "bolt" => vec![Self { mp: self.mp - 2, troll: self.troll - 6, ..self }],
            "mend" => vec![Self { mp: self.mp - 1, hp: (self.hp + 6).min(14), ..self }],
            _ => vec![Self { mp: self.mp - 1, ..self }, Self { mp: self.mp - 1, quiet: 1, ..self }],
        };
        let mut chance = 0.0;
        for &after in &outcomes {
            let blows: &[i64] = if after.quiet == 1 { &[1, 2] } else { &[2, 3, 4, 5] };
            for blow in blows {
                let wins =
                    if after.troll <= 0 { 1.0 } else { Self { hp: after.hp - blow, ..after }.chance(advice, known) };
                chance += wins / (outcomes.len() * blows.len()) as f64;
            }
        }
        known.insert(self, chance);
        chance
    }
}

#[test]
fn following_the_advice_wins_as_often_as_it_says_and_nearly_as_often_as_the_best_play() {
    // Without an initiative the hero acts first in each order, so the three are the same game.
    for order in ["sides", "initiative", "commands"] {
        let row = explained(&battle(&format!("{DUEL}\ncombat.order = '{order}'")));
        let advice = insights(&row, "advice");
        let chance = Duel { hp: 14, mp: 4, troll: 20, quiet: 0 }.chance(&advice, &mut HashMap::new());
        let followed = insights(&row, "advice_followed")[0];
        assert_near(&followed["wins"], chance, 1.5 * number(&followed["margin"]));
        assert_near(&row["win_chance"], chance, 0.04);
        assert!(chance > number(&row["novice_chance"]) + 0.3, "{chance} in {row}");
        let covered: f64 = advice.iter().map(|line| number(&line["covers"])).sum();
        assert!((covered - 1.0).abs() < 1e-9);
    }
}

#[test]
fn the_advice_goes_by_what_an_action_really_costs() {
    for order in ["sides", "commands"] {
        let advice = |cost: u32, rate: f64| {
            let level = format!(
                "encounters = ['ogre']
                combat = {{ order = '{order}', cost_rates = {{ mp = {rate} }} }}
                heroes.ada = {{ hp = 12, mp = 4, damage = 'd3', actions = ['attack', 'bolt'] }}
                things.ogre = {{ hp = 18, damage = 'd6' }}
                actions.bolt = {{ cost = {{ mp = {cost} }}, damage = '2d4' }}"
            );
            insights(&explained(&battle(&level)), "advice").into_iter().cloned().collect::<Vec<_>>()
        };
        let expected = advice(2, 1.0);
        assert!(expected.iter().any(|line| line["action"] == "bolt"), "{expected:?}");
        assert_eq!(advice(8, 0.25), expected);
    }
}

#[test]
fn the_advice_gives_the_rule_that_the_level_was_built_on() {
    // A taunt takes no turn and halves the next blow. The finisher does nothing until the ogre is down to 6.
    let project = battle(
        "encounters = ['ogre']
        heroes.ada = { hp = 12, damage = 'd3', actions = ['attack', 'finish', 'taunt'] }
        things.ogre = { hp = 18, actions = ['club'] }
        actions.club = { damage = 'if(a.vexed, d2, 2 * d2)' }
        actions.finish = { damage = 'if(b.hp <= 6, 6, 0)' }
        actions.taunt = { quick = true, inflict = { vexed = true }, when = 'b.hp > 6' }
        conditions.vexed = { turns = 1 }",
    );
    let text = project.run("solve").out;
    let line = |action: &str| text.lines().find(|line| line.starts_with(action)).unwrap_or_else(|| panic!("{text}"));
    has_all(line("finish "), &["ogre has 6 hp or less"]);
    has_all(line("attack "), &["otherwise"]);
    assert!(text.find("\ntaunt ") < text.find("\nattack "), "{text}");

    project.edit("levels/a.toml", "['ogre']", "['ogre', 'ogre']");
    assert!(insights(&explained(&project), "advice").is_empty());
}

#[test]
fn replay_tells_a_run_turn_by_turn() {
    let project = battle(
        "party = ['ada', 'ada']
        encounters = [{ fight = ['imp', 'imp'] }, { rest = 'camp' }, { damage = 4 }, 'ada']
        supplies.salve = 1
        heroes.ada = { hp = 6, mp = 1, damage = 2, actions = ['stun', 'attack', 'salve'] }
        things.imp = { hp = 3, actions = ['sting'], tactics = [{ use = 'sting', prefer = '1' }] }
        things.ada = { hp = 2, damage = 1 }
        [actions]
        stun = { cost = { mp = 1 }, damage = 1, inflict = { dazed = 'b.hp == 3' } }
        sting = { hit = 'fight.round == 1', damage = 1, inflict = { poisoned = true } }
        salve = { target = 'ally', cost = { salve = 1 }, heal = 2, between = true }
        camp = { heal = 1, restore = { mp = 1 } }
        [conditions]
        dazed = { skips = true, turns = 1 }
        poisoned = { damage = 1, turns = 1 }",
    );
    let run = project.run("replay --novice");
    let story = "\
a, with seed 1: the novice wins, after 4 rounds.
This is one run of the novice. Another --seed rolls other dice.

Encounter 1: 2 × imp
Round 1: ada #1 6/6 hp, 1 mp; ada #2 6/6 hp, 1 mp; 1 salve | imp #1 3/3 hp; imp #2 3/3 hp
  ada #1 uses stun on imp #1, for 1 mp: 1 damage (now 2 hp); imp #1 is dazed.
  ada #2 uses stun on imp #1, for 1 mp: 1 damage (now 1 hp); imp #1 resists being dazed.
  imp #1 is dazed, and loses the turn.
  imp #1 is no longer dazed.
  imp #2 uses sting on ada #1: 1 damage (now 5 hp); ada #1 is poisoned.
Round 2: ada #1 5/6 hp, 0 mp, poisoned; ada #2 6/6 hp, 0 mp; 1 salve | imp #1 1/3 hp; imp #2 3/3 hp
  ada #1 uses attack on imp #1: 1 damage (now 0 hp); imp #1 falls.
  ada #1 is poisoned: 1 damage (now 4 hp).
  ada #1 is no longer poisoned.
  ada #2 uses attack on imp #2: 2 damage (now 1 hp).
  imp #2 uses sting on ada #1: a miss.
Round 3: ada #1 4/6 hp, 0 mp; ada #2 6/6 hp, 0 mp; 1 salve | imp #2 1/3 hp
  ada #1 uses attack on imp #2: 1 damage (now 0 hp); imp #2 falls.
  The fight is won.

Encounter 2: camp
As it begins: ada #1 4/6 hp, 0 mp; ada #2 6/6 hp, 0 mp; 1 salve
  1 healing for ada #1 (now 5 hp); ada #1 regains 1 mp (now 1); 0 healing for ada #2 (now 6 hp); ada #2 regains 1 mp (now 1).

Encounter 3: 4 damage
As it begins: ada #1 5/6 hp, 1 mp; ada #2 6/6 hp, 1 mp; 1 salve
  4 damage to ada #1 (now 1 hp); 4 damage to ada #2 (now 2 hp).

Encounter 4: ada
Before it:
  ada #1 uses salve, for 1 salve: 2 healing (now 3 hp).
Round 1: ada #1 3/6 hp, 1 mp; ada #2 2/6 hp, 1 mp; 0 salve | enemy ada 2/2 hp
  ada #1 uses stun on enemy ada, for 1 mp: 1 damage (now 1 hp); enemy ada resists being dazed.
  ada #2 uses stun on enemy ada, for 1 mp: 1 damage (now 0 hp); enemy ada falls.
  The fight is won.

At the end: ada #1 3/6 hp, 0 mp; ada #2 2/6 hp, 0 mp; 0 salve
";
    assert_eq!(run.exits(0).out, story);
}

#[test]
fn replay_plays_the_best_play_unless_asked_and_each_seed_has_its_own_dice() {
    let project = battle(DUEL);
    let wins = |flags: &str| {
        (0..20).filter(|seed| project.run(&format!("replay --seed {seed} {flags}")).code == Some(0)).count()
    };
    assert!(wins("") >= wins("--novice") + 5);
    let first = project.run("replay");
    first.prints(&["with seed 1: the best player", "ada uses hush on troll, for 1 mp"]);
    assert_eq!(first.out, project.run("replay --seed 1").out);
    assert_ne!(
        first.out.lines().skip(1).collect::<String>(),
        project.run("replay --seed 2").out.lines().skip(1).collect::<String>()
    );
}

#[test]
fn the_novice_is_replayed_without_solving_the_level() {
    let project = battle(COUNTABLE);
    let endless = "--sample --runs 1000000000 --time-limit 0";
    project.run(&format!("replay {endless}")).complains(&["time ran out", "--novice"]);
    // Solving would take hours.
    project.run("replay --novice --sample --runs 1000000000").prints(&["the novice", "Encounter 1"]);
}

#[test]
fn a_long_run_is_told_by_its_start_and_its_end() {
    let run = battle(ENDLESS).run("replay --novice");
    run.exits(1).prints(&[
        "does not come to an end",
        "Round 25:",
        "… 970 rounds left out …\nRound 996:",
        "Round 1000:",
    ]);
    let long = "encounters = [{ thing = 'rat', times = 500 }]\nheroes.ada = { hp = 4, damage = 1 }\nthings.rat = { hp = 90, damage = 0 }\ncombat.strikes = 90";
    let run = battle(long).run("replay --novice");
    run.exits(0).prints(&["… 484 encounters left out …", "Encounter 500: rat", "… 75 more …"]);
    assert!(run.out.lines().count() < 100);
}

#[test]
fn replay_refuses_the_flags_of_other_kinds() {
    battle(COUNTABLE)
        .run("replay --start 3")
        .complains(&["--start means nothing for a level of kind `battle`", "--seed"]);
    Project::level(crate::project::ROAD).run("replay --novice").complains(&["--novice means nothing"]);
}

#[test]
fn names_stay_text() {
    let hostile = |name: &str| format!("\"<img src=x>\\u001b[31m{name}\"");
    let mut level = DUEL.replace("'troll'", &hostile("troll")).replace("'bolt'", &hostile("bolt"));
    for (table, name) in [("things", "troll"), ("actions", "bolt"), ("heroes", "ada")] {
        level = level.replace(&format!("{table}.{name}"), &format!("{table}.{}", hostile(name)));
    }
    let project = battle(&level);
    for line in ["solve", "replay"] {
        let mut command = project.command(line);
        let out = crate::project::Run::of(command.env("CLICOLOR_FORCE", "1"), b"").out;
        has_all(&out, &["\\u{1b}[31mtroll", "\\u{1b}[31mada"]);
        assert!(!out.contains("\u{1b}[31m"), "{out}");
    }
    project.run("report").exits(0);
    let page = project.read("reports/difficulty.html");
    has_all(&page, &["Hit points over the rounds", "When to do what", "&lt;img src=x&gt;"]);
    assert!(!page.contains("<img") && !page.contains('\u{1b}'));
}
