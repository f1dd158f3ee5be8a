//! An error or a warning, with the line that it points at.

use annotate_snippets::{Annotation, AnnotationKind, Group, Level, Origin, Renderer, Snippet};

use crate::support::error::Error;
use crate::support::words::printable;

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
    let mut title = level.primary_title(safe(error.message()));
    if let Some(lint) = error.lint() {
        title = title.id(lint.as_str());
    }
    let mut group = Group::with_title(title);
    if let Some(snippet) = snippet(error) {
        group = group.element(snippet);
    } else if error.file().is_some() {
        group = group.element(Origin::path(safe(&error.place().to_string())));
    }
    for note in notes {
        group = group.element(Level::NOTE.no_name().message(safe(note)));
    }
    if let Some(remedy) = error.remedy() {
        group = group.element(Level::HELP.message(safe(remedy)));
    }
    Renderer::styled().render(&[group]) + "\n"
}

/// The line that the error points at, with its part marked.
fn snippet(error: &Error) -> Option<Snippet<'static, Annotation<'static>>> {
    let excerpt = error.place().excerpt.as_ref()?;
    let file = safe(&error.file()?.to_string_lossy());
    // The column is counted in the snippet, so what was cut from a long line comes back as spaces, to be cut again.
    let cut = excerpt.column - 1 - excerpt.before.chars().count();
    let before = " ".repeat(cut) + &safe(&excerpt.before);
    let marked = safe(&excerpt.marked);
    let mark = AnnotationKind::Primary.span(before.len()..before.len() + marked.len());
    let source = before + &marked + &safe(&excerpt.after);
    Some(Snippet::source(source).path(file).line_start(error.line()?).annotation(mark))
}

fn safe(text: &str) -> String {
    printable(&text.replace('\t', " ")).into_owned()
}
