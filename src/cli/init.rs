//! `calibra init`: writes a starter project, or in an RPG Maker game's folder the project for that game.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use clap::Args;

use super::console::{Console, Exit, progress_bar};
use crate::calibrate::proposal::{Proposal, file_name, propose};
use crate::load::project::{PROJECT_FILE, Project};
use crate::load::rpg_maker::{Survey, game_folder};
use crate::support::error::{Error, ErrorKind, Result};
use crate::support::words::{count, printable};

const STARTER: [(&str, &str); 6] = [
    (PROJECT_FILE, include_str!("starter/project.toml")),
    ("levels/1-forest.toml", include_str!("starter/forest.toml")),
    ("levels/2-cellar.toml", include_str!("starter/cellar.toml")),
    ("levels/3-sawmill.toml", include_str!("starter/sawmill.toml")),
    ("levels/4-bridge.toml", include_str!("starter/bridge.toml")),
    ("levels/5-hideout.toml", include_str!("starter/hideout.toml")),
];
const GAME_PROJECT: &str = include_str!("starter/game.toml");

#[derive(Args)]
pub struct Init {
    /// Where to put the project [default: here]
    #[arg(value_name = "DIR")]
    folder: Option<PathBuf>,
}

impl Init {
    pub fn run(&self, console: &mut Console) -> Result<Exit> {
        let folder = self.folder.clone().unwrap_or_default();
        if game_folder(&folder).is_some() { for_game(&folder, console) } else { starter(&folder, console) }
    }
}

fn starter(folder: &Path, console: &mut Console) -> Result<Exit> {
    let files = STARTER.map(|(name, text)| (folder.join(name), text));
    for (path, _) in &files {
        check_absent(path, "name another folder: calibra init my-game")?;
    }
    create_levels_folder(folder)?;
    for (path, text) in &files {
        create(path, text)?;
        _ = writeln!(console, "Created {}", printable(&path.to_string_lossy()));
    }
    _ = writeln!(console, "In that project, try `calibra solve`, `calibra check` and `calibra report`.");
    Ok(Exit::Done)
}

fn for_game(folder: &Path, console: &mut Console) -> Result<Exit> {
    const REMEDY: &str = "run `calibra report`; or, to start afresh, first move the folder `levels` elsewhere";
    let path = folder.join(PROJECT_FILE);
    let own = project_without_levels(&path)?;
    let is_new = own.is_none();
    let project = Arc::new(match own {
        Some(project) => project,
        None => check_absent(&path, REMEDY).and_then(|()| Project::from_text(&path, GAME_PROJECT))?,
    });
    let survey = project.game().expect("the project names a game").survey();
    for troop in &survey.troops {
        check_absent(&folder.join(file_name(troop)), REMEDY)?;
    }
    for fault in &survey.faults {
        console.warn(&fault.clone().about("this file is passed over"));
    }

    let proposals = with_progress(&project, &survey, console);
    create_levels_folder(folder)?;
    if is_new {
        create(&path, GAME_PROJECT)?;
        _ = writeln!(console, "Created {}", printable(&path.to_string_lossy()));
    }
    let mut levels = 0;
    for (troop, proposal) in survey.troops.iter().zip(&proposals) {
        let Ok(Proposal { rank, party, text }) = proposal else { continue };
        let path = folder.join(file_name(troop));
        create(&path, text)?;
        let line = format!("Created {}: level {rank} for {}", path.display(), party.join(", "));
        _ = writeln!(console, "{}", printable(&line));
        levels += 1;
    }
    list_troops_without_levels(&survey, &proposals, console);
    if levels == 0 {
        let cause = if survey.troops.is_empty() { "no map or event starts a battle" } else { "no troop got a level" };
        let remedy = "mend what is listed and run `calibra init` again; or write a file in levels with \
                      kind = \"battle\" and encounters = [{ troop = 1 }]";
        console.warn(&Error::new(ErrorKind::Unmet, cause).fix(remedy));
        return Ok(Exit::Unmet);
    }
    _ = writeln!(console, "In that project, try `calibra report`.");
    Ok(Exit::Done)
}

/// The game's project at `path`, if it is there and has no levels yet. It may give gear, or formulas in place of scripts,
/// for which the levels are then found.
fn project_without_levels(path: &Path) -> Result<Option<Project>> {
    let has_levels = fs::read_dir(path.with_file_name("levels")).is_ok_and(|mut entries| entries.next().is_some());
    if has_levels || !path.is_file() {
        return Ok(None);
    }
    let project = Project::read(path)?;
    if project.game().is_none() {
        let error = Error::usage("this file already exists and names no game, so nothing was written");
        return Err(error.fix("add rpg_maker = \".\" at its top, or move it elsewhere").in_file(path));
    }
    Ok(Some(project))
}

fn with_progress(project: &Arc<Project>, survey: &Survey, console: &mut Console) -> Vec<Result<Proposal>> {
    let troops = count(survey.troops.len(), "troop", "troops");
    console.say(&format!("This is an RPG Maker game, with {troops} in use. Finding the level that each needs.\n"));
    if !io::stderr().is_terminal() {
        return propose(project, survey, &());
    }
    let bar = progress_bar();
    let proposals = propose(project, survey, &bar);
    bar.finish_and_clear();
    proposals
}

fn list_troops_without_levels(survey: &Survey, proposals: &[Result<Proposal>], console: &mut Console) {
    // One script may keep out many troops.
    let mut remedies = HashSet::new();
    for (troop, proposal) in survey.troops.iter().zip(proposals) {
        if let Err(why) = proposal {
            let why = if remedies.insert(why.remedy()) { why.advice() } else { why.message().to_owned() };
            let line = format!("No file for troop {}, {}: {why}", troop.id, troop.title);
            _ = writeln!(console, "{}", printable(&line));
        }
    }
}

fn check_absent(path: &Path, remedy: &str) -> Result<()> {
    if path.symlink_metadata().is_ok() {
        return Err(Error::usage("this file already exists, so nothing was written").fix(remedy).in_file(path));
    }
    Ok(())
}

fn create_levels_folder(project: &Path) -> Result<()> {
    let levels = project.join("levels");
    fs::create_dir_all(&levels).map_err(|error| Error::io("create", &levels, &error))
}

fn create(path: &Path, text: &str) -> Result<()> {
    let written = File::create_new(path).and_then(|mut file| file.write_all(text.as_bytes()));
    written.map_err(|error| Error::io("write", path, &error))
}
