//! The values that a level reads, in groups, each with a slider and a field.

use indexmap::IndexMap;
use maud::{Markup, html};

use super::changes::remarks;
use super::{address, error, result_name};
use crate::load::level::amounts::MOST_ITEMS;
use crate::rebalance::vary::{Failed, Proposal, Rebalancing};
use crate::report::html::assessment::first_cause;
use crate::report::html::wording::prose;
use crate::report::lints::of_failed;
use crate::serve::board::Board;
use crate::serve::find::Find;
use crate::serve::version::{Value, Version, short_id};
use crate::support::words::{count, list, plain_key, shown};

/// Of a level with more values than this, only the first group starts open.
const MOST_OPEN: usize = 60;
/// How many of the levels that share a value are named before the list has to be opened, and how many after.
const NAMED_READERS: usize = 3;
const MOST_READERS: usize = 50;

/// The tables that are shown as groups, in order. Each comes with its title, and whether each of its entries is a group.
const TABLES: [(&str, &str, bool); 13] = [
    ("", "This level", false),
    ("things", "thing", true),
    ("heroes", "hero", true),
    ("actions", "action", true),
    ("conditions", "condition", true),
    ("supplies", "Supplies", false),
    ("resources", "resource", true),
    ("component", "component", true),
    ("legend", "Legend", false),
    ("encounters", "Encounters", false),
    ("combat", "Combat rules", false),
    ("expect", "What is expected", false),
    ("modes", "mode", true),
];
/// The groups of the tables from this one on start closed.
const FIRST_CLOSED: usize = 10;

/// The index of a group's table, and the name of its entry if it is a group by itself.
type Group<'a> = (usize, Option<&'a str>);

pub fn groups(board: &Board, level: usize) -> Markup {
    let values = board.draft.version.values_of(level);
    let mut groups: IndexMap<Group<'_>, Vec<(String, &Value)>> = IndexMap::new();
    for value in values {
        let (group, label) = group_and_label(&value.name.key.steps());
        groups.entry(group).or_default().push((label, value));
    }
    groups.sort_by_key(|&(table, _), _| table);
    let id = &board.draft.version.levels[level].id;
    let last_item = (MOST_ITEMS - 1).to_string();
    let is_of_game = board.draft.version.levels[level].file.project.game().is_some();
    html! {
        @for (index, (group @ &(table, name), members)) in groups.iter().enumerate() {
            @let is_open = index == 0 || (table < FIRST_CLOSED && values.len() <= MOST_OPEN);
            @let is_changed = members.iter().any(|(_, value)| board.draft.change(&value.name.id()).is_some());
            details.card id={ "group-" (short_id(&(id, group))) } open[is_open || is_changed] {
                summary {
                    @if let Some(name) = name { (shown(name)) " " small { (TABLES[table].1) } } @else { (TABLES[table].1) }
                    @if is_changed { i.reached role="img" aria-label="has unsaved values" {} }
                }
                @for (label, value) in members { (control(board, level, label, value)) }
                @if members.iter().any(|(_, value)| value.name.key.steps().contains(&last_item.as_str())) {
                    p.note { "Only the first " (MOST_ITEMS) " items of a list are shown." }
                }
            }
        }
        @if is_of_game {
            p.note {
                "An actor's stats are worked out from their class and gear, so they have no slider. Move the party's level, \
                 which is the rank, or write a stat under " code { "[heroes]" } " in calibra.toml."
            }
        }
    }
}

/// The group of a key, and what it is called there: `things.goblin.damage` is the goblin's `damage`.
fn group_and_label<'a>(steps: &[&'a str]) -> (Group<'a>, String) {
    let table = TABLES.iter().position(|(key, ..)| *key == plain_key(steps[0])).unwrap_or(0);
    let (group, first) = match steps {
        [_, name, _, ..] if TABLES[table].2 => ((table, Some(*name)), 2),
        [_, _, ..] if table > 0 && !TABLES[table].2 => ((table, None), 1),
        _ => ((0, None), 0),
    };
    let mut words = Vec::new();
    for (index, step) in steps.iter().enumerate().skip(first) {
        // A symbol of the legend may be a digit.
        let is_symbol = index > 0 && steps[index - 1] == "legend";
        words.push(match step.parse::<usize>() {
            Ok(end @ (0 | 1)) if steps.contains(&"expect") => ["from", "to"][end].to_owned(),
            Ok(item) if !is_symbol => format!("#{}", item.saturating_add(1)),
            _ => step.replace('_', " "),
        });
    }
    (group, words.join(" "))
}

