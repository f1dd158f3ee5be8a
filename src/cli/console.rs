//! Standard output and standard error, and the exit code that what was written to them calls for.

use std::collections::HashSet;
use std::io::{self, BufWriter, IsTerminal, Stdout, Write};
use std::ops::ControlFlow;
use std::path::Path;

use anstream::{AutoStream, ColorChoice};
use indicatif::ProgressBar;

use crate::error::{Error, Result};
use crate::report::text::diagnostic;

/// In rising order of rank.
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

/// Writing to it never fails: the first failure is kept for [`Console::conclude`], and a closed pipe is none.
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
        let (out, is_terminal) = (BufWriter::with_capacity(1 << 16, io::stdout()), io::stdout().is_terminal());
        let has_styles = AutoStream::choice(&io::stdout()) != ColorChoice::Never;
        Self { out, is_terminal, has_styles, failure: None, said: HashSet::new(), has_errors: false, bar: None }
    }

    /// Prints text that may have styles.
    pub fn print(&mut self, text: &str) {
        _ = if self.has_styles {
            self.write_all(text.as_bytes())
        } else {
            write!(self, "{}", anstream::adapter::strip_str(text))
        };
    }

    /// Whether anyone still takes standard output.
    pub fn flow(&self) -> ControlFlow<()> {
        if self.failure.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }

    /// Prints on standard error.
    pub fn say(&mut self, text: &str) {
        _ = self.flush();
        let say = || _ = anstream::stderr().write_all(text.as_bytes());
        self.bar.as_ref().map_or_else(say, |bar| bar.suspend(say));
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
        let lost = self.failure.as_ref().filter(|failure| failure.kind() != io::ErrorKind::BrokenPipe);
        let lost = lost.map(|failure| Error::io("write", Path::new("standard output"), failure));
        for error in outcome.as_ref().err().into_iter().chain(&lost) {
            self.error(error);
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
            self.failure = match self.bar.as_ref().filter(|_| self.is_terminal) {
                Some(bar) => bar.suspend(flush),
                None => flush(),
            };
        }
        Ok(())
    }
}
