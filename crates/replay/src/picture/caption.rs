//! The text at the foot of a picture.

use super::INK;
use super::svg::{Text, legible};
use std::fmt;

const LINE_HEIGHT: f32 = 19.0;
const MARGIN: f32 = 16.0;
/// The font is monospaced, so that a line's width is known without it. This is a little more than a column (px).
const COLUMN_WIDTH: f32 = 8.2;

pub(super) struct Caption {
    lines: Vec<String>,
}

impl Caption {
    /// Wraps each line of `text`, and keeps those that fit in a third of the picture. The rest are counted.
    pub fn new(text: &str, [width, height]: [f32; 2]) -> Self {
        let (columns, most) = (((width - 2.0 * MARGIN) / COLUMN_WIDTH) as usize, (height / 3.0 / LINE_HEIGHT) as usize);
        let options = textwrap::Options::new(columns).subsequent_indent("  ");
        let wrapped = |line| textwrap::wrap(&legible(line), &options).into_iter().map(String::from).collect();
        let entries: Vec<Vec<String>> = text.lines().map(wrapped).collect();
        if entries.iter().map(Vec::len).sum::<usize>() <= most {
            return Self { lines: entries.concat() };
        }
        let (mut lines, mut shown) = (Vec::new(), 0);
        for entry in &entries {
            let room = most.saturating_sub(lines.len() + 1);
            // Part of the first or second is better than nothing after the title.
            if entry.len() > room && (shown > 1 || room == 0) {
                break;
            }
            lines.extend(entry.iter().take(room).cloned());
            shown += 1;
        }
        lines.push(if shown < entries.len() {
            format!("… and {} more", entries.len() - shown)
        } else {
            "…".to_owned()
        });
        Self { lines }
    }

    pub fn height(&self) -> f32 {
        if self.lines.is_empty() { 0.0 } else { (self.lines.len() as f32 + 0.8) * LINE_HEIGHT }
    }

    pub fn draw(&self, out: &mut fmt::Formatter<'_>, [width, height]: [f32; 2]) -> fmt::Result {
        let top = height - self.height();
        if !self.lines.is_empty() {
            writeln!(out, r##"<rect y="{top}" width="{width}" height="{}" fill="#0f131c"/>"##, self.height())?;
        }
        self.lines.iter().enumerate().try_for_each(|(index, line)| {
            let (text, y) = (line.trim_start_matches(' '), top + (index as f32 + 1.15) * LINE_HEIGHT);
            let x = MARGIN + (line.len() - text.len()) as f32 * COLUMN_WIDTH;
            write!(out, r#"<text x="{x}" y="{y}" font-family="ui-monospace,Menlo,Consolas,monospace" "#)?;
            writeln!(out, r#"font-size="13" fill="{INK}">{}</text>"#, Text(text))
        })
    }
}
