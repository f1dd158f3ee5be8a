//! Whether a formula comes to repeat itself as a counter, such as the round, goes up.

use num_integer::Integer;
use num_traits::{Signed, ToPrimitive};

use super::tree::{Form, Formula, Function, Operator, Stat, Term};

/// Neither number of a period is above this.
const LONGEST: u32 = 10_000;

/// From the count `start` on, adding `length` to it changes nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Period {
    pub start: u32,
    pub length: u32,
}

impl Period {
    /// That of a formula that does not name the counter.
    pub const NONE: Self = Self { start: 1, length: 1 };

    /// The period of two formulas together, unless it is too long.
    pub fn with(self, other: Self) -> Option<Self> {
        let both = Self { start: self.start.max(other.start), length: self.length.lcm(&other.length) };
        (both.start <= LONGEST && both.length <= LONGEST).then_some(both)
    }

    /// The first count that is just like this one.
    pub fn fold(self, count: u32) -> u32 {
        if count < self.start { count } else { self.start + (count - self.start) % self.length }
    }
}

impl Formula {
    /// It finds a period where the `counter` is only compared with constants, capped by `min`, or divided for its
    /// remainder.
    pub fn period(&self, counter: &str) -> Option<Period> {
        period(&self.root, counter)
    }
}

fn period(term: &Term, counter: &str) -> Option<Period> {
    let parts = term.form.parts();
    let mut own = Period::NONE;
    let mut rest = &parts[..];
    match &term.form {
        Form::Variable(name) if name == counter => return None,
        Form::Comparison(..) | Form::Call(Function::Min, _) => {
            let sizes: Option<Vec<u32>> = parts.iter().map(|part| size(part).or(shift(part, counter))).collect();
            if let Some(sizes) = sizes
                && parts.iter().any(|part| size(part).is_some())
                && parts.iter().any(|part| size(part).is_none())
            {
                return own.with(Period { start: sizes.iter().sum::<u32>() + 1, length: 1 });
            }
        }
        Form::Arithmetic(first, steps) => {
            if let [(Operator::Remainder, divisor), ..] = &steps[..]
                && let Form::Literal(Stat::Number(number)) = &divisor.form
                && number.is_integer()
                && shift(first, counter).is_some()
            {
                own.length = size(divisor)?.max(1);
                rest = &parts[2..];
            }
        }
        _ => {}
    }
    rest.iter().try_fold(own, |so_far, part| so_far.with(period(part, counter)?))
}

/// How far from 0 a number or some dice can be, rounded up.
fn size(term: &Term) -> Option<u32> {
    let size = match &term.form {
        Form::Literal(Stat::Number(number)) => number.abs().ceil().to_u32()?,
        Form::Literal(Stat::Dice(dice)) => dice.sums().0.abs().max(dice.sums().1.abs()).to_u32()?,
        _ => return None,
    };
    (size <= LONGEST).then_some(size)
}

/// If a term is the counter, give or take constants, this is how far those can move it.
fn shift(term: &Term, counter: &str) -> Option<u32> {
    match &term.form {
        Form::Variable(name) if name == counter => Some(0),
        Form::Arithmetic(first, steps) => {
            let mut total = shift(first, counter)?;
            for (operator, step) in steps {
                if !matches!(operator, Operator::Add | Operator::Subtract) {
                    return None;
                }
                total += size(step)?;
            }
            Some(total)
        }
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::formula::{Dialect, Evaluator, Rational, Stats};
    use crate::support::budget::Budget;

    #[test]
    fn a_period_that_is_found_holds() {
        let formulas = [
            ("d6 + 2", true),
            ("fight.round == 1", true),
            ("2 < fight.round - 1.5 <= 7", true),
            ("d20 < fight.round", true),
            ("fight.round % 3 == 0 or (fight.round + 1) % 4 * 2 > 3", true),
            ("fight.round > 4 and fight.round % 2 == 1", true),
            ("2 * min(fight.round + 2, 9)", true),
            ("min(fight.round, fight.round + 1)", false),
            ("max(fight.round, 3)", false),
            ("d6 + fight.round", false),
            ("fight.round % 2 + fight.round", false),
            ("fight.round % 2.5", false),
            ("fight.round * fight.round > 30", false),
        ];
        for (text, has_period) in formulas {
            let formula = Formula::parse("damage", text, Dialect::Battle).unwrap();
            let period = formula.period("fight.round");
            assert_eq!(period.is_some(), has_period, "{text}");
            let outcomes = |round: u32| {
                let none = Stats::new();
                let variables = Stats::from([("fight.round".to_owned(), Stat::Number(i128::from(round).into()))]);
                let mut meter = Budget::unlimited().meter();
                let mut evaluator = Evaluator::new(&none, &none, &mut meter).with_variables(&variables);
                evaluator.outcomes(&formula, Rational::ZERO).unwrap()
            };
            if let Some(period) = period {
                for round in 0..60 {
                    assert_eq!(outcomes(round), outcomes(period.fold(round)), "{text} in round {round}");
                }
            }
        }
    }
}
