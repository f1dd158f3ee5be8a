//! What a skill or an item does to a target that it hits: its damage, and its effects.

use indexmap::IndexMap;

use super::actions::{DRAIN, scope};
use super::conditions::buff_name;
use super::script::{self, parameter};
use super::traits::PARAMETERS;
use super::{KNOCKOUT, Translator, tidy};
use crate::load::rpg_maker::database::{Effect, Usable};
use crate::load::rpg_maker::translation::{Subject, Unreadable};
use crate::load::toml::Node;
use crate::support::limits;

pub mod effect {
    pub const RECOVER_HP: u32 = 11;
    pub const RECOVER_MP: u32 = 12;
    pub const GAIN_TP: u32 = 13;
    pub const ADD_STATE: u32 = 21;
    pub const REMOVE_STATE: u32 = 22;
    pub const ADD_BUFF: u32 = 31;
    pub const ADD_DEBUFF: u32 = 32;
    pub const REMOVE_BUFF: u32 = 33;
    pub const REMOVE_DEBUFF: u32 = 34;
    pub const ESCAPE: u32 = 41;
    pub const GROW: u32 = 42;
    pub const LEARN_SKILL: u32 = 43;
}

/// The types of damage.
const HP_DAMAGE: u32 = 1;
const MP_DAMAGE: u32 = 2;
const HP_RECOVERY: u32 = 3;
const MP_RECOVERY: u32 = 4;
const HP_DRAIN: u32 = 5;
const MP_DRAIN: u32 = 6;

/// A script leaves this much of a formula's length for the effects that are added to it.
const ROOM_FOR_EFFECTS: usize = 500;

/// The keys of a strike, each as the parts that make it up.
#[derive(Default)]
struct Strike {
    roll: Option<String>,
    /// These are added up.
    damage: Vec<String>,
    heal: Vec<String>,
    restore: IndexMap<&'static str, Vec<String>>,
    gain: Vec<(&'static str, String)>,
    /// It fells its target if any of these holds.
    fells: Vec<String>,
    /// For each state, the tests of which one must hold.
    cure: IndexMap<String, Vec<String>>,
    states: IndexMap<String, Vec<String>>,
    /// For each buff or debuff, its stacks and its rounds.
    buffs: IndexMap<String, (Vec<String>, i64)>,
    drains: bool,
}

impl Strike {
    fn into_keys(self) -> Vec<(&'static str, Node)> {
        let sum = |terms: &[String]| (!terms.is_empty()).then(|| terms.join(" + "));
        let any = |(name, tests): (String, Vec<String>)| (name, Node::from(tests.join(" or ")));
        let mut damage = sum(&self.damage);
        if !self.fells.is_empty() {
            damage = Some(format!("if({}, b.max_hp, {})", self.fells.join(" or "), damage.as_deref().unwrap_or("0")));
        }
        let formulas = [("roll", self.roll), ("damage", damage), ("heal", sum(&self.heal))];
        let mut keys: Vec<_> = formulas.into_iter().filter_map(|(key, text)| Some((key, text?.into()))).collect();

        let stacks = self.buffs.iter().map(|(name, (stacks, _))| (name.clone(), stacks.join(" + ").into()));
        let tables = [
            ("restore", Node::table(self.restore.into_iter().map(|(pool, terms)| (pool, terms.join(" + ").into())))),
            ("gain", Node::table(self.gain.into_iter().map(|(pool, amount)| (pool, amount.into())))),
            ("cure", Node::table(self.cure.into_iter().map(any))),
            ("inflict", Node::table(self.states.into_iter().map(any).chain(stacks))),
            ("lasts", Node::table(self.buffs.iter().map(|(name, &(_, rounds))| (name.clone(), rounds.into())))),
        ];
        keys.extend(tables.into_iter().filter(|(_, table)| !table.entries().is_empty()));
        if self.drains {
            keys.push(("then", DRAIN.into()));
        }
        keys
    }
}

/// A test that holds with this chance.
fn with_chance(chance: f64) -> String {
    if chance >= 1.0 { "true".to_owned() } else { format!("chance({})", tidy(chance)) }
}

impl Translator<'_> {
    pub(super) fn strike(&mut self, usable: &Usable, subject: Subject) -> Vec<(&'static str, Node)> {
        let mut strike = Strike::default();
        let is_read = self.add_damage(usable, &mut strike);
        for effect in &usable.effects {
            self.add_effect(effect, usable, subject, &mut strike);
        }
        if usable.tp_gain > 0.0 {
            strike.gain.push(("tp", format!("{}{}", usable.tp_gain, self.times('a', "tcr"))));
        }
        let mut keys = strike.into_keys();
        // The engine does not count the hit points that an effect takes as damage.
        if !matches!(usable.damage.kind, HP_DAMAGE | HP_DRAIN) && keys.iter().any(|&(key, _)| key == "damage") {
            keys.push(("painless", true.into()));
        }
        if !is_read {
            let (key, example) = match usable.damage.kind {
                HP_DAMAGE | HP_DRAIN => ("damage", "\"a.atk * 4 - b.def * 2\""),
                HP_RECOVERY => ("heal", "\"200 + a.mat\""),
                MP_RECOVERY => ("restore", "{ mp = 20 }"),
                _ => ("restore", "{ mp = -20 }"),
            };
            keys.retain(|&(own, _)| own != key);
            self.unreadable.push(Unreadable { subject, key, formula: usable.damage.formula.clone(), example });
        }
        keys
    }

