//! The levels of the two versions, and which old level each new one is, whatever it is now called.

use std::collections::HashSet;
use std::path::Path;

use crate::calibrate::{Pairing, Places};
use crate::load::Listing;
use crate::load::level::{LevelDefinition, LevelFile, Outline};
use crate::rebalance::survey;
use crate::support::cache::fingerprint;
use crate::support::error::Error;
use crate::support::paths::{composed, relative};

/// The indexes of the two versions, wherever they stand together in an array.
pub const OLD: usize = 0;
pub const NEW: usize = 1;

/// If more levels than this are still unpaired on either side, they are not compared each with each.
const MOST_COMPARED: usize = 300;
/// Two levels are taken for one that was renamed and changed if they have this share of their contents in common.
const LEAST_SIMILARITY: f64 = 0.6;

pub struct ProjectVersion<'a> {
    pub listing: &'a Listing,
    pub root: &'a Path,
    pub places: Places,
}

pub struct LevelVersion<'a> {
    pub file: &'a LevelFile,
    /// From the top project's folder, with its accents composed.
    pub file_name: String,
    pub definition: LevelDefinition,
    pub outline: Outline,
}

/// The old version of a level and the new. One is missing if the level has come or gone.
pub type Pair<'a> = [Option<&'a LevelVersion<'a>>; 2];

impl<'a> ProjectVersion<'a> {
    /// Its levels, and the names of the files that cannot be read, each with the reason.
    pub fn levels(&self, threads: usize) -> (Vec<LevelVersion<'a>>, Vec<(String, Error)>) {
        let files = &self.listing.files;
        let surveyed = survey(files, threads, |definition| Some((definition.outline(), definition)));
        let mut levels = Vec::new();
        let mut unreadable = Vec::new();
        for (file, found) in files.iter().zip(surveyed) {
            let file_name = self.name_of(file);
            match found {
                Ok(found) => {
                    for (outline, definition) in found {
                        levels.push(LevelVersion { file, file_name: file_name.clone(), definition, outline });
                    }
                }
                Err(error) => unreadable.push((file_name, error)),
            }
        }
        (levels, unreadable)
    }

    fn name_of(&self, file: &LevelFile) -> String {
        if file.project.root == self.root { composed(&file.name) } else { composed(&relative(&file.path, self.root)) }
    }
}

impl LevelVersion<'_> {
    /// With its accents composed: on macOS, Git may store a file's name in one way and the disk in the other.
    pub fn name(&self) -> String {
        composed(self.definition.name())
    }

    /// Its name, unless that only counts its place in a file of many.
    fn chosen_name(&self) -> Option<String> {
        if self.definition.is_numbered() { None } else { Some(self.name()) }
    }

    fn contents(&self) -> u128 {
        let mut pieces = Vec::from_iter(self.definition.pieces());
        pieces.sort();
        fingerprint(&pieces)
    }
}

/// Each new level with its old version, if it has one, and then the old levels that are gone.
pub fn pair_levels<'a>(old: &'a [LevelVersion<'a>], new: &'a [LevelVersion<'a>]) -> Vec<Pair<'a>> {
    // The surest signs come first.
    let mut pairing = Pairing::new(old, new);
    pairing.by(|level| Some((level.file_name.clone(), level.chosen_name()?)));
    pairing.by(|level| Some((level.file_name.clone(), level.contents())));
    pairing.by(LevelVersion::chosen_name);
    pairing.by(|level| Some(level.contents()));
    pairing.by(|level| level.definition.is_alone().then(|| level.file_name.clone()));
    pair_similar(&mut pairing, old, new);
    pairing.by(|level| Some((level.file_name.clone(), level.name())));

    let mut pairs = Vec::new();
    for (level, old_index) in new.iter().zip(&pairing.places) {
        pairs.push([old_index.map(|index| &old[index]), Some(level)]);
    }
    let [gone, _] = pairing.unpaired();
    pairs.extend(gone.into_iter().map(|index| [Some(&old[index]), None]));
    pairs
}

/// Pairs the levels that have much in common, the most similar first.
fn pair_similar(pairing: &mut Pairing<'_, LevelVersion<'_>>, old: &[LevelVersion<'_>], new: &[LevelVersion<'_>]) {
    let [old_left, new_left] = pairing.unpaired();
    if old_left.len().max(new_left.len()) > MOST_COMPARED {
        return;
    }
    let new_pieces: Vec<HashSet<String>> = new_left.iter().map(|&index| new[index].definition.pieces()).collect();
    let mut candidates = Vec::new();
    for from in old_left {
        let before = old[from].definition.pieces();
        for (&to, after) in new_left.iter().zip(&new_pieces) {
            let similarity = before.intersection(after).count() as f64 / before.len().max(after.len()) as f64;
            if similarity >= LEAST_SIMILARITY && old[from].definition.kind().ok() == new[to].definition.kind().ok() {
                candidates.push((similarity, from, to));
            }
        }
    }
    candidates.sort_by(|a, b| b.0.total_cmp(&a.0));
    for (_, from, to) in candidates {
        pairing.join(from, to);
    }
}
