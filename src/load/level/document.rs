//! A level file, split into its levels.

use std::collections::HashSet;
use std::path::Path;

use crate::error::{Error, Result};
use crate::load::dungeon::MapCache;
use crate::load::toml::{Node, Site, Source, Value, parse};
use crate::memory;
use crate::words::{plain_key, quote};

#[derive(Debug)]
pub struct Document {
    pub(super) source: Source,
    pub(super) entries: Vec<Entry>,
    /// Whether the levels are `[[level]]` tables.
    pub(super) is_many: bool,
}

/// One level's table.
#[derive(Debug)]
pub(super) struct Entry {
    pub name: String,
    pub node: Node,
    pub is_name_taken: bool,
    pub maps: MapCache,
}

impl Document {
    pub fn read(path: &Path) -> Result<Self> {
        Self::parse(Source::read(path)?, &[])
    }

    /// A document from `text` and `built` keys, as if it were the file at `path`.
    pub fn from_text(path: &Path, text: &str, built: &[(String, Node)]) -> Result<Self> {
        Self::parse(Source::decode(path, text.as_bytes())?, built)
    }

    fn parse(source: Source, built: &[(String, Node)]) -> Result<Self> {
        let _memory = memory::LEVELS.reserve(source.text.len() * 30);
        let mut root = parse(&source)?;
        if let Value::Table(entries) = &mut root.value {
            entries.splice(..0, built.iter().cloned());
        }
        spell_plainly(&mut root);
        let is_many = root.get("level").is_some() && root.get("kind").is_none();
        let nodes = if is_many { many(&source, root)? } else { vec![root] };
        let stem = source.path.file_stem().unwrap_or_default().to_string_lossy();
        let mut taken = HashSet::new();
        let entry = |(mut node, number): (Node, usize)| {
            spell_plainly(&mut node);
            let given = node.get("name").and_then(|node| Site { source: &source, node }.read::<String>().ok());
            let name = given.filter(|name| !name.trim().is_empty());
            let name = name.unwrap_or_else(|| if is_many { format!("{stem}#{number}") } else { stem.to_string() });
            Entry { is_name_taken: is_many && !taken.insert(name.clone()), name, node, maps: MapCache::default() }
        };
        let entries = nodes.into_iter().zip(1..).map(entry).collect();
        Ok(Self { source, entries, is_many })
    }
}

/// Respells a level's own keys, so that modes and sweeps find them. An unknown key is still quoted from the file.
fn spell_plainly(level: &mut Node) {
    if let Value::Table(entries) = &mut level.value {
        for (key, _) in entries {
            if plain_key(key) != *key {
                *key = plain_key(key).into_owned();
            }
        }
    }
}

/// The `[[level]]` tables of a file of many.
fn many(source: &Source, root: Node) -> Result<Vec<Node>> {
    let Value::Table(entries) = root.value else { return Ok(Vec::new()) };
    let mut levels = Vec::new();
    for (key, node) in entries {
        let site = Site { source, node: &node };
        match (key.as_str(), &node.value) {
            ("meta", _) => {}
            ("level", Value::List(items)) if !items.is_empty() && levels.is_empty() => {
                if let Value::List(items) = node.value {
                    levels = items;
                }
            }
            ("level", _) => {
                return Err(site
                    .key_error("`level` must be one list of levels")
                    .fix("start each level with [[level]]"));
            }
            _ => return Err(stray_key(site, &key)),
        }
    }
    Ok(levels)
}

fn stray_key(site: Site<'_>, key: &str) -> Error {
    site.key_error(format!("{} belongs to none of this file's levels", quote(key))).fix(format!(
        "move it under a [[level]] (a level's table is written [level.{0}], and a list of them [[level.{0}]]); what \
         levels share goes in calibra.toml",
        crate::words::clip(key, 40)
    ))
}
