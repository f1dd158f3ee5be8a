//! Every value that a formula can take, with its chance.
//!
//! Each mention of dice is a roll of its own, so the parts of a formula are independent once `roll` is fixed, and their
//! outcomes combine pair by pair. Values are exact fractions. A value is listed exactly if it can occur, however small
//! its chance.

use std::ops::Range;
use std::rc::Rc;

use num_traits::{CheckedAdd, CheckedDiv, CheckedMul, CheckedSub, Zero};
use rustc_hash::FxHashMap;

use super::convolution::convolve;
use super::distribution::Distribution;
use super::tree::{Fault, Form, Formula, Function, Number, Operator, Side, Stat, Stats, Term};
use crate::error::Error;
use crate::limits;

/// A sum of fewer pairs than this is always worked out pair by pair.
const FEWEST_PAIRS_TO_CONVOLVE: usize = 1_000;
/// Each value of a convolution takes about as long as so many pairs.
const PAIRS_PER_CONVOLVED_VALUE: usize = 8;

/// In rising order of value.
pub type Outcomes = Rc<[(Number, f64)]>;

/// Works out formulas for one fighter against another. Each has every stat that the formulas name.
pub struct Evaluator<'a> {
    striker: &'a Stats,
    target: &'a Stats,
    roll: Number,
    key: &'static str,
    /// The terms that do not depend on `roll`, by their address.
    known: FxHashMap<usize, Outcomes>,
    work: usize,
}

impl<'a> Evaluator<'a> {
    pub fn new(striker: &'a Stats, target: &'a Stats) -> Self {
        Self { striker, target, roll: Number::ZERO, key: "", known: FxHashMap::default(), work: 0 }
    }

    pub fn outcomes(&mut self, formula: &'a Formula, roll: Number) -> Result<Outcomes, Fault> {
        (self.key, self.roll) = (formula.key, roll);
        let outcomes = self.term(&formula.root)?;
        self.spend(outcomes.len(), &formula.root.span)?;
        Ok(outcomes)
    }

    /// An error about the whole of `formula`.
    pub fn refuse(formula: &Formula, error: Error) -> Fault {
        Fault { key: formula.key, span: formula.root.span.clone(), error }
    }

    fn fault(&self, span: &Range<usize>, cause: impl Into<String>, remedy: &str) -> Fault {
        Fault { key: self.key, span: span.clone(), error: Error::invalid(cause).fix(remedy) }
    }

    fn too_many(&self, span: &Range<usize>) -> Fault {
        let (values, pairs) = (limits::FORMULA_OUTCOMES, limits::FORMULA_WORK);
        let cause =
            format!("this has too many outcomes: the limits are {values} values, and {pairs} combinations in all");
        self.fault(span, cause, "use smaller dice, or round the parts with floor(…)")
    }

    fn spend(&mut self, work: usize, span: &Range<usize>) -> Result<(), Fault> {
        self.work = self.work.saturating_add(work);
        if self.work > limits::FORMULA_WORK { Err(self.too_many(span)) } else { Ok(()) }
    }

