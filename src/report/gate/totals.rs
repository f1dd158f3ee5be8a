//! A whole check, and what every format says of it.

use crate::calibrate::check::{Checked, Note, Verdict};
use crate::report::findings::changes;
use crate::row::Row;

pub struct Gate {
    pub rows: Vec<Checked>,
    /// The baseline's rows that are no more.
    pub gone: Vec<Row>,
}

impl Gate {
    pub fn count(&self, verdict: Verdict) -> usize {
        self.rows.iter().filter(|checked| checked.verdict == Some(verdict)).count()
    }

    /// "12 passed, 1 failed", and whatever else there was.
    pub(super) fn totals(&self) -> String {
        let rare = [(Verdict::Unchecked, "unchecked"), (Verdict::Broken, "could not be read")];
        let rare = rare.into_iter().filter(|&(verdict, _)| self.count(verdict) > 0);
        let all = [(Verdict::Passed, "passed"), (Verdict::Failed, "failed")].into_iter().chain(rare);
        all.map(|(verdict, word)| format!("{} {word}", self.count(verdict))).collect::<Vec<_>>().join(", ")
    }

    pub(super) fn gone_notes(&self) -> impl Iterator<Item = String> {
        self.gone.iter().map(|row| format!("gone: {} in {} is in the baseline only", row.label(), row.file))
    }
}

pub fn notes(checked: &Checked) -> Vec<String> {
    let note = |note: &Note| match note {
        Note::New => "new: it is not in the baseline".to_owned(),
        Note::Tolerated(drift) => format!("changed within the tolerance: {}", changes(&checked.row, drift)),
    };
    checked.notes.iter().map(note).collect()
}
