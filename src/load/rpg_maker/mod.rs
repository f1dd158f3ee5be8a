//! A game of RPG Maker MV or MZ, read as the tables of a project. No script of the game is ever run.
//!
//! `files` and `database` read its JSON, and `names` says what each record goes by. `translate` writes the engine's rules
//! as ordinary tables, over which `merge` lays the project's own. `aliases`, `setup` and `encounters` read what a project
//! or a level says in the game's terms. So the loader of battles sees only what anyone could have typed.
//!
//! `unmodelled` says what of the game a level leaves out, with the help of `plugins` and `events`. `survey` finds the troops
//! that a game uses.

mod aliases;
mod database;
mod encounters;
mod events;
mod files;
mod game;
mod maps;
mod merge;
mod names;
mod plugins;
mod setup;
#[cfg(feature = "cli")]
mod survey;
mod translate;
mod translation;
mod unmodelled;

pub use self::encounters::Met;
#[cfg(feature = "cli")]
pub use self::files::game_folder;
pub use self::game::{Game, Tables};
pub use self::setup::{EQUIPMENT, Setup};
#[cfg(feature = "cli")]
pub use self::survey::{Survey, SurveyedTroop};
pub use self::unmodelled::Review;
