//! A level's results, and those of the other levels that the unsaved values have moved, each as old → new.

use indexmap::IndexMap;
use maud::{Markup, html};

use super::{address, error, recovery};
use crate::report::html::Entry;
use crate::report::html::assessment::{Assessment, Concern, Pass};
use crate::report::html::wording::{advice, value_of};
use crate::result::row::Row;
use crate::serve::board::Board;
use crate::support::budget::Standing;
use crate::support::words::{count, estimate, shown};

/// The key and the title of each figure. A column that no result fills is left out.
const FIGURES: [(&str, &str); 5] = [
    ("required", "Required"),
    ("available", "Available"),
    ("difficulty", "Difficulty"),
    ("win_chance", "Win chance"),
    ("novice_chance", "Novice"),
];
const MOST_MOVED: usize = 60;

/// One row of a table.
#[derive(Default)]
struct Line<'a> {
    address: String,
    /// The result as it is saved, if unsaved values reach it.
    old: Option<&'a Assessment>,
    new: Option<&'a Assessment>,
    /// Whether `new` is from before the last move.
    is_stale: bool,
    standing: Option<Standing>,
}

/// What the page calls a result. A grid's horizon is left out, since that can be moved.
pub fn result_name(row: &Row) -> String {
    let details: Vec<&str> = row.hero.iter().chain(&row.mode).map(String::as_str).collect();
    if details.is_empty() { row.level.clone() } else { format!("{} ({})", row.level, details.join(", ")) }
}

/// What a result with this `name` is called on the page of its own `level`.
fn within(level: &str, name: &str) -> String {
    if name == level {
        return "as written".to_owned();
    }
    let details = name.strip_prefix(level).and_then(|rest| rest.strip_prefix(" (")?.strip_suffix(')'));
    details.unwrap_or(name).to_owned()
}

fn named(entry: &Entry) -> Option<(String, &Assessment)> {
    entry.assessment().map(|assessment| (result_name(&assessment.row), assessment))
}

/// The best that is known of each result of a level, by its name.
fn lines(board: &Board, level: usize) -> IndexMap<String, Line<'_>> {
    let mut lines: IndexMap<String, Line<'_>> = IndexMap::new();
    let is_stale = board.current(level).is_none();
    let latest = board.latest(level).into_iter().flat_map(|results| &results.entries);
    for (name, new) in latest.filter_map(|entry| named(entry)) {
        lines.insert(name, Line { new: Some(new), is_stale, ..Line::default() });
    }
    if let Some(job) = board.job_of(level) {
        for (name, &standing) in &job.standings {
            lines.entry(name.clone()).or_default().standing = Some(standing);
        }
        for (name, new) in job.entries.iter().filter_map(|entry| named(entry)) {
            lines.insert(name, Line { new: Some(new), ..Line::default() });
        }
    }
    let saved = board.before_changes(level).into_iter().flat_map(|results| &results.entries);
    for (name, old) in saved.filter_map(|entry| named(entry)) {
        if let Some(line) = lines.get_mut(&name) {
            line.old = Some(old);
        }
    }
    for (index, line) in lines.values_mut().enumerate() {
        line.address = address(&board.draft.version.levels[level], index);
    }
    lines
}

impl Line<'_> {
    fn has_moved(&self) -> bool {
        let (Some(old), Some(new)) = (self.old, self.new) else { return false };
        old.concern != new.concern || FIGURES.iter().any(|(key, _)| value_of(key, &old.row) != value_of(key, &new.row))
    }

    fn now_fails(&self) -> bool {
        self.new.is_some_and(fails) && self.old.is_some_and(|old| !fails(old))
    }
}

fn fails(assessment: &Assessment) -> bool {
    assessment.fails || assessment.concern == Some(Concern::Broken)
}

/// The results of the level on view, what is wrong with the one that is `chosen`, and the other levels that moved.
pub fn outcome(board: &Board, level: usize, chosen: usize) -> Markup {
    if let Err(cause) = &board.draft.version.levels[level].definition {
        return html! { (error(cause)) (recovery()) };
    }
    let name = &board.draft.version.levels[level].name;
    let lines: Vec<_> = lines(board, level).into_iter().map(|(whole, line)| (within(name, &whole), line)).collect();
    let assessments = || lines.iter().filter_map(|(_, line)| line.new);
    let of_concern = assessments().nth(chosen).into_iter().chain(assessments()).find(|it| it.concern.is_some());
    html! {
        section #own .card aria-label="Results" aria-busy=(board.is_busy(level)) {
            @if lines.is_empty() { p.note { "Solving…" } } @else { (table(&lines, Some(chosen))) }
            @if let Some(fault) = board.current(level).and_then(|results| results.fault.as_ref()) { (error(fault)) }
            @if let Some(assessment) = of_concern { (why(assessment)) }
        }
        (moved(board, Some(level)))
    }
}

fn why(assessment: &Assessment) -> Markup {
    let Assessment { row, concern, reason, remedy, .. } = assessment;
    if let Some(cause) = &row.error {
        return error(cause);
    }
    html! { p.verdict.(concern.map_or("", Concern::class)) {
        b { (shown(&result_name(row))) } " " (advice(reason, remedy.as_deref()))
    } }
}

