//! Standard output, standard error and the progress bar. What was written to them decides the exit code.

use std::collections::HashSet;
use std::io::{self, BufWriter, IsTerminal, Stdout, Write};
use std::ops::ControlFlow;
use std::path::Path;
use std::time::Duration;

use anstream::{AutoStream, ColorChoice};
use indicatif::{ProgressBar, ProgressState, ProgressStyle};

use crate::calibrate::Observer;
use crate::report::text::diagnostic;
use crate::result::row::Row;
use crate::support::budget::Standing;
use crate::support::error::{Error, Result};
use crate::support::words::{clip, printable};

/// The exit codes, from best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Exit {
    Done = 0,
    /// A check, a tuning or a replay failed.
    Unmet = 1,
    Error = 2,
}

impl Exit {
    pub fn unmet_if(failed: bool) -> Self {
        if failed { Self::Unmet } else { Self::Done }
    }
}

/// Writing to it never fails. The first failure is kept for [`Console::conclude`], which ignores a closed pipe.
pub struct Console {
    out: BufWriter<Stdout>,
    is_terminal: bool,
    has_styles: bool,
    failure: Option<io::Error>,
    /// What has been said on standard error: every mode of a level may bring the same news.
    said: HashSet<String>,
    has_errors: bool,
    /// The progress bar, which must make way for other output.
    pub bar: Option<ProgressBar>,
}

impl Console {
    pub fn new() -> Self {
        Self {
            out: BufWriter::with_capacity(1 << 16, io::stdout()),
            is_terminal: io::stdout().is_terminal(),
            // Making the stream is what turns escape codes on in a Windows console. One that has none gets plain text.
            has_styles: AutoStream::auto(io::stdout()).current_choice() == ColorChoice::AlwaysAnsi,
            failure: None,
            said: HashSet::new(),
            has_errors: false,
            bar: None,
        }
    }

    /// Prints text that may have styles.
    pub fn print(&mut self, text: &str) {
        if self.has_styles {
            self.print_bytes(text.as_bytes());
        } else {
            _ = write!(self, "{}", anstream::adapter::strip_str(text));
        }
    }

    pub fn print_bytes(&mut self, bytes: &[u8]) {
        _ = self.write_all(bytes);
    }

    /// Whether anyone still takes standard output.
    pub fn flow(&self) -> ControlFlow<()> {
        if self.failure.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }

    /// Prints on standard error.
    pub fn say(&mut self, text: &str) {
        _ = self.flush();
        let say = || _ = anstream::stderr().write_all(text.as_bytes());
        match &self.bar {
            Some(bar) => bar.suspend(say),
            None => say(),
        }
    }

    pub fn error(&mut self, error: &Error) {
        self.has_errors = true;
        self.say_once(diagnostic::error(error));
    }

    pub fn warn(&mut self, warning: &Error) {
        self.say_once(diagnostic::warning(warning));
    }

    fn say_once(&mut self, text: String) {
        if !self.said.contains(&text) {
            self.say(&text);
            self.said.insert(text);
        }
    }

    /// Ends a run: reports its error if it has one, and gives its exit code.
    pub fn conclude(&mut self, outcome: Result<Exit>) -> Exit {
        _ = self.flush();
        if let Err(error) = &outcome {
            self.error(error);
        }
        if let Some(failure) = &self.failure
            && failure.kind() != io::ErrorKind::BrokenPipe
        {
            let error = Error::io("write", Path::new("standard output"), failure);
            self.error(&error);
        }
        self.said.clear();
        if std::mem::take(&mut self.has_errors) { Exit::Error } else { outcome.unwrap_or(Exit::Error) }
    }
}

impl Write for Console {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.failure.is_none() {
            self.failure = self.out.write_all(bytes).err();
        }
        // A terminal shows whole lines as they come.
        if self.is_terminal && bytes.ends_with(b"\n") {
            self.flush()?;
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        if self.failure.is_none() {
            let mut flush = || self.out.flush().err();
            self.failure = match &self.bar {
                Some(bar) if self.is_terminal => bar.suspend(flush),
                _ => flush(),
            };
        }
        Ok(())
    }
}

pub fn progress_bar() -> ProgressBar {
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

    fn searching(&self, row: &Row, standing: Standing) {
        let news = match standing {
            Standing::Searching { best: Some(best), bound } => format!("best {best}, bound {bound}"),
            Standing::Searching { best: None, bound } => format!("best none yet, bound {bound}"),
            Standing::Learning { done, wins } => format!("{:.0}% learned, wins {:.0}%", 100.0 * done, 100.0 * wins),
        };
        self.set_message(format!("{news}: {}", printable(&clip(&row.label(), 60))));
    }
}
