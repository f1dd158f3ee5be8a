//! Serde over the tree. It words errors for designers, points them into the file, and takes `"30"` or `30.0` for 30.

use std::fmt;
use std::ops::Range;

use serde::de::value::{I64Deserializer, StrDeserializer};
use serde::de::{self, DeserializeOwned, DeserializeSeed, Expected, MapAccess, SeqAccess, Unexpected, Visitor};
use serde::forward_to_deserialize_any;

use super::tree::{Node, Value};
use crate::support::error::{Error, Result};
use crate::support::words::{clip, plain_key, quote, suggest};
use crate::text::numbers;

/// The keys of a struct. Serde tells them only when it refuses a key, so it is given one that no struct has.
pub fn field_names<T: DeserializeOwned>() -> &'static [&'static str] {
    let stranger = Node::new(Value::Table(vec![(String::new(), Node::from(0))]));
    T::deserialize(&stranger).err().map_or(&[], |mismatch| mismatch.fields)
}

/// An error on its way out of the tree: the innermost value gives it a place, and the innermost key a subject.
#[derive(Debug)]
pub struct Mismatch {
    pub error: Error,
    pub span: Option<Range<usize>>,
    is_placed: bool,
    has_subject: bool,
    fields: &'static [&'static str],
}

impl Mismatch {
    fn new(error: Error, has_subject: bool) -> Self {
        Self { error, span: None, is_placed: false, has_subject, fields: &[] }
    }

    fn at(self, span: Option<&Range<usize>>) -> Self {
        if self.is_placed { self } else { Self { span: span.cloned(), is_placed: true, ..self } }
    }

    fn under(self, key: &str) -> Self {
        if self.has_subject { self } else { Self { error: self.error.about(quote(key)), has_subject: true, ..self } }
    }
}

fn describe(found: Unexpected<'_>) -> String {
    match found {
        Unexpected::Signed(number) if number.unsigned_abs() >= i64::MAX as u64 => "a number this large".to_owned(),
        Unexpected::Signed(number) => format!("the number {number}"),
        Unexpected::Float(number) => format!("the number {number:?}"),
        Unexpected::Str(text) => format!("the text \"{}\"", clip(text, 40)),
        Unexpected::Bool(flag) => flag.to_string(),
        Unexpected::Seq => "a list".to_owned(),
        Unexpected::Map => "a table".to_owned(),
        other => other.to_string(),
    }
}

impl de::Error for Mismatch {
    fn custom<T: fmt::Display>(cause: T) -> Self {
        Self::new(Error::invalid(cause.to_string()), false)
    }

    fn invalid_type(found: Unexpected<'_>, wanted: &dyn Expected) -> Self {
        let wanted = match wanted.to_string() {
            wanted if wanted == "a sequence" => "a list, in [brackets]".to_owned(),
            wanted if wanted == "a boolean" => "true or false".to_owned(),
            wanted if wanted == "a string" => "text, in \"quotes\"".to_owned(),
            wanted if wanted == "a map" || wanted.starts_with("struct ") => "a table: { key = value }".to_owned(),
            wanted => wanted,
        };
        Self::new(
            Error::invalid(format!("{} is not allowed here", describe(found))).fix(format!("write {wanted}")),
            false,
        )
    }

    fn invalid_value(found: Unexpected<'_>, wanted: &dyn Expected) -> Self {
        Self::invalid_type(found, wanted)
    }

    fn unknown_variant(found: &str, wanted: &'static [&'static str]) -> Self {
        let error = Error::invalid(format!("{} is not one of the choices", quote(found)));
        Self::new(error.or_fix(suggest(found, wanted.iter().copied())), false)
    }

    fn unknown_field(key: &str, fields: &'static [&'static str]) -> Self {
        let error = Error::invalid(format!("unknown key {}", quote(key))).or_fix(suggest(key, fields.iter().copied()));
        Self { fields, ..Self::new(error, true) }
    }

    fn missing_field(key: &'static str) -> Self {
        Self::new(Error::invalid(format!("`{key}` is missing")).fix(format!("add `{key} = …`")), true)
    }
}

impl fmt::Display for Mismatch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.error.fmt(f)
    }
}

impl std::error::Error for Mismatch {}

