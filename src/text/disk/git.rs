//! Asking the `git` program for single folders and files. These commands change neither the index nor the work tree.

use std::ffi::{OsStr, OsString};
use std::io::{self, BufRead, BufReader, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Output, Stdio};

use crate::support::error::{Error, ErrorKind, Result};
use crate::support::paths::{absolute, relative};

/// Git sets these for its hooks. They hold for the folder that the hook was started in, and for no other.
const LOCATION: [&str; 4] = ["GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE"];

/// Some editors set these for Git and its hooks, and `check-ignore` refuses to run with any of them.
const PATHSPEC_MAGIC: [&str; 4] =
    ["GIT_LITERAL_PATHSPECS", "GIT_GLOB_PATHSPECS", "GIT_NOGLOB_PATHSPECS", "GIT_ICASE_PATHSPECS"];

/// The attributes by which Git checks out other contents than it stores. LFS is a `filter`.
const FILTERS: [&str; 3] = ["filter", "ident", "working-tree-encoding"];

#[derive(Debug)]
pub struct Repository {
    /// The top of the work tree.
    pub top: PathBuf,
    pub is_shallow: bool,
    git_folder: PathBuf,
    /// The tree that is being read. Its `.gitattributes` choose the filters.
    tree: Option<String>,
    blobs: Option<BatchProcess>,
    attributes: Option<BatchProcess>,
}

/// One name in a tree.
#[derive(Clone, Debug)]
pub struct Object {
    pub mode: ObjectMode,
    pub id: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ObjectMode {
    File,
    Folder,
    Link,
    Submodule,
}

impl Repository {
    /// The one that holds `folder`, whatever the environment says. The path must be absolute and free of links.
    pub fn holding(folder: &Path) -> Result<Self> {
        Self::ask(git_in(folder), folder)
    }

    /// The one that `GIT_DIR` names, if it is set.
    pub fn of_environment() -> Option<Self> {
        std::env::var_os("GIT_DIR")?;
        Self::ask(Command::new("git"), &absolute(Path::new(""))).ok()
    }

    fn ask(mut git: Command, folder: &Path) -> Result<Self> {
        let facts = run(git.args(["rev-parse", "--is-shallow-repository", "--absolute-git-dir", "--show-cdup"]))?;
        let mut lines = facts.split(|&byte| byte == b'\n').map(os_string);
        let is_shallow = lines.next().is_some_and(|flag| flag == "true");
        let git_folder = lines.next().unwrap_or_default().into();
        let top = absolute(&folder.join(lines.next().unwrap_or_default()));
        Ok(Self { top, is_shallow, git_folder, tree: None, blobs: None, attributes: None })
    }

    /// Turns to a revision, and gives the id of its tree.
    pub fn choose(&mut self, revision: &OsStr) -> Result<String> {
        let mut name = revision.to_owned();
        name.push("^{tree}");
        let id = run(self.git().args(["rev-parse", "--verify", "--quiet", "--end-of-options"]).arg(name))?;
        Ok(self.tree.insert(String::from_utf8_lossy(&id).trim().to_owned()).clone())
    }

    pub fn list(&self, tree: &str) -> Result<Vec<(OsString, Object)>> {
        // Each line is the mode, the type and the id, then a tab and the name.
        let entry = |line: &[u8]| {
            let tab = line.iter().position(|&byte| byte == b'\t')?;
            let facts = str::from_utf8(&line[..tab]).ok()?;
            let mode = match facts.split(' ').next()? {
                "040000" => ObjectMode::Folder,
                "120000" => ObjectMode::Link,
                "160000" => ObjectMode::Submodule,
                _ => ObjectMode::File,
            };
            Some((os_string(&line[tab + 1..]), Object { mode, id: facts.rsplit(' ').next()?.to_owned() }))
        };
        let lines = run(self.git().args(["ls-tree", "-z", "--full-tree", tree]))?;
        Ok(lines.split(|&byte| byte == 0).filter_map(entry).collect())
    }

    /// Those of the `names` in a folder of the work tree that Git ignores.
    pub fn ignored(&self, folder: &Path, names: &[OsString]) -> Result<Vec<OsString>> {
        let write_names = || {
            let mut file = tempfile::tempfile()?;
            for name in names {
                // Without the `./`, a name that starts with a colon would be taken for a pattern.
                file.write_all(&[b"./", name.as_encoded_bytes(), b"\0"].concat())?;
            }
            file.rewind().map(|()| file)
        };
        let input = write_names().map_err(|error| Error::io("write into", &std::env::temp_dir(), &error))?;
        // The exit code tells only whether any is ignored.
        let found = output(self.git().current_dir(folder).args(["check-ignore", "-z", "--stdin"]).stdin(input))?;
        Ok(found.stdout.split(|&byte| byte == 0).filter_map(|path| path.strip_prefix(b"./")).map(os_string).collect())
    }

    /// A blob as Git stores it. A partial clone fetches it now.
    pub fn blob(&mut self, id: &str) -> Result<Vec<u8>> {
        // If the batch fails, a command of its own says why.
        self.blob_from_batch(id).or_else(|_| run(self.git().args(["cat-file", "blob", id])))
    }

