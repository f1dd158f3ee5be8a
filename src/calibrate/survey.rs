//! Making sure, before anything is solved, that every level, mode and key asked for exists.

use std::collections::BTreeSet;

use rayon::prelude::*;

use super::options::{ALL_MODES, Options};
use crate::error::{Error, Result};
use crate::limits;
use crate::load::{LevelFile, Written};
use crate::words::{list, near, quote, suggest};

pub fn survey(files: &[LevelFile], options: &Options) -> Result<()> {
    let levels = || files.par_iter().flat_map_iter(|file| file.levels().unwrap_or_default());
    let selected = || levels().filter(|level| is_selected(level, options));
    // What is missing may well be in a file that cannot be read, and then that is the news.
    let missing = |error: Error| Err(files.iter().find_map(|file| file.levels().err()).unwrap_or(error));
    for name in &options.levels {
        if !levels().any(|level| level.name() == name || level.names().contains(name)) {
            let known: BTreeSet<String> = levels().flat_map_iter(|level| level.names()).collect();
            let error = Error::usage(format!("no level is called {}", quote(name)));
            return missing(error.or_fix(suggest(name, known.iter().map(String::as_str))));
        }
    }
    for mode in options.modes.iter().filter(|&mode| mode != ALL_MODES) {
        if !selected().any(|level| level.modes().any(|known| known == mode)) {
            let known: BTreeSet<String> =
                selected().flat_map_iter(|level| level.modes().map(String::from).collect::<Vec<_>>()).collect();
            let error = Error::usage(format!("there is no mode called {}", quote(mode)));
            let error = error.fix(format!("add [modes.{mode}] to calibra.toml or to a level"));
            return missing(error.or_fix(suggest(mode, known.iter().map(String::as_str))));
        }
    }
    check_combinations(options)?;
    for sweep in &options.sweeps {
        if !selected().any(|level| level.accepts(&sweep.key)) {
            let known: BTreeSet<String> =
                selected().flat_map_iter(|level| level.keys()).map(|key| key.to_string()).collect();
            return missing(unknown_key(&sweep.key.to_string(), &known));
        }
    }
    Ok(())
}

pub fn is_selected(level: &Written, options: &Options) -> bool {
    options.selects(level.name()) || level.names().iter().any(|name| options.selects(name))
}

fn check_combinations(options: &Options) -> Result<()> {
    let sweeps = &options.sweeps;
    if let Some((_, twice)) =
        sweeps.iter().enumerate().find(|(at, sweep)| sweeps[..*at].iter().any(|s| s.key == sweep.key))
    {
        let error = Error::usage(format!("{} is set twice", quote(&twice.key.to_string())));
        return Err(error.fix("give all of its values at once, with commas between"));
    }
    if sweeps.iter().fold(1_usize, |count, sweep| count.saturating_mul(sweep.count())) > limits::COMBINATIONS {
        let error = Error::usage(format!("the values set go past the limit of {} combinations", limits::COMBINATIONS));
        return Err(error.fix("use shorter ranges"));
    }
    Ok(())
}

fn unknown_key(key: &str, known: &BTreeSet<String>) -> Error {
    let known = || known.iter().map(String::as_str);
    let nearest: Vec<&str> = near(key, known()).into_iter().take(5).collect();
    let remedy = if nearest.is_empty() {
        format!("their keys include {}", list(known().filter(|key| !key.contains('.')).map(quote)))
    } else {
        format!("the nearest are {}", list(nearest.into_iter().map(quote)))
    };
    Error::usage(format!("none of these levels has the key {}", quote(key))).fix(remedy)
}
