//! The moves of a path, as they are typed.

use std::fmt;

use crate::support::error::{Error, Result};
use crate::support::words::quote;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Direction {
    Up,
    Down,
    Left,
    Right,
    /// By the stairs or the portal underfoot. Where that leads to several cells, the number says to which, from 1.
    Through(Option<usize>),
    /// Buys the offer with this number, from 1, at the shop underfoot.
    Buy(usize),
}

/// As a path is typed.
impl fmt::Display for Direction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Up => f.write_str("U"),
            Self::Down => f.write_str("D"),
            Self::Left => f.write_str("L"),
            Self::Right => f.write_str("R"),
            Self::Through(None) => f.write_str("T"),
            Self::Through(Some(number)) => write!(f, "T{number}"),
            Self::Buy(number) => write!(f, "B{number}"),
        }
    }
}

impl Direction {
    pub fn word(self) -> &'static str {
        match self {
            Self::Up => "up",
            Self::Down => "down",
            Self::Left => "left",
            Self::Right => "right",
            Self::Through(_) => "through",
            Self::Buy(_) => "buy",
        }
    }
}

/// Reads moves such as `RRDT2B1`. Letter case, spaces and commas do not matter.
pub fn parse(text: &str) -> Result<Vec<Direction>> {
    let mut letters = text.chars().filter(|&c| !c.is_whitespace() && c != ',').peekable();
    let mut directions = Vec::new();
    while let Some(letter) = letters.next() {
        let mut number = || {
            let digits: String = std::iter::from_fn(|| letters.next_if(char::is_ascii_digit)).collect();
            if digits.is_empty() { None } else { Some(digits.parse().unwrap_or(usize::MAX)) }
        };
        directions.push(match letter.to_ascii_uppercase() {
            'U' => Direction::Up,
            'D' => Direction::Down,
            'L' => Direction::Left,
            'R' => Direction::Right,
            'T' => Direction::Through(number()),
            'B' => match number() {
                Some(offer) => Direction::Buy(offer),
                None => return Err(Error::usage("`B` does not say what to buy").fix("write B1 for the first offer")),
            },
            _ => {
                let remedy = "write the path with U, D, L and R, such as RRDD, and T for stairs or a portal; B1 buys \
                              a shop's first offer";
                return Err(Error::usage(format!("{} is not a move", quote(&letter.to_string()))).fix(remedy));
            }
        });
    }
    Ok(directions)
}
