//! The version of a project that it is compared with: another folder, or a Git revision.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::project::Project;
use super::walk::Listing;
use crate::support::error::{Error, Place, Result};
use crate::support::paths::relative;
use crate::text::disk::{self, Disk, FolderCopy, Revision};

pub struct Base {
    pub listing: Listing,
    /// The project's folder in this version.
    pub root: PathBuf,
    revision: Option<Arc<Revision>>,
}

impl Base {
    /// `name` is a folder that holds a project or its `levels`, or else a revision of the repository that holds `project`.
    pub fn open(name: &OsStr, project: &Project) -> Result<Self> {
        let folder = Path::new(name);
        let file_name = project.path().and_then(Path::file_name);
        if folder.is_dir() {
            let copy = Disk::Copy(FolderCopy::new(&project.root, folder).into());
            let earlier = copy.enter(|| Listing::project_in(folder, file_name))?;
            if earlier.path().is_some() || earlier.levels[0].is_dir() {
                return Self::of(earlier.sharing_fights(project), None);
            }
        }
        let revision = match Revision::open(name, &project.root) {
            Ok(revision) => Arc::new(revision),
            Err(error) if folder.is_dir() => {
                return Err(error.fix("a folder to compare with must hold calibra.toml, or `levels`"));
            }
            Err(error) => return Err(error),
        };
        Disk::Revision(revision.clone())
            .enter(|| Listing::project_in(&project.root, file_name))
            .and_then(|earlier| Self::of(earlier.sharing_fights(project), Some(revision.clone())))
            .map_err(|error| revision.failure().unwrap_or_else(|| in_revision(&error, name, &revision)))
    }

    fn of(project: Project, revision: Option<Arc<Revision>>) -> Result<Self> {
        let project = Arc::new(project);
        let mut listing = Listing::of_project(&project)?;
        // The levels may be newer than the base.
        project.disk.enter(|| listing.files.retain(|file| !file.is_unreachable() && disk::is_file(&file.path)));
        Ok(Self { listing, root: project.root.clone(), revision })
    }

    /// Fails if Git could not give a file that has been asked for.
    pub fn check_reads(&self) -> Result<()> {
        match self.revision.as_ref().and_then(|revision| revision.failure()) {
            Some(failure) => Err(failure),
            None => Ok(()),
        }
    }

    /// The files that have been read in today's version, because Git has no earlier one. Each is named from `root`.
    pub fn unversioned(&self) -> Vec<String> {
        let Some(revision) = &self.revision else { return Vec::new() };
        // On Windows, the system spells a real path otherwise than the revision does.
        let root = Disk::Revision(revision.clone()).enter(|| disk::real_path(&self.root));
        let root = root.unwrap_or_else(|_| self.root.clone());
        revision.unversioned().iter().map(|path| relative(path, &root)).collect()
    }
}

/// The same error, with its file named as Git names it: `HEAD~1:calibra.toml`.
fn in_revision(error: &Error, name: &OsStr, revision: &Revision) -> Error {
    let file = error.file().map(|file| format!("{}:{}", name.display(), relative(file, &revision.top())));
    let place = Place { file: file.map(PathBuf::from), ..error.place().clone() };
    Error::new(error.kind(), error.message()).or_fix(error.remedy()).at(place)
}
