//! A formula as a tree of terms, and the stats that it is worked out with.

use std::collections::BTreeMap;
use std::hash::{Hash, Hasher};
use std::iter::once;
use std::ops::Range;
use std::sync::Arc;

use super::dice::Dice;
use crate::support::error::Error;

/// The values of formulas are exact fractions.
pub type Rational = num_rational::Ratio<i128>;

#[derive(Clone, Debug)]
pub enum Stat {
    Number(Rational),
    /// They are rolled afresh at each mention.
    Dice(Dice),
    /// The values of another formula that stands in for the stat, with their chances. One is drawn at each mention.
    Derived(Arc<[(Rational, f64)]>),
}

impl Hash for Stat {
    fn hash<H: Hasher>(&self, state: &mut H) {
        std::mem::discriminant(self).hash(state);
        match self {
            Self::Number(number) => number.hash(state),
            Self::Dice(dice) => dice.hash(state),
            Self::Derived(outcomes) => {
                for (value, chance) in outcomes.iter() {
                    (value, chance.to_bits()).hash(state);
                }
            }
        }
    }
}

/// Where a formula is used, which decides what it may name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    /// The stats of two fighters, but for `hp`.
    Fight,
    /// `bought`, in the price of a shop's offer.
    Price,
    /// All their stats, `action.STAT`, `fight.round`, `fight.allies`, `fight.enemies`, `rank`, `dealt` and `taken`.
    Battle,
    /// `units.NAME` and `bought`.
    Economy,
}

/// A fighter's stats, by their names in lower case.
pub type Stats = BTreeMap<String, Stat>;

/// One of the two fighters that a formula speaks of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Combatant {
    /// Formulas call this one `a`.
    Striker,
    /// Formulas call this one `b`.
    Target,
}

#[derive(Debug)]
pub struct Formula {
    /// Its key in `[combat]`.
    pub key: &'static str,
    pub mentions: Vec<Mention>,
    pub variables: Vec<Variable>,
    /// The bytes where it first names `roll`, if it does.
    pub roll: Option<Range<usize>>,
    pub(super) text: String,
    pub(super) root: Term,
}

/// A stat that a formula names.
#[derive(Debug)]
pub struct Mention {
    pub owner: Combatant,
    /// In lower case.
    pub stat: String,
    pub span: Range<usize>,
}

/// Something that a formula names and that belongs to neither fighter, such as `fight.round`.
#[derive(Debug)]
pub struct Variable {
    /// The whole word, in lower case.
    pub name: String,
    pub span: Range<usize>,
}

/// An error at some bytes of the formula with this `key`.
#[derive(Debug)]
pub struct Fault {
    pub key: &'static str,
    pub span: Range<usize>,
    pub error: Error,
}

impl Formula {
    /// Points `error` at the whole formula.
    pub fn fault(&self, error: Error) -> Fault {
        Fault { key: self.key, span: self.root.span.clone(), error }
    }

    /// Where it names stats of `owner`.
    pub fn mentions_of(&self, owner: Combatant) -> impl Iterator<Item = &Mention> {
        self.mentions.iter().filter(move |mention| mention.owner == owner)
    }

    /// The bytes of its first term that is random by itself, such as `d6` or `between(1, 3)`. Stats and `roll` do not
    /// count, whatever they hold.
    pub fn rolls_dice(&self) -> Option<Range<usize>> {
        self.root.find(&|term| term.form.is_random()).map(|term| term.span.clone())
    }
}

#[derive(Debug)]
pub(super) struct Term {
    pub form: Form,
    /// Its bytes in the formula's text.
    pub span: Range<usize>,
    /// Whether `roll` is anywhere in it.
    pub has_roll: bool,
}

#[derive(Debug)]
pub(super) enum Form {
    Literal(Stat),
    Stat(Combatant, String),
    Variable(String),
    Roll,
    /// The first term, and then each operator with its term, from left to right.
    Arithmetic(Box<Term>, Vec<(Operator, Term)>),
    /// `a < b < c` is `a < b and b < c`, with `b` rolled once.
    Comparison(Box<Term>, Vec<(Relation, Term)>),
    Call(Function, Vec<Term>),
}

impl Term {
    /// The first term that is `wanted`: this one, or one inside it.
    pub fn find(&self, wanted: &impl Fn(&Self) -> bool) -> Option<&Self> {
        if wanted(self) {
            return Some(self);
        }
        self.form.parts().into_iter().find_map(|part| part.find(wanted))
    }
}

impl Form {
    /// The terms directly inside it, from left to right.
    pub fn parts(&self) -> Vec<&Term> {
        match self {
            Self::Literal(_) | Self::Stat(..) | Self::Variable(_) | Self::Roll => Vec::new(),
            Self::Arithmetic(first, rest) => once(&**first).chain(rest.iter().map(|(_, term)| term)).collect(),
            Self::Comparison(first, rest) => once(&**first).chain(rest.iter().map(|(_, term)| term)).collect(),
            Self::Call(_, terms) => terms.iter().collect(),
        }
    }

    pub fn has_roll(&self) -> bool {
        matches!(self, Self::Roll) || self.parts().iter().any(|part| part.has_roll)
    }

    /// Whether it is random even if its parts are not.
    pub fn is_random(&self) -> bool {
        use Function::{Between, Chance, Dice, RandomInt, Scatter, Successes, Uniform};
        matches!(
            self,
            Self::Literal(Stat::Dice(_) | Stat::Derived(_))
                | Self::Call(Between | Chance | Uniform | Scatter | RandomInt | Dice | Successes, _)
        )
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Power,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Relation {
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
    /// `&&`: the first value that is 0, or else the last.
    AndThen,
    /// `||`: the first value that is not 0, or else the last.
    OrElse,
    If,
    Min,
    Max,
    Clamp,
    Floor,
    Ceil,
    Round,
    Trunc,
    Abs,
    Sign,
    Sqrt,
    Pow,
    Between,
    Chance,
    Uniform,
    Scatter,
    RandomInt,
    Dice,
    Successes,
    DiceOf,
}
