//! Finds what is legal in a formula and almost never meant, for the lint `suspect_formula`.
//!
//! Each finding comes with edits, and its remedy shows the formula with the edits of all the findings made.

use std::collections::BTreeSet;

use num_traits::{Signed, Zero};

use super::arithmetic::{approximate, floor};
use super::evaluate::Evaluator;
use super::hints::{COMMA, Mistake, edited};
use super::tokens::comma_in_number;
use super::tree::{Combatant, Fault, Form, Formula, Function, Operator, Rational, Relation, Stat, Stats, Term};
use crate::support::budget::Meter;
use crate::support::lint::Lint;
use crate::support::words::quote;

/// A chance of up to this may be a fraction that bonuses have raised past 1. A larger one is taken for a percentage.
const LARGEST_CHANCE: Rational = Rational::new_raw(2, 1);
const FOR_A_CHANCE: &str = "compare it with 0 if that is meant; for a chance, use `chance`";

/// How a formula is used.
#[derive(Clone, Copy)]
pub struct Usage<'a> {
    /// Whether all that counts is if its value is 0, as for `hit`.
    pub is_test: bool,
    /// Whether it may roll dice. If not, no remedy adds any.
    pub may_roll: bool,
    /// The formula that `roll` stands for.
    pub roll: Option<&'a Formula>,
    /// The cases in which it is worked out. There is at least one, which may be empty.
    pub samples: &'a [Sample],
}

/// What is known in one case in which a formula is worked out. Nothing is said of a term that names anything else, so
/// what changes during a fight can be left out.
#[derive(Clone, Debug, Default)]
pub struct Sample {
    pub striker: Stats,
    pub target: Stats,
    pub variables: Stats,
}

impl Formula {
    /// A fault that is marked as the lint `suspect_formula`, for each part that is almost never meant.
    pub fn suspects(&self, usage: Usage<'_>, meter: &mut Meter<'_>) -> Vec<Fault> {
        let mut inspector = Inspector { text: &self.text, usage, meter, found: Vec::new() };
        inspector.visit(&self.root, usage.is_test);
        let found = inspector.found;
        if found.is_empty() {
            return Vec::new();
        }
        let mended = edited(&self.text, found.iter().flat_map(|mistake| &mistake.edits));
        let fault = |mistake: Mistake| {
            let error = mistake.showing(&mended).linted(Lint::SuspectFormula);
            Fault { key: self.key, span: mistake.span, error }
        };
        found.into_iter().map(fault).collect()
    }
}

impl Sample {
    fn stat(&self, term: &Term) -> Option<&Stat> {
        match &term.form {
            Form::Stat(Combatant::Striker, name) => self.striker.get(name),
            Form::Stat(Combatant::Target, name) => self.target.get(name),
            Form::Variable(name) => self.variables.get(name),
            _ => None,
        }
    }

    /// The number that a literal, a stat or a variable holds.
    fn number(&self, term: &Term) -> Option<Rational> {
        match (&term.form, self.stat(term)) {
            (Form::Literal(Stat::Number(number)), _) | (_, Some(Stat::Number(number))) => Some(*number),
            _ => None,
        }
    }

    fn set(&mut self, term: &Term, number: Rational) {
        let (stats, name) = match &term.form {
            Form::Stat(Combatant::Striker, name) => (&mut self.striker, name),
            Form::Stat(Combatant::Target, name) => (&mut self.target, name),
            Form::Variable(name) => (&mut self.variables, name),
            _ => return,
        };
        stats.insert(name.clone(), Stat::Number(number));
    }

    fn knows(&self, term: &Term) -> bool {
        term.find(&|part| is_named(part) && self.stat(part).is_none()).is_none()
    }
}

fn is_named(term: &Term) -> bool {
    matches!(term.form, Form::Stat(..) | Form::Variable(_))
}

fn is_bare(term: &Term) -> bool {
    term.form.parts().is_empty()
}

/// Whether it lies between 0 and 1.
fn is_fraction(value: Rational) -> bool {
    value.is_positive() && value < Rational::ONE
}

/// A short number that only some of the `values` reach. They are two or more, in rising order.
fn threshold(values: &[Rational]) -> String {
    let middle = floor(&values[values.len() / 2]);
    if values[0] < middle.into() {
        return middle.to_string();
    }
    f64::midpoint(approximate(&values[0]), approximate(&values[values.len() - 1])).to_string()
}

/// The terms in `term` that have no parts.
fn leaves(term: &Term) -> Vec<&Term> {
    if is_bare(term) { vec![term] } else { term.form.parts().into_iter().flat_map(leaves).collect() }
}