/// The results that have moved in all the levels but the `open` one. Those that now fail come first.
pub fn moved(board: &Board, open: Option<usize>) -> Markup {
    let levels = 0..board.draft.version.levels.len();
    let reached: Vec<usize> =
        levels.filter(|&level| Some(level) != open && board.draft.fingerprint_of(level).is_some()).collect();
    if reached.is_empty() {
        return Markup::default();
    }
    let mut moved = Vec::new();
    for &level in &reached {
        moved.extend(lines(board, level).into_iter().filter(|(_, line)| line.has_moved() || line.standing.is_some()));
    }
    moved.sort_by_key(|(_, line)| !line.now_fails());
    let have_moved = moved.iter().filter(|(_, line)| line.has_moved()).count();
    let failing = moved.iter().filter(|(_, line)| line.now_fails()).count();
    let busy = reached.iter().filter(|&&level| board.is_busy(level)).count();
    let left_out = moved.len().saturating_sub(MOST_MOVED);
    moved.truncate(MOST_MOVED);
    let [one, many] = if open.is_some() { ["other level", "other levels"] } else { ["level", "levels"] };
    html! { section #moved .card aria-busy=(busy > 0) {
        h3 { "Your values reach " (count(reached.len(), one, many)) }
        p.note {
            (count(have_moved, "result has", "results have")) " moved"
            @if failing > 0 { ", and " b.tone.bad { (count(failing, "now fails", "now fail")) } }
            "."
            span.late { @if busy > 0 { " " (count(busy, "level is", "levels are")) " still being solved." } }
        }
        @if !moved.is_empty() { (table(&moved, None)) }
        @if left_out > 0 { p.note { "The other " (left_out) " are left out." } }
    } }
}

/// How many results fail with the unsaved values, and do not without them.
pub fn newly_failing(board: &Board) -> usize {
    let reached = (0..board.draft.version.levels.len()).filter(|&level| board.draft.fingerprint_of(level).is_some());
    reached.map(|level| lines(board, level).values().filter(|line| line.now_fails()).count()).sum()
}

/// `chosen` is the line whose picture is on view.
fn table(lines: &[(String, Line<'_>)], chosen: Option<usize>) -> Markup {
    let rows = || lines.iter().flat_map(|(_, line)| line.old.into_iter().chain(line.new)).map(|it| &it.row);
    let is_filled = |(key, _): &(&str, &str)| rows().any(|row| value_of(key, row).is_some());
    let figures: Vec<(&str, &str)> = FIGURES.into_iter().filter(is_filled).collect();
    html! { div.pan { table {
        thead { tr { th { "Result" } th { "Check" } @for (_, title) in &figures { th.number { (title) } } } }
        tbody { @for (index, (name, line)) in lines.iter().enumerate() {
            tr.stale[line.is_stale] {
                th scope="row" {
                    a href=(line.address) aria-current=[(chosen == Some(index)).then_some("true")] { (shown(name)) }
                }
                td { (check(line)) }
                @for (key, _) in &figures { td.number data-figure=(key) { (figure(line, key)) } }
            }
        } }
    } } }
}

fn check(line: &Line<'_>) -> Markup {
    if let Some(standing) = line.standing {
        return html! { span.standing { (progress(standing)) } };
    }
    let title = |assessment: &Assessment| match (assessment.concern, assessment.pass) {
        (Some(concern), _) => concern.title(),
        (None, Pass::NoRange) => "winnable",
        (None, pass) => pass.title(),
    };
    html! { @if let Some(new) = line.new {
        @if let Some(old) = line.old && title(old) != title(new) { del { (title(old)) } " → " }
        b.tone.(new.concern.map_or("good", Concern::class)) title=[new.concern.map(|_| shown(&new.reason))] { (title(new)) }
    } }
}

/// What a search knows so far.
fn progress(standing: Standing) -> String {
    match standing {
        Standing::Searching { best: Some(best), bound } => {
            format!("searching: between {} and {}", best.min(bound), best.max(bound))
        }
        Standing::Searching { best: None, bound } => format!("searching: no play yet, bound {bound}"),
        Standing::Learning { done, wins } => format!("{:.0}% learned: wins {} so far", 100.0 * done, estimate(wins)),
    }
}

fn figure(line: &Line<'_>, key: &str) -> Markup {
    let Some(new) = line.new else { return Markup::default() };
    let new = value_of(key, &new.row);
    match line.old.map(|old| value_of(key, &old.row)) {
        Some(old) if old != new => {
            html! { del { (old.as_deref().unwrap_or("none")) } " → " b { (new.as_deref().unwrap_or("none")) } }
        }
        _ => html! { (new.unwrap_or_default()) },
    }
}

/// The figures of one result, as the report draws them, and the warnings that came up for it.
pub fn picture(board: &Board, level: usize, result: usize) -> Markup {
    let Some(results) = board.latest(level) else { return Markup::default() };
    let Some(entry) = results.entries.get(result) else { return Markup::default() };
    let Some((name, assessment)) = named(entry).filter(|(_, it)| it.row.error.is_none()) else {
        return Markup::default();
    };
    let drawn = board.picture(level, result);
    let is_current = board.current(level).is_some() && drawn.is_some_and(|(stamp, _)| *stamp == results.stamp);
    html! { article.stale[!is_current] aria-busy=(!is_current) {
        h3 { (shown(&name)) " " small { (assessment.row.status) } }
        @for warning in entry.warnings() {
            p.verdict.(if warning.is_denied { "bad" } else { "warn" }) {
                (advice(warning.error.message(), warning.error.remedy()))
            }
        }
        @if let Some((_, figures)) = drawn { (figures) } @else { p.note { "Drawing…" } }
    } }
}
