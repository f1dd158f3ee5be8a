//! The progress bar.

use std::time::Duration;

use indicatif::{ProgressBar, ProgressState, ProgressStyle};

use crate::budget::Standing;
use crate::calibrate::Observer;
use crate::row::Row;
use crate::words::{clip, printable};

pub fn bar() -> ProgressBar {
    let rate = |state: &ProgressState, out: &mut dyn std::fmt::Write| _ = write!(out, "{:.0}/s", state.per_sec());
    let style = ProgressStyle::with_template("{spinner} [{bar:20}] {pos}/{len}, {rate}, {eta} left  {wide_msg}");
    let style = style.expect("the template is well formed").with_key("rate", rate).progress_chars("=> ");
    let bar = ProgressBar::new(0).with_style(style);
    bar.enable_steady_tick(Duration::from_millis(100));
    bar
}

impl Observer for ProgressBar {
    fn more_work(&self, pieces: usize) {
        self.inc_length(pieces as u64);
    }

    fn piece_done(&self) {
        self.inc(1);
    }

    fn searching(&self, row: &Row, Standing { best, bound }: Standing) {
        let best = best.map_or("none yet".to_owned(), |best| best.to_string());
        self.set_message(format!("best {best}, bound {bound}: {}", printable(&clip(&row.label(), 60))));
    }
}
