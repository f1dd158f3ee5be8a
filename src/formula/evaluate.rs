//! Works out every value that a formula can take, with its chance.
//!
//! Each mention of dice is a roll of its own. So once `roll` is fixed, the parts of a formula are independent, and
//! their outcomes combine pair by pair.

use std::ops::Range;

use num_traits::Zero;
use rustc_hash::FxHashMap;

use super::distribution::Distribution;
use super::outcomes::{Outcomes, Truth, WholeNumbers, floor};
use super::tree::{Combatant, Fault, Form, Formula, Function, Operator, Rational, Relation, Stat, Stats, Term};
use crate::support::budget::{Meter, Stopped};
use crate::support::error::Error;
use crate::support::limits;

/// A sum of fewer pairs than this is always worked out pair by pair.
const FEWEST_PAIRS_TO_CONVOLVE: usize = 1_000;
/// Each value of a convolution takes about as long as so many pairs.
const PAIRS_PER_CONVOLVED_VALUE: usize = 8;
/// A pair of fractions takes about as long as so many pairs of whole numbers.
const PAIRS_PER_FRACTION: usize = 4;
/// Roughly the nanoseconds that a pair takes.
const WORK_PER_PAIR: usize = 20;
/// The numerator of every value is below this.
const TOO_LARGE: u128 = 1 << 120;
const NO_VARIABLES: &Stats = &Stats::new();

type Span = Range<usize>;
type Evaluated = Result<Outcomes, Fault>;

/// Works out formulas for one fighter against another. Each of them has every stat that the formulas name.
pub struct Evaluator<'a, 'm> {
    striker: &'a Stats,
    target: &'a Stats,
    variables: &'a Stats,
    meter: &'a mut Meter<'m>,
    /// The key of the formula that is being worked out.
    key: &'static str,
    roll: Rational,
    /// The outcomes of the terms that do not depend on `roll`, by the term's address.
    known: FxHashMap<usize, Outcomes>,
    /// How many pairs of values have been combined, or their like in time.
    pairs: usize,
}

impl<'a, 'm> Evaluator<'a, 'm> {
    pub fn new(striker: &'a Stats, target: &'a Stats, meter: &'a mut Meter<'m>) -> Self {
        let known = FxHashMap::default();
        Self { striker, target, variables: NO_VARIABLES, meter, key: "", roll: Rational::ZERO, known, pairs: 0 }
    }

    /// Gives it every variable that the formulas name, by its whole name.
    pub fn with_variables(self, variables: &'a Stats) -> Self {
        Self { variables, ..self }
    }

    /// The outcomes of a stat on its own. A fault is marked with `key`.
    pub fn stat_outcomes(&mut self, key: &'static str, stat: &Stat) -> Evaluated {
        self.key = key;
        self.stat(stat, &(0..0))
    }

    /// The outcomes of `formula` where `roll` has this value. Being stopped is a fault too.
    pub fn outcomes(&mut self, formula: &'a Formula, roll: Rational) -> Evaluated {
        self.key = formula.key;
        self.roll = roll;
        let outcomes = self.term(&formula.root)?;
        self.spend(outcomes.len(), &formula.root.span)?;
        Ok(outcomes)
    }

    fn fault(&self, span: &Span, cause: impl Into<String>, remedy: &str) -> Fault {
        Fault { key: self.key, span: span.clone(), error: Error::invalid(cause).fix(remedy) }
    }

    fn too_many(&self, span: &Span) -> Fault {
        let cause = format!(
            "this has too many outcomes: the limits are {} values, and {} combinations in all",
            limits::FORMULA_OUTCOMES,
            limits::FORMULA_WORK
        );
        self.fault(span, cause, "use smaller dice, or round the parts with floor(…)")
    }

    fn stopped(&self, span: &Span) -> Fault {
        Fault { key: self.key, span: span.clone(), error: Stopped.into() }
    }

    /// Counts so many `pairs` towards the limit on a formula's work, and towards the budget.
    fn spend(&mut self, pairs: usize, span: &Span) -> Result<(), Fault> {
        self.pairs = self.pairs.saturating_add(pairs);
        if self.pairs > limits::FORMULA_WORK {
            return Err(self.too_many(span));
        }
        self.meter.spend(pairs * WORK_PER_PAIR).map_err(|Stopped| self.stopped(span))
    }

