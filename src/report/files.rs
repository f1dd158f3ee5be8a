//! The files of a report. Nothing is replaced until all of them are whole, but a page that cannot be drawn does not
//! hold the others back.

use std::fs;
use std::io::{self, BufReader, BufWriter, Seek, Write};
use std::path::{Path, PathBuf};

use indexmap::IndexSet;
use tempfile::SpooledTempFile;

use super::{csv, html, json};
use crate::calibrate::Solved;
use crate::support::atomic::Staged;
use crate::support::error::{Error, Result, Warning, guarded};
use crate::support::words::list;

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
pub struct Fragment {
    csv: Vec<u8>,
    html: Option<Result<Box<html::Entry>>>,
    json: Vec<String>,
}

impl Fragment {
    pub fn new(solved: &Solved, formats: &[Format]) -> Self {
        let mut fragment = Self::default();
        for format in formats {
            match format {
                Format::Csv | Format::Json if solved.is_unswept => {}
                Format::Csv => fragment.csv = csv::lines(&solved.rows, false),
                Format::Html => fragment.html = Some(guarded(|| Ok(Box::new(html::Entry::new(solved))))),
                Format::Json => fragment.json = json::objects(&solved.rows),
            }
        }
        fragment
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
        Ok(Self {
            folder,
            formats: formats.iter().copied().collect(),
            csv: new_spool(folder),
            html: Ok(html::Page::default()),
            json: new_spool(folder),
            array: json::Array::default(),
        })
    }

    pub fn add(&mut self, fragment: Fragment) -> Result<()> {
        if let (Some(entry), Ok(page)) = (fragment.html, &mut self.html)
            && let Err(fault) = guarded(|| entry.map(|entry| page.add(*entry)))
        {
            self.html = Err(fault);
        }
        let failed = |error| Error::io("write into", self.folder, &error);
        self.csv.write_all(&fragment.csv).map_err(failed)?;
        self.array.extend(&mut self.json, &fragment.json).map_err(failed)
    }

    /// Replaces the files, and gives their paths. `warnings` are those of no one level.
    pub fn finish(mut self, warnings: &[Warning]) -> Result<Vec<PathBuf>> {
        let mut page = Ok(String::new());
        if self.formats.contains(&Format::Html) {
            page = guarded(|| Ok(self.html?.render(warnings)));
        }
        let mut staged = Vec::new();
        for format in &self.formats {
            let path = self.folder.join(format.file_name());
            let file = match (format, &page) {
                (Format::Html, Err(_)) => continue,
                (Format::Html, Ok(page)) => Staged::new(&path, |file| file.write_all(page.as_bytes())),
                (Format::Csv, _) => Staged::new(&path, |file| {
                    // The byte-order mark makes Excel read accents.
                    write!(file, "\u{feff}{}", csv::header())?;
                    copy_spool(&mut self.csv, file)
                }),
                (Format::Json, _) => Staged::new(&path, |file| {
                    copy_spool(&mut self.json, file)?;
                    std::mem::take(&mut self.array).close(file)
                }),
            };
            staged.push((path, file?));
        }
        let paths = commit_all(staged)?;
        if let Err(fault) = page {
            let path = self.folder.join(Format::Html.file_name());
            return Err(fault.about("the page could not be drawn, so this file alone was not written").in_file(&path));
        }
        Ok(paths)
    }
}

/// Replaces the files in turn, and gives their paths. If one fails, its error names those that are already new.
fn commit_all(staged: Vec<(PathBuf, Staged)>) -> Result<Vec<PathBuf>> {
    let mut replaced: Vec<PathBuf> = Vec::new();
    for (path, file) in staged {
        match file.commit() {
            Ok(()) => replaced.push(path),
            Err(error) if replaced.is_empty() => return Err(error.about("no report was changed")),
            Err(error) => {
                let names = list(replaced.iter().map(|path| path.display()));
                return Err(error.about(format!("the new results are in {names}, and in no other report")));
            }
        }
    }
    Ok(replaced)
}

/// Output that must wait for what goes before it. A long one spills into a file without a name, which no interruption
/// can leave behind.
pub type Spool = BufWriter<SpooledTempFile>;

pub fn new_spool(folder: &Path) -> Spool {
    BufWriter::with_capacity(1 << 16, tempfile::spooled_tempfile_in(4 << 20, folder))
}

pub fn copy_spool(spool: &mut Spool, out: &mut (impl Write + ?Sized)) -> io::Result<()> {
    spool.rewind()?;
    io::copy(&mut BufReader::with_capacity(1 << 18, spool.get_mut()), out)?;
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::calibrate::check::Checked;
    use crate::result::row::Row;
    use crate::support::error::{ErrorKind, Place};
    use crate::support::lint::Policy;

    #[test]
    fn a_failed_rename_says_which_reports_are_new() {
        for (blocked, says) in [("a.csv", "no report was changed"), ("b.html", "a.csv, and in no other report")] {
            let folder = tempfile::tempdir().unwrap();
            let mut staged = Vec::new();
            for name in ["a.csv", "b.html"] {
                let path = folder.path().join(name);
                let file = Staged::new(&path, |file| file.write_all(b"new")).unwrap();
                staged.push((path, file));
            }
            fs::create_dir(folder.path().join(blocked)).unwrap();
            let error = commit_all(staged).unwrap_err();
            assert_eq!(error.file(), Some(&*folder.path().join(blocked)));
            assert!(error.message().contains(says), "{error}");
        }
    }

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
            files.add(Fragment::new(&solved, &formats)).unwrap();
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
