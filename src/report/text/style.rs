//! Styles, which the console drops where they are not wanted. `{BOLD}` starts one, and `{BOLD:#}` ends it.

use anstyle::{AnsiColor, Style};

pub const BOLD: Style = Style::new().bold();
pub const RED: Style = AnsiColor::Red.on_default().bold();
pub const GREEN: Style = AnsiColor::Green.on_default().bold();
