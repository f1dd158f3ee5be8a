//! The engine's rules that hold for every fighter.

use super::script::parameter;
use super::traits::{self, EX_PARAMETERS, SP_PARAMETERS};
use super::{ATTACK, Translator};
use crate::load::toml::Node;

/// An enemy never uses an action whose rating is this far below that of another.
const RATING_WINDOW: i64 = 3;

impl Translator<'_> {
    /// The keys of `[combat]`, but for the defaults.
    pub(super) fn combat_rules(&self) -> Vec<(&'static str, Node)> {
        let hp = if self.database.system.opt_slip_death {
            "a.max_hp * a.hrg"
        } else {
            "if(a.hrg != 0, max(floor(a.max_hp * a.hrg), 1 - a.hp), 0)"
        };
        let regenerate = [("hp", hp), ("mp", "a.max_mp * a.mrg"), ("tp", "100 * a.trg")];
        let of_tp = |formula: String| Node::table([("tp", formula.into())]);
        let mut rules = vec![
            ("order", "commands".into()),
            ("initiative", self.initiative().into()),
            ("threat", "b.tgr".into()),
            ("weight_window", RATING_WINDOW.into()),
            ("regenerate", Node::table(regenerate.map(|(gauge, formula)| (gauge, formula.into())))),
            ("start_with", of_tp("if(a.keeps_tp, a.tp, between(0, 24))".to_owned())),
            ("when_hurt", of_tp(format!("50 * taken / a.max_hp{}", self.times('a', "tcr")))),
        ];
        if self.can_change("mcr") {
            rules.push(("cost_rates", Node::table([("mp", "a.mcr".into())])));
        }
        let defences = [
            ("counter", "cnt", "action.hit_type == 1 and not a.cannot_move and chance(a.cnt)"),
            ("reflect", "mrf", "action.hit_type == 2 and chance(a.mrf)"),
            ("cover", "covers", "a.covers and not a.cannot_move and action.hit_type > 0 and b.hp * 4 < b.max_hp"),
        ];
        for (key, stat, formula) in defences {
            if self.can_change(stat) {
                rules.push((key, formula.into()));
            }
        }
        let extras: Vec<String> = self
            .numbers_of("extra_actions")
            .map(|percent| format!("successes(a.extra_actions_{percent}, 100, {})", 101 - percent))
            .collect();
        if !extras.is_empty() {
            rules.push(("extra_actions", extras.join(" + ").into()));
        }
        rules
    }

    /// One who cannot move comes first, and so wakes before anyone acts.
    fn initiative(&self) -> String {
        let agility = parameter('a', "agi", self.is_mv());
        let bonus = if self.can_change("attack_speed") {
            " + if(action.skill == a.attack_skill, a.attack_speed, 0)"
        } else {
            ""
        };
        format!("if(a.cannot_move, 1000000, {agility} + between(0, 4 + {agility} / 4) + action.speed{bonus})")
    }

    /// The numbers of the stats with this `stem` that some trait changes.
    pub(super) fn numbers_of(&self, stem: &str) -> impl Iterator<Item = usize> {
        let numbered = self.possible.keys().filter_map(|stat| traits::numbered(stat));
        numbered.filter(move |&(own, _)| own == stem).map(|(_, number)| number)
    }

    /// Whether fighters need this stat: a formula reads it, or a designer's own may well do so.
    pub(super) fn is_kept(&self, stat: &str) -> bool {
        self.read.contains(stat) || EX_PARAMETERS.contains(&stat) || SP_PARAMETERS.contains(&stat)
    }

    /// The skills that the command Attack can stand for.
    pub(super) fn is_attack(&self, skill: usize) -> bool {
        skill == ATTACK || self.attack_skills.contains(&skill)
    }

    pub(super) fn defaults(&self) -> [(&'static str, Node); 2] {
        let mut stats = self.read.clone();
        stats.extend(EX_PARAMETERS.iter().chain(&SP_PARAMETERS).map(|&stat| stat.to_owned()));
        let defaults = stats.iter().filter_map(|stat| Some((stat, Node::from(traits::default_of(stat)?))));
        let parameters = traits::PARAMETERS[2..].iter().map(|&stat| (stat.to_owned(), Node::from(1)));
        [
            ("defaults", Node::table(defaults.map(|(stat, value)| (stat.clone(), value)).chain(parameters))),
            ("action_defaults", Node::table(["speed", "hit_type", "skill"].map(|stat| (stat, Node::from(0))))),
        ]
    }
}