/// Whether it ends in a division by 100.
fn is_in_hundredths(term: &Term) -> bool {
    let Form::Arithmetic(_, rest) = &term.form else { return false };
    let Some((Operator::Divide, divisor)) = rest.last() else { return false };
    matches!(divisor.form, Form::Literal(Stat::Number(number)) if number == Rational::from(100))
}

/// The term as a factor, in brackets unless it is a single word.
fn factor(term: &Term, text: &str) -> String {
    if is_bare(term) { text.to_owned() } else { format!("({text})") }
}

/// A comparison of `dice` with a `rate`, which may stand on either side.
#[derive(Clone, Copy)]
struct Check<'a> {
    dice: &'a Term,
    relation: Relation,
    rate: &'a Term,
}

impl Check<'_> {
    fn span(self) -> std::ops::Range<usize> {
        self.dice.span.start.min(self.rate.span.start)..self.dice.span.end.max(self.rate.span.end)
    }

    /// Whether it holds, if that is the same for all the `throws` of the dice.
    fn verdict(self, throws: &[Rational], rate: Rational) -> Option<bool> {
        let dice_lead = self.dice.span.start < self.rate.span.start;
        let holds = |throw: &Rational| self.relation.holds(if dice_lead { throw.cmp(&rate) } else { rate.cmp(throw) });
        let first = holds(&throws[0]);
        throws.iter().all(|throw| holds(throw) == first).then_some(first)
    }
}

struct Inspector<'a, 'm> {
    text: &'a str,
    usage: Usage<'a>,
    meter: &'a mut Meter<'m>,
    found: Vec<Mistake>,
}

