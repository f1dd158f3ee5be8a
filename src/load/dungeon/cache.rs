//! Reading a map file once for all the modes and sweeps of a level.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, PoisonError};

use super::map::{Drawing, Notes, Request};
use super::plan::Plan;
use crate::error::Result;
use crate::load::text::disk::{self, Accesses};

/// All that reading a map file gave.
#[derive(Debug)]
pub struct Read {
    request: Request,
    accesses: Accesses,
    pub plans: Vec<(Option<String>, Result<Arc<Plan>>)>,
    pub notes: Notes,
}

/// The map files that a level read last, so that its modes and sweeps do not each read them again.
#[derive(Debug, Default)]
pub struct MapCache(Mutex<VecDeque<Arc<Read>>>);

impl MapCache {
    /// The level has this many `files`.
    pub fn read(&self, request: Request, files: usize) -> Arc<Read> {
        let mut last = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(read) = last.iter().find(|read| read.request == request) {
            disk::replay(&read.accesses);
            return read.clone();
        }
        let mut notes = Notes::default();
        let plan = |drawing: Result<Drawing>| {
            drawing.and_then(Plan::new).map(Arc::new).map_err(|error| error.in_file(&request.path))
        };
        let (drawings, accesses) = disk::record(|| request.read(&mut notes));
        let drawings = drawings.unwrap_or_else(|error| vec![(None, Err(error))]);
        let plans = drawings.into_iter().map(|(name, drawing)| (name, plan(drawing))).collect();
        let read = Arc::new(Read { request, accesses, plans, notes });
        last.truncate(files - 1);
        last.push_front(read.clone());
        read
    }
}
