//! A battle's answer in words, with the best player beside the novice.

use std::fmt::Write;

use super::layout::Align::{Left, Right};
use super::layout::{BOLD, Explanation, Table, difficulty};
use crate::battle::explain::{Analysis, better_play};
use crate::battle::level::Battle;
use crate::battle::outcome::SolvedBattle;
use crate::report::battle::{sentences, tables};
use crate::result::row::{Row, Status};
use crate::support::words::{printable, share, with_margin};

pub fn explain(row: &Row, solved: &SolvedBattle) -> String {
    let has_better_play = solved.solution.as_ref().is_ok_and(|solution| better_play(solution).is_some());
    let mut text = Explanation::new(headline(row, has_better_play));
    for sentence in sentences::basis(row, has_better_play) {
        text.say(sentence);
    }
    if let Some(rounds) = row.rounds {
        text.say(format!("The novice plays {rounds:.1} rounds on average."));
    }
    if let (Some(required), Some(rank), Some(confidence)) = (row.required, row.available, row.confidence) {
        let confidence = share(confidence);
        text.say(format!(
            "It is played at rank {rank}, and needs rank {required} to win {confidence} of runs{}.",
            difficulty(row)
        ));
    } else if let Some(rank) = row.available {
        text.say(format!("It is played at rank {rank}."));
    }
    text.say_message(row);
    text.say_bottleneck(row);
    match solved.analyst.known() {
        Some(Ok(analysis)) => show_analysis(&solved.level, analysis, &mut text),
        Some(Err(fault)) => text.say(sentences::fault(fault)),
        None => {}
    }
    text.render()
}

fn headline(row: &Row, has_better_play: bool) -> String {
    let label = row.label();
    let novice = with_margin(row.novice_chance.unwrap_or_default(), row.novice_margin);
    match row.win_chance.map(|chance| with_margin(chance, row.margin)) {
        _ if row.status == Status::Impossible => format!("{label} is impossible."),
        Some(best) if has_better_play => {
            format!("{label} is won in {best} of runs by the best player, and in {novice} by the novice.")
        }
        Some(chance) => format!("{label} is won in {chance} of runs by the novice."),
        None => format!("{label} is won in {novice} of runs by the novice. The best player's chance is not known."),
    }
}

fn show_analysis(battle: &Battle, analysis: &Analysis, text: &mut Explanation) {
    text.show(&lines("", &sentences::sampling(analysis)));
    let differences = sentences::differences(battle, analysis);
    if !differences.is_empty() {
        text.show(&format!("{BOLD}{}:{BOLD:#}\n{}", sentences::DIFFERENCES, lines("- ", &differences)));
    }
    if let Some(advice) = &analysis.advice {
        text.show(&render(tables::advice(battle, advice)));
    }
    for table in tables::statistics(battle, analysis) {
        if !table.rows.is_empty() {
            text.show(&render(table));
        }
    }
}

/// A line for each sentence, after its `mark`.
fn lines(mark: &str, sentences: &[String]) -> String {
    let mut lines = String::new();
    for sentence in sentences {
        _ = writeln!(lines, "{mark}{}", printable(sentence));
    }
    lines
}

fn render(tables::Table { titles, word_columns, rows, notes, .. }: tables::Table) -> String {
    let align = |column| if column < word_columns { Left } else { Right };
    let mut table = Table::new(titles.iter().enumerate().map(|(column, title)| (title, align(column))));
    for row in rows {
        table.push(row);
    }
    table.render() + &lines("", &notes)
}
