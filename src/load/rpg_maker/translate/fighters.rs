//! Actors as heroes, and enemies as things.

use std::collections::BTreeMap;

use indexmap::IndexMap;

use super::actions::all_of;
use super::traits::{self, AUTO_BATTLE, BARE_HANDS, PARAMETERS, Stats, code};
use super::{ATTACK, GUARD, KNOCKOUT, Translator, tidy};
use crate::load::rpg_maker::database::{Actor, Enemy, EnemyAction, Gear, GearData, Trait, Usable};
use crate::load::rpg_maker::files::{Id, Record};
use crate::load::rpg_maker::translation::{Equipment, Subject};
use crate::load::toml::{Node, Value};
use crate::support::limits;

/// The editor's highest level, and the most TP that anyone has.
const TOP_LEVEL: usize = 99;
const MOST_TP: i64 = 100;
/// MV's limits on an actor's hit points, an enemy's, and anyone's MP.
const MOST_ACTOR_HP: f64 = 9_999.0;
const MOST_ENEMY_HP: f64 = 999_999.0;
const MOST_MP: f64 = 9_999.0;

/// An actor with all that it wears.
struct Outfit<'a> {
    gear: Vec<(Gear, &'a GearData)>,
    traits: Vec<&'a Trait>,
}

impl Outfit<'_> {
    fn has(&self, code: u32, id: usize) -> bool {
        self.traits.iter().any(|it| it.code == code && it.data_id == id)
    }

    fn may_wear(&self, piece: Gear, data: &GearData) -> bool {
        let fits = match piece {
            Gear::Weapon(_) => self.has(code::EQUIP_WEAPON, data.wtype_id),
            Gear::Armor(_) => self.has(code::EQUIP_ARMOR, data.atype_id),
        };
        fits && !self.has(code::SEAL_SLOT, data.etype_id)
    }

    fn weapon_types(&self) -> impl Iterator<Item = usize> {
        self.gear.iter().filter(|(piece, _)| matches!(piece, Gear::Weapon(_))).map(|(_, data)| data.wtype_id)
    }

    fn has_weapon_for(&self, skill: &Usable) -> bool {
        let wanted = [skill.required_wtype_id1, skill.required_wtype_id2];
        wanted == [0, 0] || self.weapon_types().any(|kind| kind > 0 && wanted.contains(&kind))
    }
}

impl<'a> Translator<'a> {
    pub(super) fn heroes(&mut self, equipment: &Equipment, is_tp_read: bool) -> Node {
        let actors = &self.database.actors;
        let levels = actors.iter().map(|actor| actor.max_level).max().unwrap_or(1).clamp(1, TOP_LEVEL);
        Node::table(actors.iter().map(|actor| {
            let outfit = self.outfit(actor, equipment.get(&actor.id));
            (self.names.actors.of(actor.id), self.hero(actor, &outfit, levels, is_tp_read))
        }))
    }

