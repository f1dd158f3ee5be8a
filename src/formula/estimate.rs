//! A formula without dice in floating point: quickly at one point, or as an interval over ranges of its variables.
//!
//! A value at one point may be off in its last digits, so it only guides searches. An interval is rounded outwards, so
//! it holds every exact value.

use super::arithmetic::approximate;
use super::interval::Interval;
use super::tree::{Form, Formula, Function, Operator, Relation, Stat, Term};

/// A formula's tree, with a number for each variable in place of its name.
#[derive(Debug)]
pub struct Estimate(Node);

#[derive(Debug)]
enum Node {
    /// The nearest double, and an interval that holds the exact value.
    Number(f64, Interval),
    Variable(usize),
    Arithmetic(Box<Node>, Vec<(Operator, Node)>),
    Comparison(Box<Node>, Vec<(Relation, Node)>),
    Call(Function, Vec<Node>),
}

impl Estimate {
    /// `None` if the formula has dice, stats or `roll`. `numbers` has an entry for each of its `variables`.
    pub fn new(formula: &Formula, numbers: &[usize]) -> Option<Self> {
        let number_of = |name: &str| Some(numbers[formula.variables.iter().position(|it| it.name == name)?]);
        Node::new(&formula.root, &number_of).map(Self)
    }

    /// Roughly its value. It is not finite where the formula has none.
    #[inline]
    pub fn value(&self, variable: &impl Fn(usize) -> f64) -> f64 {
        self.0.value(variable)
    }

    /// Where its values lie, and how they move as the variables grow.
    pub fn interval(&self, variable: &impl Fn(usize) -> Interval) -> Interval {
        self.0.interval(variable)
    }
}

impl Node {
    fn new(term: &Term, number_of: &impl Fn(&str) -> Option<usize>) -> Option<Self> {
        Some(match &term.form {
            form if form.is_random() => return None,
            Form::Literal(Stat::Number(number)) => Self::Number(approximate(number), Interval::constant(number)),
            Form::Literal(_) | Form::Stat(..) | Form::Roll | Form::Call(Function::DiceOf, _) => return None,
            Form::Variable(name) => Self::Variable(number_of(name)?),
            Form::Arithmetic(first, rest) => {
                Self::Arithmetic(Self::new(first, number_of)?.into(), Self::chain(rest, number_of)?)
            }
            Form::Comparison(first, rest) => {
                Self::Comparison(Self::new(first, number_of)?.into(), Self::chain(rest, number_of)?)
            }
            Form::Call(function, terms) => {
                Self::Call(*function, terms.iter().map(|term| Self::new(term, number_of)).collect::<Option<_>>()?)
            }
        })
    }

    fn chain<S: Copy>(links: &[(S, Term)], number_of: &impl Fn(&str) -> Option<usize>) -> Option<Vec<(S, Self)>> {
        links.iter().map(|(sign, term)| Some((*sign, Self::new(term, number_of)?))).collect()
    }

    /// Most nodes are leaves, which this spares a call.
    #[inline]
    fn value(&self, variable: &impl Fn(usize) -> f64) -> f64 {
        match self {
            Self::Number(number, _) => *number,
            Self::Variable(number) => variable(*number),
            Self::Arithmetic(first, rest) => arithmetic_value(first, rest, variable),
            Self::Comparison(first, rest) => comparison_value(first, rest, variable),
            Self::Call(function, nodes) => call_value(*function, nodes, variable),
        }
    }

    fn interval(&self, variable: &impl Fn(usize) -> Interval) -> Interval {
        match self {
            Self::Number(_, interval) => *interval,
            Self::Variable(number) => variable(*number),
            Self::Arithmetic(first, rest) => {
                let mut left = first.interval(variable);
                for (operator, node) in rest {
                    left = left.apply(*operator, node.interval(variable));
                }
                left
            }
            Self::Comparison(first, rest) => {
                let mut holds = Interval::exactly(1.0);
                let mut left = first.interval(variable);
                for (relation, node) in rest {
                    let right = node.interval(variable);
                    holds = holds.min(left.compare(*relation, right));
                    left = right;
                }
                holds
            }
            Self::Call(function, nodes) => {
                let arguments: Vec<Interval> = nodes.iter().map(|node| node.interval(variable)).collect();
                call_interval(*function, arguments[0], &arguments[1..])
            }
        }
    }
}

