//! The one error type: a cause, a remedy, and the place in the user's file.

use std::fmt;
use std::io;
use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};

use crate::support::budget::Stopped;
use crate::support::lint::{Lint, Policy, Severity};
use crate::support::words::printable;

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// The codes by which Windows says that another program has a file open, or a part of it locked.
const IN_USE_ON_WINDOWS: [i32; 2] = [32, 33];

/// What sort of thing went wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A file or folder could not be read or written.
    Io,
    /// A level, project file, map or baseline breaks its format or is past a limit.
    Invalid,
    /// The request makes no sense for these levels, such as a mode that none of them has.
    Usage,
    /// A level cannot be won, or is outside what is expected of it.
    Unmet,
    /// A level's numbers differ from the baseline's.
    Drift,
    /// A fault in calibra itself.
    Internal,
    /// The time limit passed, or the work was cancelled, before it was done.
    Stopped,
}

impl From<Stopped> for Error {
    fn from(_: Stopped) -> Self {
        Self::new(ErrorKind::Stopped, "the work was stopped before it was done").fix("allow more time")
    }
}

/// Something that went wrong, where it did, and how to fix it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error(Box<Parts>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct Parts {
    kind: ErrorKind,
    lint: Option<Lint>,
    cause: String,
    remedy: Option<String>,
    place: Place,
}

/// A place in a file, as exactly as it is known.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Place {
    pub file: Option<PathBuf>,
    /// From 1.
    pub line: Option<usize>,
    pub excerpt: Option<Excerpt>,
}

/// The offending text and what stands round it on its line.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Excerpt {
    /// In characters, from 1.
    pub column: usize,
    pub before: String,
    pub marked: String,
    pub after: String,
}

impl Excerpt {
    /// Characters kept of each part: one line can hold a million encounters.
    const REACH: usize = 48;

    /// The bytes `span` of `text`, as far as they lie on one line.
    pub fn new(text: &str, span: Range<usize>) -> Self {
        let start = text.floor_char_boundary(span.start);
        let before = &text[text[..start].rfind('\n').map_or(0, |newline| newline + 1)..start];
        let rest = text[start..].lines().next().unwrap_or_default();
        let (marked, after) = rest.split_at(rest.floor_char_boundary(span.end.saturating_sub(start)));
        let length = before.chars().count();
        let before = before.chars().skip(length.saturating_sub(Self::REACH)).collect();
        let clip = |part| crate::support::words::clip(part, Self::REACH).into_owned();
        Self { column: length + 1, before, marked: clip(marked), after: clip(after) }
    }
}

impl Error {
    /// What sort of error this is.
    #[must_use]
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// Its code, if this is a warning or a lint that was denied.
    #[must_use]
    pub fn lint(&self) -> Option<Lint> {
        self.0.lint
    }

    /// What is wrong, in the designer's words.
    #[must_use]
    pub fn message(&self) -> &str {
        &self.0.cause
    }

    /// How to put it right.
    #[must_use]
    pub fn remedy(&self) -> Option<&str> {
        self.0.remedy.as_deref()
    }

    /// The file at fault.
    #[must_use]
    pub fn file(&self) -> Option<&Path> {
        self.0.place.file.as_deref()
    }

    /// The line at fault, from 1.
    #[must_use]
    pub fn line(&self) -> Option<usize> {
        self.0.place.line
    }

    pub(crate) fn new(kind: ErrorKind, cause: impl Into<String>) -> Self {
        Self(Box::new(Parts { kind, lint: None, cause: cause.into(), remedy: None, place: Place::default() }))
    }

    pub(crate) fn invalid(cause: impl Into<String>) -> Self {
        Self::new(ErrorKind::Invalid, cause)
    }

    pub(crate) fn usage(cause: impl Into<String>) -> Self {
        Self::new(ErrorKind::Usage, cause)
    }

