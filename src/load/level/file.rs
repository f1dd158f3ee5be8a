//! A file of levels, before it is read.

use std::io;
use std::path::PathBuf;
use std::sync::Arc;

use super::definition::LevelDefinition;
use super::document::Document;
use crate::load::project::Project;
use crate::load::toml::Node;
use crate::support::error::{Error, Result, guarded};

/// A level file that was found, or a path that should have led to one.
#[derive(Clone, Debug)]
pub struct LevelFile {
    pub path: PathBuf,
    /// What reports call it: its path from the project's folder.
    pub name: String,
    pub project: Arc<Project>,
    pub origin: Origin,
}

#[derive(Clone, Debug)]
pub enum Origin {
    Disk,
    Memory(Arc<Draft>),
    Unreachable(Error),
}

/// A level that is not on disk: keys that were built in code, and TOML text.
#[derive(Clone, Debug, Default)]
pub struct Draft {
    pub built: Vec<(String, Node)>,
    pub text: String,
}

impl LevelFile {
    /// A draft, as if it were the file `name` in the project's folder.
    pub fn in_memory(name: String, draft: Arc<Draft>, project: Arc<Project>) -> Self {
        let path = project.path().map_or_else(|| name.clone().into(), |file| file.with_file_name(&name));
        Self { path, name, project, origin: Origin::Memory(draft) }
    }

    /// Whether it was asked for by a path that leads to no level.
    pub fn is_unreachable(&self) -> bool {
        matches!(self.origin, Origin::Unreachable(_))
    }

    pub fn is_on_disk(&self) -> bool {
        matches!(self.origin, Origin::Disk)
    }

    /// Its path from the root, with links followed.
    pub fn real_path(&self) -> io::Result<PathBuf> {
        self.project.real_path(&self.path)
    }

    pub fn levels(&self) -> Result<Vec<LevelDefinition>> {
        let mut document = guarded(|| match &self.origin {
            Origin::Disk => self.project.disk.enter(|| Document::read(&self.path)),
            Origin::Memory(draft) => Document::from_text(&self.path, &draft.text, &draft.built),
            Origin::Unreachable(error) => Err(error.clone()),
        })?;
        if let Some(game) = self.project.game() {
            for table in &mut document.tables {
                // A name that is in doubt is refused when its level is loaded, so that the file's other levels go on.
                game.names.respell(&mut table.node, &document.source).ok();
            }
        }
        let document = Arc::new(document);
        let definition = |index| LevelDefinition {
            document: document.clone(),
            index,
            project: self.project.clone(),
            edited: None,
            without: None,
        };
        Ok((0..document.tables.len()).map(definition).collect())
    }

    /// What its one row is called when it cannot be read.
    pub fn stem(&self) -> String {
        self.path.file_stem().unwrap_or(self.path.as_os_str()).to_string_lossy().into_owned()
    }
}
