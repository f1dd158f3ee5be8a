//! A file's text, and the places of values in it, for errors to point at.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use crate::support::error::{Excerpt, Place, Result};
use crate::text::workbook::SheetName;
use crate::text::{self, Encoding};

/// The text of a TOML file, a table or a level built in code. Copies share it.
#[derive(Clone, Debug)]
pub struct Source {
    pub path: PathBuf,
    /// If the file is a workbook, the sheet that `text` was exported from.
    pub sheet: Option<Arc<SheetName>>,
    pub text: Arc<String>,
    pub encoding: Encoding,
    /// Built for the first error: a file of many levels may have one in each.
    line_starts: Arc<OnceLock<Vec<usize>>>,
    /// Other files whose values are merged into this one's tree. Spans past the end of `text` lie in them, and each comes
    /// with the byte at which its spans start.
    annexes: Arc<Vec<(usize, Source)>>,
}

impl Source {
    pub fn read(path: &Path) -> Result<Self> {
        Self::decode(path, &text::read_bytes(path)?)
    }

    pub fn decode(path: &Path, bytes: &[u8]) -> Result<Self> {
        let (text, encoding) = text::decode(bytes).map_err(|error| error.in_file(path))?;
        let path = path.to_owned();
        Ok(Self {
            path,
            sheet: None,
            text: text.into(),
            encoding,
            line_starts: Arc::default(),
            annexes: Arc::default(),
        })
    }

    /// The `text` of one `sheet` of the workbook at `path`.
    pub fn of_sheet(path: &Path, sheet: SheetName, text: &str) -> Result<Self> {
        Ok(Self { sheet: Some(sheet.into()), ..Self::decode(path, text.as_bytes())? })
    }

    /// What all versions of this text have in common.
    pub fn identity(&self) -> (&Path, Option<&SheetName>) {
        (&self.path, self.sheet.as_deref())
    }

    /// The same file, as if it held `text`.
    pub fn with_text(&self, text: String) -> Self {
        Self { text: text.into(), line_starts: Arc::default(), annexes: Arc::default(), ..self.clone() }
    }

    /// Adds an annex, and gives the byte at which its spans start.
    pub fn annex(&mut self, file: Self) -> usize {
        let end = self.annexes.last().map_or(self.text.len(), |(start, last)| start + last.text.len());
        Arc::make_mut(&mut self.annexes).push((end + 1, file));
        end + 1
    }

    /// The file in which `span` lies, which is this one or an annex, and where it lies in that.
    pub fn resolve(&self, span: Range<usize>) -> (&Self, Range<usize>) {
        match self.annexes.iter().rfind(|(start, _)| *start <= span.start) {
            Some((start, file)) => (file, span.start - start..span.end - start),
            None => (self, span),
        }
    }

    /// The line on which `span` starts; without one, the file alone.
    pub fn line(&self, span: Option<&Range<usize>>) -> Place {
        let Some(span) = span else { return Place { file: Some(self.path.clone()), ..Place::default() } };
        let (file, span) = self.resolve(span.clone());
        Place { file: Some(file.path.clone()), line: Some(file.line_at(span.start)), excerpt: None }
    }

    /// The number of the line that holds this byte, from 1.
    fn line_at(&self, offset: usize) -> usize {
        let starts = self.line_starts.get_or_init(|| self.text.match_indices('\n').map(|(at, _)| at + 1).collect());
        1 + starts.partition_point(|&start| start <= offset)
    }

    /// The same, with an excerpt.
    pub fn place(&self, span: Option<Range<usize>>) -> Place {
        let line = self.line(span.as_ref());
        // What is made of an annex is not written there in the same words, so an excerpt would mislead.
        let own = span.filter(|span| span.start <= self.text.len() || self.annexes.is_empty());
        Place { excerpt: own.map(|span| Excerpt::new(&self.text, span)), ..line }
    }
}