    /// Says whether the formula could be read.
    fn add_damage(&self, usable: &Usable, strike: &mut Strike) -> bool {
        let kind = usable.damage.kind;
        if !(HP_DAMAGE..=MP_DRAIN).contains(&kind) {
            return true;
        }
        strike.drains = kind == HP_DRAIN;
        let Some(amount) = self.amount(usable) else { return false };
        match kind {
            HP_DAMAGE | HP_DRAIN => strike.damage.push(amount),
            HP_RECOVERY => strike.heal.push(amount),
            MP_RECOVERY => strike.restore.entry("mp").or_default().push(amount),
            MP_DAMAGE => strike.restore.entry("mp").or_default().push(format!("-{amount}")),
            _ => {
                strike.roll = Some(amount);
                strike.restore.entry("mp").or_default().push("-roll".to_owned());
                strike.gain.push(("mp", "min(roll, b.mp)".to_owned()));
            }
        }
        true
    }

    /// The script's value after elements, rates, a critical hit, variance and guarding.
    fn amount(&self, usable: &Usable) -> Option<String> {
        let damage = &usable.damage;
        let is_recovery = matches!(damage.kind, HP_RECOVERY | MP_RECOVERY);
        let mut amount = script::translated(&damage.formula, self.is_mv())?;
        amount += &match damage.element_id {
            ..0 => self.times_attack_elements(),
            element => self.times('b', &format!("element_{element}")),
        };
        match usable.hit_type {
            1 => amount += &self.times('b', "pdr"),
            2 => amount += &self.times('b', "mdr"),
            _ => {}
        }
        if is_recovery {
            amount += &self.times('b', "rec");
        }
        if damage.critical {
            amount += " * if(chance(a.cri * (1 - b.cev)), 3, 1)";
        }
        if damage.variance > 0.0 {
            amount = format!("scatter({amount}, {})", tidy(damage.variance / 100.0));
        }
        // The engine rounds recovery as a number below 0, so its halves go down.
        amount = if is_recovery {
            format!("ceil({amount} - 0.5)")
        } else {
            format!("round({amount} / if(b.guards and not b.cannot_move, 2 * max(b.grd, 0.001), 1))")
        };
        (amount.len() + ROOM_FOR_EFFECTS <= limits::FORMULA_LENGTH).then_some(amount)
    }

    /// The highest of the target's rates for the elements of the user's attack, or 1 if that has none.
    fn times_attack_elements(&self) -> String {
        let has_rate = |element: usize| self.can_change(&format!("element_{element}"));
        if !self.numbers_of("deals").any(has_rate) {
            return String::new();
        }
        let rate = |element| format!("a.deals_{element}{}", self.times('b', &format!("element_{element}")));
        format!(" * max({}, 1 - a.has_element)", self.numbers_of("deals").map(rate).collect::<Vec<_>>().join(", "))
    }

    fn luck(&self) -> String {
        let [own, other] = ['a', 'b'].map(|owner| parameter(owner, "luk", self.is_mv()));
        format!("max(1 + ({own} - {other}) / 1000, 0)")
    }