fn arithmetic_value(first: &Node, rest: &[(Operator, Node)], variable: &impl Fn(usize) -> f64) -> f64 {
    let mut left = first.value(variable);
    for (operator, node) in rest {
        let right = node.value(variable);
        left = match operator {
            Operator::Add => left + right,
            Operator::Subtract => left - right,
            Operator::Multiply => left * right,
            Operator::Divide => left / right,
            Operator::Remainder => left - right * (left / right).floor(),
            Operator::Power => power(left, right),
        };
    }
    left
}

/// Nearly all exponents are counts of units, for which squaring is several times as quick.
fn power(base: f64, exponent: f64) -> f64 {
    let whole = exponent as u32;
    if f64::from(whole).total_cmp(&exponent).is_eq() {
        num_traits::pow(base, whole as usize)
    } else {
        libm::pow(base, exponent)
    }
}

fn comparison_value(first: &Node, rest: &[(Relation, Node)], variable: &impl Fn(usize) -> f64) -> f64 {
    let mut left = first.value(variable);
    for (relation, node) in rest {
        let right = node.value(variable);
        if !left.partial_cmp(&right).is_some_and(|order| relation.holds(order)) {
            return 0.0;
        }
        left = right;
    }
    1.0
}

fn call_value(function: Function, nodes: &[Node], variable: &impl Fn(usize) -> f64) -> f64 {
    let first = nodes[0].value(variable);
    let mut rest = nodes[1..].iter().map(|node| node.value(variable));
    let argument = |place: usize| nodes[place].value(variable);
    match function {
        Function::Negate => -first,
        Function::Not => f64::from(first == 0.0),
        Function::And => f64::from(first != 0.0 && rest.all(|value| value != 0.0)),
        Function::Or => f64::from(first != 0.0 || rest.any(|value| value != 0.0)),
        Function::AndThen => rest.fold(first, |left, right| if left == 0.0 { left } else { right }),
        Function::OrElse => rest.fold(first, |left, right| if left == 0.0 { right } else { left }),
        Function::If => argument(if first == 0.0 { 2 } else { 1 }),
        Function::Min => rest.fold(first, f64::min),
        Function::Max => rest.fold(first, f64::max),
        Function::Clamp => first.max(argument(1)).min(argument(2)),
        Function::Floor => first.floor(),
        Function::Ceil => first.ceil(),
        Function::Round => (first + 0.5).floor(),
        Function::Trunc => first.trunc(),
        Function::Abs => first.abs(),
        Function::Sign => f64::from(first > 0.0) - f64::from(first < 0.0),
        Function::Sqrt => first.sqrt(),
        Function::Pow => power(first, argument(1)),
        _ => unreachable!("an estimate has no dice"),
    }
}

