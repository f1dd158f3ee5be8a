//! Small random battles that use every key. From the third round on, their formulas tell only odd rounds from even.

use std::fmt::Write;

use toml::{Table, Value};

mod customs;

use crate::game::Mode;

pub struct Battle {
    pub level: Table,
    pub mode: Mode,
}

impl Battle {
    pub fn new(seed: u64) -> Self {
        let mut rng = fastrand::Rng::with_seed(seed);
        let conditions = rng.choice([1, 2, 2, 3]).unwrap();
        let stacks = conditions > 1 && rng.u32(0..5) == 0;
        let mut random = Random { rng, conditions, stacks, actions: Vec::new() };
        let level = random.level();
        let mut percent = || random.rng.choice([100, 100, 100, 100, 100, 100, 60, 130]).unwrap();
        Self { level, mode: Mode { damage: percent(), heal: percent(), hp: percent() } }
    }

    /// The level's file, with a line for each fighter, action and condition.
    pub fn toml(&self) -> String {
        let mut text = String::new();
        for (key, value) in &self.level {
            match value {
                Value::Table(table) => {
                    for (name, value) in table {
                        writeln!(text, "{key}.{name} = {value}").unwrap();
                    }
                }
                _ => writeln!(text, "{key} = {value}").unwrap(),
            }
        }
        text
    }
}

// In these formulas, `#` stands for the name of any condition.
const TESTS_OF_A: [&str; 11] = [
    "action.grade > 0",
    "fight.round % 2 == 0",
    "a.hp < a.max_hp",
    "a.hp > 1",
    "a.#",
    "not a.#",
    "a.mp == 0",
    "fight.round == 1",
    "fight.round >= 2",
    "fight.allies > 1",
    "fight.allies >= fight.enemies",
];
const TESTS_OF_B: [&str; 7] =
    ["b.hp < b.max_hp", "b.hp <= 2", "b.hp > 1", "not b.#", "b.#", "b.mp < b.max_mp", "a.hp >= b.hp"];
const DAMAGE: [&str; 13] = [
    "2 - dealt",
    "1",
    "d2",
    "2",
    "a.power",
    "a.power + d2 - 1 - b.guard",
    "action.might",
    "action.might + a.mp",
    "(b.hp + d2) / 2",
    "1 + dealt",
    "1 + b.#",
    "min(fight.round, 2)",
    "fight.allies + 1 - rank / 2",
];
const HEAL: [&str; 8] = ["1", "2", "d2", "b.max_hp / 2", "dealt + 1", "action.might", "a.power", "2 * d2 - 3 + a.hp"];
const PREFER: [&str; 6] = ["action.grade * b.hp", "-b.hp", "b.hp", "b.max_hp - b.hp", "b.#", "b.mp - b.speed / 2"];

struct Random {
    rng: fastrand::Rng,
    conditions: usize,
    /// Whether the conditions all have `stats`, and are inflicted together.
    stacks: bool,
    /// The names of the actions that a fighter may have, but for `attack`.
    actions: Vec<String>,
}

fn set(table: &mut Table, key: &str, value: impl Into<Value>) {
    table.insert(key.to_owned(), value.into());
}

fn pair(key: &str, value: impl Into<Value>) -> Table {
    Table::from_iter([(key.to_owned(), value.into())])
}

impl Random {
    fn percent(&mut self, chance: u32) -> bool {
        self.rng.u32(0..100) < chance
    }

