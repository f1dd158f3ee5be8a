//! Formulas, read from their text. The tests divide only by powers of two, so floating point is exact.

use serde::Deserialize;

#[derive(Debug, Deserialize)]
#[serde(from = "toml::Value")]
pub enum Formula {
    Number(f64),
    Term(Term),
    Apply(Operator, Vec<Formula>),
}

/// What a formula asks of the battle.
#[derive(Debug)]
pub enum Term {
    Die(usize),
    Roll,
    Dealt,
    Taken,
    Rank,
    Round,
    Allies,
    Enemies,
    Action(String),
    A(String),
    B(String),
}

#[derive(Debug)]
pub enum Operator {
    If,
    Not,
    Binary(fn(f64, f64) -> f64),
}

/// The infix operators, the loosest first.
const PRECEDENCE: [&[&str]; 5] =
    [&["or"], &["and"], &["<", "<=", ">", ">=", "==", "!="], &["+", "-"], &["*", "/", "%"]];
const COMPARISONS: usize = 2;

fn operator(name: &str) -> Operator {
    Operator::Binary(match name {
        "if" => return Operator::If,
        "not" => return Operator::Not,
        "or" => |a, b| f64::from(a != 0.0 || b != 0.0),
        "and" => |a, b| f64::from(a != 0.0 && b != 0.0),
        "<" => |a, b| f64::from(a < b),
        "<=" => |a, b| f64::from(a <= b),
        ">" => |a, b| f64::from(a > b),
        ">=" => |a, b| f64::from(a >= b),
        "==" => |a, b| f64::from(a - b == 0.0),
        "!=" => |a, b| f64::from(a - b != 0.0),
        "+" => |a, b| a + b,
        "-" => |a, b| a - b,
        "*" => |a, b| a * b,
        "/" => |a, b| a / b,
        "%" => f64::rem_euclid,
        "min" => f64::min,
        "max" => f64::max,
        _ => panic!("unknown operator {name}"),
    })
}

impl Formula {
    pub fn value(&self, ask: &mut impl FnMut(&Term) -> f64) -> f64 {
        match self {
            Self::Number(number) => *number,
            Self::Term(term) => ask(term),
            Self::Apply(Operator::If, parts) => {
                let branch = if parts[0].value(ask) == 0.0 { 2 } else { 1 };
                parts[branch].value(ask)
            }
            Self::Apply(Operator::Not, parts) => f64::from(parts[0].value(ask) == 0.0),
            Self::Apply(Operator::Binary(apply), parts) => apply(parts[0].value(ask), parts[1].value(ask)),
        }
    }
}

impl From<toml::Value> for Formula {
    fn from(value: toml::Value) -> Self {
        let text = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
        let spaced = text.replace('(', " ( ").replace(')', " ) ").replace(',', " , ").replace('-', " - ");
        let mut parser = Parser { words: spaced.split_whitespace().rev().collect() };
        let formula = parser.infix(0);
        assert!(parser.words.is_empty(), "cannot read {text}");
        formula
    }
}

struct Parser<'a> {
    /// The next word is the last.
    words: Vec<&'a str>,
}

impl<'a> Parser<'a> {
    fn take(&mut self, wanted: &[&str]) -> Option<&'a str> {
        self.words.pop_if(|word| wanted.contains(word))
    }

    fn infix(&mut self, level: usize) -> Formula {
        if level == PRECEDENCE.len() {
            return self.atom();
        }
        if level == COMPARISONS && self.take(&["not"]).is_some() {
            return Formula::Apply(Operator::Not, vec![self.infix(level)]);
        }
        let mut formula = self.infix(level + 1);
        while let Some(name) = self.take(PRECEDENCE[level]) {
            formula = Formula::Apply(operator(name), vec![formula, self.infix(level + 1)]);
        }
        formula
    }

    /// Reads what follows an opening bracket.
    fn list(&mut self) -> Vec<Formula> {
        let mut parts = vec![self.infix(0)];
        while self.take(&[","]).is_some() {
            parts.push(self.infix(0));
        }
        self.take(&[")"]).unwrap();
        parts
    }

    fn atom(&mut self) -> Formula {
        match self.words.pop().unwrap() {
            "(" => self.list().remove(0),
            "-" => Formula::Apply(operator("-"), vec![Formula::Number(0.0), self.atom()]),
            "true" => Formula::Number(1.0),
            "false" => Formula::Number(0.0),
            name if self.take(&["("]).is_some() => Formula::Apply(operator(name), self.list()),
            word => word.parse().map_or_else(|_| Formula::Term(term(word)), Formula::Number),
        }
    }
}

fn term(word: &str) -> Term {
    match word.split_once('.').unwrap_or(("", word)) {
        ("a", name) => Term::A(name.to_owned()),
        ("b", name) => Term::B(name.to_owned()),
        ("action", name) => Term::Action(name.to_owned()),
        ("fight", "round") => Term::Round,
        ("fight", "allies") => Term::Allies,
        ("fight", "enemies") => Term::Enemies,
        ("", "roll") => Term::Roll,
        ("", "dealt") => Term::Dealt,
        ("", "taken") => Term::Taken,
        ("", "rank") => Term::Rank,
        _ => Term::Die(word.strip_prefix('d').unwrap().parse().unwrap()),
    }
}
