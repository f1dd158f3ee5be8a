//! The version of a project that it is compared with: another folder, or a copy of a Git revision.

use std::ffi::OsStr;
use std::io::{Seek, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::Arc;

use tempfile::TempDir;

use super::project::Project;
use super::walk::Listing;
use crate::error::{Error, ErrorKind, Place, Result};
use crate::paths::{absolute, relative};
use crate::words::quote;

/// The endings of levels, tables and maps. The rest of a game's repository is not copied.
const ENDINGS: &str = "toml csv tsv txt json tmx tmj tsx tsj tx tj tiled-project ldtk ldtkl";
/// The folder of the copy that stands for the top of the repository.
const FILES: &str = "files";

pub struct Base {
    pub listing: Listing,
    /// The project's folder in this version.
    pub root: PathBuf,
    _copy: Option<TempDir>,
}

impl Base {
    /// `name` is a folder that holds a project or its `levels`, or else a revision of the repository that holds `project`.
    pub fn open(name: &OsStr, project: &Project) -> Result<Self> {
        let (folder, file) = (Path::new(name), project.path().and_then(Path::file_name));
        if folder.is_dir() {
            let other = Listing::project_in(folder, file)?;
            if other.path().is_some() || other.levels[0].is_dir() {
                return Self::of(other, None);
            }
        }
        let (copy, root) = check_out(name, project).map_err(|error| {
            error.or_fix(folder.is_dir().then_some("a folder to compare with must hold calibra.toml, or `levels`"))
        })?;
        let top = absolute(&copy.path().join(FILES));
        Listing::project_in(&root, file).and_then(|other| Self::of(other, Some(copy))).map_err(|error| {
            let file = error.file().map(|file| format!("{}:{}", name.display(), relative(file, &top)).into());
            let moved = Error::new(error.kind(), error.message()).or_fix(error.remedy());
            moved.at(Place { file, ..error.place().clone() })
        })
    }

    fn of(project: Project, copy: Option<TempDir>) -> Result<Self> {
        let (root, mut listing) = (project.root.clone(), Listing::of_project(&Arc::new(project))?);
        // The levels may be newer than the base.
        listing.files.retain(|file| !file.is_unreachable() && file.path.exists());
        Ok(Self { listing, root, _copy: copy })
    }
}

/// A copy of the revision, and the project's folder in it. Git is given an index of its own, so the repository is not touched.
fn check_out(revision: &OsStr, project: &Project) -> Result<(TempDir, PathBuf)> {
    let (name, failed) =
        (quote(&revision.to_string_lossy()), |error| Error::io("write into", &std::env::temp_dir(), &error));
    let copy = tempfile::Builder::new().prefix("calibra-").tempdir().map_err(failed)?;
    let git = |folder: &Path| {
        let mut command = Command::new("git");
        command.current_dir(folder).env("GIT_INDEX_FILE", copy.path().join("index")).stdin(Stdio::null());
        for setting in ["splitIndex=false", "sparseCheckout=false", "fsmonitor=false", "hooksPath=/dev/null"] {
            command.arg("-c").arg(format!("core.{setting}"));
        }
        command
    };
    let facts =
        run(git(&project.root).args(["rev-parse", "--is-shallow-repository", "--show-prefix"])).map_err(|error| {
            let cause = format!(
                "{name} is no project's folder, and there is no Git repository to find it in ({})",
                error.message()
            );
            Error::usage(cause).fix("name a folder that holds the earlier version, or run this in a Git repository")
        })?;
    let facts = String::from_utf8_lossy(&facts);
    let (is_shallow, prefix) =
        facts.split_once('\n').map_or((false, ""), |(flag, rest)| (flag == "true", rest.trim_end()));
    let top = prefix.matches('/').fold(project.root.clone(), |folder, _| folder.join(".."));

    let mut tree = revision.to_owned();
    tree.push("^{tree}");
    let tree =
        run(git(&top).args(["rev-parse", "--verify", "--quiet", "--end-of-options"]).arg(tree)).map_err(|_| {
            let error = Error::usage(format!("{name} is neither a project's folder nor a revision of this repository"));
            error.fix(if is_shallow {
                "this is a shallow clone: run `git fetch --unshallow`, or on GitHub check out with `fetch-depth: 0`"
            } else {
                "name a commit, branch or tag that exists, such as HEAD or origin/main"
            })
        })?;
    run(git(&top).arg("read-tree").arg(String::from_utf8_lossy(&tree).trim()))?;

    let endings = project.inputs.iter().filter_map(|path| path.extension()?.to_str()).chain(ENDINGS.split(' '));
    let endings: Vec<&[u8]> = endings.map(str::as_bytes).collect();
    let mut wanted = tempfile::tempfile_in(copy.path()).map_err(failed)?;
    let listed = run(git(&top).args(["ls-files", "--stage", "-z"]))?;
    let paths = listed.split_inclusive(|&byte| byte == 0).filter_map(|entry| {
        let path = entry.splitn(2, |&byte| byte == b'\t').nth(1)?;
        let ending = path[..path.len() - 1].rsplit(|&byte| byte == b'.').next()?;
        let is_link = entry.starts_with(b"120000");
        (is_link || endings.iter().any(|known| known.eq_ignore_ascii_case(ending))).then_some(path)
    });
    wanted.write_all(&paths.collect::<Vec<_>>().concat()).and_then(|()| wanted.rewind()).map_err(failed)?;
    let files = absolute(&copy.path().join(FILES));
    let mut into = std::ffi::OsString::from("--prefix=");
    into.extend([files.as_os_str(), OsStr::new("/")]);
    run(git(&top).args(["checkout-index", "-z", "--stdin"]).arg(into).stdin(wanted))?;
    Ok((copy, files.join(prefix)))
}

fn run(git: &mut Command) -> Result<Vec<u8>> {
    let failed =
        |cause: &str| Error::new(ErrorKind::Io, format!("git: {}", cause.lines().next().unwrap_or("it failed")));
    let output = git.output().map_err(|error| failed(&format!("it cannot be run: {error}")))?;
    if output.status.success() { Ok(output.stdout) } else { Err(failed(&String::from_utf8_lossy(&output.stderr))) }
}
