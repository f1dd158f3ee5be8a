//! The table of every result.

use maud::{Markup, PreEscaped, html};

use super::attention::Concern;
use super::position::{Pictures, Position};
use crate::calibrate::check::{Checked, Verdict};
use crate::columns::{Column, named};
use crate::words::shown;

/// Rows laid out at first: a browser reads many more than it can lay out quickly. `table.js` shows the rest.
const AT_FIRST: usize = 200;
const MOST_BYTES: usize = 6_000_000;
/// No row is shorter than this, so no more rows than fit need be kept.
const LEAST_ROW_BYTES: usize = 130;

/// The check and the reason follow these. Those in `OPTIONAL` are left out when empty; `page.css` and `table.js` count
/// the others from the right.
const COLUMNS: &str = "level file kind mode hero variant horizon required available difficulty win_chance status";
const OPTIONAL: std::ops::Range<usize> = 3..7;

#[derive(Default)]
pub struct Results {
    pub count: usize,
    lines: Vec<Line>,
}

struct Line {
    cells: Vec<String>,
    concern: Option<Concern>,
    position: Position,
}

impl Results {
    pub fn add(&mut self, checked: &Checked, position: Position) {
        self.count += 1;
        if self.lines.len() * LEAST_ROW_BYTES > MOST_BYTES {
            return;
        }
        let (row, concern) = (&checked.row, Concern::of(checked));
        let verdict = concern.map(Concern::title).or(match checked.verdict {
            Some(Verdict::Passed) => Some("on target"),
            Some(Verdict::Unchecked) => Some("unchecked"),
            _ => None,
        });
        let last = [verdict.map(String::from), row.message.clone().or(row.bottleneck.clone())];
        let cells = named(COLUMNS).map(|column| column.shown(row)).chain(last);
        self.lines.push(Line {
            cells: cells.map(|cell| shown(&cell.unwrap_or_default())).collect(),
            concern,
            position,
        });
    }

    /// The rows that fit, and how many those are.
    fn body(&self, columns: &[usize], with_notes: bool, pictures: &Pictures) -> (String, usize) {
        let mut body = String::new();
        for (index, line) in self.lines.iter().enumerate() {
            let row = html! { tr class=[line.concern.map(Concern::class)] hidden[index >= AT_FIRST] {
                td { (pictures.link(line.position, &line.cells[0])) }
                @for &column in &columns[1..] { td { @if with_notes || column + 1 < line.cells.len() { (line.cells[column]) } } }
            } };
            if body.len() + row.0.len() > MOST_BYTES {
                return (body, index);
            }
            body.push_str(&row.0);
        }
        (body, self.lines.len())
    }

    pub fn render(&self, pictures: &Pictures) -> Markup {
        let is_used = |column: &usize| {
            !OPTIONAL.contains(column) || self.lines.iter().any(|line| !line.cells[*column].is_empty())
        };
        let titles = named(COLUMNS).map(Column::title).chain(["check", "why"].map(String::from));
        let titles: Vec<String> = titles.map(|title| title[..1].to_uppercase() + &title[1..]).collect();
        let columns: Vec<usize> = (0..titles.len()).filter(is_used).collect();
        let whole = Some(self.body(&columns, true, pictures)).filter(|(_, rows)| *rows == self.count);
        let with_notes = whole.is_some();
        let (body, rows) = whole.unwrap_or_else(|| self.body(&columns, false, pictures));
        html! { section #results {
            h2 { "Every result" }
            div #controls hidden {
                label { "Filter " input #filter type="search" placeholder="level, file, mode, status…"; }
                label { input #concerns type="checkbox"; " Only what needs attention" }
                span #shown role="status" {}
            }
            div.scroll tabindex="0" role="region" aria-label="Table of results" { table {
                thead { tr { @for &column in &columns { th scope="col" { (titles[column]) } } } }
                tbody { (PreEscaped(body)) }
            } }
            button #more type="button" hidden { "Show more" }
            @if !with_notes { p.note {
                "To keep this page small, bottlenecks and messages are left out"
                @if rows < self.count { ", and so are the last " (self.count - rows) " results" }
                ". " code { "difficulty.csv" } " has them all."
            } }
        } }
    }
}