    fn term(&mut self, term: &Term) -> Evaluated {
        let address = std::ptr::from_ref(term).addr();
        if let Some(known) = self.known.get(&address) {
            return Ok(known.clone());
        }
        let span = &term.span;
        let outcomes = match &term.form {
            Form::Literal(stat) => self.stat(stat, span)?,
            Form::Stat(Combatant::Striker, name) => self.stat(&self.striker[name], span)?,
            Form::Stat(Combatant::Target, name) => self.stat(&self.target[name], span)?,
            Form::Variable(name) => self.stat(&self.variables[name], span)?,
            Form::Roll => [(self.roll, 1.0)].into(),
            Form::Arithmetic(first, rest) => self.arithmetic(first, rest)?,
            Form::Comparison(first, rest) => self.comparison(first, rest)?,
            Form::Call(function, terms) => self.call(*function, terms, span)?,
        };
        self.spend(1, span)?;
        if !term.has_roll {
            self.known.insert(address, outcomes.clone());
        }
        Ok(outcomes)
    }

    fn stat(&mut self, stat: &Stat, span: &Span) -> Evaluated {
        let dice = match stat {
            Stat::Number(number) => return Ok([(*number, 1.0)].into()),
            Stat::Derived(outcomes) => return Ok(outcomes.as_ref().into()),
            Stat::Dice(dice) => dice,
        };
        if dice.span() >= limits::FORMULA_OUTCOMES as i64 {
            return Err(self.too_many(span));
        }
        self.spend(dice.span() as usize * PAIRS_PER_CONVOLVED_VALUE, span)?;
        let sums = Distribution::of(dice, self.meter).map_err(|Stopped| self.stopped(span))?;
        let (lowest, highest) = dice.sums();
        Ok((lowest..=highest).map(|sum| (Rational::from(i128::from(sum)), sums.chance(sum).max(0.0))).collect())
    }

    /// Adds up the chances of equal values, and sorts them. A value is `None` if it was too large to hold.
    fn gather(&mut self, outcomes: impl Iterator<Item = (Option<Rational>, f64)>, span: &Span) -> Evaluated {
        let mut chances: FxHashMap<(i128, i128), f64> = FxHashMap::default();
        for (value, chance) in outcomes {
            let Some(value) = value.filter(|value| value.numer().unsigned_abs() < TOO_LARGE) else {
                return Err(self.fault(span, "this can be too large, or too fine a fraction", "use smaller numbers"));
            };
            *chances.entry(value.into_raw()).or_default() += chance;
            if chances.len() > limits::FORMULA_OUTCOMES {
                return Err(self.too_many(span));
            }
            // There may be millions of pairs, so the meter is asked as they are combined too.
            self.meter.spend(WORK_PER_PAIR).map_err(|Stopped| self.stopped(span))?;
        }
        let mut outcomes: Vec<_> =
            chances.into_iter().map(|((over, under), chance)| (Rational::new_raw(over, under), chance)).collect();
        outcomes.sort_unstable_by_key(|&(value, _)| value);
        Ok(outcomes.into())
    }

    /// Combines each value on the left with each on the right.
    fn pairwise(
        &mut self,
        left: &Outcomes,
        right: &Outcomes,
        span: &Span,
        combine: impl Fn(&Rational, &Rational) -> Option<Rational>,
    ) -> Evaluated {
        let are_whole = left.iter().chain(right.iter()).all(|(value, _)| value.is_integer());
        let weight = if are_whole { 1 } else { PAIRS_PER_FRACTION };
        self.spend(left.len() * right.len() * weight, span)?;
        let combine = &combine;
        self.gather(left.iter().flat_map(|(a, p)| right.iter().map(move |(b, q)| (combine(a, b), p * q))), span)
    }

    fn arithmetic(&mut self, first: &Term, rest: &[(Operator, Term)]) -> Evaluated {
        let mut left = self.term(first)?;
        for (operator, term) in rest {
            let right = self.term(term)?;
            if *operator == Operator::Divide && right.iter().any(|(value, _)| value.is_zero()) {
                let remedy = "keep it from 0, as in max(1, …), or test it first with if(…)";
                return Err(self.fault(&term.span, "this can be 0, and the formula divides by it", remedy));
            }
            let span = first.span.start..term.span.end;
            left = match self.wide_sum(&left, *operator, &right, &span)? {
                Some(sums) => sums,
                None => self.pairwise(&left, &right, &span, |a, b| operator.apply(a, b))?,
            };
        }
        Ok(left)
    }

    /// Adds or subtracts two wide rolls of whole numbers by convolution, if that is less work than taking each pair.
    fn wide_sum(
        &mut self,
        left: &Outcomes,
        operator: Operator,
        right: &Outcomes,
        span: &Span,
    ) -> Result<Option<Outcomes>, Fault> {
        let pairs = left.len() * right.len();
        if pairs < FEWEST_PAIRS_TO_CONVOLVE || !matches!(operator, Operator::Add | Operator::Subtract) {
            return Ok(None);
        }
        let Some(left) = WholeNumbers::new(left) else { return Ok(None) };
        let Some(mut right) = WholeNumbers::new(right) else { return Ok(None) };
        let work = (left.width() + right.width()) * PAIRS_PER_CONVOLVED_VALUE;
        if work > pairs {
            return Ok(None);
        }
        if operator == Operator::Subtract {
            right.negate();
        }
        self.spend(work, span)?;
        let sums = left.plus(&right, self.meter).map_err(|Stopped| self.stopped(span))?;
        self.gather(sums.into_iter().map(|(sum, chance)| (Some(sum.into()), chance)), span).map(Some)
    }

