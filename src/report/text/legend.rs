//! A `[legend]` to paste into a level.

use std::fmt::Write;

use unicode_width::UnicodeWidthStr;

use crate::maps::census::{Census, CensusEntry, Guess, KeyKind};
use crate::support::words::{count, shown, steers_terminals};

/// Comments line up as far as this column.
const WIDEST: usize = 56;

/// The guesses that can be used as they are come first. Every other line is a comment.
pub fn legend(census: &Census) -> String {
    let mut text = "[legend]\n".to_owned();
    section(&mut text, "Guessed from their names", census.entries.iter().filter(|entry| entry.is_chosen).map(line));
    for (end, is_lacking) in ["start", "goal"].into_iter().zip(census.lacks) {
        if is_lacking {
            _ = writeln!(
                text,
                "# No {end} was found. Call one of those below \"{end}\", or put {end} = [row, column] above [legend]."
            );
        }
    }
    let rest: Vec<&CensusEntry> = census.entries.iter().filter(|entry| !entry.is_chosen).collect();
    for entries in rest.chunk_by(|a, b| a.kind == b.kind) {
        let title = match entries[0].kind {
            _ if census.has_symbols => "Symbols",
            KeyKind::Object => "Objects",
            KeyKind::Field => "Objects by their properties",
            KeyKind::Class => "Tile classes and IntGrid values",
            KeyKind::Tag => "Terrains and tags",
            KeyKind::Property => "Tiles by their properties",
            KeyKind::Layer => "Layers",
            KeyKind::Tileset => "Tilesets",
            KeyKind::Tile => "Tiles",
        };
        text.push('\n');
        section(&mut text, title, entries.iter().map(|entry| line(entry)));
    }
    if let Some((cells, first)) = census.void {
        text.push('\n');
        let void = ("# empty = \"floor\"".to_owned(), extent(cells, first));
        section(&mut text, "Cells without a tile, which are walls by default", [void].into_iter());
    }
    text
}

/// Adds a title, and each entry with its comment. A section without entries is left out.
fn section(text: &mut String, title: &str, lines: impl Iterator<Item = (String, String)>) {
    let lines: Vec<_> = lines.collect();
    let Some(width) = lines.iter().map(|(entry, _)| entry.width().min(WIDEST)).max() else { return };
    _ = writeln!(text, "# {title}");
    for (entry, comment) in lines {
        _ = writeln!(text, "{entry}{}  # {comment}", " ".repeat(width.saturating_sub(entry.width())));
    }
}

/// The entry, and the comment on it.
fn line(entry: &CensusEntry) -> (String, String) {
    let meaning = match entry.guess {
        Some(Guess::Wall | Guess::WallPicture) => "\"wall\"",
        Some(Guess::Start) => "\"start\"",
        Some(Guess::Goal) => "\"goal\"",
        Some(Guess::Enemy) => "{ damage = 1 }",
        Some(Guess::Medkit) => "{ heal = 1 }",
        Some(Guess::Key) => "{ key = \"plain\" }",
        Some(Guess::Door) => "{ door = \"plain\" }",
        None => "\"scenery\"",
    };
    let mut comment = match &entry.first {
        Some((cell, None)) => extent(entry.cells, *cell),
        Some((cell, Some(level))) => format!("{} in {}", extent(entry.cells, *cell), shown(level)),
        None => "off the map".to_owned(),
    };
    if let Some(image) = &entry.image {
        comment = format!("{}: {comment}", shown(image));
    }
    if entry.acts {
        comment += "; it needs no entry";
    }
    (format!("{}{} = {meaning}", if entry.is_chosen { "" } else { "# " }, key(&entry.key)), comment)
}

fn extent(cells: usize, first: [usize; 2]) -> String {
    format!("{}{} at {first:?}", count(cells, "cell", "cells"), if cells > 1 { ", the first" } else { "" })
}

/// A TOML key on one line, with nothing in it that would steer a terminal.
fn key(text: &str) -> String {
    if !text.is_empty() && text.chars().all(|c| c.is_ascii_alphanumeric() || c == '_' || c == '-') {
        return text.to_owned();
    }
    let escaped = |c: char| match c {
        '"' | '\\' => format!("\\{c}"),
        _ if steers_terminals(c) => format!("\\u{:04X}", u32::from(c)),
        _ => c.to_string(),
    };
    format!("\"{}\"", text.chars().map(escaped).collect::<String>())
}
