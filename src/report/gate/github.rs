//! A check, as the workflow commands that GitHub Actions turns into annotations.

use std::io::{self, Write};
use std::path::PathBuf;

use super::drift::{Drift, Gathered};
use super::{Printer, Totals, tolerated};
use crate::calibrate::check::{Checked, Finding};
use crate::report::files::{Spool, copy_spool, new_spool};
use crate::result::row::Row;
use crate::support::error::{Place, Warning};
use crate::support::lint::Lint;
use crate::support::paths::relative;
use crate::support::words::printable;

/// GitHub shows only ten annotations of a kind, so they wait for the end, and the most important go first.
pub struct Github {
    /// The top of the repository, from which files are named.
    workspace: PathBuf,
    /// By rank.
    spools: [Spool; 6],
    gathered: Gathered,
    /// The size and the command of each level's changes from the baseline.
    drifts: Vec<(f64, String)>,
    /// The file and name of the last level that failed, and the best rank that it has had.
    last: Option<(String, String, Rank)>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    Broken,
    Unwinnable,
    Unmet,
    Denied,
    /// A level's further failures. They come after the changes from the baseline, one for each level.
    Repeated,
    Remark,
}

impl Github {
    pub fn new(workspace: PathBuf) -> Self {
        let spools = std::array::from_fn(|_| new_spool(&std::env::temp_dir()));
        Self { workspace, spools, gathered: Gathered::default(), drifts: Vec::new(), last: None }
    }

    fn hold(&mut self, drift: Drift) {
        let size = drift.size;
        let title = drift.level.clone();
        let (error, mut lines) = drift.into_failure();
        lines.insert(0, error.advice());
        self.drifts.push((size, self.command("error", error.place(), &title, &lines.join("\n"))));
    }

    fn command(&self, severity: &str, place: &Place, title: &str, message: &str) -> String {
        let mut properties = Vec::new();
        if let Some(file) = &place.file {
            properties.push(format!("file={}", property(&relative(file, &self.workspace))));
        }
        if let Some(line) = place.line {
            properties.push(format!("line={line}"));
        }
        properties.push(format!("title={}", property(&format!("calibra: {title}"))));
        format!("::{severity} {}::{}", properties.join(","), data(message))
    }

    /// The rank of a result's next failure. It counts as repeated if its level has had one that is as bad.
    fn next_rank(&mut self, Checked { row, failures, .. }: &Checked) -> Rank {
        let rank = if row.error.is_some() {
            Rank::Broken
        } else if failures.iter().any(|failure| matches!(failure.finding, Finding::NoWin | Finding::Unwinnable { .. }))
        {
            Rank::Unwinnable
        } else {
            Rank::Unmet
        };
        if let Some((file, level, best)) = &self.last
            && *file == row.file
            && *level == row.level
            && *best <= rank
        {
            return Rank::Repeated;
        }
        self.last = Some((row.file.clone(), row.level.clone(), rank));
        rank
    }
}

impl Printer for Github {
    fn result(&mut self, checked: &Checked, _: &mut dyn Write) -> io::Result<()> {
        if let Some(drift) = self.gathered.end_before(&checked.row) {
            self.hold(drift);
        }
        let title = checked.row.label();
        for error in self.gathered.add(checked) {
            let rank = self.next_rank(checked);
            let line = self.command("error", error.place(), &title, &error.advice());
            writeln!(self.spools[rank as usize], "{line}")?;
        }
        if let Some(note) = tolerated(checked) {
            let line = self.command("notice", &checked.place, &title, &note);
            writeln!(self.spools[Rank::Remark as usize], "{line}")?;
        }
        Ok(())
    }

    fn lint(&mut self, Warning { error, is_denied }: &Warning, _: &mut dyn Write) -> io::Result<()> {
        let (severity, rank) = if *is_denied { ("error", Rank::Denied) } else { ("warning", Rank::Remark) };
        let line = self.command(severity, error.place(), error.lint().map_or("", Lint::as_str), &error.advice());
        writeln!(self.spools[rank as usize], "{line}")
    }

    fn finish(&mut self, totals: &Totals, _: &[Row], out: &mut dyn Write) -> io::Result<()> {
        if let Some(drift) = self.gathered.finish() {
            self.hold(drift);
        }
        self.drifts.sort_by(|a, b| b.0.total_cmp(&a.0));
        let (before_drifts, after_drifts) = self.spools.split_at_mut(Rank::Repeated as usize);
        for spool in before_drifts {
            copy_spool(spool, out)?;
        }
        for (_, line) in &self.drifts {
            writeln!(out, "{line}")?;
        }
        for spool in after_drifts {
            copy_spool(spool, out)?;
        }
        writeln!(out, "Checked: {totals}.")
    }
}

/// Escapes a command's message.
fn data(text: &str) -> String {
    printable(&text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A")).into_owned()
}

/// Escapes the value of a command's property.
fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}
