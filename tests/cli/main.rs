//! The command, as designers and build servers use it.

#![cfg(feature = "cli")]

mod batches;
mod battle_stories;
mod battles;
mod cases;
mod check;
mod curves;
mod diff;
mod dungeons;
mod economies;
mod errors;
mod faults;
mod fights;
mod gate;
mod git;
mod idle;
mod impact;
mod learning;
mod like;
mod limits;
mod lints;
mod manual;
mod maps;
mod project;
mod replay;
mod report;
mod rpg_maker;
mod saved_files;
mod serve;
mod slips;
mod solve;
mod tables;
mod tooling;
mod towers;
mod tune;
mod tune_choice;
mod vary;
mod watch;
mod workbooks;
