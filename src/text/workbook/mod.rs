//! One sheet of a workbook, as the CSV that a spreadsheet would export.
//!
//! All that reads sheets then reads this text, so a workbook gives what its export gives. Each row is one line, and the
//! first cell is `A1`, so a line and a column name a cell.

mod grid;
mod size;

use std::fmt::{self, Display};
use std::io::{BufReader, Cursor, Read};
use std::path::{Path, PathBuf};

use calamine::{Data, Ods, Range, Reader, SheetType, SheetVisible, Xls, XlsError, XlsOptions, Xlsx};
use quick_xml::events::Event;
use zip::ZipArchive;

use self::grid::Grid;
use super::disk;
use crate::support::error::{Error, Result};
use crate::support::limits;
use crate::support::paths::composed;
use crate::support::words::{clip, quote, suggest};

const ENDINGS: [&str; 4] = ["xlsx", "xlsm", "xls", "ods"];
/// How an `.xlsx` or an `.ods` starts, and how an `.xls` does.
const ZIP_SIGNATURE: &[u8] = b"PK\x03\x04";
const XLS_SIGNATURE: &[u8] = b"\xd0\xcf\x11\xe0";
/// Stands in a cell whose formula has no stored value.
const UNCALCULATED: &str = "#UNCALCULATED";

/// Which sheet of its workbook some text is.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct SheetName {
    name: String,
    /// Whether it is the one that is read when none is named.
    is_first: bool,
}

impl SheetName {
    /// Whether it is what a path asks for, with `wanted` after its `#` or with nothing.
    pub fn is(&self, wanted: Option<&str>) -> bool {
        let plain = |name: &str| composed(name.trim()).to_lowercase();
        wanted.map_or(self.is_first, |wanted| plain(wanted) == plain(&self.name))
    }

    /// Names a cell of it as a spreadsheet does. Lines count from 1, and columns from 0.
    pub fn cell(&self, line: usize, column: usize) -> String {
        format!("{self}, cell {}", address(line, column))
    }
}

impl Display for SheetName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "sheet {}", quote(&self.name))
    }
}

/// A cell as a spreadsheet names it, such as `B3`.
pub fn address(line: usize, column: usize) -> String {
    let mut letters = String::new();
    let mut rest = column + 1;
    while rest > 0 {
        letters.insert(0, char::from(b'A' + ((rest - 1) % 26) as u8));
        rest = (rest - 1) / 26;
    }
    format!("{letters}{line}")
}

pub fn has_ending(path: &Path) -> bool {
    path.extension().is_some_and(|own| ENDINGS.iter().any(|ending| own.eq_ignore_ascii_case(ending)))
}

/// Parts `game.xlsx#Monsters` into its file and its sheet. Any other `#` belongs to the file's name, and so does that
/// one if there is a file with the whole name.
pub fn split_sheet(path: &Path) -> (PathBuf, Option<String>) {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    match name.match_indices('#').find(|&(at, _)| has_ending(Path::new(&name[..at]))) {
        Some((at, _)) if disk::kind(path).is_err() => {
            (path.with_file_name(&name[..at]), Some(name[at + 1..].to_owned()))
        }
        _ => (path.to_owned(), None),
    }
}

/// Whether a file starts as a workbook does. Some programs give plain text a workbook's ending.
pub fn is_workbook(bytes: &[u8]) -> bool {
    bytes.starts_with(ZIP_SIGNATURE) || bytes.starts_with(XLS_SIGNATURE)
}

/// Refuses the text of a cell whose formula has never been worked out.
pub fn check_calculated(text: &str) -> Result<()> {
    if text == UNCALCULATED {
        return Err(Error::invalid("its formula has no stored value, as when a script has written the workbook")
            .fix("open the workbook in a spreadsheet program, recalculate it, and save it"));
    }
    Ok(())
}

/// The text of the `wanted` sheet, or else of the first that is not hidden.
pub fn export(bytes: &[u8], wanted: Option<&str>) -> Result<(String, SheetName)> {
    if bytes.starts_with(XLS_SIGNATURE) {
        return export_xls(bytes, wanted);
    }
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(unreadable)?;
    size::check_unpacked(&mut archive)?;
    if archive.index_for_name("mimetype").is_none() {
        let has_placeholders = archive.by_name("xl/workbook.xml").is_ok_and(asks_to_be_calculated);
        return export_xlsx(bytes, wanted, has_placeholders);
    }
    size::check_ods(archive.by_name("content.xml").map_err(unreadable)?)?;
    let mut book = Ods::new(Cursor::new(bytes)).map_err(unreadable)?;
    let sheet = choose(book.sheets_metadata(), wanted)?;
    export_range(&book.worksheet_range(&sheet.name).map_err(unreadable)?, sheet)
}