    /// The engine takes off the starting gear that an actor may not wear. Gear that a level gives is worn as it is.
    fn outfit(&self, actor: &'a Actor, given: Option<&Vec<Gear>>) -> Outfit<'a> {
        let database = self.database;
        let class_traits = database.classes.get(actor.class_id).into_iter().flat_map(|class| &class.data.traits);
        let mut pieces = given.cloned().unwrap_or_else(|| database.starting_gear(actor));
        loop {
            let gear: Vec<_> = pieces.iter().filter_map(|&piece| Some((piece, &database.gear(piece)?.data))).collect();
            let worn_traits = gear.iter().flat_map(|&(_, data)| &data.traits);
            let traits = actor.traits.iter().chain(class_traits.clone()).chain(worn_traits).collect();
            let mut outfit = Outfit { gear, traits };
            let unfit = outfit.gear.iter().find(|&&(piece, data)| given.is_none() && !outfit.may_wear(piece, data));
            if let Some(&(unfit, _)) = unfit {
                pieces.retain(|&piece| piece != unfit);
                continue;
            }
            if outfit.weapon_types().next().is_none() {
                outfit.traits.push(&BARE_HANDS);
            }
            return outfit;
        }
    }

    fn hero(&mut self, actor: &Record<Actor>, outfit: &Outfit<'_>, levels: usize, is_tp_read: bool) -> Node {
        let class = self.database.classes.get(actor.class_id);
        let stats = traits::stats_of(outfit.traits.iter().copied());
        let own_levels = (1..=levels).map(|level| level.min(actor.max_level.max(1)));
        let mut keys = Vec::new();
        for (index, &name) in PARAMETERS.iter().enumerate() {
            let worn: f64 = outfit.gear.iter().filter_map(|(_, data)| *data.params.get(index)?).sum();
            let values = own_levels.clone().map(|level| {
                let base = class.and_then(|class| *class.params.get(index)?.get(level)?).unwrap_or(0.0);
                Node::from(self.rated(name, base + worn, &stats, MOST_ACTOR_HP))
            });
            keys.push((name.to_owned(), values.collect()));
        }
        if self.is_kept("level") {
            keys.push(("level".to_owned(), own_levels.map(|level| Node::from(level as i64)).collect()));
        }
        if self.is_kept("is_actor") {
            keys.push(("is_actor".to_owned(), 1.into()));
        }

        let skills = self.skills_by_level(actor, outfit);
        let name_of = |&skill: &Id| self.names.skills.of(skill);
        let later = skills.iter().filter(|&(_, &level)| level > 1);
        keys.push(("actions".to_owned(), skills.keys().map(|skill| Node::from(name_of(skill))).collect()));
        keys.push((
            "learns".to_owned(),
            Node::table(later.map(|(skill, &level)| (name_of(skill), (level as i64).into()))),
        ));
        let has_tp = is_tp_read || self.costs_tp(skills.keys().copied());
        keys.extend(self.shared_keys(Subject::Actor(actor.id), &outfit.traits, &stats, has_tp));
        Node::table(keys).at(&actor.span)
    }

    /// Attack and Guard, and then the skills that the actor's menus offer, each with the level from which they do.
    fn skills_by_level(&self, actor: &Actor, outfit: &Outfit<'_>) -> IndexMap<Id, usize> {
        let mut learned = BTreeMap::new();
        let learnings = self.database.classes.get(actor.class_id).into_iter().flat_map(|class| &class.learnings);
        let by_class = learnings.filter(|it| it.level <= actor.max_level).map(|it| (it.skill_id, it.level));
        let by_traits = traits::ids(outfit.traits.iter().copied(), code::ADD_SKILL).map(|skill| (skill, 1));
        for (skill, level) in by_class.chain(by_traits) {
            let known = learned.entry(skill).or_insert(level);
            *known = level.min(*known);
        }
        let skill_of = |id: Id| self.database.skills.get(id);
        let mut skills = IndexMap::from([(self.attack_skill(&outfit.traits), 1), (GUARD, 1)]);
        for (id, level) in learned {
            if skill_of(id).is_some_and(|skill| outfit.has(code::ADD_SKILL_TYPE, skill.stype_id)) {
                skills.entry(id).or_insert(level);
            }
        }
        skills.retain(|&id, _| skill_of(id).is_some_and(|skill| skill.is_for_heroes() && outfit.has_weapon_for(skill)));
        skills
    }

    pub(super) fn things(&mut self, is_tp_read: bool) -> Node {
        let enemies = &self.database.enemies;
        let weights: Vec<Node> = enemies.iter().map(|enemy| self.weights(enemy)).collect();
        for weights in &weights {
            self.note_stats_in(weights);
        }
        Node::table(
            enemies
                .iter()
                .zip(weights)
                .map(|(enemy, weights)| (self.names.enemies.of(enemy.id), self.thing(enemy, weights, is_tp_read))),
        )
    }

    fn thing(&mut self, enemy: &Record<Enemy>, weights: Node, is_tp_read: bool) -> Node {
        let stats = traits::stats_of(&enemy.traits);
        let mut keys = Vec::new();
        for (index, &name) in PARAMETERS.iter().enumerate() {
            let written = enemy.params.get(index).copied().flatten().unwrap_or(0.0);
            let value = self.rated(name, written, &stats, MOST_ENEMY_HP);
            let is_as_written = (value - written).abs() < f64::EPSILON;
            let node = if is_as_written {
                self.database.number(&enemy.span, &["params", &index.to_string()])
            } else {
                value.into()
            };
            keys.push((name.to_owned(), node));
        }
        keys.push(("actions".to_owned(), weights));
        let has_tp = is_tp_read || self.costs_tp(enemy.actions.iter().map(|action| action.skill_id));
        let traits: Vec<&Trait> = enemy.traits.iter().collect();
        keys.extend(self.shared_keys(Subject::Enemy(enemy.id), &traits, &stats, has_tp));
        Node::table(keys).at(&enemy.span)
    }

    /// A parameter times its rate. Formulas round and limit all but hit points and MP, since states change them further.
    fn rated(&self, name: &str, base: f64, stats: &Stats, most_hp_in_mv: f64) -> f64 {
        let value = base.max(0.0) * stats.get(name).map_or(1.0, |rate| rate.value());
        let most = |in_mv: f64| if self.is_mv() { in_mv } else { limits::AMOUNT as f64 };
        match name {
            "hp" => value.round().clamp(1.0, most(most_hp_in_mv)),
            "mp" => value.round().clamp(0.0, most(MOST_MP)),
            _ => tidy(value),
        }
    }

    fn costs_tp(&self, mut skills: impl Iterator<Item = Id>) -> bool {
        skills.any(|id| self.database.skills.get(id).is_some_and(|skill| skill.tp_cost > 0.0))
    }

    fn attack_skill(&self, traits: &[&Trait]) -> Id {
        let given = traits::ids(traits.iter().copied(), code::ATTACK_SKILL).max();
        given.filter(|&id| !self.is_mv() && self.database.skills.get(id).is_some()).unwrap_or(ATTACK)
    }

    /// The keys that heroes and things have alike. One who has no use for TP has none, which spares its bookkeeping.
    fn shared_keys(&mut self, subject: Subject, traits: &[&Trait], stats: &Stats, has_tp: bool) -> Vec<(String, Node)> {
        let mut keys = Vec::new();
        for (stat, change) in stats {
            if self.is_kept(stat) && !PARAMETERS.contains(&stat.as_str()) {
                keys.push((stat.clone(), change.value().into()));
            }
        }
        if has_tp {
            keys.push(("max_tp".to_owned(), MOST_TP.into()));
        }
        let attack = self.attack_skill(traits);
        keys.push(("basic_attack".to_owned(), self.names.skills.of(attack).into()));
        if attack != ATTACK && self.is_kept("attack_skill") {
            keys.push(("attack_skill".to_owned(), (attack as i64).into()));
        }
        for it in traits {
            match (it.code, it.data_id, subject) {
                (code::STATE_RESIST, KNOCKOUT, _) => self.gap(subject, "staying up at 0 HP"),
                (code::SPECIAL_FLAG, AUTO_BATTLE, Subject::Actor(_)) => self.gap(subject, "auto battle"),
                _ => {}
            }
        }
        keys
    }

    /// An enemy's ratings, each of which is 0 while its condition does not hold. A skill may have several.
    fn weights(&self, enemy: &Enemy) -> Node {
        let mut ratings: IndexMap<Id, Vec<Node>> = IndexMap::new();
        for action in &enemy.actions {
            if self.database.skills.get(action.skill_id).is_some_and(|skill| skill.is_for_battle())
                && let Some(tests) = self.tests_of(action)
            {
                ratings.entry(action.skill_id).or_default().push(match all_of(&tests) {
                    Some(test) => format!("if({test}, {}, 0)", action.rating).into(),
                    None => action.rating.into(),
                });
            }
        }
        Node::table(ratings.into_iter().map(|(skill, mut list)| {
            (self.names.skills.of(skill), if list.len() == 1 { list.remove(0) } else { Node::new(Value::List(list)) })
        }))
    }

    /// What must hold for an enemy to consider an action. There is nothing if it never does, since switches are off.
    fn tests_of(&self, action: &EnemyAction) -> Option<Vec<String>> {
        let first = action.condition_param1;
        let second = action.condition_param2;
        Some(match action.condition_type {
            1 => vec![self.turn_test(first as i64, second as i64)],
            2 => share_tests("hp", first, second),
            3 => share_tests("mp", first, second),
            4 => vec![format!("a.state_{}", first as usize)],
            5 => vec![format!("rank >= {first}")],
            6 => return None,
            _ => Vec::new(),
        })
    }

    /// The turn `start`, and every `step` turns from then on. Enemies count from 0 in MV, and from 1 in MZ.
    fn turn_test(&self, start: i64, step: i64) -> String {
        let offset = i64::from(self.is_mv());
        if step <= 0 {
            return format!("fight.round == {}", start + offset);
        }
        format!("fight.round >= {} and fight.round % {step} == {}", start.max(1) + offset, (start + offset) % step)
    }
}

/// That a gauge is between two shares of its most. One whose most is 0 is at the share 0.
fn share_tests(gauge: &str, least: f64, most: f64) -> Vec<String> {
    let mut tests = Vec::new();
    if least > 0.0 {
        tests.push(format!("a.{gauge} > 0 and a.{gauge} >= {least} * a.max_{gauge}"));
    }
    if most < 1.0 {
        tests.push(format!("a.{gauge} <= {most} * a.max_{gauge}"));
    }
    tests
}
