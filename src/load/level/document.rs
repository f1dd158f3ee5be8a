//! A level file, split into its levels.

use std::collections::HashSet;
use std::path::Path;

use crate::load::dungeon::MapCache;
use crate::load::toml::{Node, Site, Source, Value, parse};
use crate::support::error::{Error, Result};
use crate::support::memory;
use crate::support::words::{plain_key, quote};

/// Roughly the memory that parsing takes for each byte of text.
const PARSING_BYTES: usize = 30;

#[derive(Debug)]
pub struct Document {
    pub(super) source: Source,
    pub(super) tables: Vec<LevelTable>,
    /// Whether the levels are `[[level]]` tables.
    pub(super) is_many: bool,
}

/// One level's table.
#[derive(Debug)]
pub(super) struct LevelTable {
    pub name: String,
    pub node: Node,
    /// Whether an earlier level in the file has the same name.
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
        let _memory = memory::LEVELS.reserve(source.text.len() * PARSING_BYTES);
        let mut root = parse(&source)?;
        if let Value::Table(entries) = &mut root.value {
            entries.splice(..0, built.iter().cloned());
        }
        spell_plainly(&mut root);
        let is_many = root.get("level").is_some() && root.get("kind").is_none();
        let nodes = if is_many { level_tables(&source, root)? } else { vec![root] };
        let stem = source.path.file_stem().unwrap_or_default().to_string_lossy();
        let mut taken = HashSet::new();
        let mut tables = Vec::with_capacity(nodes.len());
        for (index, mut node) in nodes.into_iter().enumerate() {
            spell_plainly(&mut node);
            let name = match given_name(Site { source: &source, node: &node }) {
                Some(name) => name,
                None if is_many => format!("{stem}#{}", index + 1),
                None => stem.to_string(),
            };
            let is_name_taken = is_many && !taken.insert(name.clone());
            tables.push(LevelTable { name, node, is_name_taken, maps: MapCache::default() });
        }
        Ok(Self { source, tables, is_many })
    }
}

fn given_name(level: Site<'_>) -> Option<String> {
    level.find("name")?.read::<String>().ok().filter(|name| !name.trim().is_empty())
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
fn level_tables(source: &Source, root: Node) -> Result<Vec<Node>> {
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
        crate::support::words::clip(key, 40)
    ))
}
