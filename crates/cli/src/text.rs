//! Keeps a user's text from being taken for anything else.

/// With U+FFFD for what XML cannot hold, or a terminal would obey.
pub fn printable(text: &str) -> String {
    let is_barred = |letter: char| match letter {
        '\n' | '\t' => false,
        _ => letter.is_control() || matches!(letter, '\u{FFFE}' | '\u{FFFF}'),
    };
    text.replace(is_barred, "\u{FFFD}")
}

/// A cell of a table. What a spreadsheet would run as a formula gets the `'` that marks it as text.
pub fn cell(text: &str) -> String {
    let is_formula = text.trim_start().starts_with(['=', '+', '-', '@']) && !text.parse().is_ok_and(f64::is_finite);
    format!("{}{}", if is_formula { "'" } else { "" }, printable(text))
}
