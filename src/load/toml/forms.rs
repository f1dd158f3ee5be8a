//! The shapes that single values take. Each has a visitor, since serde's `untagged` loses places and causes.

use std::fmt;
use std::marker::PhantomData;

use serde::de::value::{I64Deserializer, MapAccessDeserializer, SeqAccessDeserializer, StrDeserializer};
use serde::de::{Deserialize, Deserializer, Error, IgnoredAny, MapAccess, SeqAccess, Unexpected, Visitor};

use crate::text::numbers;

/// Any value.
#[derive(Debug)]
pub struct Anything;

/// A whole number within limits.
#[derive(Clone, Copy, Debug)]
pub struct Whole<const MIN: i64, const MAX: i64>(pub i64);

/// A finite number that is not negative.
#[derive(Clone, Copy, Debug)]
pub struct Number(pub f64);

/// A whole number or some text.
#[derive(Debug)]
pub enum Word {
    Number(i64),
    /// Boxed twice to keep a map's cells small.
    #[expect(clippy::box_collection)]
    Text(Box<String>),
}

/// A whole number, a name, or a table that says more.
#[derive(Debug)]
pub enum Shorthand<T> {
    Word(Word),
    Table(Box<T>),
}

/// A list, or its only item alone.
#[derive(Debug)]
pub struct OneOrMany<T>(pub Vec<T>);

/// A list of exactly two.
#[derive(Clone, Copy, Debug)]
pub struct Pair<T>(pub T, pub T);

/// A map in the level's own file.
#[derive(Debug)]
pub enum Matrix {
    Picture(String),
    Rows(Vec<Vec<Word>>),
}

/// Implements `Deserialize` through a visitor with the given methods.
macro_rules! visit {
    ([$($generics:tt)*] $type:ty, $method:ident, |$f:ident| $expecting:expr, $($methods:item)*) => {
        impl<'de, $($generics)*> Deserialize<'de> for $type {
            #[inline]
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                deserializer.$method(Form::<Self>(PhantomData))
            }
        }

        impl<'de, $($generics)*> Visitor<'de> for Form<$type> {
            type Value = $type;

            fn expecting(&self, $f: &mut fmt::Formatter<'_>) -> fmt::Result {
                $expecting
            }

            $(#[inline] $methods)*
        }
    };
}

struct Form<T>(PhantomData<T>);

impl<'de> Deserialize<'de> for Anything {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        IgnoredAny::deserialize(deserializer).map(|_| Self)
    }
}

visit! {
    [const MIN: i64, const MAX: i64] Whole<MIN, MAX>, deserialize_i64,
    |f| write!(f, "a whole number of at least {MIN}, up to the limit of {MAX}"),
    fn visit_i64<E: Error>(self, number: i64) -> Result<Self::Value, E> {
        if (MIN..=MAX).contains(&number) { Ok(Whole(number)) } else { Err(E::invalid_value(Unexpected::Signed(number), &self)) }
    }
}

visit! {
    [] Number, deserialize_f64, |f| f.write_str("a number from 0 up, such as 0.75"),
    fn visit_i64<E: Error>(self, number: i64) -> Result<Number, E> {
        self.visit_f64(number as f64)
    }
    fn visit_f64<E: Error>(self, number: f64) -> Result<Number, E> {
        if number.is_finite() && number >= 0.0 { Ok(Number(number)) } else { Err(E::invalid_value(Unexpected::Float(number), &self)) }
    }
}

visit! {
    [] Word, deserialize_any, |f| f.write_str("a whole number, or text in \"quotes\""),
    fn visit_i64<E: Error>(self, number: i64) -> Result<Word, E> {
        Ok(Word::Number(number))
    }
    fn visit_str<E: Error>(self, text: &str) -> Result<Word, E> {
        Ok(Word::Text(Box::new(text.to_owned())))
    }
}

visit! {
    [T: Deserialize<'de>] Shorthand<T>, deserialize_any,
    |f| f.write_str("a whole number, a name in \"quotes\", or a table such as { damage = \"2d6\" }"),
    fn visit_i64<E: Error>(self, number: i64) -> Result<Self::Value, E> {
        Ok(Shorthand::Word(Word::Number(number)))
    }
    fn visit_str<E: Error>(self, text: &str) -> Result<Self::Value, E> {
        Word::deserialize(StrDeserializer::new(text)).map(Shorthand::Word)
    }
    fn visit_map<A: MapAccess<'de>>(self, entries: A) -> Result<Self::Value, A::Error> {
        Box::deserialize(MapAccessDeserializer::new(entries)).map(Shorthand::Table)
    }
}

visit! {
    [T: Deserialize<'de>] OneOrMany<T>, deserialize_any, |f| f.write_str("a whole number, a name, or a list in [brackets]"),
    fn visit_i64<E: Error>(self, number: i64) -> Result<Self::Value, E> {
        Ok(OneOrMany(vec![T::deserialize(I64Deserializer::new(number))?]))
    }
    fn visit_str<E: Error>(self, text: &str) -> Result<Self::Value, E> {
        let as_text = T::deserialize(StrDeserializer::new(text));
        match numbers::whole(text) {
            Some(number) if as_text.is_err() => self.visit_i64(number),
            _ => Ok(OneOrMany(vec![as_text?])),
        }
    }
    fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<Self::Value, A::Error> {
        Vec::deserialize(SeqAccessDeserializer::new(items)).map(OneOrMany)
    }
}

visit! {
    [T: Deserialize<'de>] Pair<T>, deserialize_seq, |f| f.write_str("a list of two numbers, such as [0, 1]"),
    fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<Self::Value, A::Error> {
        match <[T; 2]>::try_from(Vec::deserialize(SeqAccessDeserializer::new(items))?) {
            Ok([first, second]) => Ok(Pair(first, second)),
            Err(items) => Err(Error::invalid_value(Unexpected::Other(&format!("a list of {}", items.len())), &self)),
        }
    }
}

visit! {
    [] Matrix, deserialize_any, |f| f.write_str("a list of rows such as [[0, -2], [3, 0]], or a picture in '''"),
    fn visit_str<E: Error>(self, text: &str) -> Result<Matrix, E> {
        Ok(Matrix::Picture(text.to_owned()))
    }
    fn visit_seq<A: SeqAccess<'de>>(self, rows: A) -> Result<Matrix, A::Error> {
        Vec::deserialize(SeqAccessDeserializer::new(rows)).map(Matrix::Rows)
    }
}

impl Word {
    /// The number, whether or not it is in quotes.
    pub fn number(&self) -> Option<i64> {
        match self {
            Self::Number(number) => Some(*number),
            Self::Text(text) => numbers::whole(text),
        }
    }
}

impl fmt::Display for Word {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => number.fmt(f),
            Self::Text(text) => text.fmt(f),
        }
    }
}
