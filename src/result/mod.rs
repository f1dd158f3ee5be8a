//! What every kind of level answers, and the rows and columns that it is reported in.

pub mod columns;
pub mod confidence;
pub mod kind;
pub mod odds;
pub mod outcome;
pub mod row;
