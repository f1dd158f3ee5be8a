//! Random formulas, as text and as every way that their dice can fall.

use std::collections::BTreeMap;
use std::fmt;

use num_rational::Rational64;
use proptest::prelude::*;

pub type Chances = BTreeMap<Rational64, f64>;

#[derive(Clone, Debug)]
pub enum Formula {
    Halves(i64),
    /// A die and a bonus.
    Dice(i64, i64),
    Roll,
    /// The `power` of the one who strikes (0) or is struck (1).
    Power(usize),
    Apply(&'static str, Vec<Formula>),
}

const INFIX: [&str; 11] = ["+", "-", "*", "<", "<=", ">", ">=", "==", "!=", "and", "or"];

pub fn dice() -> impl Strategy<Value = Formula> + Clone {
    (1..=4_i64, 0..=2_i64).prop_map(|(faces, bonus)| Formula::Dice(faces, bonus))
}

pub fn formulas(has_roll: bool) -> impl Strategy<Value = Formula> {
    let roll = Just(if has_roll { Formula::Roll } else { Formula::Halves(2) });
    let leaf = prop_oneof![(0..=6_i64).prop_map(Formula::Halves), dice(), roll, (0..2_usize).prop_map(Formula::Power)];
    leaf.prop_recursive(2, 8, 3, |inner| {
        let apply = |names: &[&'static str], count: usize| {
            (prop::sample::select(names.to_vec()), prop::collection::vec(inner.clone(), count))
                .prop_map(|(name, terms)| Formula::Apply(name, terms))
        };
        prop_oneof![
            3 => apply(&INFIX, 2),
            2 => apply(&["+", "min", "max", "between"], 2),
            1 => apply(&["floor", "ceil", "not"], 1),
            1 => apply(&["if"], 3),
            1 => (inner.clone(), dice()).prop_map(|(over, under)| Formula::Apply("/", vec![over, under])),
        ]
    })
}

impl fmt::Display for Formula {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Halves(halves) => write!(out, "{}.{}", halves / 2, halves % 2 * 5),
            Self::Dice(faces, bonus) => write!(out, "(d{faces} + {bonus})"),
            Self::Roll => write!(out, "roll"),
            Self::Power(side) => write!(out, "{}.power", ["a", "b"][*side]),
            Self::Apply("not", terms) => write!(out, "(not {})", terms[0]),
            Self::Apply(name, terms) if *name == "/" || INFIX.contains(name) => {
                write!(out, "({} {name} {})", terms[0], terms[1])
            }
            Self::Apply(name, terms) => {
                write!(out, "{name}({})", terms.iter().map(Self::to_string).collect::<Vec<_>>().join(", "))
            }
        }
    }
}

impl Formula {
    pub fn chances(&self, roll: Rational64, powers: [&Self; 2]) -> Chances {
        match self {
            Self::Halves(halves) => [(Rational64::new(*halves, 2), 1.0)].into(),
            Self::Dice(faces, bonus) => evenly(1 + bonus, faces + bonus),
            Self::Roll => [(roll, 1.0)].into(),
            Self::Power(side) => powers[*side].chances(roll, powers),
            Self::Apply(name, terms) => {
                let mut throws = vec![(Vec::new(), 1.0)];
                for chances in terms.iter().map(|term| term.chances(roll, powers)) {
                    let longer = |(values, p): &(Vec<_>, f64)| {
                        chances.iter().map(|(value, q)| ([&values[..], &[*value]].concat(), p * q)).collect::<Vec<_>>()
                    };
                    throws = throws.iter().flat_map(longer).collect();
                }
                let mut chances = Chances::new();
                for (values, p) in throws {
                    for (value, q) in apply(name, &values) {
                        *chances.entry(value).or_default() += p * q;
                    }
                }
                chances
            }
        }
    }
}

fn evenly(low: i64, high: i64) -> Chances {
    (low..=high).map(|value| (value.into(), 1.0 / (high - low + 1) as f64)).collect()
}

pub fn is_true(value: Rational64) -> bool {
    value != 0.into()
}

fn apply(name: &str, values: &[Rational64]) -> Chances {
    let (a, b, truth) = (values[0], values[values.len() - 1], |holds: bool| Rational64::from(i64::from(holds)));
    let value = match name {
        "between" => return evenly(a.floor().to_integer(), a.max(b).floor().to_integer()),
        "+" => a + b,
        "-" => a - b,
        "*" => a * b,
        "/" => a / b,
        "<" => truth(a < b),
        "<=" => truth(a <= b),
        ">" => truth(a > b),
        ">=" => truth(a >= b),
        "==" => truth(a == b),
        "!=" => truth(a != b),
        "and" => truth(is_true(a) && is_true(b)),
        "or" => truth(is_true(a) || is_true(b)),
        "not" => truth(!is_true(a)),
        "min" => a.min(b),
        "max" => a.max(b),
        "floor" => a.floor(),
        "ceil" => a.ceil(),
        _ => values[if is_true(a) { 1 } else { 2 }],
    };
    [(value, 1.0)].into()
}
