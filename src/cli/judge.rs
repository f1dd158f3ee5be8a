//! `calibra judge`: answers contest-style input, from standard input to standard output.

use std::io::{self, Write};
use std::sync::mpsc;
use std::thread;

use clap::ValueEnum;

use super::console::{Console, Exit};
use crate::dungeon::{Solution, SolvedDungeon};
use crate::energy::least_energy;
use crate::load::contest::{self, Cases};
use crate::support::budget::Budget;
use crate::support::error::{Error, ErrorKind, Result};
use crate::support::limits;

#[derive(Clone, Copy, ValueEnum)]
pub enum Contest {
    /// Cases of `lives count`, then the encounters
    Energy,
    /// One matrix
    Dungeon,
}

pub fn run(contest: Contest, console: &mut Console) -> Result<Exit> {
    match contest {
        Contest::Energy => energy(console)?,
        Contest::Dungeon => {
            match SolvedDungeon::solve(contest::dungeon(io::stdin().lock())?, &Budget::new(limits::TIME)).solution {
                Solution::Found { health, .. } => _ = writeln!(console, "{health}"),
                _ => return Err(Error::new(ErrorKind::Internal, "found no path across a map without walls")),
            }
        }
    }
    Ok(Exit::Done)
}

/// One thread reads while the other solves.
fn energy(console: &mut Console) -> Result<()> {
    let (sender, receiver) = mpsc::sync_channel::<Cases>(4);
    thread::scope(|scope| {
        scope.spawn(move || {
            for cases in receiver {
                for (lives, encounters) in cases.iter() {
                    _ = writeln!(console, "{}", least_energy(encounters, lives));
                }
                if console.flow().is_break() {
                    break;
                }
            }
        });
        contest::energy_cases(io::stdin().lock(), move |cases| sender.send(cases).is_ok())
    })
}
