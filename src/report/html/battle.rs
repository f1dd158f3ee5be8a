//! The picture of a battle: hit points over the rounds, how the best play differs from the novice's, and their runs.

use maud::{Markup, html};

use super::chart::{Axis, Chart, Point, round_step, thin};
use super::wording::stopped_note;
use crate::battle::explain::Analysis;
use crate::battle::explain::statistics::Health;
use crate::battle::level::Battle;
use crate::calibrate::figures::BattleFigures;
use crate::report::battle::tables::Table;
use crate::report::battle::{sentences, tables};
use crate::result::row::Row;
use crate::support::words::shown;

/// Of more fights than this, those in which the most runs end are drawn.
const MOST_FIGHTS: usize = 8;
const BUCKETS: usize = 50;

pub fn draw(row: &Row, figures: &BattleFigures<'_>) -> Markup {
    match figures.analysis {
        Ok(Ok(analysis)) => draw_analysis(row, figures.level, analysis),
        Ok(Err(fault)) => html! { p.note { (shown(&sentences::fault(fault))) } },
        Err(_) => stopped_note("how its runs go"),
    }
}

fn draw_analysis(row: &Row, battle: &Battle, analysis: &Analysis) -> Markup {
    let differences = sentences::differences(battle, analysis);
    html! {
        p.note.across {
            @for sentence in sentences::basis(row, analysis.best.is_some()) { (sentence) " " }
            (sentences::sampling(analysis).join(" "))
        }
        (hit_points(battle, analysis))
        @if !differences.is_empty() { figure {
            figcaption { (sentences::DIFFERENCES) }
            ul.points { @for sentence in &differences { li { (shown(sentence)) } } }
        } }
        @if let Some(advice) = &analysis.advice { (table(&tables::advice(battle, advice))) }
        @for statistics in &tables::statistics(battle, analysis) {
            @if !statistics.rows.is_empty() { (table(statistics)) }
        }
    }
}

/// A column that no row fills is left out.
fn table(table: &Table) -> Markup {
    let is_filled = |&column: &usize| table.rows.iter().any(|row| !row[column].is_empty());
    let columns: Vec<usize> = (0..table.titles.len()).filter(is_filled).collect();
    let is_number = |column: usize| column >= table.word_columns;
    html! { figure.tabular {
        figcaption { (table.caption) }
        div.pan { table {
            thead { tr { @for &column in &columns { th.number[is_number(column)] { (table.titles[column]) } } } }
            tbody { @for row in &table.rows {
                tr { @for &column in &columns { td.number[is_number(column)] { (shown(&row[column])) } } }
            } }
        } }
        @if !table.notes.is_empty() { p.note { (table.notes.join(" ")) } }
    } }
}

/// One fight's stretch of the chart.
struct Stretch {
    encounter: usize,
    /// Where its round 0 lies.
    start: f64,
    rounds: f64,
    /// For each play, the health after each round.
    health: Vec<Vec<Health>>,
}

/// The fights side by side, each from its start until it has nearly always ended.
fn hit_points(battle: &Battle, analysis: &Analysis) -> Markup {
    let plays = analysis.plays();
    let is_fought = |&index: &usize| plays.iter().any(|(_, play)| play.encounters[index].rounds.count > 0);
    let mut fights: Vec<usize> = (0..battle.encounters.len()).filter(is_fought).collect();
    let all_fights = fights.len();
    if all_fights == 0 {
        return html! {};
    }
    fights.sort_by_key(|&index| std::cmp::Reverse(plays[0].1.encounters[index].losses));
    fights.truncate(MOST_FIGHTS);
    fights.sort_unstable();
    let stretches = lay_out(&fights, analysis);

    let size = if stretches.len() > 1 { Chart::WIDE } else { Chart::HALF };
    let mut chart = Chart::new(round_axis(&stretches), Axis::percent("hit points left"), size);
    for (place, (player, _)) in plays.iter().enumerate() {
        let [heroes, enemies] = if place == 0 { ["s0", "s2 solid"] } else { ["s0 dashed", "s2 dashed"] };
        for stretch in &stretches {
            chart.line(heroes, &points(stretch, place, |health| health.heroes));
            chart.line(enemies, &points(stretch, place, |health| health.enemies));
        }
        chart.explain(&format!("line {heroes}"), &format!("heroes: {player}"));
        chart.explain(&format!("line {enemies}"), &format!("enemies: {player}"));
    }
    if stretches.len() > 1 {
        for stretch in &stretches {
            let name = format!("{}. {}", stretch.encounter + 1, battle.encounters[stretch.encounter].name);
            chart.heading(stretch.start, stretch.start + stretch.rounds, &name);
        }
    }
    chart.note("Averages over the runs that come to a fight. One that has ended counts as it ended.");
    if all_fights > MOST_FIGHTS {
        chart.note(format!("Of {all_fights} fights, these are the {MOST_FIGHTS} in which the most runs end."));
    }
    html! { div.across[stretches.len() > 1] { (chart.render("Hit points over the rounds")) } }
}

fn lay_out(fights: &[usize], analysis: &Analysis) -> Vec<Stretch> {
    let mut stretches = Vec::new();
    for &encounter in fights {
        let health: Vec<_> = analysis.plays().iter().map(|it| it.1.encounters[encounter].health_by_round()).collect();
        let rounds = health.iter().map(Vec::len).max().unwrap_or(1) - 1;
        stretches.push(Stretch { encounter, start: 0.0, rounds: rounds as f64, health });
    }
    let gap = stretches.iter().map(|stretch| stretch.rounds).sum::<f64>() / 30.0;
    let mut start = 0.0;
    for stretch in &mut stretches {
        stretch.start = start;
        start += stretch.rounds + gap;
    }
    stretches
}

/// The rounds are counted afresh in each fight.
fn round_axis(stretches: &[Stretch]) -> Axis {
    let end = stretches.iter().map(|stretch| stretch.start + stretch.rounds).fold(1.0, f64::max);
    let most_ticks = if stretches.len() > 1 { 30.0 } else { 10.0 };
    let step = round_step(end / most_ticks).max(1.0) as usize;
    let mut ticks = Vec::new();
    for stretch in stretches {
        let rounds = (0..=stretch.rounds as usize).step_by(step);
        ticks.extend(rounds.map(|round| (stretch.start + round as f64, round.to_string())));
    }
    Axis::marked("after so many rounds", end, ticks)
}

fn points(stretch: &Stretch, play: usize, side: impl Fn(&Health) -> f64) -> Vec<Point> {
    let health = &stretch.health[play];
    let points = health.iter().enumerate().map(|(round, health)| (stretch.start + round as f64, side(health)));
    thin(points, health.len(), BUCKETS)
}
