//! The files of a report. Nothing is replaced until all of them are whole, but a page that cannot be drawn does not hold
//! the others back.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use indexmap::IndexSet;

use super::spool::{self, Spool, copy};
use super::{csv, html, json};
use crate::atomic::Staged;
use crate::calibrate::Solved;
use crate::error::{Error, Result, Warning, guarded};

/// A file format for reports.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[non_exhaustive]
pub enum Format {
    /// `difficulty.csv`, for spreadsheets and as a baseline.
    Csv,
    /// `difficulty.html`: one page with charts, for people.
    Html,
    /// `difficulty.json`, with the witnesses.
    Json,
}

impl Format {
    pub(crate) fn file_name(self) -> &'static str {
        match self {
            Self::Csv => "difficulty.csv",
            Self::Html => "difficulty.html",
            Self::Json => "difficulty.json",
        }
    }
}

/// One result's part of each file. It can be made on any thread, and is small.
#[derive(Default)]
pub struct Piece {
    csv: Vec<u8>,
    html: Option<Result<Box<html::Entry>>>,
    json: Vec<String>,
}

impl Piece {
    pub fn new(solved: &Solved, formats: &[Format]) -> Self {
        let mut piece = Self::default();
        for format in formats {
            match format {
                Format::Csv | Format::Json if solved.is_unswept => {}
                Format::Csv => piece.csv = csv::lines(&solved.rows, false),
                Format::Html => piece.html = Some(guarded(|| Ok(Box::new(html::Entry::new(solved))))),
                Format::Json => piece.json = json::objects(&solved.rows),
            }
        }
        piece
    }
}

pub struct Files<'a> {
    folder: &'a Path,
    formats: IndexSet<Format>,
    csv: Spool,
    /// The page, until drawing it fails.
    html: Result<html::Page>,
    json: Spool,
    array: json::Array,
}

impl<'a> Files<'a> {
    pub fn new(folder: &'a Path, formats: &[Format]) -> Result<Self> {
        fs::create_dir_all(folder).map_err(|error| Error::io("create", folder, &error))?;
        let formats = formats.iter().copied().collect();
        Ok(Self {
            folder,
            formats,
            csv: spool::new(folder),
            html: Ok(html::Page::default()),
            json: spool::new(folder),
            array: json::Array::default(),
        })
    }

    pub fn add(&mut self, piece: Piece) -> Result<()> {
        let Piece { csv, html, json } = piece;
        if let (Some(entry), Ok(page)) = (html, &mut self.html)
            && let Err(fault) = guarded(|| entry.map(|entry| page.add(*entry)))
        {
            self.html = Err(fault);
        }
        let added = self.csv.write_all(&csv).and_then(|()| self.array.extend(&mut self.json, &json));
        added.map_err(|error| Error::io("write into", self.folder, &error))
    }

    /// Replaces the files, and gives their paths. `warnings` are those of no one level.
    pub fn finish(mut self, warnings: &[Warning]) -> Result<Vec<PathBuf>> {
        let mut page = Ok(String::new());
        if self.formats.contains(&Format::Html) {
            page = guarded(|| Ok(self.html?.render(warnings)));
        }
        if page.is_err() {
            self.formats.shift_remove(&Format::Html);
        }
        let paths: Vec<PathBuf> = self.formats.iter().map(|format| self.folder.join(format.file_name())).collect();
        let stage = |(format, path): (&Format, &PathBuf)| {
            Staged::new(path, |file| match format {
                // The byte-order mark makes Excel read accents.
                Format::Csv => write!(file, "\u{feff}{}", csv::header()).and_then(|()| copy(&mut self.csv, file)),
                Format::Html => file.write_all(page.as_deref().unwrap_or_default().as_bytes()),
                Format::Json => copy(&mut self.json, file).and_then(|()| std::mem::take(&mut self.array).close(file)),
            })
        };
        let staged: Vec<Staged> = self.formats.iter().zip(&paths).map(stage).collect::<Result<_>>()?;
        staged.into_iter().try_for_each(Staged::commit)?;
        match page {
            Ok(_) => Ok(paths),
            Err(fault) => {
                let page = self.folder.join(Format::Html.file_name());
                Err(fault.about("the page could not be drawn, so this file alone was not written").in_file(&page))
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::calibrate::check::Checked;
    use crate::error::{ErrorKind, Place};
    use crate::lint::Policy;
    use crate::row::Row;

    /// The results of one level always have the same swept keys, and drawing them panics where they have not.
    #[test]
    fn a_fault_in_drawing_costs_only_the_page() {
        let folder = tempfile::tempdir().unwrap();
        let formats = [Format::Html, Format::Csv, Format::Json];
        let mut files = Files::new(folder.path(), &formats).unwrap();
        for keys in [&["lives", "energy"][..], &["lives"]] {
            let row = Row { level: "cellar".into(), ..Row::default() };
            let solved = Solved {
                checked: vec![Checked::new(&row, Place::default(), Policy::default())],
                rows: vec![row],
                settings: keys.iter().map(|&key| (key.to_owned(), "1".to_owned())).collect(),
                ..Solved::default()
            };
            files.add(Piece::new(&solved, &formats)).unwrap();
        }
        let error = files.finish(&[]).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Internal);
        assert!(error.to_string().contains("difficulty.html: the page could not be drawn"), "{error}");
        let read = |format: Format| fs::read_to_string(folder.path().join(format.file_name()));
        assert_eq!(read(Format::Csv).unwrap().matches("cellar").count(), 2);
        assert_eq!(read(Format::Json).unwrap().matches("cellar").count(), 2);
        assert!(read(Format::Html).is_err());
    }
}
