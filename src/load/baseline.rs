//! A stored `difficulty.csv`, perhaps saved again by a spreadsheet.

use std::path::Path;

use super::numbers::whole;
use super::paths::{absolute, relative};
use super::project::Project;
use super::sheet::{Row, Sheet};
use crate::error::{Error, Result};
use crate::words::quote;

/// One row of a baseline.
#[derive(Clone, Debug)]
pub struct Stored {
    pub file: String,
    pub level: String,
    pub mode: String,
    pub variant: String,
    pub horizon: Option<i64>,
    pub status: String,
    pub required: Option<Figure>,
    pub available: Option<Figure>,
    pub win_chance: Option<Figure>,
}

/// A number as a cell shows it.
#[derive(Clone, Debug)]
pub struct Figure {
    pub text: String,
    pub value: f64,
    /// The value, where it is written as a whole number in full.
    pub whole: Option<i64>,
    /// The size of the last digit that a spreadsheet would have kept.
    pub step: f64,
}

const COLUMNS: [&str; 9] =
    ["file", "level", "mode", "variant", "horizon", "status", "required", "available", "win_chance"];

pub fn read(path: &Path, project: &Project) -> Result<Vec<Stored>> {
    let in_file = |error: Error| error.in_file(path);
    let sheet = Sheet::read(path)?;
    let remedy = "use a difficulty.csv that `calibra report` wrote, with all of its columns";
    let (columns, rows) = sheet.table(COLUMNS, &COLUMNS).map_err(|error| in_file(error.fix(remedy)))?;
    let rows = rows.iter().map(|row| stored(row, columns).map_err(|error| in_file(error.on_line(row.line))));
    let mut rows: Vec<Stored> = rows.collect::<Result<_>>()?;
    if project.path().is_none() {
        name_files_from(&project.root, path, &mut rows);
    }
    Ok(rows)
}

/// Without a project file, a report names files from where it was run. If that was not `here`, it is taken to be the
/// nearest folder above the report from which the names lead to files.
fn name_files_from(here: &Path, report: &Path, rows: &mut [Stored]) {
    let (report, leads) = (absolute(report), |folder: &&Path| rows.iter().any(|row| folder.join(&row.file).is_file()));
    if let Some(there) = [here].into_iter().chain(report.ancestors().skip(1)).find(leads).filter(|&there| there != here)
    {
        for row in rows {
            row.file = relative(&there.join(&row.file), here);
        }
    }
}

fn stored(row: &Row, columns: [Option<usize>; 9]) -> Result<Stored> {
    let [file, level, mode, variant, horizon, status, required, available, win_chance] = columns;
    let text = |column| row.cell(column).to_owned();
    let number = |column, is_count| match row.cell(column) {
        "" => Ok(None),
        text => figure(text, is_count).map(Some).ok_or_else(|| {
            Error::invalid(format!("{} is not a number", quote(text)))
                .fix("write the baseline again with `calibra report`")
        }),
    };
    if row.cell(file).is_empty() || row.cell(status).is_empty() {
        return Err(Error::invalid("this row has no `file` or no `status`, so it is not a result").fix("remove it"));
    }
    Ok(Stored {
        file: text(file).replace('\\', "/"),
        level: text(level),
        mode: text(mode),
        variant: text(variant),
        horizon: number(horizon, true)?.map(|horizon| horizon.value as i64),
        status: text(status).to_lowercase(),
        required: number(required, true)?,
        available: number(available, true)?,
        win_chance: number(win_chance, false)?,
    })
}

/// Reads decimal commas, exponents and percentages; and in a count, which has no fraction, groups of thousands.
fn figure(text: &str, is_count: bool) -> Option<Figure> {
    let groups: Vec<&str> = text.split([',', '.', ' ', '\'', '\u{a0}', '\u{202f}']).collect();
    let is_group = |group: &&str| group.len() == 3 && group.bytes().all(|byte| byte.is_ascii_digit());
    let is_grouped = is_count && groups[1..].iter().all(is_group);
    let plain = if is_grouped { groups.concat() } else { text.replace(',', ".").to_lowercase() };
    let (plain, scale) = plain.strip_suffix('%').map_or((plain.as_str(), 1.0), |percent| (percent.trim(), 0.01));
    let value = plain.parse::<f64>().ok().filter(|value| value.is_finite())? * scale;
    let (mantissa, exponent) = plain.split_once('e').map_or((plain, None), |(m, e)| (m, e.parse::<i32>().ok()));
    let places = mantissa.split_once('.').map_or(0, |(_, places)| places.len().min(400) as i32);
    // A spreadsheet drops trailing zeros, but shows nine places in full, or five before an exponent.
    let step = match exponent {
        Some(exponent) => 10_f64.powi(exponent.saturating_sub(places.max(5))) * scale,
        None => (10_f64.powi(-places) * scale).min(1e-9),
    };
    Some(Figure {
        text: text.to_owned(),
        value,
        whole: whole(plain).filter(|_| scale >= 1.0 && exponent.is_none()),
        step,
    })
}
