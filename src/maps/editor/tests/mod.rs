//! Tests of both readers and of drawing their scenes, on small files.

mod geometry;
mod hostile;
mod ldtk;
mod marking;
mod tiled;

use std::path::PathBuf;

use serde_json::Value;

use crate::dungeon::{Action, Cell};
use crate::formula::Dice;
use crate::hero::Effect;
use crate::maps::drawing::{Drawing, Drawings};
use crate::maps::legend::{Legend, MarkKind, Meaning};
use crate::maps::{MapFormat, Notes, ReadOptions};
use crate::support::error::Result;

#[derive(Debug)]
struct MapFile {
    drawings: Drawings,
    warnings: Vec<String>,
}

fn legend() -> Legend {
    legend_with(&[])
}

fn legend_with(more: &[(&str, Meaning)]) -> Legend {
    let entries = [
        ("wall", Meaning::Wall),
        ("floor", Meaning::Floor),
        ("start", Meaning::Mark(MarkKind::Start)),
        ("goal", Meaning::Mark(MarkKind::Goal)),
        ("moss", Meaning::Scenery),
        ("lava", Meaning::Amount(-2)),
        ("ogre", Meaning::thing("ogre", Action::Effect(Effect::Damage(Dice::die(8))))),
        ("door", Meaning::thing("door", Action::Door("red".into()))),
        ("Item", Meaning::Amount(1)),
        ("Item:KeyA", Meaning::thing("key", Action::Key("red".into()))),
    ];
    Legend::new(entries.iter().chain(more).map(|(name, meaning)| ((*name).to_owned(), Ok(meaning.clone()))).collect())
}

/// Writes files into a new folder and reads the first. Gives the names of its inputs too.
fn read_files(files: &[(&str, &[u8])], legend: &Legend, map_level: Option<&str>) -> (Result<MapFile>, Vec<PathBuf>) {
    let folder = tempfile::tempdir().unwrap();
    for (name, bytes) in files {
        let path = folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, bytes).unwrap();
    }
    let (path, mut notes) = (folder.path().join(files[0].0), Notes::default());
    let options = ReadOptions { level: map_level.map(String::from), ..ReadOptions::default() };
    let (drawings, accesses) = crate::text::disk::record(|| {
        MapFormat::of(&path).and_then(|format| crate::maps::read(&path, format, legend, &options, &mut notes))
    });
    let warnings = notes.warnings.iter().map(|warning| format!("{}: {}", warning.lint().unwrap(), warning.message()));
    let inputs = crate::text::disk::files(accesses)
        .into_iter()
        .filter_map(|input| Some(input.strip_prefix(folder.path()).ok()?.to_owned()));
    (drawings.map(|drawings| MapFile { drawings, warnings: warnings.collect() }), inputs.collect())
}

fn read(name: &str, text: &str) -> Result<MapFile> {
    read_files(&[(name, text.as_bytes())], &legend(), None).0
}

fn drawing(name: &str, text: &str) -> Result<Drawing> {
    read(name, text)?.drawings.remove(0).1
}

fn rows(name: &str, text: &str) -> Vec<String> {
    picture(&drawing(name, text).unwrap())
}

/// The error that a file gives, which must name the file and a remedy.
fn refusal(name: &str, text: &str) -> String {
    let error = drawing(name, text).unwrap_err();
    assert!(error.file().is_some_and(|file| file.ends_with(name)) && error.remedy().is_some(), "{error}");
    error.to_string()
}

/// A digit is an amount without its sign, and a letter a feature's initial: a capital if its cells are one object.
fn picture(drawing: &Drawing) -> Vec<String> {
    let map = &drawing.map;
    let is_marked = |cell, kind| drawing.marks.iter().any(|mark| mark.cell == cell && mark.kind == kind);
    let symbol = |cell| match map.cell(cell) {
        Cell::Wall => '#',
        Cell::Amount(0) if is_marked(cell, MarkKind::Start) => '@',
        Cell::Amount(0) if is_marked(cell, MarkKind::Goal) => '>',
        Cell::Amount(0) => '.',
        Cell::Amount(amount) => char::from_digit(amount.unsigned_abs(), 10).unwrap(),
        Cell::Feature(index) => {
            let initial = map.features[index].name.chars().next().unwrap();
            if map.features[index].is_one_object { initial.to_ascii_uppercase() } else { initial.to_ascii_lowercase() }
        }
    };
    (0..map.rows()).map(|row| (0..map.columns).map(|column| symbol(row * map.columns + column)).collect()).collect()
}

/// The JSON pointer of every value in a document.
fn pointers(value: &Value) -> Vec<String> {
    let children: Vec<(String, &Value)> = match value {
        Value::Array(items) => items.iter().enumerate().map(|(index, item)| (index.to_string(), item)).collect(),
        Value::Object(fields) => fields.iter().map(|(key, field)| (key.clone(), field)).collect(),
        _ => Vec::new(),
    };
    let inner = |(key, child)| pointers(child).into_iter().map(move |rest| format!("/{key}{rest}"));
    children.into_iter().flat_map(inner).chain([String::new()]).collect()
}
