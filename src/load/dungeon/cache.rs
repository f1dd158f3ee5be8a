//! Reading a map file once for all the modes and sweeps of a level.

use std::sync::{Arc, Mutex, PoisonError};

use super::map::{Drawing, Mark, Notes, Request};
use crate::dungeon::Map;
use crate::error::Result;

/// A drawing whose map can be shared by every mode and variant of its level.
#[derive(Debug)]
pub struct Plan {
    pub map: Arc<Map>,
    pub starts: Vec<Mark>,
    pub goals: Vec<Mark>,
}

/// All that reading a map file gave.
#[derive(Debug)]
pub struct Read {
    request: Request,
    pub plans: Vec<(Option<String>, Result<Plan>)>,
    pub notes: Notes,
}

/// The map file that a level read last, so that its modes and sweeps do not each read it again.
#[derive(Debug, Default)]
pub struct MapCache(Mutex<Option<Arc<Read>>>);

impl From<Drawing> for Plan {
    fn from(drawing: Drawing) -> Self {
        Self { map: Arc::new(drawing.map), starts: drawing.starts, goals: drawing.goals }
    }
}

impl MapCache {
    pub fn read(&self, request: Request) -> Arc<Read> {
        let mut last = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(read) = last.as_ref().filter(|read| read.request == request) {
            return read.clone();
        }
        let mut notes = Notes::default();
        let plan = |drawing: Result<Drawing>| drawing.map(Plan::from).map_err(|error| error.in_file(&request.path));
        let drawings = request.read(&mut notes).unwrap_or_else(|error| vec![(None, Err(error))]);
        let plans = drawings.into_iter().map(|(name, drawing)| (name, plan(drawing))).collect();
        last.insert(Arc::new(Read { request, plans, notes })).clone()
    }
}
