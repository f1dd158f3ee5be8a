//! Reading a formula in `produces` or `cost`.

use std::sync::Arc;

use super::spec::ComponentSpec;
use crate::formula::{Dialect, Fault, Formula, Sample, Usage};
use crate::grid::{AmountFormula, Count};
use crate::load::toml::{Site, Value};
use crate::support::budget::Budget;
use crate::support::error::{Error, Result};
use crate::support::words::{list, quote, suggest};

/// A formula as it is written.
#[derive(Clone, Copy)]
pub struct WrittenFormula<'a> {
    pub site: Site<'a>,
    text: &'a str,
}

impl<'a> WrittenFormula<'a> {
    /// The formula at `site`, unless that holds a number, or text that was plainly meant as one.
    pub fn at(site: Site<'a>) -> Option<Self> {
        let Value::Text(text) = &site.node.value else { return None };
        let is_formula =
            text.trim_start_matches(['+', '-', ' ']).contains(|c: char| c.is_alphabetic() || "+-*/^(".contains(c));
        is_formula.then_some(Self { site, text })
    }

    /// Reads it as the `key` of a component, which is `cost` or `produces`.
    pub fn read(self, key: &'static str, components: &[ComponentSpec]) -> Result<Arc<AmountFormula>> {
        let formula = Formula::parse(key, self.text, Dialect::Economy).map_err(|fault| self.locate(fault))?;
        let mut counts = Vec::new();
        for variable in &formula.variables {
            let count = count(&variable.name, key, components);
            counts.push(count.map_err(|error| self.locate(Fault { key, span: variable.span.clone(), error }))?);
        }
        let span = formula.rolls_dice().or(formula.roll.clone()).unwrap_or(0..self.text.len());
        let Some(formula) = AmountFormula::new(self.text, formula, counts) else {
            let error = Error::invalid("a grid has no dice or chances").fix("write the average, such as 3.5 for d6");
            return Err(self.locate(Fault { key, span, error }));
        };
        Ok(formula.into())
    }

    /// The lint `suspect_formula`, for each part that is almost never meant.
    pub fn suspects(self, key: &'static str) -> Vec<Error> {
        let Ok(formula) = Formula::parse(key, self.text, Dialect::Economy) else { return Vec::new() };
        let usage = Usage { is_test: false, may_roll: false, roll: None, samples: &[Sample::default()] };
        let faults = formula.suspects(usage, &mut Budget::unlimited().meter());
        faults.into_iter().map(|fault| self.locate(fault)).collect()
    }

    /// Points into the formula. If escapes or line ends make the file differ from its text, it points at all of it.
    pub fn locate(self, fault: Fault) -> Error {
        let error = fault.error.about(format!("`{}`", fault.key));
        let offset = self.site.spelling().and_then(|spelling| spelling.find(self.text));
        let (Some(offset), Some(value)) = (offset, &self.site.node.span) else { return self.site.blame(error) };
        let start = value.start + offset;
        error.at(self.site.source.place(Some(start + fault.span.start..start + fault.span.end)))
    }
}

/// What a variable in lower case counts.
fn count(variable: &str, key: &str, components: &[ComponentSpec]) -> Result<Count> {
    let Some(name) = variable.strip_prefix("units.") else {
        if key == "cost" {
            return Ok(Count::Bought);
        }
        return Err(Error::invalid("only a `cost` has `bought`").fix("write units.NAME for a component's active units"));
    };
    let spellings: Vec<String> = components.iter().map(|it| it.name.to_lowercase().replace([' ', '-'], "_")).collect();
    let mut matching: Vec<usize> = (0..components.len()).filter(|&index| spellings[index] == name).collect();
    if matching.iter().any(|&index| components[index].name == name) {
        matching.retain(|&index| components[index].name == name);
    }
    match matching[..] {
        [] => {
            let error = Error::invalid(format!("there is no component called {}", quote(name)));
            Err(error.or_fix(suggest(name, spellings.iter().map(String::as_str))))
        }
        [index, ..] if matching.iter().all(|&other| components[other].name == components[index].name) => {
            Ok(Count::Units(index))
        }
        _ => {
            let names = list(matching.iter().map(|&index| quote(&components[index].name)));
            Err(Error::invalid(format!("{} could be any of {names}", quote(variable))).fix("rename one of them"))
        }
    }
}
