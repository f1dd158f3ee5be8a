//! A battle's formulas: each is parsed once, and held to what it may name where it is used.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use super::entry::Entry;
use crate::battle::level::{Rule, RuleId};
use crate::formula::{Combatant, Dialect, Fault, Formula};
use crate::load::toml::{Source, Value};
use crate::support::error::{Error, Place, Result};

/// The keys of the formulas that decide a choice, and so may not roll dice.
const WITHOUT_DICE: [&str; 6] = ["when", "prefer", "threat", "chance", "weight", "cost_rates"];

/// Who and what a formula can speak of.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sight {
    /// Only `a`.
    Own,
    /// `a` and `b`.
    Pair,
    /// `a`, `b`, and the strike's `roll` if the action has one.
    Strike { has_roll: bool },
}

#[derive(Default)]
pub struct Rules {
    pub list: Vec<Rule>,
    /// For each rule, its file and the byte at which its text starts, if it stands there letter for letter.
    starts: Vec<Option<(Source, usize)>>,
    ids: HashMap<(&'static str, String, Place), RuleId>,
}

impl Rules {
    /// Reads the formula with this `key`, if it is written.
    pub fn optional(&mut self, key: &'static str, entry: Option<Entry<'_>>, sight: Sight) -> Result<Option<RuleId>> {
        entry.map(|entry| self.read(key, entry, sight)).transpose()
    }

    pub fn read(&mut self, key: &'static str, entry: Entry<'_>, sight: Sight) -> Result<RuleId> {
        let text = match &entry.node.value {
            Value::Text(text) => text.clone(),
            Value::Integer(number) => number.to_string(),
            Value::Float(number) => number.to_string(),
            Value::Flag(flag) => flag.to_string(),
            _ => {
                let error = Error::invalid(format!("`{key}` is not a formula"));
                return Err(error.fix("write a number, `true`, or a formula in \"quotes\"").at(entry.place()));
            }
        };
        let start = entry.start_of(&text);
        let rule = self.add(key, text, entry.place(), start)?;
        self.check(rule, sight)?;
        Ok(rule)
    }

    /// A formula that calibra supplies. A fault in it is shown at `place`.
    pub fn supply(&mut self, key: &'static str, text: &str, place: Place) -> Result<RuleId> {
        self.add(key, text.to_owned(), place, None)
    }

    fn add(&mut self, key: &'static str, text: String, place: Place, start: Option<(Source, usize)>) -> Result<RuleId> {
        let identity = (key, text.clone(), place.clone());
        if let Some(&known) = self.ids.get(&identity) {
            return Ok(known);
        }
        let formula =
            Formula::parse(key, &text, Dialect::Battle).map_err(|fault| locate(fault, &place, start.as_ref()))?;
        self.ids.insert(identity, self.list.len());
        self.list.push(Rule { formula: Arc::new(formula), text, place });
        self.starts.push(start);
        Ok(self.list.len() - 1)
    }

    pub fn formula(&self, rule: RuleId) -> &Formula {
        &self.list[rule].formula
    }

    /// Points `error` at these bytes of a formula.
    pub fn blame(&self, rule: RuleId, span: Range<usize>, error: Error) -> Error {
        let fault = Fault { key: self.formula(rule).key, span, error };
        locate(fault, &self.list[rule].place, self.starts[rule].as_ref())
    }

    pub fn may_roll(&self, rule: RuleId) -> bool {
        !WITHOUT_DICE.contains(&self.formula(rule).key)
    }

    fn check(&self, rule: RuleId, sight: Sight) -> Result<()> {
        let formula = self.formula(rule);
        if let Some(span) = formula.roll.clone()
            && sight != (Sight::Strike { has_roll: true })
        {
            let error = match sight {
                Sight::Strike { .. } => Error::invalid("there is no `roll`")
                    .fix("give the action one, such as roll = \"d20\"; that of `attack` is in [combat]"),
                Sight::Own | Sight::Pair => Error::invalid(
                    "only an action's `hit`, `damage`, `heal`, `restore`, `gain`, `cure` and `inflict` can name `roll`",
                )
                .fix("write the dice themselves here"),
            };
            return Err(self.blame(rule, span, error));
        }
        if formula.key != "when_hurt"
            && let Some(taken) = formula.variables.iter().find(|variable| variable.name == "taken")
        {
            let error = Error::invalid("only `when_hurt` can name `taken`");
            return Err(self.blame(rule, taken.span.clone(), error.fix("for what an action has taken, write `dealt`")));
        }
        if sight == Sight::Own
            && let Some(mention) = formula.mentions_of(Combatant::Target).next()
        {
            let error = Error::invalid("there is no target here, so `b` is nobody");
            let error = error.fix(format!("write a.{} for the fighter's own", mention.stat));
            return Err(self.blame(rule, mention.span.clone(), error));
        }
        if !self.may_roll(rule)
            && let Some(span) = formula.rolls_dice()
        {
            return Err(self.blame(rule, span, Error::invalid("it may not roll dice").fix(without_dice(formula.key))));
        }
        Ok(())
    }
}

/// What to do instead of rolling in the formula with this `key`.
pub fn without_dice(key: &str) -> &'static str {
    match key {
        "when" => "for something that happens only sometimes, give the tactic a `chance`, or the action a `hit`",
        "chance" => "write the chance itself, from 0 to 1, such as 0.25",
        "cost_rates" => "write a plain number, such as 0.5 for half the cost",
        "prefer" => "remove `prefer`, and an enemy draws its target",
        _ => "write a plain number: the higher it is, the more often this is drawn",
    }
}

fn locate(fault: Fault, whole: &Place, start: Option<&(Source, usize)>) -> Error {
    let place = match start {
        Some((source, start)) => source.place(Some(start + fault.span.start..start + fault.span.end)),
        None => whole.clone(),
    };
    fault.error.about(format!("`{}`", fault.key)).at(place)
}
