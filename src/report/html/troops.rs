//! What the page of an RPG Maker game leads with: its troops, and the skills that the best play never uses.

use maud::{Markup, html};

use super::Placement;
use super::gallery::Pictures;
use super::wording::prose;
use crate::calibrate::troops::Troops;
use crate::report::troops::{COLUMNS, KEY, TITLE, cells, skills};
use crate::support::words::shown;

/// The editor allows this many troops.
const MOST_LINES: usize = 2_000;

pub fn render(troops: &Troops<Placement>, pictures: &Pictures) -> Markup {
    let fights = troops.in_order();
    let (sentence, lines) = skills(troops);
    let is_number = |column: usize| (1..COLUMNS.len() - 1).contains(&column);
    html! { section #troops {
        h2 { (TITLE) }
        div.tabular { table {
            thead { tr { @for (column, title) in COLUMNS.iter().enumerate() {
                th.number[is_number(column)] scope="col" { (title) }
            } } }
            tbody { @for (row, placement) in fights.iter().take(MOST_LINES) {
                @let cells = cells(row);
                tr {
                    td { (pictures.link(*placement, &shown(&cells[0]))) }
                    @for (column, cell) in cells.iter().enumerate().skip(1) { td.number[is_number(column)] { (cell) } }
                }
            } }
        } }
        @if fights.len() > MOST_LINES { p.note { (fights.len() - MOST_LINES) " more are left out here." } }
        p.note { (prose(KEY)) }
        p { (sentence) }
        @if !lines.is_empty() { ul { @for line in &lines { li { (shown(line)) } } } }
    } }
}
