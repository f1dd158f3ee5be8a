//! What needs attention, and why.

use maud::{Markup, html};

use super::assessment::{Assessment, Concern, Standing};
use super::lints::Lints;
use super::position::{Pictures, Position};
use super::prose::advice;
use crate::words::{count, shown};

/// Items of each concern that are open to view, and that are on the page at all.
const OPEN: usize = 6;
const LISTED: usize = 100;

struct Item {
    label: String,
    place: String,
    advice: Markup,
    position: Position,
}

#[derive(Default)]
pub struct Attention {
    counts: [usize; 4],
    items: [Vec<Item>; 4],
    standings: [usize; 4],
}

impl Attention {
    pub fn add(&mut self, assessment: &Assessment, position: Position) {
        let Assessment { row, line, concern, standing, reason, remedy, .. } = assessment;
        let Some(concern) = *concern else {
            self.standings[*standing as usize] += 1;
            return;
        };
        self.counts[concern as usize] += 1;
        let items = &mut self.items[concern as usize];
        if items.len() < LISTED {
            let place = shown(&line.map_or(row.file.clone(), |line| format!("{}:{line}", row.file)));
            items.push(Item { label: shown(&row.label()), place, advice: advice(reason, remedy.as_deref()), position });
        }
    }

    /// Whether the result that was added last, if it has this concern, is open to view.
    pub fn is_open(&self, concern: Concern) -> bool {
        self.counts[concern as usize] <= OPEN
    }

    pub fn render(&self, pictures: &Pictures, lints: &Lints) -> Markup {
        let total: usize = self.counts.iter().sum();
        let list = |items: &[Item]| {
            html! { ul.items { @for item in items { li {
                span.who { (pictures.link(item.position, &item.label)) " " small { (item.place) } }
                span { (item.advice) }
            } } } }
        };
        html! { section #attention {
            h2 { @match (total, lints.count) {
                (0, 0) => "Nothing needs attention",
                (0, lints) => { (count(lints, "lint needs", "lints need")) " attention" },
                (_, 0) => { (count(total, "result needs", "results need")) " attention" },
                (_, lints) => { (count(total, "result", "results")) " and " (count(lints, "lint", "lints")) " need attention" },
            } }
            ul.tiles {
                @for (concern, &number) in Concern::ALL.into_iter().zip(&self.counts) {
                    li class=(if number > 0 { concern.class() } else { "none" }) { b { (number) } (concern.title()) }
                }
                @for (standing, &number) in Standing::ALL.into_iter().zip(&self.standings).filter(|it| *it.1 > 0) {
                    li class=(if standing == Standing::OnTarget { "good" } else { "plain" }) { b { (number) } (standing.title()) }
                }
            }
            @for concern in Concern::ALL {
                @let (items, number) = (&self.items[concern as usize], self.counts[concern as usize]);
                @let (open, folded) = items.split_at(items.len().min(OPEN));
                @if number > 0 { div class={ "concern " (concern.class()) } {
                    h3 { (concern.title()) }
                    (list(open))
                    @if !folded.is_empty() { details { summary { (folded.len()) " more" } (list(folded)) } }
                    @if number > items.len() {
                        p.note { (number - items.len()) " more are left out here. Filter the table below, or run " code { "calibra check" } "." }
                    }
                } }
            }
            (lints.render())
        } }
    }
}
