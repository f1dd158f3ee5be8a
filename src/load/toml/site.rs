//! A value of the tree together with its file, so that an error can point at it.

use serde::de::DeserializeOwned;

use super::source::Source;
use super::tree::Node;
use crate::support::error::{Error, Place, Result};

/// A value in a file, for errors to point at.
#[derive(Clone, Copy)]
pub struct Site<'a> {
    pub source: &'a Source,
    pub node: &'a Node,
}

impl<'a> Site<'a> {
    /// The value under `key`; if there is none, this table is the nearest thing to point at.
    pub fn get(self, key: &str) -> Self {
        Self { node: self.node.get(key).unwrap_or(self.node), ..self }
    }

    /// The value under `key`, if there is one.
    pub fn find(self, key: &str) -> Option<Self> {
        Some(Self { node: self.node.get(key)?, ..self })
    }

    /// The item at `index`, or else this list.
    pub fn item(self, index: usize) -> Self {
        Self { node: self.node.items().get(index).unwrap_or(self.node), ..self }
    }

    /// The value as it is spelt in the file.
    pub fn spelling(self) -> Option<&'a str> {
        self.source.text.get(self.node.span.clone()?)
    }

    pub fn place(self) -> Place {
        self.source.place(self.node.span.clone())
    }

    /// Points `error` at this value.
    pub fn blame(self, error: Error) -> Error {
        error.at(self.place())
    }

    pub fn error(self, cause: impl Into<String>) -> Error {
        self.blame(Error::invalid(cause))
    }

    /// An error that points at this value's key.
    pub fn key_error(self, cause: impl Into<String>) -> Error {
        Error::invalid(cause).at(self.source.place(self.node.key_span.clone().or(self.node.span.clone())))
    }

    pub fn read<T: DeserializeOwned>(self) -> Result<T> {
        T::deserialize(self.node).map_err(|mismatch| mismatch.error.at(self.source.place(mismatch.span)))
    }
}
