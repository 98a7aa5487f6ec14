//! Turns a file's bytes into text: UTF-8, UTF-16 or UTF-32, with or without a byte order mark.

use crate::error::{Place, Result};
use crate::{ErrorKind, SceneError};

pub(super) fn decode(name: &str, bytes: Vec<u8>) -> Result<String> {
    // A scene begins with ASCII, so the zeros around that character tell the encoding when no mark does.
    let decoded = match bytes[..] {
        [0xFF, 0xFE, 0, 0, ..] | [1..=0x7F, 0, 0, 0, ..] => utf32(&bytes, u32::from_le_bytes),
        [0, 0, 0xFE, 0xFF, ..] | [0, 0, 0, 1..=0x7F, ..] => utf32(&bytes, u32::from_be_bytes),
        [0xFF, 0xFE, ..] | [1..=0x7F, 0, ..] => utf16(&bytes, u16::from_le_bytes),
        [0xFE, 0xFF, ..] | [0, 1..=0x7F, ..] => utf16(&bytes, u16::from_be_bytes),
        _ => String::from_utf8(bytes)
            .map_err(|error| String::from_utf8_lossy(&error.as_bytes()[..error.utf8_error().valid_up_to()]).into()),
    };
    let mut text = decoded.map_err(|sound: String| {
        SceneError::new(ErrorKind::Syntax, "the text is not valid UTF-8 or UTF-16 from here on")
            .at(Place::new(name, &sound, sound.len()..sound.len(), String::new()))
            .with_help("save the file as UTF-8".to_owned())
    })?;
    text.drain(..text.len() - text.trim_start_matches('\u{FEFF}').len());
    // Some Windows tools end a file with Ctrl-Z.
    text.truncate(text.trim_end_matches('\u{1A}').len());
    Ok(text)
}

/// The text, or as an error the part of it before the first fault.
type Decoded = std::result::Result<String, String>;

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Decoded {
    let (units, rest) = bytes.as_chunks();
    collect(char::decode_utf16(units.iter().copied().map(unit)).map(|character| character.ok()), rest)
}

fn utf32(bytes: &[u8], unit: fn([u8; 4]) -> u32) -> Decoded {
    let (units, rest) = bytes.as_chunks();
    collect(units.iter().copied().map(unit).map(char::from_u32), rest)
}

fn collect(characters: impl Iterator<Item = Option<char>>, rest: &[u8]) -> Decoded {
    let mut text = String::new();
    for character in characters {
        match character {
            Some(character) => text.push(character),
            None => return Err(text),
        }
    }
    if rest.is_empty() { Ok(text) } else { Err(text) }
}
