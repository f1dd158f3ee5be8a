//! A battle's answer in words.

use super::layout::Explanation;
use crate::result::row::Row;
use crate::support::words::{percent, share, with_margin};

pub fn explain(row: &Row) -> String {
    let win = with_margin(row.win_chance.unwrap_or_default(), row.margin);
    let mut text = Explanation::new(format!("{} is won in {win} of runs ({}).", row.label(), row.status));
    if let Some(novice) = row.novice_chance {
        let rounds = row.rounds.map(|rounds| format!(", in {rounds:.1} rounds on average")).unwrap_or_default();
        text.say(format!("A novice wins {}{rounds}.", percent(novice)));
    }
    if let (Some(required), Some(rank), Some(confidence)) = (row.required, row.available, row.confidence) {
        text.say(format!("It is played at rank {rank}, and rank {required} wins {} of runs.", share(confidence)));
    }
    if let Some(message) = &row.message {
        text.say(format!("Note: {message}."));
    }
    text.render()
}
