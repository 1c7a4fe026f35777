//! Gathers typed bytes into a line: line ends, erasing, and escape sequences.

use super::input::Input;
use crate::{protocol::MAX_LINE_BYTES, puzzle::Direction, view::Key};

const ESC: u8 = 0x1b;

#[derive(Debug, Default, Clone, Copy, PartialEq)]
enum Escape {
    #[default]
    None,
    Started,
    /// `ESC [` or `ESC O` has begun a sequence that runs to a final letter.
    Control,
    /// `ESC [ [` has begun one of the Linux console's F1 to F5, which have one more letter.
    Function,
    /// `ESC (` or a similar pair has begun a sequence that runs to any final character.
    Short,
    /// A string such as a window title has begun, and runs to BEL or to the next escape.
    Text,
}

#[derive(Debug, Default)]
pub struct Editor {
    line: Vec<u8>,
    escape: Escape,
    after_cr: bool,
    ended_with_cr: bool,
    /// The line was refused as too long, and its rest is being dropped.
    overflowed: bool,
    edited: bool,
    past_first_line: bool,
}

impl Editor {
    pub fn ended_with_cr(&self) -> bool {
        self.ended_with_cr
    }

    pub fn ended_with_bare_lf(&self) -> bool {
        self.past_first_line && !self.ended_with_cr
    }

    pub fn typed(&self) -> String {
        String::from_utf8_lossy(&self.line).into_owned()
    }

    pub fn set_typed(&mut self, line: &str) {
        if !self.overflowed && line.len() <= MAX_LINE_BYTES {
            self.line = line.into();
        }
    }

    pub fn take_edited(&mut self) -> bool {
        std::mem::take(&mut self.edited)
    }

    /// Takes one typed byte, and returns any input that it completes. `keys` means that keys act at once and we echo.
    #[inline]
    pub fn feed(&mut self, byte: u8, keys: bool) -> Option<Input> {
        if std::mem::replace(&mut self.after_cr, byte == b'\r') && matches!(byte, b'\n' | 0) {
            return None;
        }
        if matches!(byte, b'\r' | b'\n') {
            self.ended_with_cr = byte == b'\r';
            return self.end_line();
        }
        if self.overflowed {
            return None;
        }
        if self.escape != Escape::None && !matches!(byte, 0x03 | 0x04) {
            return self.feed_escape(byte, keys);
        }
        match byte {
            0x03 if self.line == [0x16] && !self.past_first_line => return Some(Input::Foreign),
            0x03 => {
                self.line = Vec::new();
                self.escape = Escape::None;
                return Some(Input::Interrupt);
            }
            0x04 if self.line.is_empty() => return Some(Input::Quit),
            0x0c if keys => return Some(Input::Redraw),
            b'\t' if keys => return Some(Input::Tab),
            0x10 if keys => return Some(Input::Key(Key::OlderLine)),
            0x0e if keys => return Some(Input::Key(Key::NewerLine)),
            0x04 | 0x0c => return None,
            ESC => self.escape = Escape::Started,
            0x08 | 0x7f => {
                while self.line.pop().is_some_and(|byte| byte & 0xc0 == 0x80)
                    && self.line.last().is_some_and(|byte| !byte.is_ascii())
                {}
            }
            0x15 => self.line.clear(),
            0x17 => {
                let word_start = self.line.trim_ascii_end().iter().rposition(|&byte| byte == b' ');
                self.line.truncate(word_start.map_or(0, |space| space + 1));
            }
            b' ' if keys && self.line.is_empty() => return Some(Input::Key(Key::Space)),
            _ => {
                self.edited = keys;
                return self.push(&[byte]);
            }
        }
        self.edited |= keys && byte != ESC;
        None
    }

    fn feed_escape(&mut self, byte: u8, keys: bool) -> Option<Input> {
        self.escape = match (self.escape, byte) {
            (_, ESC) => Escape::Started,
            (Escape::Started, b'[' | b'O') | (Escape::Control, 0x20..=0x3f) => Escape::Control,
            (Escape::Control, b'[') => Escape::Function,
            // The Escape key on its own must not eat the next thing typed.
            (Escape::Started, _) if keys => {
                self.escape = Escape::None;
                return self.feed(byte, keys);
            }
            (Escape::Started, b']' | b'P' | b'X' | b'^' | b'_') => Escape::Text,
            (Escape::Started | Escape::Short, 0x20..=0x2f) => Escape::Short,
            (Escape::Control, b'A') => return self.arrow(Direction::Up, keys),
            (Escape::Control, b'B') => return self.arrow(Direction::Down, keys),
            (Escape::Control, b'C') => return self.arrow(Direction::Right, keys),
            (Escape::Control, b'D') => return self.arrow(Direction::Left, keys),
            (Escape::Text, byte) if byte != 0x07 => Escape::Text,
            _ => Escape::None,
        };
        None
    }

    fn arrow(&mut self, direction: Direction, keys: bool) -> Option<Input> {
        self.escape = Escape::None;
        if keys {
            return Some(Input::Key(Key::Arrow(direction)));
        }
        self.push(direction.mark().encode_utf8(&mut [0; 4]).as_bytes())
    }

    fn push(&mut self, bytes: &[u8]) -> Option<Input> {
        self.line.extend_from_slice(bytes);
        if self.line.len() <= MAX_LINE_BYTES {
            return None;
        }
        self.overflowed = true;
        let line = std::mem::take(&mut self.line);
        Some(if self.opens_another_protocol(&line) { Input::Foreign } else { Input::TooLong })
    }

    fn end_line(&mut self) -> Option<Input> {
        self.escape = Escape::None;
        self.edited = false;
        let line = std::mem::take(&mut self.line);
        if std::mem::take(&mut self.overflowed) {
            return None;
        }
        if self.opens_another_protocol(&line) {
            return Some(Input::Foreign);
        }
        Some(Input::Line(String::from_utf8_lossy(&line).into_owned()))
    }

    /// Ends the unfinished line when input ends, since the last line of piped input often has no line end.
    pub fn finish(&mut self) -> Option<Input> {
        if self.line.is_empty() { None } else { self.end_line() }
    }

    /// Returns whether the first line is HTTP or SSH. Any web page can make a browser send a request here, with
    /// commands in its body. A long address pushes the version off the line, so the method and the slash must be
    /// enough.
    fn opens_another_protocol(&mut self, line: &[u8]) -> bool {
        const METHODS: [&str; 9] =
            ["GET", "POST", "PUT", "HEAD", "OPTIONS", "DELETE", "PATCH", "CONNECT", "PRI"];
        let is_request =
            |method: &&str| line.strip_prefix(method.as_bytes()).is_some_and(|rest| rest.starts_with(b" "));
        let has_version = || {
            line.trim_ascii_end()
                .rsplit(|&byte| byte == b' ')
                .next()
                .is_some_and(|last| last.starts_with(b"HTTP/"))
        };
        !std::mem::replace(&mut self.past_first_line, true)
            && (line.starts_with(b"SSH-")
                || METHODS.iter().any(is_request)
                || (has_version()
                    && line.contains(&b' ')
                    && line.first().is_some_and(u8::is_ascii_uppercase)))
    }
}
