//! Refuses a small file that stands for a huge workbook, before there is any room for it.

use std::io::{self, BufReader, Cursor, Read};

use quick_xml::XmlVersion;
use quick_xml::events::{BytesStart, Event};
use zip::ZipArchive;

use super::unreadable;
use crate::support::error::{Error, Result};
use crate::support::limits;

/// `subject` ends in its verb, as in "it is".
pub fn too_many_cells(subject: &str) -> Error {
    Error::invalid(format!("{subject} past the limit of {} cells, counted from A1", limits::WORKBOOK_CELLS))
        .fix("clear any stray cell far below or to the right, or save the sheet as CSV")
}

pub fn too_many_bytes() -> Error {
    Error::invalid(format!("the workbook unpacks past the limit of {} bytes", limits::WORKBOOK_BYTES))
        .fix("move the sheet into a workbook of its own, or save it as CSV")
}

/// Each part is unpacked and counted, since an archive may say any size of itself.
pub fn check_unpacked(archive: &mut ZipArchive<Cursor<&[u8]>>) -> Result<()> {
    let mut left = limits::WORKBOOK_BYTES;
    for index in 0..archive.len() {
        let part = archive.by_index(index).map_err(unreadable)?;
        if part.size() > left {
            return Err(too_many_bytes());
        }
        let bytes = io::copy(&mut part.take(left + 1), &mut io::sink()).map_err(unreadable)?;
        left = left.checked_sub(bytes).ok_or_else(too_many_bytes)?;
    }
    Ok(())
}

/// Measures the `content` of an `.ods`. There a row, a cell or a space says how often it is repeated, and calamine
/// spells them all out, in every sheet, as it opens the file.
pub fn check_ods(content: impl Read) -> Result<()> {
    let mut reader = quick_xml::Reader::from_reader(BufReader::new(content));
    reader.config_mut().check_end_names = false;
    let mut extent = Extent::default();
    let mut buffer = Vec::new();
    loop {
        buffer.clear();
        match reader.read_event_into(&mut buffer).map_err(unreadable)? {
            Event::Start(tag) | Event::Empty(tag) => extent.open(&tag)?,
            Event::Text(text) => extent.add_text(text.len() as u64)?,
            Event::GeneralRef(name) => extent.add_text(name.len() as u64)?,
            Event::Eof => return Ok(()),
            _ => {}
        }
    }
}

/// How large the sheets of an `.ods` are so far.
#[derive(Default)]
struct Extent {
    cells_of_earlier_sheets: u64,
    /// The rows and columns of this sheet, up to the last that hold anything.
    filled: (u64, u64),
    /// The rows and columns up to the end of the present cell.
    rows: u64,
    columns: u64,
    row_repeats: u64,
    /// How many cells the present one stands for. It is 0 if that is empty.
    copies: u64,
    bytes: u64,
}

impl Extent {
    fn open(&mut self, tag: &BytesStart<'_>) -> Result<()> {
        match tag.name().as_ref() {
            "table:table" => {
                *self = Self { cells_of_earlier_sheets: self.cells(), bytes: self.bytes, ..Self::default() };
            }
            "table:table-row" => {
                self.row_repeats = repeats(tag, "table:number-rows-repeated")?;
                self.rows += self.row_repeats;
                self.columns = 0;
            }
            "table:table-cell" | "table:covered-table-cell" => self.open_cell(tag)?,
            "text:s" => self.add_text(repeats(tag, "text:c")?)?,
            // Any other tag in a cell is at most one character, such as a line break.
            _ => self.add_text(1)?,
        }
        Ok(())
    }

    fn open_cell(&mut self, tag: &BytesStart<'_>) -> Result<()> {
        let column_repeats = repeats(tag, "table:number-columns-repeated")?;
        self.columns += column_repeats;
        self.copies = 0;
        let mut attributes = tag.attributes();
        for attribute in attributes.with_checks(false) {
            let attribute = attribute.map_err(unreadable)?;
            let key: &str = attribute.key.as_ref();
            if key.starts_with("office:") || key == "table:formula" {
                self.copies = self.row_repeats * column_repeats;
                self.filled = (self.rows, self.filled.1.max(self.columns));
                if self.cells() > limits::WORKBOOK_CELLS {
                    return Err(too_many_cells("its sheets are"));
                }
                self.add_text(attribute.value.len() as u64)?;
            }
        }
        Ok(())
    }

    fn add_text(&mut self, bytes: u64) -> Result<()> {
        self.bytes = self.bytes.saturating_add(bytes.saturating_mul(self.copies));
        if self.bytes > limits::WORKBOOK_BYTES { Err(too_many_bytes()) } else { Ok(()) }
    }

    fn cells(&self) -> u64 {
        self.cells_of_earlier_sheets.saturating_add(self.filled.0.saturating_mul(self.filled.1))
    }
}

/// The count in this attribute of `tag`, which is at least 1.
fn repeats(tag: &BytesStart<'_>, name: &str) -> Result<u64> {
    let Some(attribute) = tag.try_get_attribute(name).map_err(unreadable)? else { return Ok(1) };
    let text = attribute.normalized_value(XmlVersion::Implicit1_0).map_err(unreadable)?;
    Ok(text.parse::<u32>().map_err(unreadable)?.max(1).into())
}