impl<'a> Inspector<'a, '_> {
    fn text_of(&self, term: &Term) -> &'a str {
        &self.text[term.span.clone()]
    }

    /// The values that `term` can take, in rising order. `None` if they cannot be worked out from this `sample`.
    fn values(&mut self, term: &Term, sample: &Sample) -> Option<Vec<Rational>> {
        let roll = if term.has_roll { Some(&self.usage.roll?.root) } else { None };
        if !sample.knows(term) || roll.is_some_and(|roll| !sample.knows(roll)) {
            return None;
        }
        let mut evaluator =
            Evaluator::new(&sample.striker, &sample.target, self.meter).with_variables(&sample.variables);
        let rolls = match roll {
            Some(roll) => evaluator.term_outcomes(roll, Rational::ZERO).ok()?,
            None => [(Rational::ZERO, 1.0)].into(),
        };
        let mut values = BTreeSet::new();
        for &(roll, _) in rolls.iter() {
            let outcomes = evaluator.term_outcomes(term, roll).ok()?;
            values.extend(outcomes.iter().map(|&(value, _)| value));
        }
        Some(values.into_iter().collect())
    }

    /// The value of `term`, if it has only one.
    fn value(&mut self, term: &Term, sample: &Sample) -> Option<Rational> {
        if let [value] = self.values(term, sample)?[..] { Some(value) } else { None }
    }

    /// Whether a literal, a stat or a variable holds a `wanted` number in any sample.
    fn is_ever(&self, leaf: &Term, wanted: impl Fn(Rational) -> bool) -> bool {
        self.usage.samples.iter().any(|sample| sample.number(leaf).is_some_and(&wanted))
    }

    /// Whether `term` has only `wanted` values, in every sample.
    fn is_always(&mut self, term: &Term, wanted: impl Fn(Rational) -> bool) -> bool {
        let samples = self.usage.samples;
        samples.iter().all(|sample| self.values(term, sample).is_some_and(|values| values.into_iter().all(&wanted)))
    }

    fn visit(&mut self, term: &'a Term, is_test: bool) {
        if is_test && let Some(mistake) = self.bare_test(term) {
            self.found.push(mistake);
        }
        match &term.form {
            Form::Comparison(first, rest) => {
                let mut left = &**first;
                for (relation, right) in rest {
                    self.inspect_check(Check { dice: left, relation: *relation, rate: right });
                    self.inspect_check(Check { dice: right, relation: *relation, rate: left });
                    left = right;
                }
            }
            Form::Call(Function::Between, ends) => self.inspect_between(term, ends),
            Form::Call(Function::Chance, chance) => self.inspect_chance(&chance[0]),
            Form::Call(Function::Min | Function::Max, values) => self.inspect_commas(values),
            _ => {}
        }
        for (index, part) in term.form.parts().into_iter().enumerate() {
            let is_part_a_test = match term.form {
                Form::Call(Function::Not | Function::And | Function::Or, _) => true,
                Form::Call(Function::If, _) => index == 0 || is_test,
                // `a.bonus || 1` is a value with a fallback.
                Form::Call(Function::AndThen | Function::OrElse, _) => is_test,
                _ => false,
            };
            self.visit(part, is_part_a_test);
        }
    }

    /// Doubts a test that is only an amount, such as `a.aim` or `a.aim - b.dodge`.
    fn bare_test(&mut self, term: &Term) -> Option<Mistake> {
        let is_amount = match &term.form {
            // `fight.round % 3` is a programmer's way to ask for a remainder other than 0.
            Form::Arithmetic(_, rest) => rest.iter().all(|(operator, _)| *operator != Operator::Remainder),
            Form::Call(function, _) => {
                use Function::{Abs, Between, Ceil, Clamp, Dice, Floor, Max, Min, Round, Trunc, Uniform};
                matches!(function, Min | Max | Clamp | Floor | Ceil | Round | Trunc | Abs | Between | Uniform | Dice)
            }
            _ => is_bare(term),
        };
        if !is_amount {
            return None;
        }
        let cases: Vec<_> = self.usage.samples.iter().filter_map(|sample| self.values(term, sample)).collect();
        let is_plain_truth = |value: &Rational| value.is_zero() || *value == Rational::ONE;
        // Dice that can come to 0 are a test of their own.
        let is_doubtful =
            |values: &&Vec<Rational>| !values.iter().any(Rational::is_zero) && !values.iter().all(is_plain_truth);
        let values = cases.iter().find(is_doubtful)?;

        let text = self.text_of(term);
        let (remedy, mut mended) = if values.len() > 1 {
            ("compare it with something", format!("{text} >= {}", threshold(values)))
        } else if !self.usage.may_roll {
            ("compare it with something", format!("{text} != 0"))
        } else if cases.iter().flatten().all(|value| *value <= Rational::ONE) {
            (FOR_A_CHANCE, format!("chance({text})"))
        } else if cases.iter().flatten().copied().any(is_fraction) {
            (FOR_A_CHANCE, format!("chance(if({text} > 1, ({text}) / 100, {text}))"))
        } else {
            ("compare it with 0 if that is meant; for a percentage, roll against it", format!("d100 <= {text}"))
        };
        if self.text[..term.span.start].trim_end().ends_with('!') {
            mended = format!("({mended})");
        }
        let cause = format!("{} is used as a test, and holds whenever it is not 0", quote(text));
        Some(Mistake::new(term.span.clone(), cause, remedy).replace(mended))
    }

    fn inspect_check(&mut self, check: Check<'_>) {
        // `Math.random()` is the only such literal.
        if matches!(check.dice.form, Form::Literal(Stat::Derived(_))) {
            return self.inspect_chance(check.rate);
        }
        // `a.aim / 100` is a fraction as a whole, though none of its parts is one.
        let is_one_amount = is_bare(check.rate)
            || (is_in_hundredths(check.rate) && self.is_always(check.rate, |rate| rate <= Rational::ONE));
        let amounts = if is_one_amount { vec![check.rate] } else { leaves(check.rate) };
        let mistake = self.usage.samples.iter().find_map(|sample| self.fraction_against_dice(check, &amounts, sample));
        self.found.extend(mistake);
    }

    /// Doubts a check such as `d100 <= 0.95`, which the dice cannot decide because its rate is a fraction. `amounts` are
    /// what the rate is made of.
    fn fraction_against_dice(&mut self, check: Check<'_>, amounts: &[&Term], sample: &Sample) -> Option<Mistake> {
        let mut candidates = amounts.iter().copied().filter(|amount| is_named(amount) || amounts.len() == 1);
        let culprit = candidates.find(|amount| self.value(amount, sample).is_some_and(is_fraction))?;
        let rate = self.value(check.rate, sample)?;
        let throws = self.values(check.dice, sample)?;
        let scale = floor(&throws[throws.len() - 1]);
        let holds = check.verdict(&throws, rate)?;
        let is_scaled = amounts.iter().any(|leaf| !is_named(leaf) && sample.number(leaf) == Some(scale.into()));
        if throws.len() < 2 || scale < 2 || is_scaled || (holds && !is_fraction(rate)) {
            return None;
        }

        let verdict = if holds { "always holds" } else { "can never hold" };
        let mut cause = format!("{} {verdict}", quote(&self.text[check.span()]));
        if is_named(culprit) {
            cause =
                format!("{cause} where {} is {}", quote(self.text_of(culprit)), approximate(&sample.number(culprit)?));
        }
        let mistake = Mistake::new(check.span(), cause, "put the fraction on the scale of the dice");
        let has_two_scales = amounts.iter().any(|leaf| self.is_ever(leaf, |number| number > Rational::ONE));
        let (mistake, scaled_rate) = if has_two_scales {
            self.scale_each_fraction(mistake, check.rate, scale, sample)?
        } else {
            let product = format!("{} * {scale}", factor(check.rate, self.text_of(check.rate)));
            (mistake.edit(check.rate.span.clone(), product), Operator::Multiply.apply(&rate, &scale.into())?)
        };
        if check.verdict(&throws, scaled_rate).is_none() {
            return Some(mistake);
        }
        // A rate can be too small even for the scale of the dice.
        if has_two_scales || !is_fraction(rate) {
            return None;
        }
        let draw = format!("{}chance({})", if holds { "!" } else { "" }, self.text_of(check.rate));
        Some(Mistake::new(check.span(), mistake.error.message(), "draw with that chance").replace(draw))
    }

    /// Adds edits that multiply by `scale` the stats in `rate` that are fractions, and gives the rate after them.
    fn scale_each_fraction(
        &mut self,
        mut mistake: Mistake,
        rate: &Term,
        scale: i128,
        sample: &Sample,
    ) -> Option<(Mistake, Rational)> {
        let mut changed = sample.clone();
        for stat in leaves(rate).into_iter().filter(|leaf| is_named(leaf) && self.is_ever(leaf, is_fraction)) {
            let text = self.text_of(stat);
            let replacement = if self.is_ever(stat, |number| number > Rational::ONE) {
                format!("if({text} <= 1, {text} * {scale}, {text})")
            } else {
                format!("({text} * {scale})")
            };
            mistake = mistake.edit(stat.span.clone(), replacement);
            let number = sample.number(stat)?;
            if number <= Rational::ONE {
                changed.set(stat, Operator::Multiply.apply(&number, &scale.into())?);
            }
        }
        Some((mistake, self.value(rate, &changed)?))
    }

    /// Doubts `between(0.9, 1.1)`, which is 0 or 1.
    fn inspect_between(&mut self, call: &Term, ends: &[Term]) {
        let is_decimal = |end: &Term| {
            let number = if let Form::Call(Function::Negate, number) = &end.form { &number[0] } else { end };
            let is_literal = |term: &Term| matches!(term.form, Form::Literal(Stat::Number(_)));
            (is_literal(number) && self.text_of(number).contains('.'))
                || (is_in_hundredths(number) && leaves(number).into_iter().all(is_literal))
        };
        if !ends.iter().any(is_decimal) {
            return;
        }
        // The call's own bytes include any brackets round it.
        let name = self.text_of(call).trim_start_matches(|c: char| !c.is_alphabetic());
        let start = call.span.end - name.len();
        let end = start + name.find('(').unwrap_or_default();
        let cause = "`between` draws only whole numbers, and rounds its ends down";
        self.found
            .push(Mistake::new(call.span.clone(), cause, "write `uniform` for decimals").edit(start..end, "uniform"));
    }

    /// Doubts `chance(75)`, which always comes up. A ratio may well be large for some fighters, so a term with parts must
    /// be so for all.
    fn inspect_chance(&mut self, chance: &Term) {
        let is_large = |number| number > LARGEST_CHANCE;
        if !self.is_ever(chance, is_large) && !self.is_always(chance, is_large) {
            return;
        }
        let text = self.text_of(chance);
        let fraction = if self.is_ever(chance, is_fraction) {
            format!("if({text} > 1, {text} / 100, {text})")
        } else {
            format!("{} / 100", factor(chance, text))
        };
        let cause = format!("a chance goes from 0 to 1, and {} is far above that", quote(text));
        self.found.push(Mistake::new(chance.span.clone(), cause, "divide a percentage by 100").replace(fraction));
    }

    /// Doubts `min(a.power, 9,999)`. Other functions take a fixed number of values, so the parser refuses such a call.
    fn inspect_commas(&mut self, values: &[Term]) {
        let has_spaced_comma = values.windows(2).any(|pair| pair[1].span.start > pair[0].span.end + 1);
        let mut spare = values.len().saturating_sub(2);
        for pair in values.windows(2) {
            let at = pair[0].span.end;
            let Some(mark) = comma_in_number(self.text, at) else { continue };
            // Someone who never types a space after a comma may well mean `max(1,2*a.luck,b.luck)`.
            if spare > 0 && (has_spaced_comma || pair.iter().all(is_bare) || self.text[at..].starts_with(",00")) {
                spare -= 1;
                let cause = "this comma parts two values, and is not part of a number";
                self.found.push(Mistake::new(at..at + 1, cause, COMMA).replace(mark));
            }
        }
    }
}
