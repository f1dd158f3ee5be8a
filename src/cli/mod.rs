//! The command line: arguments, progress and exit codes, with a file for each command that solves levels.

mod args;
mod check;
mod console;
mod diff;
mod impact;
mod init;
mod judge;
mod replay;
mod report;
mod serve;
mod session;
mod setup;
mod solve;
mod tune;
mod watch;

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use self::console::{Console, Exit};
use crate::support::error::{Result, guarded};

/// Proves how hard game levels are.
#[derive(Parser)]
#[command(name = "calibra", version, max_term_width = 110)]
#[command(
    after_help = "Example:\n  calibra init && calibra report\n\nExit codes: 0 done; 1 a check, tuning or replay failed; \
                        2 bad usage, or a file could not be read or written."
)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Solve levels: a table for many, the answer and its steps for one
    #[command(
        after_help = "Examples:\n  calibra solve levels/cave.toml\n  calibra solve --level cave --set lives=1..5 --mode all"
    )]
    Solve(solve::Solve),
    /// Write difficulty.csv and difficulty.html
    #[command(after_help = "Examples:\n  calibra report\n  calibra report levels/act2 --out build --format csv,json")]
    Report(report::Report),
    /// Open a page on which to drag a number, see the levels move, and save it
    #[command(after_help = "Examples:\n  calibra serve\n  calibra serve levels/act2 --port 8080 --no-open")]
    Serve(serve::Serve),
    /// Fail if a level cannot be won, breaks its expectations or has drifted
    #[command(
        after_help = "Examples:\n  calibra check\n  calibra check --baseline reports/difficulty.csv --tolerance 0.05"
    )]
    Check(check::Check),
    /// Find the energy, health or target that meets a goal; or, with --vary, any other values
    #[command(
        after_help = "Examples:\n  calibra tune levels/cave.toml --win-chance 0.9\n  calibra tune --mode all --write\n  \
                            calibra tune --vary things.goblin.damage=d4,d6,d8"
    )]
    Tune(tune::Tune),
    /// Solve each level again without each of its things or components, and rank them
    #[command(after_help = "Examples:\n  calibra impact levels/cave.toml\n  calibra impact --mode hard --format csv")]
    Impact(impact::Impact),
    /// Show what has changed since a Git revision or in another folder, and the results that it moves
    #[command(
        after_help = "Examples:\n  calibra diff\n  calibra diff origin/main --format markdown\n  calibra diff ../old"
    )]
    Diff(diff::Diff),
    /// Play your own run by the rules and compare it with the best, or tell one run of a battle
    #[command(
        after_help = "Examples:\n  calibra replay levels/cave.toml --start 20\n  calibra replay levels/crypt.toml --path \
                            RRDD\n  calibra replay levels/mine.toml --schedule drill,-,drill+kiln\n  calibra replay \
                            levels/boss.toml --seed 7 --novice"
    )]
    Replay(replay::Replay),
    /// List all that a map holds, as a [legend] to paste into a level
    #[command(
        after_help = "Examples:\n  calibra legend levels/maps/crypt.tmx\n  calibra legend levels/maps/tower.ldtk --level Tower"
    )]
    Legend(setup::Legend),
    /// Answer contest-style input, from standard input to standard output
    #[command(
        after_help = "Examples:\n  echo '2 5 -10 2 -1 4 2' | calibra judge energy\n  echo '[[-2,-3],[-5,1]]' | calibra \
                            judge dungeon"
    )]
    Judge {
        /// What the input holds
        kind: judge::Contest,
    },
    /// Write a small starter project, or the project for an RPG Maker game; nothing is ever overwritten
    #[command(after_help = "Example:\n  calibra init my-game")]
    Init(init::Init),
    /// Print a JSON Schema, for TOML editors
    #[command(
        after_help = "Examples:\n  calibra schema > level.schema.json\n  calibra schema project > calibra.schema.json"
    )]
    Schema {
        /// Which file to describe
        #[arg(default_value = "level")]
        file: setup::SchemaOf,
    },
    /// Print completions for a shell
    #[command(after_help = "Example:\n  calibra completions bash > ~/.local/share/bash-completion/completions/calibra")]
    Completions {
        /// The shell to complete in
        shell: clap_complete::Shell,
    },
}

/// Runs the command that the process was started with.
#[must_use]
pub fn main() -> ExitCode {
    // A panic is told as an error, in its place among the others.
    std::panic::set_hook(Box::new(|_| {}));
    let command = Arguments::parse().command;
    let mut console = Console::new();
    let outcome = guarded(|| run(&command, &mut console));
    ExitCode::from(console.conclude(outcome) as u8)
}

fn run(command: &Command, console: &mut Console) -> Result<Exit> {
    match command {
        Command::Solve(solve) => {
            watch::run(&solve.selection, solve.whatif.watch, console, |session| solve.run(session))
        }
        Command::Report(report) => {
            watch::run(&report.selection, report.whatif.watch, console, |session| report.run(session))
        }
        Command::Serve(serve) => serve.run(console),
        Command::Check(check) => {
            watch::run(&check.selection, check.whatif.watch, console, |session| check.run(session))
        }
        Command::Tune(tune) => watch::run(&tune.selection, tune.watch, console, |session| tune.run(session)),
        Command::Impact(impact) => watch::run(&impact.selection, false, console, |session| impact.run(session)),
        Command::Diff(diff) => diff.run(console),
        Command::Replay(replay) => {
            watch::run(&replay.selection, replay.whatif.watch, console, |session| replay.run(session))
        }
        Command::Legend(legend) => legend.run(console),
        Command::Judge { kind } => judge::run(*kind, console),
        Command::Init(init) => init.run(console),
        Command::Schema { file } => {
            file.print(console);
            Ok(Exit::Done)
        }
        Command::Completions { shell } => {
            clap_complete::generate(*shell, &mut Arguments::command(), "calibra", console);
            Ok(Exit::Done)
        }
    }
}
