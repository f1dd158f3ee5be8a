//! What the parts of a battle are called.

use crate::battle::level::{ActionId, Battle, FighterId};

/// A name for each hero. Those who share one are numbered.
pub fn heroes(battle: &Battle) -> Vec<String> {
    numbered(&battle.party.iter().map(|&hero| fighter(battle, hero)).collect::<Vec<_>>())
}

/// A name for each enemy of a fight. Those who share one are numbered.
#[cfg(feature = "cli")]
pub fn enemies(battle: &Battle, enemies: &[FighterId]) -> Vec<String> {
    numbered(&enemies.iter().map(|&enemy| fighter(battle, enemy)).collect::<Vec<_>>())
}

fn numbered(names: &[String]) -> Vec<String> {
    let mut numbered = Vec::new();
    for (place, name) in names.iter().enumerate() {
        let count_in = |names: &[String]| names.iter().filter(|&other| other == name).count();
        numbered.push(if count_in(names) > 1 {
            format!("{name} #{}", count_in(&names[..=place]))
        } else {
            name.clone()
        });
    }
    numbered
}

/// An enemy who has a hero's name is called an enemy too.
pub fn fighter(battle: &Battle, id: FighterId) -> String {
    let fighter = &battle.fighters[id];
    if !fighter.is_hero && battle.party.iter().any(|&hero| battle.fighters[hero].name == fighter.name) {
        return format!("enemy {}", fighter.name);
    }
    fighter.name.clone()
}

pub fn action(battle: &Battle, action: ActionId) -> &str {
    &battle.actions[action].name
}
