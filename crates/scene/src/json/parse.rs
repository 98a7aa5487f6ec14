//! Parses `jsonc_parser`'s tokens into a flat list of entries. Its own syntax tree takes many times a scene's size.

use super::Entry;
use crate::error::{Place, Result};
use crate::limits::MAX_NESTING;
use crate::spelling::quoted;
use crate::{ErrorKind, SceneError};
use jsonc_parser::errors::ParseErrorKind;
use jsonc_parser::tokens::Token;
use jsonc_parser::{Scanner, ScannerOptions};
use std::ops::Range;

pub(super) fn parse(name: &str, text: &str) -> Result<Vec<Entry>> {
    let mut parser = Parser { name, text, scanner: scanner(text), entries: Vec::new() };
    let Some(first) = parser.next()? else {
        return Err(parser.error_at(0..0, "the file is empty".to_owned()));
    };
    parser.value(&first, 0)?;
    if parser.next()?.is_some() {
        return Err(parser.unexpected("the end of the file"));
    }
    parser.entries.shrink_to_fit();
    Ok(parser.entries)
}

pub(super) fn scanner(text: &str) -> Scanner<'_> {
    // Extended escapes would turn the `\` of a Windows path into nothing.
    Scanner::new(text, &ScannerOptions { allow_extended_string_escapes: false, ..ScannerOptions::default() })
}

struct Parser<'a> {
    name: &'a str,
    text: &'a str,
    scanner: Scanner<'a>,
    entries: Vec<Entry>,
}

impl<'a> Parser<'a> {
    /// The next token that is not a comment.
    fn next(&mut self) -> Result<Option<Token<'a>>> {
        loop {
            match self.scanner.scan() {
                Ok(Some(Token::CommentLine(_) | Token::CommentBlock(_))) => {}
                Ok(token) => return Ok(token),
                Err(error) if matches!(error.kind(), ParseErrorKind::UnexpectedToken) => return Err(self.stray()),
                Err(error) => {
                    let mut message = error.kind().to_string();
                    message.get_mut(..1).map(str::make_ascii_lowercase);
                    return Err(self.error_at(error.range().start..error.range().end, message));
                }
            }
        }
    }

    /// The next token within the list or object that opened at byte `open`.
    fn next_within(&mut self, open: usize) -> Result<Token<'a>> {
        self.next()?.ok_or_else(|| self.error_at(open..open + 1, "the file ends before this is closed".to_owned()))
    }

    fn value(&mut self, token: &Token, depth: usize) -> Result<()> {
        match token {
            Token::OpenBrace => self.contents(&Token::CloseBrace, depth + 1),
            Token::OpenBracket => self.contents(&Token::CloseBracket, depth + 1),
            Token::String(_) | Token::Number(_) | Token::Boolean(_) | Token::Null => {
                self.push();
                Ok(())
            }
            Token::Word(_) => Err(self.stray()),
            _ => Err(self.unexpected("a value")),
        }
    }

    fn contents(&mut self, close: &Token, depth: usize) -> Result<()> {
        let (open, entry) = (self.scanner.token_start(), self.entries.len());
        if depth > MAX_NESTING {
            return Err(self.error_at(open..open + 1, format!("nested too deeply: the limit is {MAX_NESTING} levels")));
        }
        self.push();
        let mut token = self.next_within(open)?;
        while token != *close {
            if matches!(close, Token::CloseBrace) {
                self.key(&token, open)?;
                token = self.next_within(open)?;
            }
            self.value(&token, depth)?;
            token = match self.next_within(open)? {
                Token::Comma => self.next_within(open)?,
                token if token == *close => token,
                _ => return Err(self.unexpected(&format!("`,` or `{}`", close.as_str()))),
            };
        }
        self.entries[entry].end = self.entries.len() as u32;
        Ok(())
    }

    fn key(&mut self, token: &Token, open: usize) -> Result<()> {
        if !matches!(token, Token::String(_) | Token::Word(_)) {
            return Err(self.unexpected("a key or `}`"));
        }
        self.push();
        match self.next_within(open)? {
            Token::Colon => Ok(()),
            _ => Err(self.unexpected("`:`")),
        }
    }

    fn push(&mut self) {
        self.entries.push(Entry { start: self.scanner.token_start() as u32, end: self.scanner.token_end() as u32 });
    }

    fn unexpected(&self, wanted: &str) -> SceneError {
        let span = self.scanner.token_start()..self.scanner.token_end();
        let found = quoted(self.text.get(span.clone()).unwrap_or_default());
        self.error_at(span, format!("expected {wanted}, found {found}"))
    }

    /// Complains of text that is no token.
    fn stray(&self) -> SceneError {
        let start = self.scanner.token_start();
        let rest = self.text.get(start..).unwrap_or_default();
        let word_end = rest.find(|character: char| !character.is_alphanumeric()).unwrap_or(rest.len());
        let word = &rest[..word_end.max(rest.ceil_char_boundary(1))];
        let help = match word.to_lowercase().as_str() {
            word @ ("true" | "false" | "null") => format!("did you mean `{word}`?"),
            "none" | "nil" | "undefined" => "did you mean `null`?".to_owned(),
            "`" => "a scene is bare JSON, without a Markdown fence".to_owned(),
            "\0" => "save the file as UTF-8".to_owned(),
            "#" => "a comment begins with `//`".to_owned(),
            _ => "text goes between straight double quotes".to_owned(),
        };
        self.error_at(start..start + word.len(), format!("unexpected {}", quoted(word))).with_help(help)
    }

    fn error_at(&self, span: Range<usize>, message: String) -> SceneError {
        SceneError::new(ErrorKind::Syntax, message).at(Place::new(self.name, self.text, span, String::new()))
    }
}
