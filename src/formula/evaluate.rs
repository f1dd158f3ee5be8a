//! Works out every value that a formula can take, with its chance.
//!
//! Each mention of dice is a roll of its own. So once `roll` is fixed, the parts of a formula are independent, and
//! their outcomes combine pair by pair.

use std::cell::Cell;
use std::ops::Range;

use num_traits::{Signed, Zero};
use rustc_hash::FxHashMap;

use super::arithmetic::{approximate, ceil, fits, floor, round};
use super::dice::Dice;
use super::distribution::Distribution;
use super::outcomes::{Outcomes, Truth, WholeNumbers};
use super::tree::{Combatant, Fault, Form, Formula, Function, Operator, Rational, Relation, Stat, Stats, Term};
use super::uneven;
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
/// A power takes about as long as so many pairs.
const PAIRS_PER_POWER: usize = 50;
/// A result that must be rounded takes about as long as so many pairs, and such a power as so many.
const PAIRS_PER_ROUNDING: usize = 500;
const PAIRS_PER_ROUNDED_POWER: usize = 5_000;
/// `uniform` has so many equal steps from its low end to its high one.
const UNIFORM_STEPS: i128 = 100;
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
        self.term_outcomes(&formula.root, roll)
    }

    /// The outcomes of one term of a formula.
    pub(super) fn term_outcomes(&mut self, term: &'a Term, roll: Rational) -> Evaluated {
        self.roll = roll;
        let outcomes = self.term(term)?;
        self.spend(outcomes.len(), &term.span)?;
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

    fn too_large(&self, span: &Span) -> Fault {
        let remedy = "use smaller numbers, or limit the exponent of any power, as in 2 ^ min(…, 100)";
        self.fault(span, "this can be too large: the limit is about 10^36", remedy)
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
            Form::Literal(_) | Form::Stat(..) | Form::Variable(_) => self.stat(self.stat_of(term), span)?,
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

    /// What a literal, a stat or a variable holds.
    fn stat_of<'t>(&self, term: &'t Term) -> &'t Stat
    where
        'a: 't,
    {
        match &term.form {
            Form::Literal(stat) => stat,
            Form::Stat(Combatant::Striker, name) => &self.striker[name],
            Form::Stat(Combatant::Target, name) => &self.target[name],
            Form::Variable(name) => &self.variables[name],
            _ => unreachable!("the parser allows nothing else here"),
        }
    }

    fn stat(&mut self, stat: &Stat, span: &Span) -> Evaluated {
        match stat {
            Stat::Number(number) => Ok([(*number, 1.0)].into()),
            Stat::Derived(outcomes) => Ok(outcomes.as_ref().into()),
            Stat::Dice(dice) => self.sums(dice, span),
        }
    }

    fn sums(&mut self, dice: &Dice, span: &Span) -> Evaluated {
        if dice.span() >= limits::FORMULA_OUTCOMES as i64 {
            return Err(self.too_many(span));
        }
        self.spend(dice.span() as usize * PAIRS_PER_CONVOLVED_VALUE, span)?;
        let mut possible = None;
        if !dice.is_even() {
            self.spend(uneven::work(dice) / WORK_PER_PAIR, span)?;
            possible = Some(uneven::possible(dice, self.meter).map_err(|Stopped| self.stopped(span))?);
        }
        let chances = Distribution::of(dice, self.meter).map_err(|Stopped| self.stopped(span))?;
        let (lowest, highest) = dice.sums();
        let can_occur = |sum: &i64| possible.as_ref().is_none_or(|possible| possible[(sum - lowest) as usize]);
        let sums = (lowest..=highest).filter(can_occur);
        Ok(sums.map(|sum| (Rational::from(i128::from(sum)), chances.chance(sum).max(0.0))).collect())
    }

    /// Adds up the chances of equal values, and sorts them. A value is `None` if it was too large to hold.
    fn gather(&mut self, outcomes: impl Iterator<Item = (Option<Rational>, f64)>, span: &Span) -> Evaluated {
        let mut chances: FxHashMap<(i128, i128), f64> = FxHashMap::default();
        for (value, chance) in outcomes {
            let Some(value) = value.filter(fits) else { return Err(self.too_large(span)) };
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
        if let ([(a, p)], [(b, q)]) = (&left[..], &right[..]) {
            return combine(a, b).map(|value| [(value, p * q)].into()).ok_or_else(|| self.too_large(span));
        }
        let combine = &combine;
        self.gather(left.iter().flat_map(|(a, p)| right.iter().map(move |(b, q)| (combine(a, b), p * q))), span)
    }

    fn arithmetic(&mut self, first: &Term, rest: &[(Operator, Term)]) -> Evaluated {
        let mut left = self.term(first)?;
        for (operator, term) in rest {
            let right = self.term(term)?;
            if matches!(operator, Operator::Divide | Operator::Remainder)
                && right.iter().any(|(value, _)| value.is_zero())
            {
                let remedy = "keep it from 0, as in max(1, …), or test it first with if(…)";
                return Err(self.fault(&term.span, "this can be 0, and the formula divides by it", remedy));
            }
            let span = first.span.start..term.span.end;
            left = match self.wide_sum(&left, *operator, &right, &span)? {
                Some(sums) => sums,
                None => self.operate(&left, *operator, &right, &span)?,
            };
        }
        Ok(left)
    }

    /// Applies an operator to each pair. Only if a result cannot be held are they all worked out again, with rounding.
    fn operate(&mut self, left: &Outcomes, operator: Operator, right: &Outcomes, span: &Span) -> Evaluated {
        let has_overflowed = Cell::new(false);
        let exact = self.pairwise(left, right, span, |a, b| {
            let result = operator.apply(a, b);
            has_overflowed.set(result.is_none());
            result
        });
        if !has_overflowed.get() {
            return exact;
        }
        let weight = if operator == Operator::Power { PAIRS_PER_ROUNDED_POWER } else { PAIRS_PER_ROUNDING };
        self.spend((left.len() * right.len()).saturating_mul(weight), span)?;
        self.pairwise(left, right, span, |a, b| operator.apply_rounded(a, b))
    }

    fn power(&mut self, bases: &Outcomes, exponents: &Outcomes, span: &Span) -> Evaluated {
        if exponents.iter().any(|(exponent, _)| ceil(&exponent.abs()) > limits::EXPONENT.into()) {
            let cause = format!("the exponent can be past the limit of ±{}", limits::EXPONENT);
            return Err(self.fault(span, cause, "use a smaller one"));
        }
        if bases[0].0.is_negative() && exponents.iter().any(|(exponent, _)| !exponent.is_integer()) {
            let remedy = "keep the number from going below 0, as in max(0, …)";
            return Err(self.fault(span, "this can be the root of a number below 0", remedy));
        }
        if exponents[0].0.is_negative() && bases.iter().any(|(base, _)| base.is_zero()) {
            let remedy = "keep the base from 0, as in max(1, …)";
            return Err(self.fault(span, "this can be 0 to a power below 0, which divides by 0", remedy));
        }
        self.spend((bases.len() * exponents.len()).saturating_mul(PAIRS_PER_POWER), span)?;
        self.operate(bases, Operator::Power, exponents, span)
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
            Function::And | Function::Or => self.logic(function, Truth::of(&first), rest),
            Function::AndThen => self.first_that_is(false, first, rest, span),
            Function::OrElse => self.first_that_is(true, first, rest, span),
            Function::If => self.branch(Truth::of(&first), &rest[0], &rest[1], span),
            Function::Min => self.reduce(first, rest, span, |a, b| *a.min(b)),
            Function::Max => self.reduce(first, rest, span, |a, b| *a.max(b)),
            Function::Clamp => {
                let raised = self.reduce(first, &rest[..1], span, |a, b| *a.max(b))?;
                self.reduce(raised, &rest[1..], span, |a, b| *a.min(b))
            }
            Function::Floor => self.map(&first, span, |value| floor(value).into()),
            Function::Ceil => self.map(&first, span, |value| ceil(value).into()),
            Function::Round => self.map(&first, span, |value| round(value).into()),
            Function::Trunc => self.map(&first, span, Rational::trunc),
            Function::Abs => self.map(&first, span, Rational::abs),
            Function::Sign => self.map(&first, span, Rational::signum),
            Function::Sqrt => self.power(&first, &[(Rational::new_raw(1, 2), 1.0)].into(), span),
            Function::Pow => {
                let exponents = self.term(&rest[0])?;
                self.power(&first, &exponents, span)
            }
            Function::Between => self.between(&first, &rest[0], span),
            Function::Chance => Ok(chance(&first)),
            Function::Uniform => self.draw(terms, span, Self::uniform),
            Function::Scatter => self.draw(terms, span, Self::scatter),
            Function::RandomInt => self.draw(terms, span, Self::random_int),
            Function::Dice => {
                let faces = self.term(&rest[0])?;
                self.check_work_of_dice(&first, &faces, span)?;
                self.draw(terms, span, Self::dice)
            }
            Function::Successes => self.draw(terms, span, Self::successes),
            Function::DiceOf => self.dice_of(&terms[0], span),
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

    /// `&&` or `||`: the value of the first term whose truth is `wanted`, or else of the last. As with `and` and `or`, a
    /// term is worked out only if it can be reached.
    fn first_that_is(&mut self, wanted: bool, mut latest: Outcomes, rest: &[Term], span: &Span) -> Evaluated {
        let mut outcomes = Vec::new();
        // The chance that the latest term is reached.
        let mut share = 1.0;
        for term in rest {
            let truth = Truth::of(&latest);
            let Some(passed_over) = (if wanted { truth.no } else { truth.yes }) else { break };
            let found = latest.iter().filter(|(value, _)| value.is_zero() != wanted);
            outcomes.extend(found.map(|&(value, chance)| (Some(value), chance * share)));
            share *= passed_over;
            latest = self.term(term)?;
            self.spend(latest.len(), span)?;
        }
        outcomes.extend(latest.iter().map(|&(value, chance)| (Some(value), chance * share)));
        self.gather(outcomes.into_iter(), span)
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

    /// Calls a random `function` with each way that its `terms` can fall, and mixes the results.
    fn draw(
        &mut self,
        terms: &[Term],
        span: &Span,
        function: fn(&mut Self, &[Rational], &Span) -> Evaluated,
    ) -> Evaluated {
        let arguments = terms.iter().map(|term| self.term(term)).collect::<Result<Vec<_>, _>>()?;
        let ways = arguments.iter().map(|outcomes| outcomes.len()).fold(1, usize::saturating_mul);
        self.spend(ways.saturating_mul(PAIRS_PER_CONVOLVED_VALUE), span)?;
        let mut outcomes = Vec::new();
        for way in 0..ways {
            let mut values = Vec::with_capacity(arguments.len());
            let mut share = 1.0;
            // The number of the way has a digit for each argument.
            let mut digits = way;
            for argument in &arguments {
                let (value, chance) = argument[digits % argument.len()];
                digits /= argument.len();
                values.push(value);
                share *= chance;
            }
            let drawn = function(self, &values, span)?;
            self.spend(drawn.len() * PAIRS_PER_CONVOLVED_VALUE, span)?;
            outcomes.extend(drawn.iter().map(|&(value, chance)| (Some(value), chance * share)));
        }
        self.gather(outcomes.into_iter(), span)
    }

    /// `uniform(low, high)`.
    fn uniform(&mut self, ends: &[Rational], span: &Span) -> Evaluated {
        let [low, high]: [Outcomes; 2] = [ends[0], ends[1]].map(|end| [(end, 1.0)].into());
        let share = 1.0 / (UNIFORM_STEPS + 1) as f64;
        let parts = (0..=UNIFORM_STEPS).map(|step| (Rational::new(step, UNIFORM_STEPS), share)).collect();
        let width = self.operate(&high, Operator::Subtract, &low, span)?;
        let rises = self.operate(&width, Operator::Multiply, &parts, span)?;
        self.operate(&low, Operator::Add, &rises, span)
    }

    /// `scatter(number, share)`: the number, plus the difference of two even draws from 0 to that share of it.
    fn scatter(&mut self, values: &[Rational], span: &Span) -> Evaluated {
        let number = values[0];
        let width = Operator::Multiply.apply_rounded(&number, &values[1]).ok_or_else(|| self.too_large(span))?;
        let most = floor(&width.abs());
        if 2 * most >= limits::FORMULA_OUTCOMES as i128 {
            return Err(self.too_many(span));
        }
        let ways = ((most + 1) * (most + 1)) as f64;
        let mut outcomes = Vec::new();
        for step in -most..=most {
            let value = Operator::Add.apply_rounded(&number, &step.into()).ok_or_else(|| self.too_large(span))?;
            outcomes.push((value, (most + 1 - step.abs()) as f64 / ways));
        }
        Ok(outcomes.into())
    }

    /// RPG Maker's `Math.randomInt(end)`: a point that is drawn evenly between 0 and `end`, rounded down.
    fn random_int(&mut self, end: &[Rational], span: &Span) -> Evaluated {
        let end = end[0];
        if end.is_zero() {
            return Ok([(end, 1.0)].into());
        }
        if ceil(&end.abs()) > limits::FORMULA_OUTCOMES as i128 {
            return Err(self.too_many(span));
        }
        let low = end.min(Rational::ZERO);
        let high = end.max(Rational::ZERO);
        let length = approximate(&end.abs());
        let covered = |whole: i128| approximate(&high).min(whole as f64 + 1.0) - approximate(&low).max(whole as f64);
        Ok((floor(&low)..ceil(&high)).map(|whole| (whole.into(), covered(whole) / length)).collect())
    }

    /// Refuses at once the `counts` and `faces` whose sums would reach the limit on work only after seconds.
    fn check_work_of_dice(&self, counts: &Outcomes, faces: &Outcomes, span: &Span) -> Result<(), Fault> {
        let all_dice: i128 = counts.iter().map(|(count, _)| floor(count).clamp(0, limits::DICE.into())).sum();
        let all_spans: i128 =
            faces.iter().map(|(faces, _)| (floor(faces) - 1).clamp(0, limits::FORMULA_OUTCOMES as i128)).sum();
        // Each sum is counted twice: as `sums` works it out, and as `draw` mixes it with the others.
        let pairs = all_dice * all_spans * 2 * PAIRS_PER_CONVOLVED_VALUE as i128;
        if pairs > limits::FORMULA_WORK as i128 { Err(self.too_many(span)) } else { Ok(()) }
    }

    /// `dice(count, faces)`.
    fn dice(&mut self, values: &[Rational], span: &Span) -> Evaluated {
        let dice = match self.pool(values, span)? {
            (0, _) => Dice::fixed(0),
            (count, faces) => Dice::plain(count, faces),
        };
        self.sums(&dice, span)
    }

    /// `successes(count, faces, least)`.
    fn successes(&mut self, values: &[Rational], span: &Span) -> Evaluated {
        let (count, faces) = self.pool(values, span)?;
        let failing = (ceil(&values[2]) - 1).clamp(0, faces.into()) as u32;
        if failing == 0 || failing == faces {
            let certain = if failing == 0 { count } else { 0 };
            return Ok([(i128::from(certain).into(), 1.0)].into());
        }
        let tries = count as usize;
        self.spend(tries * tries / WORK_PER_PAIR, span)?;
        let [yes, no] = [faces - failing, failing].map(|part| f64::from(part) / f64::from(faces));
        Ok((0_i128..).map(Rational::from).zip(uneven::binomials(tries, yes, no).swap_remove(tries)).collect())
    }

    /// The count and the faces of some dice, from the first two `values`. Both are rounded down, and a count below 0 is 0.
    fn pool(&self, values: &[Rational], span: &Span) -> Result<(u32, u32), Fault> {
        let count = floor(&values[0]).max(0);
        let faces = floor(&values[1]);
        if count == 0 {
            return Ok((0, 1));
        }
        if count > limits::DICE.into() || faces > limits::AMOUNT.into() {
            let cause = format!("this can be past the limit of {} dice, or of {} faces", limits::DICE, limits::AMOUNT);
            return Err(self.fault(span, cause, "use fewer or smaller dice, as in min(100, …)"));
        }
        if faces < 1 {
            return Err(self.fault(span, "these dice can have no faces", "keep the faces from 0, as in max(1, …)"));
        }
        Ok((count as u32, faces as u32))
    }

    /// `dice_of(stat)`. A plain number has no dice, which add up to 0.
    fn dice_of(&mut self, stat: &Term, span: &Span) -> Evaluated {
        match self.stat_of(stat) {
            Stat::Dice(dice) => self.sums(&Dice { bonus: 0, ..dice.clone() }, span),
            Stat::Derived(outcomes) if outcomes.len() > 1 => {
                let remedy = "keep the dice in a stat that no formula stands in for, and the bonus in another";
                Err(self.fault(span, "a formula stands in for this stat, so its dice are not known", remedy))
            }
            Stat::Number(_) | Stat::Derived(_) => Ok([(Rational::ZERO, 1.0)].into()),
        }
    }
}

/// `chance(p)`. It never comes up where `p` is 0 or less, and always where that is 1 or more.
fn chance(chances: &Outcomes) -> Outcomes {
    let mut truth = Truth::default();
    for &(chance, share) in chances.iter() {
        let yes = chance.clamp(Rational::ZERO, Rational::ONE);
        let no = Rational::new_raw(yes.denom() - yes.numer(), *yes.denom());
        for (is_true, part) in [(false, no), (true, yes)] {
            if !part.is_zero() {
                truth.add(is_true, share * approximate(&part));
            }
        }
    }
    truth.outcomes()
}
