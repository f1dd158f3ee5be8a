//! A formula as a tree.

use std::collections::BTreeMap;
use std::ops::Range;

use super::dice::Dice;
use crate::error::Error;

pub type Number = num_rational::Ratio<i128>;

#[derive(Clone, Debug)]
pub enum Stat {
    Number(Number),
    Dice(Dice),
}

pub type Stats = BTreeMap<String, Stat>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    /// `a`.
    Striker,
    /// `b`.
    Target,
}

#[derive(Debug)]
pub struct Formula {
    /// Its key in `[combat]`.
    pub key: &'static str,
    pub mentions: Vec<Mention>,
    /// Where it first names `roll`.
    pub roll: Option<Range<usize>>,
    pub(super) root: Term,
}

/// A stat that a formula names.
#[derive(Debug)]
pub struct Mention {
    pub side: Side,
    /// In lower case.
    pub stat: String,
    pub span: Range<usize>,
}

/// An error at some bytes of the formula with this `key`.
#[derive(Debug)]
pub struct Fault {
    pub key: &'static str,
    pub span: Range<usize>,
    pub error: Error,
}

#[derive(Debug)]
pub(super) struct Term {
    pub form: Form,
    pub span: Range<usize>,
    pub has_roll: bool,
}

#[derive(Debug)]
pub(super) enum Form {
    Literal(Stat),
    Stat(Side, String),
    Roll,
    /// The first term, and then each operator with its term, from left to right.
    Arithmetic(Box<Term>, Vec<(Operator, Term)>),
    /// `a < b < c` is `a < b and b < c`, with `b` rolled once.
    Comparison(Box<Term>, Vec<(Operator, Term)>),
    Call(Function, Vec<Term>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Less,
    AtMost,
    Greater,
    AtLeast,
    Equal,
    Unequal,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Function {
    Negate,
    Not,
    And,
    Or,
    Min,
    Max,
    Floor,
    Ceil,
    If,
    Between,
}
