//! A file's text, and the places of values in it, for errors to point at.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use serde::de::DeserializeOwned;

use super::tree::Node;
use crate::support::error::{Error, Excerpt, Place, Result};
use crate::text::{self, Encoding};

/// The text of a TOML file, a table or a level built in code. Copies share it.
#[derive(Clone, Debug)]
pub struct Source {
    pub path: PathBuf,
    pub text: Arc<String>,
    pub encoding: Encoding,
    /// Built for the first error: a file of many levels may have one in each.
    line_starts: Arc<OnceLock<Vec<usize>>>,
}

impl Source {
    pub fn read(path: &Path) -> Result<Self> {
        Self::decode(path, &text::read_bytes(path)?)
    }

    pub fn decode(path: &Path, bytes: &[u8]) -> Result<Self> {
        let (text, encoding) = text::decode(bytes).map_err(|error| error.in_file(path))?;
        Ok(Self { path: path.to_owned(), text: text.into(), encoding, line_starts: Arc::default() })
    }

    /// The same file, as if it held `text`.
    pub fn with_text(&self, text: String) -> Self {
        Self { text: text.into(), line_starts: Arc::default(), ..self.clone() }
    }

    /// The line on which `span` starts; without one, the file alone.
    pub fn line(&self, span: Option<&Range<usize>>) -> Place {
        Place { file: Some(self.path.clone()), line: span.map(|span| self.line_at(span.start)), excerpt: None }
    }

    /// The number of the line that holds this byte, from 1.
    fn line_at(&self, offset: usize) -> usize {
        let starts = self.line_starts.get_or_init(|| self.text.match_indices('\n').map(|(at, _)| at + 1).collect());
        1 + starts.partition_point(|&start| start <= offset)
    }

    /// The same, with an excerpt.
    pub fn place(&self, span: Option<Range<usize>>) -> Place {
        let line = self.line(span.as_ref());
        Place { excerpt: span.map(|span| Excerpt::new(&self.text, span)), ..line }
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
