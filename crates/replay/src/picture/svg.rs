//! Colours, paths and text as SVG spells them.

use scruff_math::prelude::*;
use scruff_math::{Vec3, Vector};
use std::fmt::{self, Write};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Color([u8; 3]);

impl Color {
    pub const WHITE: Self = Self([255; 3]);
    /// What shade tends to: a dark blue, which is livelier than black.
    pub const SHADE: Self = Self::from_bits(0x141733);

    pub const fn from_bits(bits: u32) -> Self {
        let [_, red, green, blue] = bits.to_be_bytes();
        Self([red, green, blue])
    }

    pub fn mixed(self, other: Self, share: f32) -> Self {
        let [from, to] = [self, other].map(|color| Vector(color.0.map(f32::from)));
        Self(from.lerp(to, share).0.map(|channel| channel.round() as u8))
    }
}

impl fmt::Display for Color {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [red, green, blue] = self.0;
        write!(out, "#{red:02x}{green:02x}{blue:02x}")
    }
}

/// With U+FFFD for the characters that XML cannot hold.
pub(super) fn legible(text: &str) -> String {
    let is_barred = |letter: char| letter.is_control() || matches!(letter, '\u{FFFE}' | '\u{FFFF}');
    text.replace(|letter| is_barred(letter) && !matches!(letter, '\t' | '\n'), "\u{FFFD}")
}

/// Someone's text, which stays text.
pub(super) struct Text<'a>(pub &'a str);

impl fmt::Display for Text<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        legible(self.0).chars().try_for_each(|letter| match letter {
            '<' | '>' | '&' | '"' | '\'' | '\t' | '\n' => write!(out, "&#{};", u32::from(letter)),
            _ => out.write_char(letter),
        })
    }
}

/// A length in pixels, to a tenth.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Pixels(i32);

impl Pixels {
    pub fn of(length: f32) -> Self {
        // Far enough to be off any picture, and near enough that differences do not overflow.
        Self(((length * 10.0).round() as i32).clamp(-1 << 29, 1 << 29))
    }
}

impl fmt::Display for Pixels {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}", f64::from(self.0) / 10.0)
    }
}

/// The data of a `path` element.
#[derive(Default)]
pub(super) struct Path(String);

impl Path {
    pub fn line(&mut self, points: &[Vec3]) {
        let mut points = points.iter().map(|point| [Pixels::of(point[0]), Pixels::of(point[1])]);
        let Some(mut last) = points.next() else { return };
        let _ = write!(self.0, "M{} {}", last[0], last[1]);
        let mut separator = 'l';
        for point in points {
            let [x, y] = [0, 1].map(|axis| Pixels(point[axis].0 - last[axis].0));
            // A line of no length still shows as a dot.
            if point != last || separator == 'l' {
                let _ = write!(self.0, "{separator}{x} {y}");
            }
            (last, separator) = (point, ' ');
        }
    }

    pub fn ring(&mut self, points: &[Vec3]) {
        if points.len() > 2 {
            self.line(points);
            self.0.push('z');
        }
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn stroke(&self, out: &mut fmt::Formatter<'_>, color: Color, width: f32) -> fmt::Result {
        if self.is_empty() {
            return Ok(());
        }
        write!(out, r#"<path d="{self}" fill="none" stroke="{color}" stroke-width="{}"/>"#, Pixels::of(width))
    }
}

impl fmt::Display for Path {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.0)
    }
}