fn call_interval(function: Function, first: Interval, rest: &[Interval]) -> Interval {
    let others = rest.iter().copied();
    match function {
        Function::Negate => first.negated(),
        Function::Not => first.is_zero(),
        Function::And => others.map(Interval::truth).fold(first.truth(), Interval::min),
        Function::Or => others.map(Interval::truth).fold(first.truth(), Interval::max),
        Function::AndThen => others.fold(first, |left, right| left.choose(right, Interval::exactly(0.0))),
        Function::OrElse => others.fold(first, |left, right| left.choose(left, right)),
        Function::If => first.choose(rest[0], rest[1]),
        Function::Min => others.fold(first, Interval::min),
        Function::Max => others.fold(first, Interval::max),
        Function::Clamp => first.max(rest[0]).min(rest[1]),
        Function::Floor => first.map_rising(f64::floor),
        Function::Ceil => first.map_rising(f64::ceil),
        Function::Round => first.apply(Operator::Add, Interval::exactly(0.5)).map_rising(f64::floor),
        Function::Trunc => first.map_rising(f64::trunc),
        Function::Abs => first.abs(),
        Function::Sign => first.map_rising(|value| f64::from(value > 0.0) - f64::from(value < 0.0)),
        Function::Sqrt => first.apply(Operator::Power, Interval::exactly(0.5)),
        Function::Pow => first.apply(Operator::Power, rest[0]),
        _ => unreachable!("an estimate has no dice"),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::formula::{Dialect, Evaluator, Rational, Stats};
    use crate::support::budget::Budget;

    fn formulas() -> impl Strategy<Value = String> {
        let leaves = vec!["units.x", "units.x", "units.y", "0", "1", "2", "3", "0.1", "0.5", "1.5"];
        let shapes = vec![
            "(A + B)",
            "(A - B)",
            "(A * B)",
            "(A / B)",
            "(A % B)",
            "(A ^ B)",
            "(-A)",
            "(A < B)",
            "(A >= B)",
            "(A == B)",
            "(A != B)",
            "(A <= B < C)",
            "(A && B)",
            "(A || B)",
            "(A and B)",
            "(A or B)",
            "(not A)",
            "if(A, B, C)",
            "if(A > 1, B, C)",
            "min(A, B)",
            "max(A, B)",
            "clamp(A, B, C)",
            "floor(A)",
            "ceil(A)",
            "round(A)",
            "trunc(A)",
            "abs(A)",
            "sign(A)",
            "sqrt(A)",
        ];
        prop::sample::select(leaves).prop_map(String::from).prop_recursive(3, 12, 3, move |part| {
            (prop::sample::select(shapes.clone()), part.clone(), part.clone(), part)
                .prop_map(|(shape, a, b, c)| shape.replace('A', &a).replace('B', &b).replace('C', &c))
        })
    }

    fn exact(formula: &Formula, units: [i128; 2]) -> Option<Rational> {
        let stat = |count: i128| Stat::Number(count.into());
        let variables = Stats::from([("units.x".into(), stat(units[0])), ("units.y".into(), stat(units[1]))]);
        let none = Stats::new();
        let mut meter = Budget::unlimited().meter();
        let mut evaluator = Evaluator::new(&none, &none, &mut meter).with_variables(&variables);
        Some(evaluator.outcomes(formula, Rational::ZERO).ok()?[0].0)
    }

    #[test]
    fn a_constant_that_is_whole_only_as_a_double_is_not_taken_for_exact() {
        let formula = Formula::parse("", "ceil(1.00000000000000000001)", Dialect::Economy).unwrap();
        let interval = Estimate::new(&formula, &[]).unwrap().interval(&|_| Interval::exactly(0.0));
        assert_eq!(exact(&formula, [0, 0]), Some(2.into()));
        assert!(interval.high >= 2.0);
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(2000))]

        #[test]
        fn an_interval_holds_every_value_and_tells_every_rise_and_fall(text in formulas(), low in 0..3_i128, width in 0..4_i128) {
            let formula = Formula::parse("", &text, Dialect::Economy).unwrap();
            let numbers: Vec<usize> = formula.variables.iter().map(|it| usize::from(it.name == "units.y")).collect();
            let high = low + width;
            let interval = Estimate::new(&formula, &numbers).unwrap().interval(&|_| Interval::growing(low as f64, high as f64));
            for (x, y) in (low..=high).flat_map(|x| (low..=high).map(move |y| (x, y))) {
                let Some(value) = exact(&formula, [x, y]) else { continue };
                prop_assert!((interval.low..=interval.high).contains(&approximate(&value)), "{value} in {interval:?}");
                for next in [[high.min(x + 1), y], [x, high.min(y + 1)]].into_iter().filter_map(|units| exact(&formula, units)) {
                    prop_assert!((interval.may_rise || next <= value) && (interval.may_fall || next >= value));
                }
            }
        }
    }
}
