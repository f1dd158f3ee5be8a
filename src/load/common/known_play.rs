//! Reads `known_play`: a play that the designer has, as its text or as the name of a file that holds it.

use std::path::Path;

use super::values::{existing_file, named_path};
use crate::load::toml::Site;
use crate::support::error::{Error, Place, Result};
use crate::support::lint::Lint;
use crate::text::{self, disk};

/// Bytes past which a text is never looked for as a file.
const LONGEST_NAME: usize = 255;

/// A level's `known_play`, before its kind has made sense of it.
pub struct WrittenPlay {
    pub text: String,
    /// Where the key's value stands in the level.
    place: Place,
    /// The file as the level names it, if the text is from one.
    file: Option<String>,
}

impl WrittenPlay {
    /// Reads what is `written` under `known_play` in the level at `site`.
    pub fn read(site: Site<'_>, written: &str) -> Result<Self> {
        let site = site.get("known_play");
        if !names_a_file(site, written) {
            return Ok(Self { text: written.to_owned(), place: site.place(), file: None });
        }
        let text = text::read(&existing_file(site, written)?)?;
        Ok(Self { text, place: site.place(), file: Some(written.trim().to_owned()) })
    }

    /// Points an error about the text at the key, and names the file if there is one.
    pub fn blame(&self, error: &Error) -> Error {
        let mut located = Error::invalid(error.message()).or_fix(error.remedy());
        if let Some(file) = &self.file {
            located = located.about(file);
        }
        located.at(self.place.clone())
    }

    /// The lint `stale_play`. `how_it_fails` says where, as in "the hero dies at [2, 3], on move 14".
    pub fn stale(&self, how_it_fails: &str) -> Error {
        let error = Error::invalid(format!("the `known_play` no longer wins: {how_it_fails}"));
        let remedy = "see it with `calibra replay`, and then mend the level, or replace or remove the play";
        self.blame(&error.fix(remedy)).linted(Lint::StalePlay)
    }
}

/// A file that is missing is still taken for one if its name ends like a text file's, so that the error says so.
fn names_a_file(site: Site<'_>, written: &str) -> bool {
    let written = written.trim();
    if written.is_empty() || written.contains('\n') || written.len() > LONGEST_NAME {
        return false;
    }
    let is_text_file = Path::new(written).extension().is_some_and(|ending| ending.eq_ignore_ascii_case("txt"));
    is_text_file || disk::is_file(&named_path(site, written))
}
