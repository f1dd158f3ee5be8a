//! Skills and items as actions: whom they reach, what they cost, and when they can be used.

use super::strike::effect;
use super::{Translator, tidy};
use crate::load::rpg_maker::database::Usable;
use crate::load::rpg_maker::files::Record;
use crate::load::rpg_maker::translation::Subject;
use crate::load::toml::Node;

/// The action that follows one which drains hit points.
pub const DRAIN: &str = "hp drain";

pub mod scope {
    pub const ONE_ENEMY: u32 = 1;
    pub const ALL_ENEMIES: u32 = 2;
    /// The scopes from the first of these to the second are one to four random enemies.
    pub const ONE_RANDOM: u32 = 3;
    pub const FOUR_RANDOM: u32 = 6;
    pub const ONE_ALLY: u32 = 7;
    pub const ALL_ALLIES: u32 = 8;
    pub const ONE_FALLEN: u32 = 9;
    pub const ALL_FALLEN: u32 = 10;
    pub const USER: u32 = 11;
    /// Only MZ has these three.
    pub const ANY_ALLY: u32 = 12;
    pub const WHOLE_SIDE: u32 = 13;
    pub const EVERYONE: u32 = 14;
}

const ALWAYS: u32 = 0;
const IN_BATTLE: u32 = 1;
const IN_MENU: u32 = 2;

impl Usable {
    pub(super) fn is_for_battle(&self) -> bool {
        matches!(self.occasion, ALWAYS | IN_BATTLE)
    }

    fn is_hostile(&self) -> bool {
        matches!(self.scope, scope::ONE_ENEMY..=scope::FOUR_RANDOM | scope::EVERYONE)
    }

    fn has_effect(&self, code: u32) -> bool {
        self.effects.iter().any(|it| it.code == code)
    }

    /// Whether it is of use from the menu, between fights. There is no TP then.
    fn is_for_between(&self) -> bool {
        let restores = matches!(self.damage.kind, 3 | 4)
            || [effect::RECOVER_HP, effect::RECOVER_MP, effect::REMOVE_STATE].iter().any(|&code| self.has_effect(code));
        let has_price = self.consumable || (self.mp_cost >= 1.0 && self.tp_cost == 0.0);
        matches!(self.occasion, ALWAYS | IN_MENU) && restores && has_price && !self.is_hostile()
    }

    /// Whether a hero can make any use of it. Heroes never escape.
    pub(super) fn is_for_heroes(&self) -> bool {
        let is_escape = self.has_effect(effect::ESCAPE) && !self.is_hostile();
        (self.is_for_battle() || self.is_for_between()) && !is_escape
    }
}

