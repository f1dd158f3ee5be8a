//! What is legal, and probably a mistake.

use std::path::Path;

use maud::{Markup, html};

use super::prose::advice;
use crate::error::{Place, Warning};
use crate::lint::Lint;
use crate::report::lints::Told;
use crate::words::{count, shown};

/// Lints that are open to view, and that are on the page at all.
const OPEN: usize = 6;
const LISTED: usize = 100;

#[derive(Default)]
pub struct Lints {
    pub told: Told,
    listed: Vec<Warning>,
    pub count: usize,
}

impl Lints {
    pub fn add(&mut self, warnings: &[Warning]) {
        for warning in warnings.iter().filter(|warning| self.told.admit(warning)) {
            self.count += 1;
            self.listed.extend((self.listed.len() < LISTED).then(|| warning.clone()));
        }
    }

    pub fn render(&self) -> Markup {
        // A file's name alone is the same from whichever folder the page is made.
        let place = |place: &Place| Place {
            file: place.file.as_deref().and_then(Path::file_name).map(Into::into),
            ..place.clone()
        };
        let list = |warnings: &[Warning]| {
            html! { ul.items { @for Warning { error, is_denied } in warnings { li {
                span.who { (error.lint().map_or("", Lint::as_str)) @if *is_denied { " (denied)" } " " small { (shown(&place(error.place()).to_string())) } }
                span { (advice(error.message(), error.remedy())) }
            } } } }
        };
        let (open, folded) = self.listed.split_at(self.listed.len().min(OPEN));
        let class = if self.listed.iter().any(|warning| warning.is_denied) { "concern bad" } else { "concern warn" };
        html! { @if self.count > 0 { div #lints class=(class) {
            h3 { (count(self.count, "lint", "lints")) }
            (list(open))
            @if !folded.is_empty() { details { summary { (folded.len()) " more" } (list(folded)) } }
            @if self.count > LISTED { p.note { (self.count - LISTED) " more are left out here. " code { "calibra check" } " lists them all." } }
        } } }
    }
}
