//! What needs attention and why: first the results, and then the lints.

use std::path::Path;

use maud::{Markup, html};

use super::Placement;
use super::assessment::{Assessment, Concern, Pass};
use super::gallery::Pictures;
use super::wording::advice;
use crate::report::lints::Told;
use crate::support::error::{Place, Warning};
use crate::support::lint::Lint;
use crate::support::words::{count, shown};

/// The items of each list that are open to view. The others are folded.
const OPEN: usize = 6;
/// The items of each list that are on the page at all.
const LISTED: usize = 100;

struct Item {
    label: String,
    place: String,
    advice: Markup,
    placement: Placement,
}

/// `counts` and `items` are indexed by [`Concern`], and `passes` by [`Pass`].
#[derive(Default)]
pub struct Attention {
    counts: [usize; 4],
    items: [Vec<Item>; 4],
    passes: [usize; 4],
}

impl Attention {
    pub fn add(&mut self, assessment: &Assessment, placement: Placement) {
        let Assessment { row, line, concern, pass, reason, remedy, .. } = assessment;
        let Some(concern) = *concern else {
            self.passes[*pass as usize] += 1;
            return;
        };
        self.counts[concern as usize] += 1;
        let items = &mut self.items[concern as usize];
        if items.len() < LISTED {
            let place = match line {
                Some(line) => shown(&format!("{}:{line}", row.file)),
                None => shown(&row.file),
            };
            items.push(Item {
                label: shown(&row.label()),
                place,
                advice: advice(reason, remedy.as_deref()),
                placement,
            });
        }
    }

    /// Whether the result that was added last, if it has this concern, is open to view.
    pub fn is_open(&self, concern: Concern) -> bool {
        self.counts[concern as usize] <= OPEN
    }

    pub fn render(&self, pictures: &Pictures, lints: &Lints) -> Markup {
        html! { section #attention {
            h2 { (headline(self.counts.iter().sum(), lints.count)) }
            (self.tiles())
            @for concern in Concern::ALL {
                @if self.counts[concern as usize] > 0 { (self.list(concern, pictures)) }
            }
            @if lints.count > 0 { (lints.render()) }
        } }
    }

    fn tiles(&self) -> Markup {
        html! { ul.tiles {
            @for (concern, number) in Concern::ALL.into_iter().zip(self.counts) {
                li class=(if number > 0 { concern.class() } else { "none" }) { b { (number) } (concern.title()) }
            }
            @for (pass, number) in Pass::ALL.into_iter().zip(self.passes) {
                @if number > 0 {
                    li class=(if pass == Pass::OnTarget { "good" } else { "plain" }) { b { (number) } (pass.title()) }
                }
            }
        } }
    }

    fn list(&self, concern: Concern, pictures: &Pictures) -> Markup {
        let items = &self.items[concern as usize];
        let left_out = self.counts[concern as usize] - items.len();
        let line = |item: &Item| {
            html! {
                span.who { (pictures.link(item.placement, &item.label)) " " small { (item.place) } }
                span { (item.advice) }
            }
        };
        html! { div class={ "concern " (concern.class()) } {
            h3 { (concern.title()) }
            (folding_list(items, line))
            @if left_out > 0 { p.note {
                (left_out) " more are left out here. Filter the table below, or run " code { "calibra check" } "."
            } }
        } }
    }
}

fn headline(results: usize, lints: usize) -> String {
    match (results, lints) {
        (0, 0) => "Nothing needs attention".to_owned(),
        (0, _) => format!("{} attention", count(lints, "lint needs", "lints need")),
        (_, 0) => format!("{} attention", count(results, "result needs", "results need")),
        _ => format!("{} and {} need attention", count(results, "result", "results"), count(lints, "lint", "lints")),
    }
}

/// The first items in the open, and the rest folded.
fn folding_list<T>(items: &[T], line: impl Fn(&T) -> Markup) -> Markup {
    let list = |items: &[T]| html! { ul.items { @for item in items { li { (line(item)) } } } };
    let (open, folded) = items.split_at(items.len().min(OPEN));
    html! {
        (list(open))
        @if !folded.is_empty() { details { summary { (folded.len()) " more" } (list(folded)) } }
    }
}

/// What is legal, and probably a mistake.
#[derive(Default)]
pub struct Lints {
    pub told: Told,
    listed: Vec<Warning>,
    count: usize,
}

impl Lints {
    pub fn add(&mut self, warnings: &[Warning]) {
        for warning in warnings {
            if !self.told.admit(warning) {
                continue;
            }
            self.count += 1;
            if self.listed.len() < LISTED {
                self.listed.push(warning.clone());
            }
        }
    }

    fn render(&self) -> Markup {
        let class = if self.listed.iter().any(|warning| warning.is_denied) { "concern bad" } else { "concern warn" };
        html! { div #lints class=(class) {
            h3 { (count(self.count, "lint", "lints")) }
            (folding_list(&self.listed, lint_line))
            @if self.count > LISTED { p.note {
                (self.count - LISTED) " more are left out here. " code { "calibra check" } " lists them all."
            } }
        } }
    }
}

fn lint_line(Warning { error, is_denied }: &Warning) -> Markup {
    // A file's name alone is the same from whichever folder the page is made.
    let file = error.file().and_then(Path::file_name).map(Into::into);
    let place = Place { file, ..error.place().clone() };
    html! {
        span.who {
            (error.lint().map_or("", Lint::as_str))
            @if *is_denied { " (denied)" }
            " " small { (shown(&place.to_string())) }
        }
        span { (advice(error.message(), error.remedy())) }
    }
}