impl Translator<'_> {
    pub(super) fn actions(&mut self) -> Node {
        let database = self.database;
        let mut actions = Vec::new();
        for skill in database.skills.iter() {
            actions.push((self.names.skills.of(skill.id), self.action(skill, Subject::Skill(skill.id))));
        }
        for item in database.items.iter().filter(|item| item.is_for_heroes()) {
            actions.push((self.names.items.of(item.id), self.action(item, Subject::Item(item.id))));
        }
        actions.push((DRAIN.to_owned(), Node::table([("target", "self".into()), ("heal", "dealt".into())])));
        Node::table(actions)
    }

    fn action(&mut self, usable: &Record<Usable>, subject: Subject) -> Node {
        let is_skill = matches!(subject, Subject::Skill(_));
        let mut keys = vec![
            ("target", target(usable.scope).unwrap_or("self").into()),
            ("cost", if is_skill { self.skill_cost(usable) } else { self.item_cost(usable) }),
            ("speed", usable.speed.into()),
            ("hit_type", i64::from(usable.hit_type).into()),
        ];
        if is_skill && self.is_attack(usable.id) {
            keys.push(("skill", (usable.id as i64).into()));
        }
        keys.extend(self.when(usable, is_skill).map(|when| ("when", when.into())));
        keys.extend(self.strikes(usable, is_skill).map(|strikes| ("strikes", strikes)));
        match usable.scope {
            scope::ONE_RANDOM..=scope::FOUR_RANDOM => {
                keys.push(("draws", i64::from(usable.scope - scope::ONE_RANDOM + 1).into()));
            }
            scope::ONE_FALLEN | scope::ALL_FALLEN => keys.push(("wasteful", true.into())),
            _ => {}
        }
        if usable.is_for_between() {
            keys.push(("between", true.into()));
        }
        keys.extend(self.hit(usable).map(|hit| ("hit", hit.into())));
        keys.extend(self.strike(usable, subject));
        Node::table(keys).at(&usable.span)
    }

    fn item_cost(&self, item: &Record<Usable>) -> Node {
        let mut cost = Vec::new();
        if item.consumable {
            cost.push((self.names.items.of(item.id), 1.into()));
        }
        Node::table(cost)
    }

    /// The editor writes only whole costs from 0 up. Games with plugins may have others.
    fn skill_cost(&mut self, skill: &Record<Usable>) -> Node {
        let mut cost = Vec::new();
        for (pool, field, amount) in [("mp", "mpCost", skill.mp_cost), ("tp", "tpCost", skill.tp_cost)] {
            if amount < 0.0 {
                self.gap(Subject::Skill(skill.id), "a cost below 0");
            }
            let is_as_written = amount >= 0.0 && amount.fract() == 0.0;
            let node = if is_as_written {
                self.database.number(&skill.span, &[field])
            } else {
                Node::from((amount as i64).max(0))
            };
            cost.push((pool, node));
        }
        Node::table(cost)
    }

    fn when(&self, usable: &Record<Usable>, is_skill: bool) -> Option<String> {
        let mut tests = Vec::new();
        if !usable.is_for_battle() {
            tests.push("fight.round == 0".to_owned());
        }
        for seal in [format!("sealed_type_{}", usable.stype_id), format!("sealed_skill_{}", usable.id)] {
            if is_skill && self.can_change(&seal) {
                tests.push(format!("not a.{seal}"));
            }
        }
        all_of(&tests)
    }

    fn strikes(&self, usable: &Record<Usable>, is_skill: bool) -> Option<Node> {
        let repeats = usable.repeats;
        if target(usable.scope).is_none() {
            return Some(0.into());
        }
        if is_skill && self.is_attack(usable.id) && self.can_change("attack_times") {
            return Some(format!("{repeats} + if(a.attack_skill == {}, max(a.attack_times, 0), 0)", usable.id).into());
        }
        if repeats == 1 { None } else { Some(i64::from(repeats).into()) }
    }

    fn hit(&self, usable: &Usable) -> Option<String> {
        let success = tidy(usable.success_rate / 100.0);
        let mut tests = Vec::new();
        if usable.hit_type == 1 {
            tests.push(format!("chance({success} * a.hit) and not chance(b.eva)"));
        } else if success < 1.0 {
            tests.push(format!("chance({success})"));
        }
        if usable.hit_type == 2 && self.can_change("mev") {
            tests.push("not chance(b.mev)".to_owned());
        }
        // The engine finds no target for an enemy who uses this scope.
        if usable.scope == scope::ANY_ALLY {
            tests.push("a.is_actor == 1".to_owned());
        }
        all_of(&tests)
    }
}

pub fn all_of(tests: &[String]) -> Option<String> {
    (!tests.is_empty()).then(|| tests.join(" and "))
}

/// There is none for a scope that reaches nobody.
fn target(scope: u32) -> Option<&'static str> {
    Some(match scope {
        scope::ONE_ENEMY => "enemy",
        scope::ALL_ENEMIES => "enemies",
        scope::ONE_RANDOM..=scope::FOUR_RANDOM => "random_enemy",
        scope::ONE_ALLY => "ally",
        scope::ALL_ALLIES => "allies",
        scope::ONE_FALLEN => "fallen",
        scope::ALL_FALLEN => "all_fallen",
        scope::USER => "self",
        scope::ANY_ALLY => "any_ally",
        scope::WHOLE_SIDE => "whole_side",
        scope::EVERYONE => "everyone",
        _ => return None,
    })
}
