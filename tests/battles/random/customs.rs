//! Adds the keys that most games do without to a random battle.

use toml::{Table, Value};

use super::{Battle, Random, pair, set};

impl Battle {
    pub fn with_customs(seed: u64) -> Self {
        let mut battle = Self::new(seed);
        let level = &mut battle.level;
        let actions =
            level["actions"].as_table().unwrap().keys().filter(|name| name.starts_with('x')).cloned().collect();
        let conditions = level["conditions"].as_table().unwrap().len();
        let mut random = Random { rng: fastrand::Rng::with_seed(!seed), conditions, stacks: false, actions };
        random.add_to_combat(level["combat"].as_table_mut().unwrap());
        for (name, condition) in tables(level, "conditions") {
            random.add_to_condition(name, condition);
        }
        let conditions = level["conditions"].as_table().unwrap().clone();
        let models: Vec<String> =
            tables(level, "actions").filter_map(|(_, it)| Some(it.get("like")?.as_str()?.to_owned())).collect();
        for (name, action) in tables(level, "actions").filter(|(name, _)| name.starts_with('x')) {
            // An action that is like another may have a target that the other's keys do not suit.
            if !models.contains(name) && action.contains_key("target") {
                random.add_to_action(action, &conditions);
            }
        }
        for side in ["heroes", "things"] {
            for (_, fighter) in tables(level, side).filter(|(_, fighter)| fighter.contains_key("hp")) {
                random.add_to_fighter(fighter);
            }
        }
        battle
    }
}

fn tables<'a>(level: &'a mut Table, key: &str) -> impl Iterator<Item = (&'a String, &'a mut Table)> + use<'a> {
    level[key].as_table_mut().unwrap().iter_mut().map(|(name, table)| (name, table.as_table_mut().unwrap()))
}

impl Random {
    fn add_to_combat(&mut self, combat: &mut Table) {
        self.maybe(combat, 20, "extra_actions", &["a.guard", "a.#", "a.speed == 2", "(a.speed == 0) * (d2 - 1)"]);
        self.maybe(combat, 35, "weight_window", &["1", "2", "3"]);
        self.maybe(combat, 15, "counter", &["d3 == 1", "a.guard", "a.# or action.grade > 1", "a.hp < b.hp"]);
        self.maybe(combat, 15, "reflect", &["d3 == 1", "a.guard and d2 == 1", "action.grade == 1"]);
        self.maybe(combat, 25, "cover", &["a.hp > b.hp", "d2 == 1", "a.speed and b.hp == 1"]);
        let of_pools: [(&str, &[&str]); 4] = [
            ("cost_rates", &["0.5", "2", "a.speed", "1 - a.#"]),
            ("start_with", &["0", "d2 - 1", "a.speed"]),
            ("when_hurt", &["taken", "taken - 1", "-1", "d2 - a.hp"]),
            ("regenerate", &["1", "-1", "d2 - 1", "a.guard + a.speed"]),
        ];
        for (key, formulas) in of_pools {
            if self.percent(25) {
                set(combat, key, pair("mp", self.value(formulas)));
            }
        }
        let regenerate = combat.entry("regenerate").or_insert(Table::new().into()).as_table_mut().unwrap();
        self.maybe(regenerate, 25, "hp", &["-a.#", "a.guard", "1 - d2", "a.mp - 1", "(a.hp == 1) * (d2 - 1)"]);
    }

    fn add_to_condition(&mut self, name: &str, condition: &mut Table) {
        match self.rng.u32(0..10) {
            0 | 1 => set(condition, "disables", true),
            2..5 => set(condition, "must_attack", self.pick(&["enemy", "anyone", "ally"])),
            _ => {}
        }
        if self.percent(40) {
            condition.remove("turns");
            self.maybe(condition, 100, "rounds", &["0", "1", "d2 - 1"]);
            set(condition, "lingers", true);
        }
        self.maybe(condition, 40, "stacks", &["2", "3"]);
        if self.percent(25) {
            set(condition, "blocks", vec![self.condition_name()]);
        }
        let other = self.condition_name();
        if other != name {
            set(condition, "opposite", other);
        }
    }

    fn add_to_action(&mut self, action: &mut Table, conditions: &Table) {
        match action["target"].as_str().unwrap() {
            "random_enemy" => self.maybe(action, 80, "draws", &["1", "2"]),
            "enemies" => self.maybe(action, 50, "target", &["everyone"]),
            "ally" | "allies" => self.maybe(action, 70, "target", &["any_ally", "whole_side", "all_fallen"]),
            _ => {}
        }
        if action["target"].as_str().unwrap().contains("fallen") {
            self.maybe(action, 70, "wasteful", &["true"]);
        }
        self.maybe(action, 25, "painless", &["true"]);
        if self.percent(30) {
            set(action, "gain", pair("mp", self.value(&["1", "-1", "d2 - 1", "b.mp"])));
        }
        if self.percent(15) {
            set(action, "cure", pair(&self.condition_name(), self.value(&["d2 == 1", "b.hp > 1"])));
        }
        if self.percent(60) {
            let name = self.condition_name();
            let has_count = conditions[&name].get("turns").or(conditions[&name].get("rounds")).is_some();
            if has_count && self.percent(40) {
                set(action, "lasts", pair(&name, self.rng.i64(0..=2)));
            }
            let inflict = action.entry("inflict").or_insert(Table::new().into()).as_table_mut().unwrap();
            set(inflict, &name, self.value(&["true", "true", "2", "d3 - 1", "a.speed"]));
        }
    }

    fn add_to_fighter(&mut self, fighter: &mut Table) {
        let action = self.rng.choice(self.actions.clone()).unwrap();
        match self.rng.u32(0..10) {
            0 => set(fighter, "learns", pair(&action, 2)),
            1..4 => set(fighter, "basic_attack", action),
            _ => {}
        }
        if let Some(Value::Table(weights)) = fighter.get_mut("actions")
            && let Some((_, weight)) = weights.iter_mut().next()
        {
            *weight = vec![weight.clone(), self.value(&["2", "4", "a.hp"])].into();
        }
    }
}
