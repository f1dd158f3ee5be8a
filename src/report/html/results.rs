//! The table of every result.

use std::sync::LazyLock;

use maud::{Markup, PreEscaped, html};

use super::Placement;
use super::assessment::{Assessment, Concern};
use super::gallery::Pictures;
use super::wording::{prose, value};
use crate::report::findings::earliest;
use crate::result::columns::{Column, named};
use crate::support::words::shown;

/// Rows laid out at first: a browser reads many more than it can lay out quickly. `table.js` shows the rest.
const AT_FIRST: usize = 200;
const MOST_BYTES: usize = 5_300_000;
/// No row is shorter than this, so no more rows than fit need be kept.
const LEAST_ROW_BYTES: usize = 130;

/// What a column of the table shows. A column that no row fills is left out.
#[derive(Clone, Copy)]
enum Field {
    Report(&'static Column),
    Check,
    Earliest,
    /// The message, or else the bottleneck.
    Why,
}

static FIELDS: LazyLock<Vec<Field>> = LazyLock::new(|| {
    let mut fields = Vec::new();
    fields.extend(named("level mode hero variant horizon").map(Field::Report));
    fields.push(Field::Check);
    fields.extend(named("status difficulty win_chance required available novice_chance").map(Field::Report));
    fields.push(Field::Earliest);
    fields.extend(named("kind file").map(Field::Report));
    fields.push(Field::Why);
    fields
});

impl Field {
    fn title(self) -> String {
        match self {
            Self::Report(column) => {
                let title = column.title();
                title[..1].to_uppercase() + &title[1..]
            }
            Self::Check => "Check".to_owned(),
            Self::Earliest => "Earliest".to_owned(),
            Self::Why => "Why".to_owned(),
        }
    }

    fn is_number(self) -> bool {
        match self {
            Self::Report(column) => !column.is_text(),
            Self::Earliest => true,
            Self::Check | Self::Why => false,
        }
    }

    fn text(self, Assessment { row, concern, pass, .. }: &Assessment) -> Option<String> {
        match self {
            Self::Report(column) => value(column, row),
            Self::Check => Some(concern.map_or(pass.title(), Concern::title).to_owned()),
            Self::Earliest => earliest(row),
            Self::Why => row.message.clone().or_else(|| row.bottleneck.clone()),
        }
    }

    /// The style rule for this field as column `number`, from 1. A class on each cell would take a quarter of the page.
    fn style(self, number: usize) -> String {
        let look = match self {
            Self::Check => "color:var(--tone);font-weight:600",
            Self::Why | Self::Report(Column { key: "file" | "kind", .. }) => "color:var(--soft)",
            _ if self.is_number() => "text-align:var(--numbers)",
            _ => "",
        };
        format!("#results tr>:nth-child({number}){{--title:\"{}\";{look}}}", self.title())
    }
}

#[derive(Default)]
pub struct Results {
    pub count: usize,
    rows: Vec<TableRow>,
}

struct TableRow {
    /// One for each of [`FIELDS`].
    cells: Vec<String>,
    concern: Option<Concern>,
    placement: Placement,
}

impl Results {
    pub fn add(&mut self, assessment: &Assessment, placement: Placement) {
        self.count += 1;
        if self.rows.len() * LEAST_ROW_BYTES > MOST_BYTES {
            return;
        }
        let cells = FIELDS.iter().map(|field| shown(&field.text(assessment).unwrap_or_default())).collect();
        let concern = if placement.is_swept { None } else { assessment.concern };
        self.rows.push(TableRow { cells, concern, placement });
    }

    /// The rows that fit, and how many those are. `columns` are places in [`FIELDS`].
    fn body(&self, columns: &[usize], with_notes: bool, pictures: &Pictures) -> (String, usize) {
        let mut body = String::new();
        for (index, row) in self.rows.iter().enumerate() {
            let markup = html! { tr class=[row.concern.map(Concern::class)] hidden[index >= AT_FIRST] {
                td { (pictures.link(row.placement, &row.cells[0])) }
                @for &column in &columns[1..] { td {
                    @if !matches!(FIELDS[column], Field::Why) {
                        (row.cells[column])
                    } @else if with_notes {
                        (prose(&row.cells[column]))
                    }
                } }
            } };
            if body.len() + markup.0.len() > MOST_BYTES {
                return (body, index);
            }
            body.push_str(&markup.0);
        }
        (body, self.rows.len())
    }

    pub fn render(&self, pictures: &Pictures) -> Markup {
        let is_used = |&column: &usize| column == 0 || self.rows.iter().any(|row| !row.cells[column].is_empty());
        let columns: Vec<usize> = (0..FIELDS.len()).filter(is_used).collect();
        let fields: Vec<Field> = columns.iter().map(|&column| FIELDS[column]).collect();
        let styles: String = fields.iter().zip(1..).map(|(field, number)| field.style(number)).collect();
        let (mut body, mut rows) = self.body(&columns, true, pictures);
        let with_notes = rows == self.count;
        if !with_notes {
            (body, rows) = self.body(&columns, false, pictures);
        }
        html! { section #results {
            h2 { "Every result" }
            style { (PreEscaped(styles)) }
            div #controls hidden {
                label { "Filter " input #filter type="search" placeholder="the start of any word"; }
                label { "in " select #column aria-label="Column" {
                    option value="" { "every column" }
                    @for (place, field) in fields.iter().enumerate() { option value=(place) { (field.title()) } }
                } }
                label { input #concerns type="checkbox"; " Only what needs attention" }
                span #shown role="status" {}
            }
            div.scroll tabindex="0" role="region" aria-label="Table of results" { table {
                thead { tr { @for field in &fields { th.number[field.is_number()] scope="col" { (field.title()) } } } }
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
