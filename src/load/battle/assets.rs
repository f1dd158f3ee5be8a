//! What the heroes' side can do without, to see what that is worth. Enemies are left out as other things are.

use indexmap::IndexSet;

use crate::battle::level::{ActionId, Battle, FighterId};
use crate::load::toml::Key;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Asset {
    /// Of a hero who is listed twice, the last.
    Hero(FighterId),
    Skill(FighterId, ActionId),
    Supply(usize),
}

impl Asset {
    pub fn all_of(battle: &Battle) -> IndexSet<Self> {
        let mut assets = IndexSet::new();
        for &hero in &battle.party {
            if battle.party.len() > 1 {
                assets.insert(Self::Hero(hero));
            }
            assets.extend(battle.skills_of(hero).map(|skill| Self::Skill(hero, skill.action)));
        }
        for (index, supply) in battle.supplies.iter().enumerate() {
            if supply.count > 0 {
                assets.insert(Self::Supply(index));
            }
        }
        assets
    }

    /// Its key in the level, such as `heroes.cleric.actions.mend`.
    pub fn name(self, battle: &Battle) -> String {
        let hero = |hero: FighterId| battle.fighters[hero].name.as_str();
        let key = match self {
            Self::Hero(id) => Key::new(["heroes", hero(id)]),
            Self::Skill(id, action) => Key::new(["heroes", hero(id), "actions", &battle.actions[action].name]),
            Self::Supply(supply) => Key::new(["supplies", &battle.supplies[supply].name]),
        };
        key.to_string()
    }

    pub fn remove_from(self, battle: &mut Battle) {
        match self {
            Self::Hero(hero) => {
                if let Some(place) = battle.party.iter().rposition(|&member| member == hero) {
                    battle.party.remove(place);
                }
            }
            Self::Skill(hero, action) => {
                let hero = &mut battle.fighters[hero];
                hero.skills.retain(|skill| skill.action != action);
                hero.tactics.retain(|tactic| tactic.action != action);
            }
            Self::Supply(supply) => battle.supplies[supply].count = 0,
        }
    }
}