impl Node {
    fn visit<'de, V: Visitor<'de>>(&self, visitor: V) -> Result<V::Value, Mismatch> {
        match &self.value {
            Value::Integer(number) => visitor.visit_i64(*number),
            // From 2^53 up, a double may no longer be the number that was typed.
            Value::Float(number) if number.fract() == 0.0 && number.abs() < 2_f64.powi(53) => {
                visitor.visit_i64(*number as i64)
            }
            Value::Float(number) => visitor.visit_f64(*number),
            Value::Text(text) => visitor.visit_str(text),
            Value::Flag(flag) => visitor.visit_bool(*flag),
            Value::Date(_) => Err(de::Error::invalid_type(Unexpected::Other("a date"), &visitor)),
            Value::List(items) => visitor.visit_seq(Items(items.iter())),
            Value::Numbers(numbers) => {
                visitor.visit_seq(Items(numbers.iter().map(|&number| I64Deserializer::new(number.into()))))
            }
            Value::Table(entries) => visitor.visit_map(Entries { entries, has_names: false }),
        }
        .map_err(|mismatch| mismatch.at(self.span.as_ref()))
    }

    /// Visits `value` as if it stood here.
    fn visit_as<'de, V: Visitor<'de>>(&self, value: Option<Value>, visitor: V) -> Result<V::Value, Mismatch> {
        match value {
            Some(value) => Self { value, span: self.span.clone(), key_span: None }.visit(visitor),
            None => self.visit(visitor),
        }
    }
}

impl<'de> de::Deserializer<'de> for &Node {
    type Error = Mismatch;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mismatch> {
        self.visit(visitor)
    }

    fn deserialize_i64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mismatch> {
        self.visit_as(self.text().and_then(numbers::whole).map(Value::Integer), visitor)
    }

    fn deserialize_f64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mismatch> {
        self.visit_as(self.text().and_then(|text| text.trim().parse().ok()).map(Value::Float), visitor)
    }

    fn deserialize_string<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mismatch> {
        let number = if let Value::Integer(number) = self.value { Some(number) } else { None };
        self.visit_as(number.map(|number| Value::Text(number.to_string())), visitor)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mismatch> {
        visitor.visit_some(self)
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mismatch> {
        visitor.visit_unit()
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mismatch> {
        match &self.value {
            Value::Table(entries) => visitor.visit_map(Entries { entries, has_names: true }),
            _ => self.visit(visitor),
        }
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        _: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Mismatch> {
        // Serde would fill a struct from a list, field by field.
        if matches!(self.value, Value::List(_) | Value::Numbers(_)) {
            return Err(<Mismatch as de::Error>::invalid_type(Unexpected::Seq, &visitor).at(self.span.as_ref()));
        }
        self.visit(visitor)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        choices: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Mismatch> {
        let text = <String as de::Deserialize>::deserialize(self)?;
        let choice = choices.iter().find(|choice| plain_key(choice) == plain_key(&text));
        let choice = StrDeserializer::<Mismatch>::new(choice.copied().unwrap_or(&text));
        visitor.visit_enum(choice).map_err(|mismatch| mismatch.at(self.span.as_ref()))
    }

    forward_to_deserialize_any! {
        bool i8 i16 i32 u8 u16 u32 u64 f32 char str bytes byte_buf unit unit_struct newtype_struct seq tuple
        tuple_struct identifier
    }
}

struct Items<I>(I);

impl<'de, I: ExactSizeIterator<Item: de::Deserializer<'de, Error = Mismatch>>> SeqAccess<'de> for Items<I> {
    type Error = Mismatch;

    #[inline]
    fn next_element_seed<T: DeserializeSeed<'de>>(&mut self, seed: T) -> Result<Option<T::Value>, Mismatch> {
        self.0.next().map(|item| seed.deserialize(item)).transpose()
    }

    fn size_hint(&self) -> Option<usize> {
        Some(self.0.len())
    }
}

struct Entries<'a> {
    entries: &'a [(String, Node)],
    /// Whether the keys are the designer's own names, and not calibra's words, which may be spelt loosely.
    has_names: bool,
}

impl<'de> MapAccess<'de> for Entries<'_> {
    type Error = Mismatch;

    fn next_key_seed<K: DeserializeSeed<'de>>(&mut self, seed: K) -> Result<Option<K::Value>, Mismatch> {
        let Some((key, node)) = self.entries.first() else { return Ok(None) };
        let key = if self.has_names { key.into() } else { plain_key(key) };
        if !self.has_names
            && let Some((_, twin)) = self.entries[1..].iter().find(|(other, _)| plain_key(other) == key)
        {
            let error = Error::invalid(format!("{} is given twice", quote(&key)));
            return Err(Mismatch::new(error.fix("keep one"), true).at(twin.key_span.as_ref()));
        }
        seed.deserialize(StrDeserializer::<Mismatch>::new(&key))
            .map(Some)
            .map_err(|mismatch| mismatch.at(node.key_span.as_ref()))
    }

    fn next_value_seed<V: DeserializeSeed<'de>>(&mut self, seed: V) -> Result<V::Value, Mismatch> {
        let (key, node) = self.entries.split_off_first().expect("serde asks for a key before its value");
        seed.deserialize(node).map_err(|mismatch| mismatch.at(node.span.as_ref()).under(key))
    }
}
