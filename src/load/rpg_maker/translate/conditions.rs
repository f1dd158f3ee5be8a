//! States, buffs and debuffs, as conditions.

use super::traits::{self, AUTO_BATTLE, PARAMETERS, code};
use super::{KNOCKOUT, Translator};
use crate::load::rpg_maker::database::State;
use crate::load::rpg_maker::files::Record;
use crate::load::rpg_maker::translation::Subject;
use crate::load::toml::Node;

/// The `auto_removal_timing` of a state that ends with its bearer's action, and of one that ends with a round.
const AFTER_ACTION: u32 = 1;
const AFTER_ROUND: u32 = 2;

/// The name of a parameter's buff, or else of its debuff.
pub fn buff_name(parameter: usize, is_up: bool) -> String {
    format!("{} {}", PARAMETERS[parameter].to_uppercase(), if is_up { "up" } else { "down" })
}

impl Translator<'_> {
    pub(super) fn conditions(&mut self) -> Node {
        let states = self.database.states.iter().filter(|state| state.id != KNOCKOUT);
        let mut conditions: Vec<(String, Node)> =
            states.map(|state| (self.names.states.of(state.id), self.condition(state))).collect();
        for parameter in 2..PARAMETERS.len() {
            conditions.extend([true, false].map(|is_up| (buff_name(parameter, is_up), buff(parameter, is_up))));
        }
        Node::table(conditions)
    }

    /// Whether this is the number of a state that is a condition.
    pub(super) fn is_condition(&self, state: usize) -> bool {
        state != KNOCKOUT && self.database.states.get(state).is_some()
    }

    fn condition(&mut self, state: &Record<State>) -> Node {
        self.note_gaps_of(state);
        let mut keys = vec![("stats", self.stand_ins(state)), ("lasting", (!state.remove_at_battle_end).into())];
        match state.restriction {
            0 => {}
            1 => keys.push(("must_attack", "enemy".into())),
            2 => keys.push(("must_attack", "anyone".into())),
            3 => keys.push(("must_attack", "ally".into())),
            _ => keys.push(("disables", true.into())),
        }
        if matches!(state.auto_removal_timing, AFTER_ACTION | AFTER_ROUND) {
            let least = state.min_turns;
            let most = state.max_turns;
            keys.push(("rounds", if most > least { format!("between({least}, {most})").into() } else { least.into() }));
        }
        if state.auto_removal_timing == AFTER_ACTION {
            keys.push(("lingers", true.into()));
        }
        if state.remove_by_damage {
            keys.push(("ends_on_damage", format!("chance({} / 100)", state.chance_by_damage).into()));
        }
        let mut blocked: Vec<usize> = traits::ids(&state.traits, code::STATE_RESIST).collect();
        if state.restriction > 0 {
            blocked.extend(self.database.states.iter().filter(|it| it.remove_by_restriction).map(|it| it.id));
        }
        blocked.retain(|&other| self.is_condition(other));
        if !blocked.is_empty() {
            keys.push(("blocks", blocked.into_iter().map(|other| self.names.states.of(other).into()).collect()));
        }
        Node::table(keys).at(&state.span)
    }

    fn stand_ins(&self, state: &Record<State>) -> Node {
        let mut changes = traits::stats_of(&state.traits);
        changes.insert(format!("state_{}", state.id), traits::Change::Raise);
        if state.restriction >= 4 {
            changes.insert("cannot_move".to_owned(), traits::Change::Raise);
        }
        changes.retain(|stat, _| PARAMETERS[2..].contains(&stat.as_str()) || self.is_kept(stat));
        Node::table(changes.iter().map(|(stat, change)| (stat.clone(), change.formula(stat).into())))
    }

    fn note_gaps_of(&mut self, state: &Record<State>) {
        for it in &state.traits {
            let what = match (it.code, it.data_id) {
                (code::PARAMETER, 0 | 1) => "a change of max HP or MP",
                (code::STATE_RESIST, KNOCKOUT) => "staying up at 0 HP",
                (code::ADD_SKILL | code::ADD_SKILL_TYPE | code::ATTACK_SKILL, _) => "the skills that it grants",
                (code::SEAL_SLOT, _) => "taking off equipment",
                (code::SPECIAL_FLAG, AUTO_BATTLE) => "auto battle",
                _ => continue,
            };
            self.gap(Subject::State(state.id), what);
        }
    }
}

/// Each stack is worth a quarter. The action that gives it says how long it lasts.
fn buff(parameter: usize, is_up: bool) -> Node {
    let stat = PARAMETERS[parameter];
    let formula =
        if is_up { format!("a.{stat} * (1 + a.{stat}_up / 4)") } else { format!("a.{stat} * (1 - a.{stat}_down / 4)") };
    Node::table([
        ("stats", Node::table([(stat, formula.into())])),
        ("stacks", 2.into()),
        ("opposite", buff_name(parameter, !is_up).into()),
        ("rounds", 1.into()),
        ("lingers", true.into()),
    ])
}
