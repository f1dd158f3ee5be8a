//! Writing new grants into a level file.

use std::io::Write;
use std::ops::ControlFlow;
use std::sync::Arc;

use toml_edit::{Table, TableLike};

use super::definition::LevelDefinition;
use super::document::Document;
use crate::load::toml::{Value, edit};
use crate::result::row::Row;
use crate::support::atomic::Staged;
use crate::support::error::{Error, Result};
use crate::support::parallel;

/// A new grant for a level, or for one of its modes.
#[derive(Clone, Debug)]
pub struct Edit {
    pub level: LevelDefinition,
    /// Its mode and hero say where the grant goes.
    pub row: Row,
    pub grant: i64,
}

/// Makes the edits, a file at a time, and gives each file's edits with what came of them.
pub fn write_all(edits: &[Edit]) -> Vec<(&[Edit], Result<()>)> {
    /// Nearly all of the time goes in waiting for the disk, which serves many waits at once.
    const AT_ONCE: usize = 12;
    let files: Vec<&[Edit]> = edits.chunk_by(|a, b| a.level.path() == b.level.path()).collect();
    let mut results = Vec::new();
    parallel::map(
        AT_ONCE,
        &files,
        |&edits| (edits, write(edits)),
        |result| {
            results.push(result);
            ControlFlow::Continue(())
        },
    );
    results
}

/// Makes the edits of one file.
fn write(edits: &[Edit]) -> Result<()> {
    let source = &edits[0].level.document.source;
    if let Some(text) = rewrite(&source.text, edits)
        && reads_back(&text, edits)
        && let Some(before) = source.encoding.encode(&source.text)
        && let Some(after) = source.encoding.encode(&text)
    {
        return Staged::new(&source.path, |file| file.write_all(&after))?.commit_over(&before);
    }
    let error = Error::invalid("cannot add the value without disturbing the file");
    Err(error.fix("write it in yourself").in_file(&source.path))
}

/// `text` with the grants that it has replaced, and those that it lacks added.
fn rewrite(text: &str, edits: &[Edit]) -> Option<String> {
    let mut replacements = Vec::new();
    let mut additions = Vec::new();
    for edit in edits {
        match edit.level.own_grant(&edit.row) {
            Some(grant) => replacements.extend(grant.span.map(|span| (span, edit.grant.to_string()))),
            None => additions.push(edit),
        }
    }
    let text = edit::replace(text, replacements);
    if additions.is_empty() {
        return Some(text);
    }
    edit::add(&text, |root| additions.iter().try_for_each(|edit| edit.add(root)))
}

/// Whether the new `text` has as many levels as before, and every new grant where it is looked for.
fn reads_back(text: &str, edits: &[Edit]) -> bool {
    let Ok(document) = Document::from_text(edits[0].level.path(), text, &[]).map(Arc::new) else { return false };
    if document.tables.len() != edits[0].level.document.tables.len() {
        return false;
    }
    edits.iter().all(|edit| {
        let level = LevelDefinition { document: document.clone(), ..edit.level.clone() };
        let written = level.own_grant(&edit.row).map(|node| node.value);
        matches!(written, Some(Value::Integer(grant)) if grant == edit.grant)
    })
}

impl Edit {
    #[cfg(feature = "cli")]
    pub fn file_length(&self) -> usize {
        self.level.document.source.text.len()
    }

    fn add(&self, root: &mut Table) -> Option<()> {
        let mut table: &mut dyn TableLike = if self.level.document.is_many {
            root.get_mut(&edit::spelling(root, "level"))?.get_mut(self.level.index)?.as_table_like_mut()?
        } else {
            root
        };
        if let Some(mode) = &self.row.mode {
            let modes = edit::spelling(table, "modes");
            table = edit::descend(edit::descend(table, &modes)?, mode)?;
        }
        let steps = self.level.grant_steps(&self.row);
        if let [heroes, hero, _] = steps[..] {
            let heroes = edit::spelling(table, heroes);
            table = edit::descend(edit::descend(table, &heroes)?, hero)?;
        }
        edit::insert(table, "kind", steps.last()?, self.grant);
        Some(())
    }
}
