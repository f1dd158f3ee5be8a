//! The frame of an explanation or a replay.

use super::style::BOLD;
use crate::row::Row;
use crate::words::{self, printable};

/// Sentences, the first in bold, above blocks of lines.
pub fn page(sentences: &[String], blocks: &[String]) -> String {
    let line = |(index, sentence): (usize, &String)| match index {
        0 => format!("{BOLD}{}{BOLD:#}\n", printable(sentence)),
        _ => format!("{}\n", printable(sentence)),
    };
    let sentences: String = sentences.iter().enumerate().map(line).collect();
    std::iter::once(&sentences).chain(blocks).map(String::as_str).collect::<Vec<_>>().join("\n")
}

/// ": difficulty 0.8000", if there is one.
pub fn difficulty(row: &Row) -> String {
    row.ratio().map(|ratio| format!(": difficulty {}", words::difficulty(ratio))).unwrap_or_default()
}

pub fn bottleneck(row: &Row) -> Option<String> {
    row.bottleneck.as_ref().map(|bottleneck| format!("Bottleneck: {bottleneck}."))
}
