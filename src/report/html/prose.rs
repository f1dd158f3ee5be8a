//! Messages on the page.

use maud::{Markup, html};

use crate::words::shown;

/// A message, with what it has in backquotes set as code. A backquote without a partner stays as it is.
pub fn prose(message: &str) -> Markup {
    let message = shown(message);
    let parts: Vec<&str> = message.split('`').collect();
    html! { @for (index, part) in parts.iter().enumerate() {
        @if index % 2 == 0 { (part) } @else if index + 1 < parts.len() { code { (part) } } @else { "`" (part) }
    } }
}

/// What is wrong, and then how to fix it.
pub fn advice(reason: &str, remedy: Option<&str>) -> Markup {
    html! { (prose(reason)) @if let Some(remedy) = remedy { " " span.fix { "Fix: " (prose(remedy)) } } }
}