    fn add_effect(&mut self, effect: &Effect, usable: &Usable, subject: Subject, strike: &mut Strike) {
        let id = effect.data_id;
        match effect.code {
            effect::RECOVER_HP => {
                let amount = self.recovery(effect, "hp", subject);
                if effect.value1 > 0.0 || effect.value2 > 0.0 {
                    strike.heal.push(format!("max({amount}, 0)"));
                }
                if effect.value1 < 0.0 || effect.value2 < 0.0 {
                    strike.damage.push(format!("max(-{amount}, 0)"));
                }
            }
            effect::RECOVER_MP => strike.restore.entry("mp").or_default().push(self.recovery(effect, "mp", subject)),
            effect::GAIN_TP => strike.restore.entry("tp").or_default().push(effect.value1.floor().to_string()),
            effect::ADD_STATE if id == 0 => {
                for state in self.numbers_of("inflicts") {
                    let chance = format!("{}{}", effect.value1, self.times_state_rate(state));
                    let fails = format!("1 - clamp(a.inflicts_{state} * {chance}, 0, 1)");
                    let test = format!("a.tries_{state} > 0 and chance(1 - ({fails}) ^ a.tries_{state})");
                    self.add_state(state, test, usable, strike);
                }
            }
            effect::ADD_STATE if usable.hit_type == 0 => self.add_state(id, with_chance(effect.value1), usable, strike),
            effect::ADD_STATE => {
                self.add_state(id, format!("chance({}{})", effect.value1, self.times_state_rate(id)), usable, strike);
            }
            effect::REMOVE_STATE if id == KNOCKOUT => raise(effect, usable, strike),
            effect::REMOVE_STATE if self.is_condition(id) => {
                strike.cure.entry(self.names.states.of(id)).or_default().push(with_chance(effect.value1));
            }
            effect::ADD_BUFF | effect::ADD_DEBUFF if id < 2 => self.gap(subject, "a change of max HP or MP"),
            effect::ADD_BUFF..=effect::REMOVE_DEBUFF if (2..PARAMETERS.len()).contains(&id) => {
                self.add_buff(effect, strike);
            }
            // One who leaves is out of the fight, just as one who falls.
            effect::ESCAPE => {
                strike.fells.push("true".to_owned());
                if usable.scope != scope::USER {
                    self.gap(subject, "driving a fighter away, which counts as felling it");
                }
            }
            effect::GROW => self.gap(subject, "growth of a parameter"),
            effect::LEARN_SKILL => self.gap(subject, "learning a skill"),
            _ => {}
        }
    }

    fn recovery(&self, effect: &Effect, gauge: &str, subject: Subject) -> String {
        let medicine = if matches!(subject, Subject::Item(_)) { self.times('a', "pha") } else { String::new() };
        format!("floor((b.max_{gauge} * {} + {}){}{medicine})", effect.value1, effect.value2, self.times('b', "rec"))
    }

    fn times_state_rate(&self, state: usize) -> String {
        format!("{} * {}", self.times('b', &format!("state_rate_{state}")), self.luck())
    }

    fn add_state(&self, id: usize, mut test: String, usable: &Usable, strike: &mut Strike) {
        let Some(state) = self.database.states.get(id) else { return };
        if self.can_change(&format!("resists_{id}")) {
            test = format!("{test} and not b.resists_{id}");
        }
        // In MV, a strike cannot give back the state that its own damage has just ended.
        if self.is_mv() && state.remove_by_damage && matches!(usable.damage.kind, HP_DAMAGE | HP_DRAIN) {
            test = format!("{test} and not b.state_{id}");
        }
        if id == KNOCKOUT {
            strike.fells.push(test);
        } else {
            strike.states.entry(self.names.states.of(id)).or_default().push(test);
        }
    }

    fn add_buff(&self, effect: &Effect, strike: &mut Strike) {
        let id = effect.data_id;
        let name = buff_name(id, matches!(effect.code, effect::ADD_BUFF | effect::REMOVE_BUFF));
        let stack = match effect.code {
            effect::ADD_BUFF => "1".to_owned(),
            effect::ADD_DEBUFF => format!("chance({}{})", self.luck(), self.times('b', &format!("debuff_rate_{id}"))),
            _ => return strike.cure.entry(name).or_default().push("true".to_owned()),
        };
        let (stacks, rounds) = strike.buffs.entry(name).or_default();
        stacks.push(stack);
        *rounds = (effect.value1 as i64).max(*rounds);
    }
}

/// Removing the state of the fallen gives 1 hit point, unless healing has raised them already.
fn raise(effect: &Effect, usable: &Usable, strike: &mut Strike) {
    let works = with_chance(effect.value1);
    let point = match usable.scope {
        scope::ONE_FALLEN | scope::ALL_FALLEN => format!("if({works}, 1, 0)"),
        scope::ANY_ALLY | scope::WHOLE_SIDE => format!("if(b.hp == 0 and {works}, 1, 0)"),
        _ => return,
    };
    strike.heal =
        vec![if strike.heal.is_empty() { point } else { format!("max({}, {point})", strike.heal.join(" + ")) }];
}