    fn term(&mut self, term: &Term) -> Result<Outcomes, Fault> {
        let address = std::ptr::from_ref(term).addr();
        if let Some(known) = self.known.get(&address) {
            return Ok(known.clone());
        }
        let span = &term.span;
        let outcomes = match &term.form {
            Form::Literal(stat) => self.stat(stat, span)?,
            Form::Stat(Side::Striker, name) => self.stat(&self.striker[name], span)?,
            Form::Stat(Side::Target, name) => self.stat(&self.target[name], span)?,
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

    fn stat(&mut self, stat: &Stat, span: &Range<usize>) -> Result<Outcomes, Fault> {
        match stat {
            Stat::Number(number) => Ok([(*number, 1.0)].into()),
            Stat::Dice(dice) if dice.sums().1 - dice.sums().0 >= limits::FORMULA_OUTCOMES as i64 => {
                Err(self.too_many(span))
            }
            Stat::Dice(dice) => {
                let ((low, high), sums) = (dice.sums(), Distribution::of(dice));
                self.spend((high - low) as usize * 8, span)?;
                Ok((low..=high).map(|sum| (Number::from(i128::from(sum)), sums.chance(sum).max(0.0))).collect())
            }
        }
    }

    /// Adds up the chances of equal values. One that is missing was too large to hold.
    fn gather(
        &self,
        outcomes: impl Iterator<Item = (Option<Number>, f64)>,
        span: &Range<usize>,
    ) -> Result<Outcomes, Fault> {
        let mut chances: FxHashMap<(i128, i128), f64> = FxHashMap::default();
        for (value, chance) in outcomes {
            let is_held = |value: &Number| value.numer().unsigned_abs() < 1 << 120;
            let too_large = || self.fault(span, "this can be too large, or too fine a fraction", "use smaller numbers");
            *chances.entry(value.filter(is_held).ok_or_else(too_large)?.into_raw()).or_default() += chance;
            if chances.len() > limits::FORMULA_OUTCOMES {
                return Err(self.too_many(span));
            }
        }
        let mut outcomes: Vec<_> =
            chances.into_iter().map(|((over, under), chance)| (Number::new_raw(over, under), chance)).collect();
        outcomes.sort_unstable_by_key(|&(value, _)| value);
        Ok(outcomes.into())
    }

    fn pairs(
        &mut self,
        [left, right]: [&Outcomes; 2],
        span: &Range<usize>,
        combine: impl Fn(&Number, &Number) -> Option<Number>,
    ) -> Result<Outcomes, Fault> {
        // Fractions are reduced at every step, which is slow.
        let is_whole = left.iter().chain(right.iter()).all(|(value, _)| value.is_integer());
        self.spend(left.len() * right.len() * if is_whole { 1 } else { 4 }, span)?;
        let combine = &combine;
        self.gather(left.iter().flat_map(|(a, p)| right.iter().map(move |(b, q)| (combine(a, b), p * q))), span)
    }

    /// Adds or subtracts two wide rolls of whole numbers by convolution, if that is less work than taking each pair.
    fn wide_sum(
        &mut self,
        left: &Outcomes,
        operator: Operator,
        right: &Outcomes,
        span: &Range<usize>,
    ) -> Result<Option<Outcomes>, Fault> {
        let pairs = left.len() * right.len();
        if pairs < FEWEST_PAIRS_TO_CONVOLVE || !matches!(operator, Operator::Add | Operator::Subtract) {
            return Ok(None);
        }
        let (Some(left), Some(mut right)) = (WholeNumbers::new(left), WholeNumbers::new(right)) else {
            return Ok(None);
        };
        let work = (left.chances.len() + right.chances.len()) * PAIRS_PER_CONVOLVED_VALUE;
        if work > pairs {
            return Ok(None);
        }
        if operator == Operator::Subtract {
            right.negate();
        }
        self.spend(work, span)?;
        let chances = convolve(&left.chances, &right.chances, usize::MAX);
        // A tiny chance is lost in rounding, so the ways to make each sum are counted apart.
        let ways = convolve(&left.occurs, &right.occurs, usize::MAX);
        let sums = (left.least + right.least..).zip(chances).zip(ways).filter(|&(_, ways)| ways > 0.5);
        self.gather(sums.map(|((sum, chance), _)| (Some(sum.into()), chance.max(0.0))), span).map(Some)
    }

    fn arithmetic(&mut self, first: &Term, rest: &[(Operator, Term)]) -> Result<Outcomes, Fault> {
        let mut left = self.term(first)?;
        for (operator, term) in rest {
            let right = self.term(term)?;
            if *operator == Operator::Divide && right.iter().any(|(value, _)| value.is_zero()) {
                let remedy = "keep it from 0, as in max(1, …), or test it first with if(…)";
                return Err(self.fault(&term.span, "this can be 0, and the formula divides by it", remedy));
            }
            let span = &(first.span.start..term.span.end);
            if let Some(sums) = self.wide_sum(&left, *operator, &right, span)? {
                left = sums;
                continue;
            }
            left = self.pairs([&left, &right], span, |a, b| {
                let wholes = (a.is_integer() && b.is_integer()).then(|| (*a.numer(), *b.numer()));
                match (operator, wholes) {
                    (Operator::Add, Some((a, b))) => Some((a + b).into()),
                    (Operator::Subtract, Some((a, b))) => Some((a - b).into()),
                    (Operator::Multiply, Some((a, b))) => a.checked_mul(b).map(Number::from),
                    (Operator::Add, _) => a.checked_add(b),
                    (Operator::Subtract, _) => a.checked_sub(b),
                    (Operator::Multiply, _) => a.checked_mul(b),
                    _ => a.checked_div(b),
                }
            })?;
        }
        Ok(left)
    }

    fn comparison(&mut self, first: &Term, rest: &[(Operator, Term)]) -> Result<Outcomes, Fault> {
        // The values of the latest term with which the chain still holds.
        let (mut holding, mut failed) = (self.term(first)?.to_vec(), None);
        for (operator, term) in rest {
            if holding.is_empty() {
                break;
            }
            let right = self.term(term)?;
            self.spend(holding.len() + right.len(), &term.span)?;
            let mut sums = vec![0.0];
            for (_, chance) in &holding {
                sums.push(sums[sums.len() - 1] + chance);
            }
            let mut next = Vec::new();
            for &(value, chance) in right.iter() {
                let (below, through) =
                    (holding.partition_point(|it| it.0 < value), holding.partition_point(|it| it.0 <= value));
                let holds = match operator {
                    Operator::Less => [true, false, false],
                    Operator::AtMost => [true, true, false],
                    Operator::Greater => [false, false, true],
                    Operator::AtLeast => [false, true, true],
                    Operator::Equal => [false, true, false],
                    _ => [true, false, true],
                };
                let mut held = None;
                for (part, holds) in [0..below, below..through, through..holding.len()].into_iter().zip(holds) {
                    if !part.is_empty() {
                        *if holds { &mut held } else { &mut failed }.get_or_insert(0.0) +=
                            chance * (sums[part.end] - sums[part.start]);
                    }
                }
                next.extend(held.map(|chance| (value, chance)));
            }
            holding = next;
        }
        Ok(condition([failed, holding.iter().map(|(_, chance)| *chance).reduce(|a, b| a + b)]))
    }

    fn call(&mut self, function: Function, terms: &[Term], span: &Range<usize>) -> Result<Outcomes, Fault> {
        let mut first = self.term(&terms[0])?;
        self.spend(first.len(), span)?;
        let each = |change: fn(&Number) -> Number| {
            self.gather(first.iter().map(|(value, chance)| (Some(change(value)), *chance)), span)
        };
        match function {
            Function::Negate => each(|value| -value),
            Function::Not => each(|value| i128::from(value.is_zero()).into()),
            Function::Floor => each(|value| floor(value).into()),
            Function::Ceil => each(|value| (-floor(&-value)).into()),
            Function::Min | Function::Max => {
                for term in &terms[1..] {
                    let pair = [&first, &self.term(term)?];
                    first = self
                        .pairs(pair, span, |a, b| Some(*if function == Function::Min { a.min(b) } else { a.max(b) }))?;
                }
                Ok(first)
            }
            Function::And | Function::Or => {
                // A term is worked out only while those before it leave the answer open.
                let (open, mut chances) = (usize::from(function == Function::And), truth(&first));
                for term in &terms[1..] {
                    let Some(share) = chances[open].take() else { break };
                    for (sum, chance) in chances.iter_mut().zip(truth(&self.term(term)?)) {
                        *sum = chance.map(|chance| chance * share + sum.unwrap_or(0.0)).or(*sum);
                    }
                }
                Ok(condition(chances))
            }
            Function::If => {
                let mut outcomes = Vec::new();
                for (share, term) in truth(&first).into_iter().zip([&terms[2], &terms[1]]) {
                    let Some(share) = share else { continue };
                    outcomes.extend(self.term(term)?.iter().map(|&(value, chance)| (Some(value), chance * share)));
                }
                self.spend(outcomes.len(), span)?;
                self.gather(outcomes.into_iter(), span)
            }
            Function::Between => {
                let (highs, mut ranges) = (self.term(&terms[1])?, Vec::new());
                for ((low, p), (high, q)) in first.iter().flat_map(|low| highs.iter().map(move |high| (low, high))) {
                    let (low, count) = (floor(low), (floor(high) - floor(low)).max(0) + 1);
                    self.spend(usize::try_from(count + 8).unwrap_or(usize::MAX), span)?;
                    ranges.push((low..low + count, p * q / count as f64));
                }
                self.gather(
                    ranges.into_iter().flat_map(|(range, chance)| range.map(move |value| (Some(value.into()), chance))),
                    span,
                )
            }
        }
    }
}

/// Outcomes that are all whole, as a table from the least to the greatest.
struct WholeNumbers {
    least: i128,
    chances: Vec<f64>,
    /// 1 for a number that can occur, and 0 for one that cannot.
    occurs: Vec<f64>,
}

impl WholeNumbers {
    /// Nothing if an outcome is a fraction, or the table would be too long.
    fn new(outcomes: &Outcomes) -> Option<Self> {
        let least = floor(&outcomes[0].0);
        let width = floor(&outcomes[outcomes.len() - 1].0) - least + 1;
        if width > limits::FORMULA_OUTCOMES as i128 || !outcomes.iter().all(|(value, _)| value.is_integer()) {
            return None;
        }
        let mut chances = vec![0.0; width as usize];
        let mut occurs = chances.clone();
        for (value, chance) in outcomes.iter() {
            let index = (floor(value) - least) as usize;
            chances[index] = *chance;
            occurs[index] = 1.0;
        }
        Some(Self { least, chances, occurs })
    }

    fn negate(&mut self) {
        self.least = 1 - self.least - self.chances.len() as i128;
        self.chances.reverse();
        self.occurs.reverse();
    }
}

pub fn floor(value: &Number) -> i128 {
    value.numer().div_euclid(*value.denom())
}

/// The chances that a value is false and that it is true, each if it can be.
pub fn truth(outcomes: &Outcomes) -> [Option<f64>; 2] {
    let mut chances = [None; 2];
    outcomes.iter().for_each(|(value, chance)| *chances[usize::from(!value.is_zero())].get_or_insert(0.0) += chance);
    chances
}

fn condition(chances: [Option<f64>; 2]) -> Outcomes {
    (0_i128..).zip(chances).filter_map(|(value, chance)| Some((value.into(), chance?))).collect()
}
