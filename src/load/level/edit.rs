//! Writing new grants into a level file.

use std::io::Write;
use std::ops::ControlFlow;
use std::sync::Arc;

use toml_edit::{Table, TableLike};

use super::definition::LevelDefinition;
use super::document::Document;
use crate::atomic::Staged;
use crate::error::{Error, Result};
use crate::load::toml::{Value, edit};
use crate::parallel;
use crate::row::Row;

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

fn write(edits: &[Edit]) -> Result<()> {
    let source = &edits[0].level.document.source;
    let text = rewrite(&source.text, edits).filter(|text| reads_back(text, edits));
    let bytes = text.and_then(|text| source.encoding.encode(&source.text).zip(source.encoding.encode(&text)));
    let refusal = || Error::invalid("cannot add the value without disturbing the file").fix("write it in yourself");
    let (before, after) = bytes.ok_or_else(|| refusal().in_file(&source.path))?;
    Staged::new(&source.path, |file| file.write_all(&after))?.commit_over(&before)
}

fn rewrite(text: &str, edits: &[Edit]) -> Option<String> {
    let replacement = |edit: &Edit| Some((edit.level.own_grant(&edit.row)?.span?, edit.grant.to_string()));
    let text = edit::replace(text, edits.iter().filter_map(replacement).collect());
    let mut additions = edits.iter().filter(|edit| edit.level.own_grant(&edit.row).is_none()).peekable();
    if additions.peek().is_none() {
        return Some(text);
    }
    edit::add(&text, |root| additions.try_for_each(|edit| edit.add(root)))
}

fn reads_back(text: &str, edits: &[Edit]) -> bool {
    let Ok(document) = Document::from_text(edits[0].level.path(), text, &[]).map(Arc::new) else { return false };
    document.entries.len() == edits[0].level.document.entries.len()
        && edits.iter().all(|edit| {
            let level = LevelDefinition { document: document.clone(), ..edit.level.clone() };
            level
                .own_grant(&edit.row)
                .is_some_and(|node| matches!(node.value, Value::Integer(grant) if grant == edit.grant))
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
