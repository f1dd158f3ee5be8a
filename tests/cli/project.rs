//! A folder to run the command in.

use std::fs;
use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use serde_json::Value;

pub const REPOSITORY: &str = env!("CARGO_MANIFEST_DIR");
pub const BINARY: &str = env!("CARGO_BIN_EXE_calibra");

/// Needs 11.
pub const ROAD: &str = "kind = \"energy\"\nlives = 2\nencounters = [-10, 2, -1, 4, 2]\n";
/// Needs 7.
pub const PRINCESS: &str = "kind = \"dungeon\"\nmap = [[-2, -3, 3], [-5, -10, 1], [10, 30, -5]]\n";
/// Makes 96.
pub const NORTH_POLE: &str = include_str!("../cases/grid/north-pole.toml");

pub struct Project(tempfile::TempDir);

#[derive(Debug)]
pub struct Run {
    pub code: Option<i32>,
    pub out: String,
    pub err: String,
}

impl Project {
    pub fn new(files: &[(&str, &str)]) -> Self {
        let project = Self(tempfile::tempdir().unwrap());
        for (name, text) in files {
            project.write(name, text);
        }
        project
    }

    pub fn level(text: &str) -> Self {
        Self::new(&[("levels/a.toml", text)])
    }

    /// A copy of the example campaign.
    pub fn campaign() -> Self {
        let project = Self::new(&[]);
        for name in ["calibra.toml", "levels", "reports/difficulty.csv"] {
            project.copy_from(&format!("{REPOSITORY}/{name}"), name);
        }
        project
    }

    /// A copy of the example RPG Maker game, which has no project yet.
    pub fn game() -> Self {
        let project = Self::new(&[]);
        project.copy_from(&format!("{REPOSITORY}/examples/rpg-maker"), ".");
        project
    }

    /// Copies a file or a folder into this one, as `name`.
    pub fn copy_from(&self, from: &str, name: &str) {
        match fs::read_dir(from) {
            Ok(entries) => entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).for_each(|inner| {
                self.copy_from(&format!("{from}/{inner}"), &format!("{name}/{inner}"));
            }),
            Err(_) => self.write(name, fs::read(from).unwrap()),
        }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    #[track_caller]
    pub fn edit(&self, name: &str, old: &str, new: &str) {
        assert!(self.read(name).contains(old), "no {old:?} in {name}");
        self.write(name, self.read(name).replace(old, new));
    }

    pub fn git(&self, line: &str) {
        let mut git = Command::new("git");
        git.args(["-c", "user.name=test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=false"]);
        let output = git.args(line.split(' ')).current_dir(self.0.path()).output().unwrap();
        assert!(output.status.success(), "{output:?}");
    }

    /// Commits all that is here, in a new repository if there is none.
    pub fn commit(&self) {
        for line in ["init", "add .", "commit -m all"] {
            self.git(line);
        }
    }

    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(BINARY);
        command.args(shlex::split(line).unwrap()).current_dir(self.0.path());
        command.env_remove("GITHUB_WORKSPACE").env_remove("CLICOLOR_FORCE").env_remove("NO_COLOR");
        command
    }

    pub fn run(&self, line: &str) -> Run {
        Run::of(&mut self.command(line), b"")
    }

    pub fn feed(&self, line: &str, input: impl AsRef<[u8]>) -> Run {
        Run::of(&mut self.command(line), input.as_ref())
    }

    /// Runs after `setup`, such as a `ulimit`, in a shell.
    #[cfg(unix)]
    pub fn run_after(&self, setup: &str, line: &str, input: &[u8]) -> Run {
        let script = format!("{setup}; exec \"$0\" {line}");
        Run::of(Command::new("sh").args(["-c", &script, BINARY]).current_dir(self.0.path()), input)
    }

    /// The results of `solve` with these arguments.
    pub fn rows(&self, arguments: &str) -> Vec<Value> {
        let run = self.run(&format!("solve --format json {arguments}"));
        serde_json::from_str(&run.out).unwrap_or_else(|_| panic!("{run:?}"))
    }

    /// The computed numbers, which must all come without an error.
    pub fn values(&self, arguments: &str) -> String {
        self.run(&format!("solve --format value {arguments}"))
            .exits(0)
            .out
            .split_whitespace()
            .collect::<Vec<_>>()
            .join(" ")
    }
}

impl Run {
    pub fn of(command: &mut Command, input: &[u8]) -> Self {
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let mut stdin = child.stdin.take().unwrap();
        let output = std::thread::scope(|scope| {
            scope.spawn(move || stdin.write_all(input));
            child.wait_with_output().unwrap()
        });
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self { code: output.status.code(), out: text(output.stdout), err: text(output.stderr) }
    }

    #[track_caller]
    pub fn exits(&self, code: i32) -> &Self {
        assert_eq!(self.code, Some(code), "{}{}", self.out, self.err);
        self
    }

    #[track_caller]
    pub fn prints(&self, parts: &[&str]) -> &Self {
        has_all(&self.out, parts);
        self
    }

    /// Exits with 2, having said all of `parts` on standard error.
    #[track_caller]
    pub fn complains(&self, parts: &[&str]) -> &Self {
        has_all(&self.err, parts);
        self.exits(2)
    }
}

#[track_caller]
pub fn has_all(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "no {part:?} in:\n{text}");
    }
}

/// One column of some results, with spaces between.
pub fn column(rows: &[Value], key: &str) -> String {
    let cell = |row: &Value| row[key].as_str().map_or_else(|| row[key].to_string(), String::from);
    rows.iter().map(cell).collect::<Vec<_>>().join(" ")
}

pub fn utf16(text: &str) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
}

pub fn windows_1252(text: &str) -> Vec<u8> {
    encoding_rs::WINDOWS_1252.encode(text).0.into_owned()
}
