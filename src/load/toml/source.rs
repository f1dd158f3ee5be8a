//! A file's text, and places in it.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use serde::de::DeserializeOwned;

use super::{Node, Value, de};
use crate::error::{Error, Excerpt, Place, Result};
use crate::load::text::{self, Encoding};

/// The text of a TOML file, or of a level built in code.
#[derive(Debug)]
pub struct Source {
    pub path: PathBuf,
    pub text: String,
    pub encoding: Encoding,
    /// Built for the first error: a file of many levels may have one in each.
    line_starts: OnceLock<Vec<usize>>,
}

impl Source {
    pub fn read(path: &Path) -> Result<Self> {
        Self::decode(path, text::read_bytes(path)?)
    }

    pub fn decode(path: &Path, bytes: Vec<u8>) -> Result<Self> {
        let (text, encoding) = text::decode(bytes).map_err(|error| error.in_file(path))?;
        Ok(Self { path: path.to_owned(), text, encoding, line_starts: OnceLock::new() })
    }

    /// The place of the bytes `span`; without one, the file alone.
    pub fn place(&self, span: Option<Range<usize>>) -> Place {
        let line = |span: &Range<usize>| {
            let starts = || self.text.match_indices('\n').map(|(at, _)| at + 1).collect();
            1 + self.line_starts.get_or_init(starts).partition_point(|&start| start <= span.start)
        };
        Place {
            file: Some(self.path.clone()),
            line: span.as_ref().map(line),
            excerpt: span.map(|span| Excerpt::new(&self.text, span)),
        }
    }
}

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

    /// The item at `index`, or else this list.
    pub fn item(self, index: usize) -> Self {
        match &self.node.value {
            Value::List(items) => Self { node: items.get(index).unwrap_or(self.node), ..self },
            _ => self,
        }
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
        de::read(self)
    }
}
