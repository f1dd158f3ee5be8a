//! A game's database as the tables of a project.

use super::database::{Actor, Database, Enemy};
use super::files::Record;
use super::names::Names;
use super::translation::{Equipment, Translation};
use crate::load::toml::Node;

/// The eight parameters, in the editor's order.
const PARAMETERS: [&str; 8] = ["hp", "mp", "atk", "def", "mat", "mdf", "agi", "luk"];

/// Whether the tables have their own use for this word, so that no skill, item or state may go by it.
pub fn is_reserved(word: &str) -> bool {
    PARAMETERS.contains(&word) || matches!(word, "tp" | "max_hp" | "max_mp" | "max_tp")
}

pub fn translate(database: &Database, names: &Names, equipment: &Equipment) -> Translation {
    let heroes = database.actors.iter().map(|actor| (names.actors.of(actor.id), hero(database, actor, equipment)));
    let things = database.enemies.iter().map(|enemy| (names.enemies.of(enemy.id), thing(database, enemy)));
    let combat = Node::table([
        ("order", "commands".into()),
        ("initiative", "a.agi".into()),
        ("damage", "a.atk * 4 - b.def * 2".into()),
    ]);
    let tables = Node::table([("combat", combat), ("heroes", Node::table(heroes)), ("things", Node::table(things))]);
    Translation { tables, gaps: Vec::new(), unreadable: Vec::new() }
}

fn hero(database: &Database, actor: &Record<Actor>, equipment: &Equipment) -> Node {
    let gear = equipment.get(&actor.id).cloned().unwrap_or_else(|| database.starting_gear(actor));
    let class = database.classes.get(actor.class_id);
    let stat = |index: usize| {
        let worn = gear.iter().filter_map(|&piece| *database.gear(piece)?.params.get(index)?).sum::<f64>();
        let at_level = |level: usize| class.and_then(|class| *class.params.get(index)?.get(level)?).unwrap_or(1.0);
        (
            PARAMETERS[index],
            (1..=actor.max_level.clamp(1, 99)).map(|level| Node::from(at_level(level) + worn)).collect(),
        )
    };
    Node::table([0, 2, 3, 6].map(stat)).at(&actor.span)
}

fn thing(database: &Database, enemy: &Record<Enemy>) -> Node {
    let stat = |index: usize| (PARAMETERS[index], database.number(&enemy.span, &["params", &index.to_string()]));
    Node::table([0, 2, 3, 6].map(stat)).at(&enemy.span)
}
