//! The table of every result.

use maud::{Markup, PreEscaped, html};

use super::assessment::{Assessment, Concern};
use super::numbers::value;
use super::position::{Pictures, Position};
use super::prose::prose;
use crate::columns::named;
use crate::report::findings::earliest;
use crate::words::shown;

/// Rows laid out at first: a browser reads many more than it can lay out quickly. `table.js` shows the rest.
const AT_FIRST: usize = 200;
const MOST_BYTES: usize = 5_300_000;
/// No row is shorter than this, so no more rows than fit need be kept.
const LEAST_ROW_BYTES: usize = 130;

/// The report's columns that stand before the check, before the earliest minute, and before the reason. A column that no
/// row fills is left out.
const COLUMNS: [&str; 3] =
    ["level mode hero variant horizon", "status difficulty win_chance required available novice_chance", "kind file"];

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
    pub fn add(&mut self, Assessment { row, concern, standing, .. }: &Assessment, position: Position) {
        self.count += 1;
        if self.lines.len() * LEAST_ROW_BYTES > MOST_BYTES {
            return;
        }
        let [names, figures, origin] = COLUMNS.map(|keys| named(keys).map(|column| value(column, row)));
        let check = concern.map_or(standing.title(), Concern::title).to_owned();
        let why = row.message.clone().or(row.bottleneck.clone());
        let cells = names.chain([Some(check)]).chain(figures).chain([earliest(row)]).chain(origin).chain([why]);
        let concern = if position.is_swept { None } else { *concern };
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
                @for &column in &columns[1..] { td {
                    @if column + 1 < line.cells.len() { (line.cells[column]) } @else if with_notes { (prose(&line.cells[column])) }
                } }
            } };
            if body.len() + row.0.len() > MOST_BYTES {
                return (body, index);
            }
            body.push_str(&row.0);
        }
        (body, self.lines.len())
    }

    pub fn render(&self, pictures: &Pictures) -> Markup {
        let [names, figures, origin] =
            COLUMNS.map(|keys| named(keys).map(|column| (column.title(), !column.is_text())));
        let [check, earliest, why] = [("check", false), ("earliest", true), ("why", false)]
            .map(|(title, is_number)| (title.to_owned(), is_number));
        let titles = names.chain([check]).chain(figures).chain([earliest]).chain(origin).chain([why]);
        let titles: Vec<_> =
            titles.map(|(title, is_number)| (title[..1].to_uppercase() + &title[1..], is_number)).collect();
        let is_used = |&column: &usize| column == 0 || self.lines.iter().any(|line| !line.cells[column].is_empty());
        let columns: Vec<usize> = (0..titles.len()).filter(is_used).collect();
        // A class on each cell would take a quarter of the page, so each column gets its look here.
        let look = |(&column, place): (&usize, usize)| {
            let (title, is_number) = &titles[column];
            let look = match title.as_str() {
                "Check" => "color:var(--tone);font-weight:600",
                "File" | "Kind" | "Why" => "color:var(--soft)",
                _ if *is_number => "text-align:var(--numbers)",
                _ => "",
            };
            format!("#results tr>:nth-child({place}){{--title:\"{title}\";{look}}}")
        };
        let looks: String = columns.iter().zip(1..).map(look).collect();
        let whole = Some(self.body(&columns, true, pictures)).filter(|(_, rows)| *rows == self.count);
        let with_notes = whole.is_some();
        let (body, rows) = whole.unwrap_or_else(|| self.body(&columns, false, pictures));
        html! { section #results {
            h2 { "Every result" }
            style { (PreEscaped(looks)) }
            div #controls hidden {
                label { "Filter " input #filter type="search" placeholder="the start of any word"; }
                label { "in " select #column aria-label="Column" {
                    option value="" { "every column" }
                    @for (place, &column) in columns.iter().enumerate() { option value=(place) { (titles[column].0) } }
                } }
                label { input #concerns type="checkbox"; " Only what needs attention" }
                span #shown role="status" {}
            }
            div.scroll tabindex="0" role="region" aria-label="Table of results" { table {
                thead { tr { @for &column in &columns { th.number[titles[column].1] scope="col" { (titles[column].0) } } } }
                tbody { (PreEscaped(body)) }
            } }
            button #more type="button" hidden { "Show more" }
            @if !with_notes { p.note {
                "To keep this page small, bottlenecks and messages are left out"
                @if rows < self.count { ", and so are the last " (self.count - rows) " results" }
                ". See " code { "difficulty.csv" } "."
            } }
        } }
    }
}