    fn blob_from_batch(&mut self, id: &str) -> io::Result<Vec<u8>> {
        let git = self.git();
        let batch = BatchProcess::running(&mut self.blobs, git, &["cat-file", "--batch"])?;
        batch.ask(format!("{id}\n").as_bytes())?;
        // The answer is a line that ends in the length, then the bytes and a line end.
        let header = String::from_utf8_lossy(&batch.read_to(b'\n')?).into_owned();
        let length: usize = header.rsplit(' ').next().unwrap_or_default().parse().map_err(io::Error::other)?;
        let mut bytes = vec![0; length + 1];
        batch.answers.read_exact(&mut bytes)?;
        bytes.pop();
        Ok(bytes)
    }

    /// The blob with these `stored` bytes as Git would check it out at `path`. Only its line ends may differ.
    pub fn filtered(&mut self, id: &str, stored: Vec<u8>, path: &Path) -> Result<Vec<u8>> {
        let name = relative(path, &self.top);
        // Filtering takes a process for each file, which few files need.
        if !self.is_filtered(&name).unwrap_or(true) {
            return Ok(stored);
        }
        run(self.git().args(["cat-file", "--filters", &format!("--path={name}"), id]))
    }

    fn is_filtered(&mut self, name: &str) -> io::Result<bool> {
        let git = self.git();
        let arguments = [["check-attr", "-z", "--stdin"], FILTERS].concat();
        let batch = BatchProcess::running(&mut self.attributes, git, &arguments)?;
        batch.ask(format!("{name}\0").as_bytes())?;
        let mut is_filtered = false;
        for _ in FILTERS {
            let _path = batch.read_to(0)?;
            let _attribute = batch.read_to(0)?;
            is_filtered |= batch.read_to(0)? != b"unspecified";
        }
        Ok(is_filtered)
    }

    fn git(&self) -> Command {
        let mut git = git_in(&self.top);
        git.env("GIT_DIR", &self.git_folder).env("GIT_WORK_TREE", &self.top);
        if let Some(tree) = &self.tree {
            git.env("GIT_ATTR_SOURCE", tree);
        }
        git
    }
}

/// A Git command that keeps running, and answers one question after another.
#[derive(Debug)]
struct BatchProcess {
    child: Child,
    answers: BufReader<ChildStdout>,
}

impl BatchProcess {
    /// The one in `slot`, which is started if it is not there yet.
    fn running<'a>(slot: &'a mut Option<Self>, mut git: Command, arguments: &[&str]) -> io::Result<&'a mut Self> {
        if let Some(batch) = slot {
            return Ok(batch);
        }
        git.args(arguments).env("GIT_FLUSH", "1");
        let mut child = git.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?;
        let answers = BufReader::new(child.stdout.take().ok_or(io::ErrorKind::BrokenPipe)?);
        Ok(slot.insert(Self { child, answers }))
    }

    fn ask(&mut self, question: &[u8]) -> io::Result<()> {
        self.child.stdin.as_mut().ok_or(io::ErrorKind::BrokenPipe)?.write_all(question)
    }

    /// The answer up to the byte `end`, which is dropped.
    fn read_to(&mut self, end: u8) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.answers.read_until(end, &mut bytes)?;
        if bytes.pop() == Some(end) { Ok(bytes) } else { Err(io::ErrorKind::UnexpectedEof.into()) }
    }
}

impl Drop for BatchProcess {
    fn drop(&mut self) {
        // Waiting closes its input, which ends it.
        _ = self.child.wait();
    }
}

fn git_in(folder: &Path) -> Command {
    let mut git = Command::new("git");
    git.current_dir(folder);
    for variable in LOCATION.into_iter().chain(PATHSPEC_MAGIC) {
        git.env_remove(variable);
    }
    git
}

/// Fails with [`ErrorKind::Usage`] if there is no `git`.
fn output(git: &mut Command) -> Result<Output> {
    git.output().map_err(|error| match error.kind() {
        io::ErrorKind::NotFound => Error::usage("the `git` program is not installed, or is not on the PATH"),
        _ => Error::new(ErrorKind::Io, format!("git cannot be run: {error}")),
    })
}

fn run(git: &mut Command) -> Result<Vec<u8>> {
    let output = output(git)?;
    if output.status.success() {
        return Ok(output.stdout);
    }
    let complaint = String::from_utf8_lossy(&output.stderr);
    Err(Error::new(ErrorKind::Io, format!("git: {}", complaint.lines().next().unwrap_or("it failed"))))
}

/// A name or path as Git prints it.
#[cfg(unix)]
pub fn os_string(bytes: &[u8]) -> OsString {
    std::os::unix::ffi::OsStringExt::from_vec(bytes.to_vec())
}

#[cfg(not(unix))]
pub fn os_string(bytes: &[u8]) -> OsString {
    String::from_utf8_lossy(bytes).into_owned().into()
}
