//! A check, as the workflow commands that GitHub Actions turns into annotations.

use std::io::{self, Write};
use std::path::PathBuf;

use super::format::{Format, Totals, tolerated};
use crate::calibrate::check::Checked;
use crate::error::{Place, Warning};
use crate::lint::Lint;
use crate::paths::relative;
use crate::report::findings::errors;
use crate::row::Row;
use crate::words::printable;

pub struct Github {
    /// The top of the repository, from which files are named.
    pub workspace: PathBuf,
}

impl Github {
    fn command(&self, severity: &str, place: &Place, title: &str, message: &str) -> String {
        let file = place.file.as_ref().map(|file| format!("file={},", property(&relative(file, &self.workspace))));
        let (file, line) =
            (file.unwrap_or_default(), place.line.map(|line| format!("line={line},")).unwrap_or_default());
        format!("::{severity} {file}{line}title={}::{}", property(&format!("calibra: {title}")), data(message))
    }
}

impl Format for Github {
    fn result(&mut self, checked: &Checked, out: &mut dyn Write) -> io::Result<()> {
        let title = checked.row.label();
        let errors =
            errors(checked).into_iter().map(|error| self.command("error", error.place(), &title, &error.advice()));
        let notice = tolerated(checked).map(|note| self.command("notice", &checked.place, &title, &note));
        errors.chain(notice).try_for_each(|line| writeln!(out, "{line}"))
    }

    fn lint(&mut self, Warning { error, is_denied }: &Warning, out: &mut dyn Write) -> io::Result<()> {
        let (severity, code) = (if *is_denied { "error" } else { "warning" }, error.lint().map_or("", Lint::as_str));
        writeln!(out, "{}", self.command(severity, error.place(), code, &error.advice()))
    }

    fn finish(&mut self, totals: &Totals, _: &[Row], out: &mut dyn Write) -> io::Result<()> {
        writeln!(out, "Checked: {totals}.")
    }
}

fn data(text: &str) -> String {
    printable(&text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A")).into_owned()
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}
