//! What needs attention, and why.

use maud::{Markup, html};

use super::lints::Lints;
use super::numbers::value_of;
use super::position::{Pictures, Position};
use crate::calibrate::check::{Checked, Finding, Verdict};
use crate::fraction::approximate;
use crate::report::findings::{cause, remedy};
use crate::row::{Row, Status};
use crate::words::{count, percent, shown};

/// Items of each concern that are open to view, and that are on the page at all.
const OPEN: usize = 6;
const LISTED: usize = 100;

/// The worst first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Concern {
    Broken,
    Unwinnable,
    Unmet,
    Unproven,
}

impl Concern {
    const ALL: [Self; 4] = [Self::Broken, Self::Unwinnable, Self::Unmet, Self::Unproven];

    pub fn of(Checked { row, verdict, failures, .. }: &Checked) -> Option<Self> {
        let is_hopeless = failures.iter().any(|failure| matches!(failure.finding, Finding::Unwinnable { .. }));
        match (row.status, verdict) {
            (Status::Error, _) => Some(Self::Broken),
            (Status::Bounded | Status::Unknown, _) => Some(Self::Unproven),
            (Status::Impossible, _) => Some(Self::Unwinnable),
            (_, Some(Verdict::Failed)) => Some(if is_hopeless { Self::Unwinnable } else { Self::Unmet }),
            _ => None,
        }
    }

    pub fn title(self) -> &'static str {
        match self {
            Self::Broken => "did not load",
            Self::Unwinnable => "cannot be won",
            Self::Unmet => "off target",
            Self::Unproven => "unproven",
        }
    }

    pub fn class(self) -> &'static str {
        if self == Self::Unproven { "warn" } else { "bad" }
    }
}

/// Where a result stands that is no concern.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Standing {
    OnTarget,
    NoRange,
    Unchecked,
    ShorterHorizon,
}

impl Standing {
    const ALL: [Self; 4] = [Self::OnTarget, Self::NoRange, Self::Unchecked, Self::ShorterHorizon];

    pub fn of(checked: &Checked, has_range: bool) -> Self {
        match checked.verdict {
            None => Self::ShorterHorizon,
            Some(Verdict::Unchecked) => Self::Unchecked,
            _ if has_range => Self::OnTarget,
            _ => Self::NoRange,
        }
    }

    pub fn title(self) -> &'static str {
        match self {
            Self::OnTarget => "on target",
            Self::NoRange => "winnable, no range",
            Self::Unchecked => "unchecked",
            Self::ShorterHorizon => "shorter horizon",
        }
    }
}

struct Item {
    label: String,
    place: String,
    reason: String,
    remedy: Option<String>,
    position: Position,
}

#[derive(Default)]
pub struct Attention {
    counts: [usize; 4],
    items: [Vec<Item>; 4],
    standings: [usize; 4],
}

/// Why a row needs attention, and what would fix it.
pub fn reason(Checked { row, failures, .. }: &Checked) -> (String, Option<String>) {
    let mut causes: Vec<String> = failures
        .iter()
        .map(|failure| in_percent(row, &failure.finding).unwrap_or_else(|| cause(row, &failure.finding)))
        .collect();
    if let (Status::Bounded, Some(best), Some(bound)) = (row.status, row.computed(), row.bound) {
        causes.insert(0, format!("time ran out with the optimum between {} and {}", best.min(bound), best.max(bound)));
    }
    match row.message.as_ref().filter(|_| row.error.is_some()) {
        Some(message) => (shown(message), None),
        None => (shown(&causes.join("; ")), failures.first().map(|failure| shown(&remedy(row, failure)))),
    }
}

/// A chance that is outside its range.
fn in_percent(row: &Row, finding: &Finding) -> Option<String> {
    let Finding::Outside { measure, range, is_curve } = finding else { return None };
    if !measure.is_chance() {
        return None;
    }
    let found = value_of(measure.key(), row)?;
    let [low, high] = [&range.low, &range.high].map(|end| percent(approximate(end)));
    let wants = if *is_curve { "the curve wants" } else { "expected" };
    Some(format!("the {} is {found}, {wants} {low} to {high}", measure.key().replace('_', " ")))
}

impl Attention {
    pub fn add(&mut self, checked: &Checked, standing: Standing, position: Position) {
        let Some(concern) = Concern::of(checked) else {
            self.standings[standing as usize] += 1;
            return;
        };
        self.counts[concern as usize] += 1;
        let (row, items) = (&checked.row, &mut self.items[concern as usize]);
        if items.len() < LISTED {
            let line = checked.failures.first().and_then(|failure| failure.place.line);
            let place = shown(&line.map_or(row.file.clone(), |line| format!("{}:{line}", row.file)));
            let (reason, remedy) = reason(checked);
            items.push(Item { label: shown(&row.label()), place, reason, remedy, position });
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
                span { (item.reason) @if let Some(remedy) = &item.remedy { " " span.fix { "Fix: " (remedy) } } }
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
