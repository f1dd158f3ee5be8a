//! The names that the rules of battles use anywhere in a project or a level, whether or not they come into play.
//!
//! Every kind of level needs them, since a key of a fighter is a mistake only if nothing at all names it.

use std::collections::BTreeSet;
use std::sync::Arc;

use crate::load::common::profile::BATTLE_KEYS;
use crate::load::toml::Node;
use crate::support::words::column_key;

/// Stats, pools and supplies are in lower case.
#[derive(Clone, Debug, Default)]
pub struct BattleNames {
    /// What formulas name of `a` or `b`.
    pub stats: BTreeSet<String>,
    /// What formulas name of `action`.
    pub action_stats: BTreeSet<String>,
    /// What any `cost` spends.
    pub costs: BTreeSet<String>,
    /// What any action spends or restores. Those that are not supplies are pools.
    pub pools: BTreeSet<String>,
    /// The actions and conditions that anything refers to.
    pub words: BTreeSet<String>,
    /// A game's actions that a hero may well be without, such as its items. A tactic for one is then passed over.
    pub optional_actions: BTreeSet<String>,
    /// A game's skills. So is a tactic for one of these, with a lint, since only an event could teach it.
    pub teachable_actions: BTreeSet<String>,
}

impl BattleNames {
    /// These, and those of the project or level with this `root`.
    pub fn with(self: &Arc<Self>, root: &Node) -> Arc<Self> {
        let mut names = Self::default();
        names.add_all(root);
        for (_, mode) in root.entries_of("modes") {
            names.add_all(mode);
        }
        let mut all = self.clone();
        if names.sets().into_iter().zip(self.sets()).any(|(new, known)| !new.is_subset(known)) {
            let merged = Arc::make_mut(&mut all);
            merged.stats.extend(names.stats);
            merged.action_stats.extend(names.action_stats);
            merged.costs.extend(names.costs);
            merged.pools.extend(names.pools);
            merged.words.extend(names.words);
        }
        all
    }

    fn sets(&self) -> [&BTreeSet<String>; 5] {
        [&self.stats, &self.action_stats, &self.costs, &self.pools, &self.words]
    }

    /// Whether a fighter's `key` means something in a battle.
    pub fn has_use_for(&self, key: &str) -> bool {
        let is_spent = |name: &str| self.pools.contains(name);
        BATTLE_KEYS.contains(&key)
            || self.stats.contains(key)
            || is_spent(key)
            || key.strip_prefix("max_").is_some_and(|gauge| gauge == "hp" || is_spent(gauge))
    }

    /// The keys of a fighter to suggest. There are none in a game without battles.
    pub fn fighter_keys(&self) -> impl Iterator<Item = &str> {
        let own = if self.words.is_empty() && self.pools.is_empty() { &[][..] } else { &BATTLE_KEYS };
        own.iter().copied().chain(self.stats.iter().chain(&self.pools).map(String::as_str))
    }

    fn add_all(&mut self, root: &Node) {
        for table in ["combat", "conditions"] {
            for (_, node) in root.entries_of(table) {
                self.add_formulas(node);
            }
        }
        for (_, condition) in root.entries_of("conditions") {
            for node in ["blocks", "opposite"].iter().filter_map(|key| condition.get(key)) {
                self.add_words(node);
            }
        }
        for key in ["start_with", "when_hurt", "regenerate"] {
            let pools = root.get("combat").into_iter().flat_map(|combat| combat.entries_of(key));
            self.pools.extend(pools.map(|(name, _)| column_key(name)).filter(|name| name != "hp"));
        }
        for (_, action) in root.entries_of("actions") {
            self.add_action(action);
        }
        for (_, fighter) in root.entries_of("heroes").iter().chain(root.entries_of("things")) {
            if let Some(actions) = fighter.get("actions") {
                self.add_words(actions);
                self.add_formulas(actions);
            }
            if let Some(attack) = fighter.get("basic_attack") {
                self.add_words(attack);
            }
            if let Some(tactics) = fighter.get("tactics") {
                self.add_formulas(tactics);
            }
        }
    }

    fn add_action(&mut self, action: &Node) {
        self.add_formulas(action);
        for key in ["like", "then", "cure", "inflict"] {
            if let Some(node) = action.get(key) {
                self.add_words(node);
            }
        }
        let keys = |table| action.entries_of(table).iter().map(|(name, _)| column_key(name));
        self.costs.extend(keys("cost"));
        self.pools.extend(keys("cost").chain(keys("restore")).chain(keys("gain")));
    }

    /// Adds a name, a list of them, or the keys of a table.
    fn add_words(&mut self, node: &Node) {
        let texts = node.items().iter().chain([node]).filter_map(Node::text);
        self.words.extend(texts.chain(node.entries().iter().map(|(key, _)| key.as_str())).map(String::from));
    }

    /// Formulas are only split into words, so that one with a mistake in it still names its stats.
    fn add_formulas(&mut self, node: &Node) {
        let is_between_words = |sign: char| !sign.is_alphanumeric() && sign != '_' && sign != '.';
        for word in node.text().unwrap_or_default().to_lowercase().split(is_between_words) {
            match word.split_once('.') {
                Some(("a" | "b", stat)) => self.stats.insert(stat.to_owned()),
                Some(("action", stat)) => self.action_stats.insert(stat.to_owned()),
                _ => continue,
            };
        }
        for inner in node.items().iter().chain(node.entries().iter().map(|(_, inner)| inner)) {
            self.add_formulas(inner);
        }
    }
}
