//! Rows as CSV.

use std::borrow::Cow;

use crate::calibrate::Row;
use crate::words;

pub const HEADER: &str = "level,file,kind,mode,variant,horizon,status,unit,required,available,bound,difficulty,\
                          win_chance,bottleneck,message\n";

/// A line for each row. `for_terminal` writes control characters as escapes.
pub fn lines(rows: &[Row], for_terminal: bool) -> Vec<u8> {
    let mut writer = csv::WriterBuilder::new().buffer_capacity(256).from_writer(Vec::with_capacity(160));
    for row in rows {
        let text = |text| cell(text, for_terminal);
        let maybe = |given| Option::as_deref(given).map_or(Cow::from(""), text);
        let number = |number: Option<String>| Cow::from(number.unwrap_or_default());
        let count = |count: Option<i64>| number(count.map(|count| count.to_string()));
        let cells = [
            text(&row.level),
            text(&row.file),
            row.kind.map_or("", |kind| kind.as_str()).into(),
            maybe(&row.mode),
            maybe(&row.variant),
            count(row.horizon.map(i64::from)),
            row.status.as_str().into(),
            maybe(&row.unit),
            count(row.required),
            count(row.available),
            count(row.bound),
            number(row.ratio().map(words::difficulty)),
            number(row.win_chance.map(words::chance)),
            maybe(&row.bottleneck),
            maybe(&row.message),
        ];
        writer.write_record(cells.iter().map(|cell| cell.as_bytes())).expect("memory takes any record");
    }
    writer.into_inner().expect("memory takes any record")
}

/// Text that no spreadsheet will run as a formula.
fn cell(text: &str, for_terminal: bool) -> Cow<'_, str> {
    let is_formula = text.starts_with(['\t', '\r']) || text.trim_start().starts_with(['=', '+', '-', '@']);
    let text = if for_terminal { words::printable(text) } else { text.into() };
    if is_formula { format!("'{text}").into() } else { text }
}