    fn pick<'a>(&mut self, choices: &[&'a str]) -> &'a str {
        choices[self.rng.usize(0..choices.len())]
    }

    fn condition_name(&mut self) -> String {
        format!("c{}", self.rng.usize(0..self.conditions))
    }

    /// One of `choices`: a number or truth value if it reads as one, and otherwise text.
    fn value(&mut self, choices: &[&str]) -> Value {
        let text = self.pick(choices).replace('#', &self.condition_name());
        text.parse().unwrap_or(Value::String(text))
    }

    /// Sets `key` to one of `choices`, with a `chance` in percent.
    fn maybe(&mut self, table: &mut Table, chance: u32, key: &str, choices: &[&str]) {
        if self.percent(chance) {
            set(table, key, self.value(choices));
        }
    }

    fn level(&mut self) -> Table {
        let mut level = pair("kind", "battle");
        let heroes = self.rng.choice([1, 1, 1, 2, 2, 2, 2, 3]).unwrap();
        let enemies = if heroes == 3 { 1 } else { self.rng.choice([1, 1, 1, 2, 2, 4 - heroes]).unwrap() };
        let has_ranks = self.percent(15);
        if has_ranks {
            set(&mut level, "rank", self.rng.i64(1..=2));
        }
        let mut party = ["h0", "h1", "h2"][..heroes].to_vec();
        if heroes > 1 && self.percent(25) {
            party.pop();
            set(&mut level, "party", [&party[..], &["h0"]].concat());
        }
        set(&mut level, "supplies", pair("herb", self.rng.choice([0, 1, 1, 1, 2]).unwrap()));
        set(&mut level, "encounters", self.encounters(enemies));
        set(&mut level, "combat", self.combat());
        set(
            &mut level,
            "conditions",
            (0..self.conditions).map(|n| (format!("c{n}"), self.condition().into())).collect::<Table>(),
        );
        set(&mut level, "actions", self.actions());

        let mut sheets = Table::new();
        for name in party {
            let mut hero = self.fighter(true, [5, 3, 2][heroes - 1]);
            if let (true, Some(hp)) = (has_ranks, hero["hp"].as_integer()) {
                set(&mut hero, "hp", vec![hp, hp + 1]);
            }
            set(&mut sheets, name, hero);
        }
        set(&mut level, "heroes", sheets);
        let mut things = pair("trap", pair("damage", "d2"));
        for name in ["e0", "e1"] {
            set(&mut things, name, self.fighter(false, [4, 2, 2][enemies - 1]));
        }
        set(&mut level, "things", things);
        level
    }

    fn encounters(&mut self, enemies: usize) -> Vec<Value> {
        let group: Vec<&str> = (0..enemies).map(|_| self.pick(&["e0", "e1"])).collect();
        let mut fight = pair("fight", group);
        if enemies == 1 {
            self.maybe(&mut fight, 20, "times", &["2"]);
        }
        let mut encounters = vec![fight.into()];
        for _ in 0..self.rng.choice([0, 0, 1, 1, 2, 3]).unwrap() {
            let encounter = if self.percent(20) {
                let mut draw = pair("one_of", vec![self.encounter(), self.encounter()]);
                set(&mut draw, "weights", vec![self.rng.i64(1..=3), 1]);
                draw.into()
            } else {
                self.encounter()
            };
            encounters.insert(self.rng.usize(0..=encounters.len()), encounter);
        }
        encounters
    }

    fn encounter(&mut self) -> Value {
        let rest = "{ rest = 'camp' }";
        self.value(&["e0", "e1", "trap", rest, rest, "{ damage = 1 }", "{ heal = 'd2' }"])
    }

    fn combat(&mut self) -> Table {
        let order = self.pick(&["sides", "initiative", "commands"]);
        let mut combat = pair("order", order);
        let initiatives = ["a.speed", "a.speed + d2", "a.hp", "a.speed + a.# + a.power / 2"];
        match order {
            "sides" => self.maybe(
                &mut combat,
                60,
                "first",
                &["false", "d2 == 1", "a.speed >= b.speed", "a.hp + d2 > b.hp + 1"],
            ),
            "initiative" => self.maybe(&mut combat, 100, "initiative", &initiatives),
            _ => {
                let hasty = ["a.speed + action.haste", "action.haste + d2", "action.haste - a.hp"];
                self.maybe(&mut combat, 100, "initiative", &[&initiatives[..], &hasty].concat());
            }
        }
        if self.percent(20) {
            set(&mut combat, "roll", "d3");
            set(&mut combat, "hit", "roll > 1");
            set(&mut combat, "damage", "a.power + (roll == 3) - b.guard");
        } else {
            self.maybe(&mut combat, 90, "hit", &["d2 == 1", "d3 > 1", "d3 > 1 + b.guard", "d3 > fight.round % 2 + 1"]);
            self.maybe(
                &mut combat,
                100,
                "damage",
                &["a.power", "a.power", "a.power - b.guard", "a.power + d2 - 1 - b.guard"],
            );
        }
        self.maybe(&mut combat, 8, "strikes", &["d2", "1 + a.#"]);
        self.maybe(
            &mut combat,
            50,
            "threat",
            &["b.hp", "b.max_hp - b.hp", "b.#", "1 + b.speed / 2", "b.hp - a.hp", "1 + action.grade * b.hp"],
        );
        set(&mut combat, "defaults", toml::toml! { power = 1  guard = 0  speed = 1 });
        set(&mut combat, "action_defaults", toml::toml! { might = 1  haste = 0  grade = 0 });
        combat
    }

    fn condition(&mut self) -> Table {
        let mut condition = Table::new();
        if self.stacks || self.percent(50) {
            let mut stats = Table::new();
            self.maybe(
                &mut stats,
                80,
                "power",
                &["a.power * 2", "a.power + 1", "3 - a.power", "a.power + a.guard", "a.power / 2"],
            );
            self.maybe(&mut stats, 40, "guard", &["a.guard + 1", "a.guard - 1", "a.power - 1", "d2 - 1", "a.hp == 1"]);
            self.maybe(&mut stats, 20, "speed", &["a.speed + 2", "0"]);
            set(&mut condition, "stats", stats);
        }
        self.maybe(&mut condition, 25, "skips", &["true", "d2 == 1", "a.hp < a.max_hp", "a.#"]);
        self.maybe(&mut condition, 35, "damage", &["1", "d2 - 1", "a.hp / 2", "a.power", "a.#"]);
        self.maybe(&mut condition, 20, "heal", &["1", "d2 - 1", "2 * (a.hp == 1)"]);
        self.maybe(&mut condition, 25, "ends", &["true", "d2 == 1", "a.hp == a.max_hp", "not a.#", "fight.round >= 2"]);
        self.maybe(&mut condition, 25, "ends_on_damage", &["true", "d2 == 1", "a.hp == 1", "a.#"]);
        self.maybe(&mut condition, 40, "lasting", &["true"]);
        let count = self.pick(&["turns", "turns", "rounds"]);
        self.maybe(&mut condition, 70, count, &["0", "0", "1", "1", "2", "d2 - 1", "min(a.hp, 2)", "1 + a.#"]);
        condition
    }

    fn actions(&mut self) -> Table {
        self.actions = (0..self.rng.usize(2..=4)).map(|number| format!("x{number}")).collect();
        // Nobody has this action. It names every stat, since one that nothing names is an error.
        let mut spare = pair("damage", "a.power + a.guard + a.speed + action.might + action.haste + action.grade");
        set(&mut spare, "cost", toml::toml! { mp = 1  ki = 1  herb = 1 });
        let mut actions = pair("spare", spare);
        for (index, name) in self.actions.clone().iter().enumerate() {
            let action = if index > 0 && self.percent(12) {
                let mut copy = pair("like", self.actions[index - 1].as_str());
                self.maybe(&mut copy, 50, "damage", &DAMAGE);
                self.maybe(&mut copy, 50, "cost", &["{ ki = 1 }"]);
                self.maybe(&mut copy, 50, "quick", &["true", "false"]);
                copy
            } else {
                self.action()
            };
            set(&mut actions, name, action);
        }
        if self.percent(10) {
            set(&mut actions, "attack", self.effects(true));
        }
        let mut feed = pair("target", "self");
        let effect = self.pick(&["heal", "damage"]);
        self.maybe(&mut feed, 100, effect, &["dealt", "dealt / 2"]);
        set(&mut actions, "feed", feed);
        set(&mut actions, "camp", self.effects(false));
        actions
    }

    fn action(&mut self) -> Table {
        let is_hostile = self.percent(55);
        let target = if is_hostile {
            self.pick(&["enemy", "enemy", "enemy", "enemies", "random_enemy"])
        } else {
            self.pick(&["ally", "ally", "self", "self", "allies", "fallen"])
        };
        let mut action = self.effects(is_hostile);
        set(&mut action, "target", target);
        if is_hostile && self.percent(25) {
            action.remove("damage");
            set(&mut action, "like", "attack");
        }
        if target == "fallen" {
            self.maybe(&mut action, 90, "heal", &HEAL);
        }
        let costs = ["{ mp = 1 }", "{ mp = 1 }", "{ mp = 1 }", "{ herb = 1 }", "{ ki = 1 }", "{ mp = 1, herb = 1 }"];
        self.maybe(&mut action, if is_hostile { 50 } else { 80 }, "cost", &costs);
        if !is_hostile && action.contains_key("cost") {
            self.maybe(&mut action, 60, "between", &["true"]);
        }
        self.maybe(&mut action, 25, "when", &[&TESTS_OF_A[..], &TESTS_OF_B].concat());
        // These often stop holding between a command and its turn.
        self.maybe(&mut action, 15, "when", &["a.hp == a.max_hp", "b.hp == b.max_hp", "not a.#"]);
        let strikes = ["2", "2", "d2", "a.power", "fight.enemies", "b.hp / 2 + 0.5"];
        let allowed = if target == "random_enemy" { &strikes[..5] } else { &strikes };
        self.maybe(&mut action, if is_hostile { 40 } else { 10 }, "strikes", allowed);
        if target == "enemy" {
            self.maybe(&mut action, 60, "spill", &["true"]);
        }
        if self.percent(30) {
            let mut names = [&self.actions[..], &["attack".to_owned()]].concat();
            self.rng.shuffle(&mut names);
            set(&mut action, "then", names[..self.rng.choice([1, 1, 2]).unwrap()].to_vec());
        } else if is_hostile {
            self.maybe(&mut action, 15, "then", &["['feed']"]);
        }
        self.maybe(&mut action, 20, "quick", &["true"]);
        self.maybe(&mut action, 40, "haste", &["2", "-1", "d2"]);
        self.maybe(&mut action, 60, "grade", &["1", "2"]);
        action
    }

    /// The keys of one strike.
    fn effects(&mut self, is_hostile: bool) -> Table {
        let mut action = Table::new();
        let mut damage = DAMAGE.to_vec();
        let mut heal = HEAL.to_vec();
        let mut hit = vec!["d2 == 1", "d3 > 1", "d2 == 1 or b.#"];
        let mut takes_hold = vec!["true", "true", "true", "d2 == 1", "b.hp < b.max_hp", "not b.#"];
        let mut restored =
            if is_hostile { vec!["-1", "-0.5", "1 - d2"] } else { vec!["1", "1", "d2 - 1", "1.5", "-1"] };
        if self.percent(20) {
            self.maybe(&mut action, 100, "roll", &["d2", "d3 - 1", "d2 + a.power / 2"]);
            damage = vec!["roll", "3 - roll"];
            heal = vec!["roll"];
            hit = vec!["roll >= 1", "roll < 2.5"];
            takes_hold = vec!["roll >= 2", "roll < 2"];
            restored.push("roll - 2");
        }
        self.maybe(&mut action, if is_hostile { 50 } else { 15 }, "hit", &hit);
        self.maybe(&mut action, if is_hostile { 85 } else { 15 }, "damage", &damage);
        self.maybe(&mut action, if is_hostile { 8 } else { 70 }, "heal", &heal);
        self.maybe(&mut action, 40, "might", &["2", "d2", "0.5"]);
        if self.percent(25) {
            set(&mut action, "restore", pair(self.pick(&["mp", "mp", "ki"]), self.value(&restored)));
        }
        if self.percent(20) {
            set(&mut action, "cure", vec![self.condition_name()]);
        }
        let mut inflict = Table::new();
        for _ in 0..self.rng.choice([0, 0, 1, 1, 2]).unwrap() {
            set(&mut inflict, &self.condition_name(), self.value(&takes_hold));
        }
        if self.stacks && !inflict.is_empty() {
            for name in ["c1", "c0"] {
                set(&mut inflict, name, true);
            }
        }
        if !inflict.is_empty() {
            set(&mut action, "inflict", inflict);
        }
        action
    }

    fn fighter(&mut self, is_hero: bool, usual_hp: i64) -> Table {
        let hp = self.rng.i64(usual_hp - 1..=usual_hp);
        let mut sheet = if self.percent(10) { pair("hp", format!("d2 + {}", hp - 1)) } else { pair("hp", hp) };
        self.maybe(&mut sheet, 12, "max_hp", &[&(hp + 1).to_string(), &(hp + 1).to_string(), &hp.to_string()]);
        self.maybe(&mut sheet, 75, "mp", &["1", "1", "1", "1", "1", "2", "0", "d2 - 1"]);
        self.maybe(&mut sheet, 10, "max_mp", &["2"]);
        self.maybe(&mut sheet, 30, "ki", &["1"]);
        self.maybe(&mut sheet, if is_hero { 15 } else { 40 }, "power", &["2", "2", "d2"]);
        self.maybe(&mut sheet, 5, "guard", &["1"]);
        self.maybe(&mut sheet, 50, "speed", &["0", "2"]);
        if self.percent(8) {
            return sheet;
        }

        let mut names = self.actions.clone();
        self.rng.shuffle(&mut names);
        names.truncate(self.rng.usize(1..=if is_hero { 3 } else { 2 }));
        if self.percent(90) {
            names.insert(self.rng.usize(0..=names.len()), "attack".to_owned());
        }
        if is_hero || self.percent(50) {
            set(&mut sheet, "actions", names.clone());
        } else {
            let weights = [
                "1",
                "2",
                "3",
                "0.5",
                "1 + action.grade",
                "a.hp",
                "a.hp - 1",
                "if(a.#, 0, 2)",
                "3 - min(fight.round, 3)",
            ];
            set(
                &mut sheet,
                "actions",
                names.iter().map(|name| (name.clone(), self.value(&weights))).collect::<Table>(),
            );
        }
        if self.percent(55) {
            let rules: Vec<Table> = (0..self.rng.usize(1..=2)).map(|_| self.rule(&names)).collect();
            set(&mut sheet, "tactics", rules);
        }
        sheet
    }

    fn rule(&mut self, actions: &[String]) -> Table {
        let mut rule = pair("use", self.rng.choice(actions).unwrap().as_str());
        self.maybe(&mut rule, 50, "when", &[&TESTS_OF_A[..], &TESTS_OF_B, &TESTS_OF_B].concat());
        self.maybe(&mut rule, 40, "chance", &["0.5", "0.25", "0.75"]);
        self.maybe(&mut rule, 50, "prefer", &PREFER);
        rule
    }
}
