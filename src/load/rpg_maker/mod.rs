//! A game of RPG Maker MV or MZ, read as the tables of a project. No script of the game is ever run.
//!
//! `files` and `database` read its JSON, and `names` says what each record goes by. `translate` writes the engine's rules
//! as ordinary tables, over which `merge` lays the project's own. `aliases`, `setup` and `encounters` read what a project
//! or a level says in the game's terms. So the loader of battles sees only what anyone could have typed.

mod aliases;
mod database;
mod encounters;
mod files;
mod game;
mod maps;
mod merge;
mod names;
mod setup;
mod translate;
mod translation;

pub use self::encounters::Met;
pub use self::game::Game;
pub use self::setup::{EQUIPMENT, Setup};
pub use self::translation::Translation;