    fn comparison(&mut self, first: &Term, rest: &[(Relation, Term)]) -> Evaluated {
        let mut truth = Truth::default();
        // The values of the latest term with which the chain still holds.
        let mut holding = self.term(first)?.to_vec();
        for (relation, term) in rest {
            if holding.is_empty() {
                break;
            }
            let right = self.term(term)?;
            self.spend(holding.len() + right.len(), &term.span)?;
            holding = relation.filter(&holding, &right, &mut truth);
        }
        for (_, chance) in holding {
            truth.add(true, chance);
        }
        Ok(truth.outcomes())
    }

    /// The parser has checked the number of `terms`.
    fn call(&mut self, function: Function, terms: &[Term], span: &Span) -> Evaluated {
        let first = self.term(&terms[0])?;
        let rest = &terms[1..];
        self.spend(first.len(), span)?;
        match function {
            Function::Negate => self.map(&first, span, |value| -value),
            Function::Not => self.map(&first, span, |value| i128::from(value.is_zero()).into()),
            Function::Floor => self.map(&first, span, |value| floor(value).into()),
            Function::Ceil => self.map(&first, span, |value| (-floor(&-value)).into()),
            Function::Min => self.reduce(first, rest, span, |a, b| *a.min(b)),
            Function::Max => self.reduce(first, rest, span, |a, b| *a.max(b)),
            Function::And | Function::Or => self.logic(function, Truth::of(&first), rest),
            Function::If => self.branch(Truth::of(&first), &rest[0], &rest[1], span),
            Function::Between => self.between(&first, &rest[0], span),
        }
    }

    fn map(&mut self, outcomes: &Outcomes, span: &Span, change: fn(&Rational) -> Rational) -> Evaluated {
        self.gather(outcomes.iter().map(|(value, chance)| (Some(change(value)), *chance)), span)
    }

    /// `min` or `max` of any number of terms: `pick` chooses one of two values.
    fn reduce(
        &mut self,
        mut picked: Outcomes,
        rest: &[Term],
        span: &Span,
        pick: impl Fn(&Rational, &Rational) -> Rational,
    ) -> Evaluated {
        for term in rest {
            let next = self.term(term)?;
            picked = self.pairwise(&picked, &next, span, |a, b| Some(pick(a, b)))?;
        }
        Ok(picked)
    }

    /// `and` or `or`. A term is worked out only if those before it can leave the answer open.
    fn logic(&mut self, function: Function, mut truth: Truth, rest: &[Term]) -> Evaluated {
        for term in rest {
            let open = if function == Function::And { truth.yes.take() } else { truth.no.take() };
            let Some(share) = open else { break };
            let next = Truth::of(&self.term(term)?);
            if let Some(chance) = next.no {
                truth.add(false, chance * share);
            }
            if let Some(chance) = next.yes {
                truth.add(true, chance * share);
            }
        }
        Ok(truth.outcomes())
    }

    /// `if`. A branch that cannot be taken is not worked out, so it may divide by 0.
    fn branch(&mut self, test: Truth, yes: &Term, no: &Term, span: &Span) -> Evaluated {
        let mut outcomes = Vec::new();
        for (share, term) in [(test.no, no), (test.yes, yes)] {
            let Some(share) = share else { continue };
            outcomes.extend(self.term(term)?.iter().map(|&(value, chance)| (Some(value), chance * share)));
        }
        self.spend(outcomes.len(), span)?;
        self.gather(outcomes.into_iter(), span)
    }

    /// `between`: an even draw of a whole number. Both ends are rounded down, and the high end is at least the low one.
    fn between(&mut self, lows: &Outcomes, high: &Term, span: &Span) -> Evaluated {
        let highs = self.term(high)?;
        let mut ranges = Vec::new();
        for (low, low_chance) in lows.iter() {
            let low = floor(low);
            for (high, high_chance) in highs.iter() {
                let count = (floor(high) - low).max(0) + 1;
                self.spend(usize::try_from(count + 8).unwrap_or(usize::MAX), span)?;
                ranges.push((low..low + count, low_chance * high_chance / count as f64));
            }
        }
        let values =
            ranges.into_iter().flat_map(|(range, chance)| range.map(move |value| (Some(value.into()), chance)));
        self.gather(values, span)
    }
}
