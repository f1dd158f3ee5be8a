//! A check, as the workflow commands that GitHub Actions turns into annotations.

use std::io::{self, Write};
use std::path::PathBuf;

use super::drift::{Drift, Gathered};
use super::format::{Format, Totals, tolerated};
use crate::calibrate::check::{Checked, Finding};
use crate::error::{Place, Warning};
use crate::lint::Lint;
use crate::paths::relative;
use crate::report::files::{Spool, copy_spool, new_spool};
use crate::row::Row;
use crate::words::printable;

/// GitHub shows only ten annotations of a kind, so they wait for the end, and the most important go first.
pub struct Github {
    /// The top of the repository, from which files are named.
    workspace: PathBuf,
    /// By rank.
    spools: [Spool; 6],
    gathered: Gathered,
    /// With the size of each.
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
        let (size, title) = (drift.size, drift.level.clone());
        let (error, lines) = drift.told();
        let message = [vec![error.advice()], lines].concat().join("\n");
        self.drifts.push((size, self.command("error", error.place(), &title, &message)));
    }

    fn command(&self, severity: &str, place: &Place, title: &str, message: &str) -> String {
        let file = place.file.as_ref().map(|file| format!("file={},", property(&relative(file, &self.workspace))));
        let (file, line) =
            (file.unwrap_or_default(), place.line.map(|line| format!("line={line},")).unwrap_or_default());
        format!("::{severity} {file}{line}title={}::{}", property(&format!("calibra: {title}")), data(message))
    }
}

impl Format for Github {
    fn result(&mut self, checked @ Checked { row, failures, .. }: &Checked, _: &mut dyn Write) -> io::Result<()> {
        let (title, (drift, errors)) = (row.label(), self.gathered.add(checked));
        if let Some(drift) = drift {
            self.hold(drift);
        }
        let is_lost = failures.iter().any(|it| matches!(it.finding, Finding::NoWin | Finding::Unwinnable { .. }));
        let rank = if row.error.is_some() {
            Rank::Broken
        } else if is_lost {
            Rank::Unwinnable
        } else {
            Rank::Unmet
        };
        for error in errors {
            let is_told = self
                .last
                .as_ref()
                .is_some_and(|(file, level, best)| (file, level) == (&row.file, &row.level) && *best <= rank);
            if !is_told {
                self.last = Some((row.file.clone(), row.level.clone(), rank));
            }
            let line = self.command("error", error.place(), &title, &error.advice());
            writeln!(self.spools[if is_told { Rank::Repeated } else { rank } as usize], "{line}")?;
        }
        let notice = tolerated(checked).map(|note| self.command("notice", &checked.place, &title, &note));
        notice.into_iter().try_for_each(|line| writeln!(self.spools[Rank::Remark as usize], "{line}"))
    }

    fn lint(&mut self, Warning { error, is_denied }: &Warning, _: &mut dyn Write) -> io::Result<()> {
        let (severity, rank) = if *is_denied { ("error", Rank::Denied) } else { ("warning", Rank::Remark) };
        let line = self.command(severity, error.place(), error.lint().map_or("", Lint::as_str), &error.advice());
        writeln!(self.spools[rank as usize], "{line}")
    }

    fn finish(&mut self, totals: &Totals, _: &[Row], out: &mut dyn Write) -> io::Result<()> {
        self.gathered.finish().into_iter().for_each(|drift| self.hold(drift));
        self.drifts.sort_by(|a, b| b.0.total_cmp(&a.0));
        let (first, last) = self.spools.split_at_mut(Rank::Repeated as usize);
        first.iter_mut().try_for_each(|spool| copy_spool(spool, out))?;
        self.drifts.iter().try_for_each(|(_, line)| writeln!(out, "{line}"))?;
        last.iter_mut().try_for_each(|spool| copy_spool(spool, out))?;
        writeln!(out, "Checked: {totals}.")
    }
}

fn data(text: &str) -> String {
    printable(&text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A")).into_owned()
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}