/// Whether the `settings` of an `.xlsx` ask for all formulas to be worked out when it is opened. Scripts that cannot
/// work them out ask for that, and some store a 0 for each.
fn asks_to_be_calculated(settings: impl Read) -> bool {
    let mut reader = quick_xml::Reader::from_reader(BufReader::new(settings));
    let mut buffer = Vec::new();
    loop {
        buffer.clear();
        match reader.read_event_into(&mut buffer) {
            Ok(Event::Start(tag) | Event::Empty(tag)) => {
                if let Ok(Some(flag)) = tag.try_get_attribute("fullCalcOnLoad") {
                    return matches!(&*flag.value, "1" | "true");
                }
            }
            Ok(Event::Eof) | Err(_) => return false,
            Ok(_) => {}
        }
    }
}

/// The cells come one by one, so one that lies far away is refused before there is any room for it.
fn export_xlsx(bytes: &[u8], wanted: Option<&str>, has_placeholders: bool) -> Result<(String, SheetName)> {
    let mut book = Xlsx::new(Cursor::new(bytes)).map_err(unreadable)?;
    let sheet = choose(book.sheets_metadata(), wanted)?;
    let mut cells = book.worksheet_cells_reader(&sheet.name).map_err(unreadable)?;
    let mut grid = Grid::default();
    while let Some(cell) = cells.next_cell_with_formula_metadata().map_err(unreadable)? {
        let mut value = Data::from(cell.value);
        let is_missing = value == Data::Empty || (has_placeholders && value == Data::Float(0.0));
        if cell.formula.is_some() && is_missing {
            value = Data::String(UNCALCULATED.to_owned());
        }
        grid.add(cell.pos.0 as usize, cell.pos.1 as usize, &value).map_err(|error| error.about(&sheet))?;
    }
    Ok((grid.into_csv(), sheet))
}

fn export_xls(bytes: &[u8], wanted: Option<&str>) -> Result<(String, SheetName)> {
    let mut options = XlsOptions::default();
    options.max_cells = limits::WORKBOOK_CELLS as usize;
    let mut book = Xls::new_with_options(Cursor::new(bytes), options).map_err(|error| match error {
        XlsError::CellLimitExceeded { .. } => size::too_many_cells("its sheets are"),
        error => unreadable(error),
    })?;
    let sheet = choose(book.sheets_metadata(), wanted)?;
    export_range(&book.worksheet_range(&sheet.name).map_err(unreadable)?, sheet)
}

fn export_range(range: &Range<Data>, sheet: SheetName) -> Result<(String, SheetName)> {
    let (top, left) = range.start().unwrap_or_default();
    let mut grid = Grid::default();
    for (row, column, value) in range.used_cells() {
        grid.add(top as usize + row, left as usize + column, value).map_err(|error| error.about(&sheet))?;
    }
    Ok((grid.into_csv(), sheet))
}

fn choose(sheets: &[calamine::Sheet], wanted: Option<&str>) -> Result<SheetName> {
    let sheets: Vec<&calamine::Sheet> = sheets.iter().filter(|sheet| sheet.typ == SheetType::WorkSheet).collect();
    let first = sheets.iter().position(|sheet| sheet.visible == SheetVisible::Visible).unwrap_or(0);
    for (index, sheet) in sheets.iter().enumerate() {
        let name = SheetName { name: sheet.name.clone(), is_first: index == first };
        if name.is(wanted) {
            return Ok(name);
        }
    }
    let Some(wanted) = wanted else { return Err(unreadable("it has no sheet")) };
    let error = Error::invalid(format!("the workbook has no sheet called {}", quote(wanted)));
    Err(error.or_fix(suggest(wanted, sheets.iter().map(|sheet| sheet.name.as_str()))))
}

fn unreadable(why: impl Display) -> Error {
    Error::invalid(format!("this is no workbook, or it is damaged or has a password: {}", clip(&why.to_string(), 200)))
        .fix("save it again as .xlsx, .xls or .ods, without a password")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cells_are_named_as_spreadsheets_name_them() {
        let names = [0, 25, 26, 701, 702, 16_383].map(|column| address(7, column));
        assert_eq!(names, ["A7", "Z7", "AA7", "ZZ7", "AAA7", "XFD7"]);
    }

    #[test]
    fn only_a_workbook_has_a_sheet_after_its_name() {
        for (path, file, sheet) in [
            ("a/game.XLSX#Act #2", "a/game.XLSX", Some("Act #2")),
            ("c#/no#1.ods#v1.2", "c#/no#1.ods", Some("v1.2")),
            ("foes#2.csv", "foes#2.csv", None),
        ] {
            assert_eq!(split_sheet(Path::new(path)), (file.into(), sheet.map(String::from)));
        }
    }
}