    /// A failure to `act` ("read", "write") on `path`.
    pub(crate) fn io(act: &str, path: &Path, error: &io::Error) -> Self {
        let is_in_use = cfg!(windows) && error.raw_os_error().is_some_and(|code| IN_USE_ON_WINDOWS.contains(&code));
        let remedy = match error.kind() {
            _ if is_in_use => Some("close it in the program that has it open, and try again"),
            io::ErrorKind::NotFound => Some("check the spelling of the path"),
            io::ErrorKind::PermissionDenied | io::ErrorKind::ReadOnlyFilesystem => {
                Some("check the permissions of the file and its folder, and that no other program holds it open")
            }
            io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => Some("free some space and try again"),
            _ => None,
        };
        let cause = match error.kind() {
            io::ErrorKind::NotFound => "there is no such file or folder".to_owned(),
            _ if error.raw_os_error().is_some() => error.to_string(),
            // The full text of a library's error may name a temporary file.
            kind => kind.to_string(),
        };
        Self::new(ErrorKind::Io, format!("cannot {act} it: {cause}")).or_fix(remedy).in_file(path)
    }

    /// Makes this a warning.
    pub(crate) fn linted(mut self, lint: Lint) -> Self {
        self.0.lint = Some(lint);
        self
    }

    pub(crate) fn fix(self, remedy: impl Into<String>) -> Self {
        self.or_fix(Some(remedy))
    }

    /// Sets the remedy, if there is one to give.
    pub(crate) fn or_fix(mut self, remedy: Option<impl Into<String>>) -> Self {
        if let Some(remedy) = remedy {
            self.0.remedy = Some(remedy.into());
        }
        self
    }

    /// Puts `context` (a cell, an object) before the cause.
    pub(crate) fn about(mut self, context: impl fmt::Display) -> Self {
        self.0.cause = format!("{context}: {}", self.0.cause);
        self
    }

    /// Names the file, unless one is named already.
    pub(crate) fn in_file(mut self, file: &Path) -> Self {
        self.0.place.file.get_or_insert_with(|| file.to_owned());
        self
    }

    /// Names the line, unless a file is named already: the line is then of another file.
    pub(crate) fn on_line(mut self, line: usize) -> Self {
        if self.0.place.file.is_none() {
            self.0.place.line = Some(line);
        }
        self
    }

    /// Sets the place, unless a file is named already.
    pub(crate) fn at(mut self, place: Place) -> Self {
        if self.0.place.file.is_none() {
            self.0.place = place;
        }
        self
    }

    pub(crate) fn place(&self) -> &Place {
        &self.0.place
    }

    /// The cause and the remedy on one line, without the place.
    pub(crate) fn advice(&self) -> String {
        match self.remedy() {
            Some(remedy) => format!("{}; {remedy}", self.message()),
            None => self.message().to_owned(),
        }
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.file, self.line) {
            (Some(file), Some(line)) => write!(f, "{}:{line}", file.display()),
            (Some(file), None) => write!(f, "{}", file.display()),
            (None, Some(line)) => write!(f, "line {line}"),
            (None, None) => Ok(()),
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let place = self.place().to_string();
        let colon = if place.is_empty() { "" } else { ": " };
        f.write_str(&printable(&format!("{place}{colon}{}", self.advice())))
    }
}

impl std::error::Error for Error {}

/// Turns a panic into an error, so that one level cannot take the batch down.
pub fn guarded<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
        let text = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
        let error = Error::new(ErrorKind::Internal, format!("calibra failed: {}", text.unwrap_or("a panic")));
        Err(error.fix("this is a fault in calibra; please report it, with the level"))
    })
}

/// A lint that is not allowed.
#[derive(Clone, Debug)]
pub struct Warning {
    pub error: Error,
    pub is_denied: bool,
}

impl Warning {
    pub fn new(error: Error, policy: Policy) -> Option<Self> {
        let severity = error.lint().map(|lint| policy.get(lint)).unwrap_or_default();
        (severity != Severity::Allow).then_some(Self { error, is_denied: severity == Severity::Deny })
    }
}
