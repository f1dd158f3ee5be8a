//! An error or a warning, with the line that it points at.

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};

use crate::error::Error;
use crate::words::printable;

pub fn error(error: &Error) -> String {
    render(Level::ERROR, error, &[])
}

pub fn warning(warning: &Error) -> String {
    render(Level::WARNING, warning, &[])
}

pub fn failure(failure: &Error) -> String {
    failure_with(failure, &[])
}

pub fn failure_with(failure: &Error, notes: &[String]) -> String {
    render(Level::ERROR.with_name("failed"), failure, notes)
}

fn render(level: Level<'_>, error: &Error, notes: &[String]) -> String {
    let (safe, place) = (|text: &str| printable(&text.replace('\t', " ")).into_owned(), error.place());
    let snippet = place.excerpt.as_ref().zip(place.line).zip(error.file()).map(|((excerpt, line), file)| {
        let [before, marked, after] = [&excerpt.before, &excerpt.marked, &excerpt.after].map(|part| safe(part));
        // The column is counted in the snippet, so what was cut from a long line comes back as spaces, to be cut again.
        let before = " ".repeat(excerpt.column - 1 - excerpt.before.chars().count()) + &before;
        let mark = AnnotationKind::Primary.span(before.len()..before.len() + marked.len());
        Snippet::source(before + &marked + &after).path(safe(&file.to_string_lossy())).line_start(line).annotation(mark)
    });
    let origin = error.file().filter(|_| snippet.is_none()).map(|_| Origin::path(safe(&place.to_string())));
    let help = error.remedy().map(|remedy| Level::HELP.message(safe(remedy)));
    let notes = notes.iter().map(|note| Level::NOTE.no_name().message(safe(note)));
    let title = level.primary_title(safe(error.message()));
    let group = Group::with_title(if let Some(lint) = error.lint() { title.id(lint.as_str()) } else { title });
    Renderer::styled().render(&[group.elements(origin).elements(snippet).elements(notes).elements(help)]) + "\n"
}
