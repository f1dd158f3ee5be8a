//! Random formulas, as text and as every way that their dice can fall.

use std::collections::BTreeMap;
use std::fmt;

use num_traits::Signed;
use proptest::prelude::*;

pub type Value = num_rational::Ratio<i128>;
/// A value is `None` where the formula has divided by 0.
pub type Outcomes = BTreeMap<Option<Value>, f64>;

#[derive(Clone, Debug)]
pub enum Formula {
    Halves(i64),
    /// A die and a bonus.
    Dice(i64, i64),
    /// One of `SPECIAL_DICE`.
    Special(&'static str),
    Roll,
    /// The `power` of the one who strikes (0) or is struck (1).
    Power(usize),
    /// That stat's die, without its bonus.
    DieOf(usize),
    Apply(&'static str, Vec<Formula>),
}

const SPECIAL_DICE: [&str; 4] = ["2d4kh1", "3d3kl2", "2dF", "d2!"];
const COMPARISONS: [&str; 6] = ["<", "<=", ">", ">=", "==", "!="];
/// The operators, from the loosest to the tightest.
const PRECEDENCE: [&[&str]; 12] = [
    &["?"],
    &["or"],
    &["||"],
    &["and"],
    &["&&"],
    &["not"],
    &["===", "!=="],
    &COMPARISONS,
    &["+", "-"],
    &["*", "/", "%"],
    &["negate", "!"],
    &["^", "**"],
];

pub fn dice() -> impl Strategy<Value = Formula> + Clone {
    (1..=4_i64, 0..=2_i64).prop_map(|(faces, bonus)| Formula::Dice(faces, bonus))
}

fn call(names: &[&'static str], count: usize, inner: &BoxedStrategy<Formula>) -> BoxedStrategy<Formula> {
    (prop::sample::select(names.to_vec()), prop::collection::vec(inner.clone(), count))
        .prop_map(|(name, terms)| Formula::Apply(name, terms))
        .boxed()
}

/// Small formulas that never divide by 0, for whole fights.
pub fn formulas(has_roll: bool) -> impl Strategy<Value = Formula> {
    let roll = Just(if has_roll { Formula::Roll } else { Formula::Halves(2) });
    let leaf = prop_oneof![(0..=6_i64).prop_map(Formula::Halves), dice(), roll, (0..2_usize).prop_map(Formula::Power)];
    leaf.prop_recursive(2, 8, 3, |inner| {
        prop_oneof![
            3 => call(&[&COMPARISONS[..], &["+", "-", "*", "and", "or"]].concat(), 2, &inner),
            2 => call(&["+", "min", "max", "between"], 2, &inner),
            1 => call(&["floor", "ceil", "round", "not", "chance"], 1, &inner),
            1 => call(&["if"], 3, &inner),
            1 => (inner.clone(), dice()).prop_map(|(over, under)| Formula::Apply("/", vec![over, under])),
        ]
    })
}

/// Formulas with all that the language has, but for powers that are no fraction.
pub fn any_formulas() -> impl Strategy<Value = Formula> {
    let leaf = prop_oneof![
        3 => (0..=7_i64).prop_map(Formula::Halves),
        2 => dice(),
        1 => prop::sample::select(SPECIAL_DICE.to_vec()).prop_map(Formula::Special),
        1 => Just(Formula::Roll),
        1 => (0..2_usize).prop_map(Formula::Power),
        1 => (0..2_usize).prop_map(Formula::DieOf),
    ]
    .boxed();
    let negative = call(&["negate"], 1, &leaf);
    let exponent =
        prop_oneof![Just(Formula::Dice(3, 0)), Just(Formula::Special("2dF")), Just(Formula::Halves(4))].boxed();
    let exponent = prop_oneof![exponent.clone(), call(&["negate"], 1, &exponent)];
    let power =
        (prop::sample::select(vec!["^", "**", "Math.pow"]), prop_oneof![leaf.clone(), negative.clone()], exponent)
            .prop_map(|(name, base, exponent)| Formula::Apply(name, vec![base, exponent]));
    let count =
        prop_oneof![(0..=7_i64).prop_map(Formula::Halves), Just(Formula::Special("2dF")), Just(Formula::Dice(3, 0))];
    let pool = (count, dice(), prop::option::of(leaf.clone())).prop_map(|(count, faces, least)| match least {
        Some(least) => Formula::Apply("successes", vec![count, faces, least]),
        None => Formula::Apply("dice", vec![count, faces]),
    });
    let draws = call(&["between", "uniform"], 2, &leaf);
    let random_int = call(&["Math.randomInt"], 1, &prop_oneof![leaf.clone(), negative].boxed());
    let simple = prop_oneof![10 => leaf, 2 => power, 2 => pool, 1 => draws, 1 => random_int];
    let formulas = simple.prop_recursive(3, 10, 3, |inner| {
        let unary = ["negate", "!", "not", "floor", "Math.ceil", "round", "abs", "Math.trunc", "Math.sign", "chance"];
        prop_oneof![
            4 => call(&["+", "-", "*", "/", "%"], 2, &inner),
            2 => call(&[&COMPARISONS[..], &["===", "!=="]].concat(), 2, &inner),
            2 => call(&["and", "or", "&&", "||", "min", "Math.max"], 2, &inner),
            2 => call(&unary, 1, &inner),
            1 => call(&["if", "?", "clamp"], 3, &inner),
        ]
    });
    formulas.prop_filter("too many ways to fall", |formula| formula.ways() < 100_000)
}

/// It is printed with only the brackets that it needs.
impl fmt::Display for Formula {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let rank = self.precedence();
        match self {
            Self::Halves(halves) => write!(out, "{}.{}", halves / 2, halves % 2 * 5),
            Self::Dice(faces, bonus) => write!(out, "(d{faces} + {bonus})"),
            Self::Special(dice) => write!(out, "{dice}"),
            Self::Roll => write!(out, "roll"),
            Self::Power(side) => write!(out, "{}.power", ["a", "b"][*side]),
            Self::DieOf(side) => write!(out, "dice_of({}.power)", ["a", "b"][*side]),
            Self::Apply(name, terms) if rank == PRECEDENCE.len() => {
                write!(out, "{name}({})", terms.iter().map(Self::to_string).collect::<Vec<_>>().join(", "))
            }
            Self::Apply(name, terms) => {
                let part = |index: usize, least: usize| match &terms[index] {
                    term if term.precedence() < least => format!("({term})"),
                    term => term.to_string(),
                };
                match *name {
                    "?" => write!(out, "{} ? {} : {}", part(0, rank + 1), part(1, rank), part(2, rank)),
                    "negate" => write!(out, "-{}", part(0, rank)),
                    "not" | "!" => write!(out, "{name} {}", part(0, rank)),
                    "^" | "**" => write!(out, "{} {name} {}", part(0, rank + 1), part(1, rank - 1)),
                    _ if COMPARISONS.contains(name) => {
                        write!(out, "{} {name} {}", part(0, rank + 1), part(1, rank + 1))
                    }
                    _ => write!(out, "{} {name} {}", part(0, rank), part(1, rank + 1)),
                }
            }
        }
    }
}

impl Formula {
    fn precedence(&self) -> usize {
        let Self::Apply(name, _) = self else { return PRECEDENCE.len() };
        PRECEDENCE.iter().position(|names| names.contains(name)).unwrap_or(PRECEDENCE.len())
    }

    /// Roughly how many ways its dice can fall.
    fn ways(&self) -> u64 {
        match self {
            Self::Halves(_) | Self::Roll => 1,
            Self::Special("d2!") => 22,
            Self::Apply(name, terms) => {
                terms.iter().map(Self::ways).fold(if *name == "uniform" { 101 } else { 1 }, u64::saturating_mul)
            }
            _ => 4,
        }
    }

    /// For a formula that never divides by 0.
    pub fn chances(&self, roll: Value, powers: [&Self; 2]) -> BTreeMap<Value, f64> {
        self.outcomes(roll, powers).into_iter().map(|(value, chance)| (value.unwrap(), chance)).collect()
    }

    pub fn outcomes(&self, roll: Value, powers: [&Self; 2]) -> Outcomes {
        match self {
            Self::Halves(halves) => [(Some(Value::new((*halves).into(), 2)), 1.0)].into(),
            Self::Dice(faces, bonus) => evenly((1..=*faces).map(|face| i128::from(face + bonus).into())),
            Self::Special("2d4kh1") => throws(2, 4, |faces| faces[0].max(faces[1])),
            Self::Special("3d3kl2") => throws(3, 3, |faces| faces.iter().sum::<i128>() - faces.iter().max().unwrap()),
            Self::Special("2dF") => throws(2, 3, |faces| faces.iter().map(|face| face - 2).sum()),
            Self::Special(_) => {
                let ends_on_one = (0..=20).map(|twos| (2 * twos + 1, 0.5_f64.powi(twos + 1)));
                ends_on_one.chain([(42, 0.5_f64.powi(21))]).map(|(sum, p)| (Some(i128::from(sum).into()), p)).collect()
            }
            Self::Roll => [(Some(roll), 1.0)].into(),
            Self::Power(side) => powers[*side].outcomes(roll, powers),
            Self::DieOf(side) => {
                let Self::Dice(faces, _) = powers[*side] else { panic!("every power is a die") };
                Self::Dice(*faces, 0).outcomes(roll, powers)
            }
            Self::Apply(name, terms) => {
                let mut throws = vec![(Vec::new(), 1.0)];
                for chances in terms.iter().map(|term| term.outcomes(roll, powers)) {
                    let longer = |(values, p): &(Vec<_>, f64)| {
                        chances.iter().map(|(value, q)| ([&values[..], &[*value]].concat(), p * q)).collect::<Vec<_>>()
                    };
                    throws = throws.iter().flat_map(longer).collect();
                }
                let mut chances = Outcomes::new();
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

fn evenly(values: impl Iterator<Item = Value>) -> Outcomes {
    let values: Vec<Value> = values.collect();
    let mut chances = Outcomes::new();
    for &value in &values {
        *chances.entry(Some(value)).or_default() += 1.0 / values.len() as f64;
    }
    chances
}

/// The `score` of each throw of `count` dice.
fn throws(count: i128, faces: i128, score: impl Fn(&[i128]) -> i128) -> Outcomes {
    let count = count.max(0) as u32;
    let throw = |number: i128| (0..count).map(|die| number / faces.pow(die) % faces + 1).collect::<Vec<_>>();
    evenly((0..faces.pow(count)).map(|number| score(&throw(number)).into()))
}

pub fn is_true(value: Value) -> bool {
    value != Value::ZERO
}

fn truth(holds: bool) -> Value {
    i128::from(holds).into()
}

/// A value that is not looked at may be missing.
fn apply(name: &str, values: &[Option<Value>]) -> Outcomes {
    let value = match (name, values[0].map(is_true)) {
        (_, None) => None,
        ("if" | "?", Some(holds)) => values[if holds { 1 } else { 2 }],
        ("&&", Some(false)) | ("||", Some(true)) => values[0],
        ("&&" | "||", _) => values[1],
        ("and", Some(false)) | ("or", Some(true)) => values[0].map(is_true).map(truth),
        ("and" | "or", _) => values[1].map(is_true).map(truth),
        _ => match values.iter().copied().collect::<Option<Vec<_>>>() {
            Some(values) => return draw(name, &values).unwrap_or_else(|| [(compute(name, &values), 1.0)].into()),
            None => None,
        },
    };
    [(value, 1.0)].into()
}

/// `None` if the function is not a random one.
fn draw(name: &str, values: &[Value]) -> Option<Outcomes> {
    let whole = |index: usize| values[index].floor().to_integer();
    let a = values[0];
    Some(match name {
        "between" => evenly((whole(0)..=whole(0).max(whole(1))).map(Value::from)),
        "uniform" => evenly((0..=100).map(|step| a + (values[1] - a) * step / 100)),
        // The end is a number of halves, so quarters fall evenly into the whole numbers.
        "Math.randomInt" if is_true(a) => {
            let halves = (a.abs() * 2).to_integer();
            evenly((0..halves).map(|half| (a.signum() * (2 * half + 1) / 4).floor()))
        }
        "dice" => throws(whole(0), whole(1), |faces| faces.iter().sum()),
        "successes" => throws(whole(0), whole(1), |faces| {
            faces.iter().filter(|&&face| Value::from(face) >= values[2]).count() as i128
        }),
        "chance" if a > Value::ZERO && a < Value::ONE => {
            let chance = *a.numer() as f64 / *a.denom() as f64;
            [(Some(Value::ZERO), 1.0 - chance), (Some(Value::ONE), chance)].into()
        }
        _ => return None,
    })
}

fn compute(name: &str, values: &[Value]) -> Option<Value> {
    let a = values[0];
    let b = values[values.len() - 1];
    Some(match name {
        "/" | "%" if !is_true(b) => return None,
        "^" | "**" | "Math.pow" if !is_true(a) && b.is_negative() => return None,
        "+" => a + b,
        "-" => a - b,
        "*" => a * b,
        "/" => a / b,
        "%" => (a % b + b) % b,
        "^" | "**" | "Math.pow" => a.pow(b.to_integer() as i32),
        "<" => truth(a < b),
        "<=" => truth(a <= b),
        ">" => truth(a > b),
        ">=" => truth(a >= b),
        "==" | "===" => truth(a == b),
        "!=" | "!==" => truth(a != b),
        "not" | "!" => truth(!is_true(a)),
        "negate" => -a,
        "min" => a.min(b),
        "max" | "Math.max" => a.max(b),
        "clamp" => a.max(values[1]).min(b),
        "floor" => a.floor(),
        "ceil" | "Math.ceil" => a.ceil(),
        "round" => (a + Value::new(1, 2)).floor(),
        "abs" => a.abs(),
        "Math.trunc" => a.trunc(),
        "Math.sign" => a.signum(),
        "chance" => truth(a >= Value::ONE),
        "Math.randomInt" => a,
        _ => panic!("{name} is no function"),
    })
}