fn control(board: &Board, level: usize, label: &str, value: &Value) -> Markup {
    let id = value.name.id();
    let key = shown(&value.name.key.to_string());
    let saved = value.saved();
    let change = board.draft.change(&id);
    let typed = change.map_or(&saved, |change| &change.typed);
    let is_invalid = change.is_some_and(|change| change.problem.is_some());
    let scale = value.scale(typed);
    let find = board.find.as_ref().filter(|find| find.value == id);
    let is_finding = find.is_some_and(|find| find.found.is_none());
    html! { div.value.changed[change.is_some()] id={ "value-" (id) } data-value=(id) data-key=(key) {
        label for={ "field-" (id) } title={ (key) ", in " (shown(&value.location)) } { (shown(label)) }
        @if let Some(scale) = &scale {
            input id={ "slider-" (id) } type="range" aria-label={ "Drag " (key) } aria-valuetext=(shown(typed))
                min=(scale.number(scale.low)) max=(scale.number(scale.high)) step=(scale.number(scale.step))
                value=(scale.number(scale.position)) data-before=(scale.before) data-after=(scale.after);
        }
        input.wide[scale.is_none()] id={ "field-" (id) } type="text" value=(typed) maxlength="1000" aria-label=(key)
            aria-invalid=(is_invalid) aria-describedby={ "about-" (id) } autocomplete="off" spellcheck="false";
        @if is_finding {
            button type="button" data-action="stop" aria-label={ "Stop finding " (key) } { "Stop" }
        } @else if scale.is_some() {
            button type="button" data-action="find" aria-label={ "Find " (key) }
                title="Find the values with which every level that reads this passes" { "Find" }
        }
        div.about id={ "about-" (id) } {
            @if value.name.is_shared() { (sharing(&board.draft.version, level, value)) }
            @if let Some(change) = change {
                p.note {
                    "Saved: " (shown(&saved)) " "
                    button.link type="button" data-action="undo" aria-label={ "Undo " (key) } { "Undo" }
                }
                (remarks(&board.draft.version, change))
            }
            @if let Some(find) = find { div.found role="status" { (findings(find)) } }
        }
    } }
}

/// Where a shared value comes from, and which other levels read it.
fn sharing(version: &Version, level: usize, value: &Value) -> Markup {
    let others: Vec<usize> = value.readers.iter().copied().filter(|&reader| reader != level).collect();
    let links = |readers: &[usize]| {
        html! { @for (index, &reader) in readers.iter().enumerate() {
            @let level = &version.levels[reader];
            @if index > 0 { ", " }
            a href=(address(level, 0)) { (shown(&level.name)) }
        } }
    };
    html! { div.note.sharing {
        (shown(&value.location)) ". "
        @if others.is_empty() {
            "No other level reads it."
        } @else if others.len() <= NAMED_READERS {
            "Shared with " (links(&others)) "."
        } @else {
            details {
                summary { "Shared with " (others.len()) " levels" }
                (links(&others[..others.len().min(MOST_READERS)]))
                @if others.len() > MOST_READERS { " and " (others.len() - MOST_READERS) " more" }
            }
        }
    } }
}

fn findings(find: &Find) -> Markup {
    let (done, all) = find.progress;
    match &find.found {
        None => html! { progress value=(done) max=(all.max(1)) aria-label="Trying values" {} },
        Some(Err(cause)) => error(cause),
        Some(Ok(plan)) => html! { @for proposal in &plan.places { (safe_values(plan, proposal)) } },
    }
}

/// A strip of all the values that were tried, those that pass, and why their neighbours do not.
fn safe_values(plan: &Rebalancing, proposal: &Proposal) -> Markup {
    let Proposal { parameter, readers, chosen, passing, ends, pulls, .. } = proposal;
    let tried = parameter.sweep.count();
    let spell = |value: usize| shown(parameter.sweep.setting(value).spelling);
    let runs = |values: &[usize]| {
        let mut values = values.to_vec();
        values.sort_unstable();
        list(values.chunk_by(|one, next| one + 1 == *next).map(|run| match *run {
            [first, .., last] => format!("{} to {}", spell(first), spell(last)),
            _ => spell(run[0]),
        }))
    };
    html! {
        div.strip aria-hidden="true" { @for value in 0..tried { i.passes[passing.contains(&value)] title=(spell(value)) {} } }
        @if passing.is_empty() {
            p { b.tone.bad { "No value passes in every level." } }
            @for (level, values) in pulls { p.note { (shown(level)) " passes with " (runs(values)) "." } }
            @for failed in plan.failures.iter().take(NAMED_READERS) {
                (failure(&spell(*chosen), failed))
            }
        } @else {
            p { b.tone.good { "Passes with " (runs(passing)) "." } }
            @for (value, _, failed) in ends { (failure(&spell(*value), failed)) }
        }
        p.note {
            "Tried " (tried) " values from " (spell(0)) " to " (spell(tried - 1)) " in " (count(*readers, "level", "levels")) "."
        }
    }
}

/// Why a level fails with a `value`. Where no expectation is missed, that is an error or a denied lint.
fn failure(value: &str, failed: &Failed) -> Markup {
    let cause = first_cause(&failed.checked).or_else(|| Some(of_failed(failed).first()?.message().to_owned()));
    html! { p.note {
        (value) " fails " (shown(&result_name(&failed.checked.row))) ": " (prose(&cause.unwrap_or_default())) "."
    } }
}
