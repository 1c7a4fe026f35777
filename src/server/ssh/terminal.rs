//! The terminal at the other end of an SSH channel. It shares telnet's line editor, and has no negotiation.

use std::collections::VecDeque;

use bytes::{Buf, BytesMut};
use unicode_width::UnicodeWidthStr;

use crate::{
    server::{
        RemoteTerminal,
        input::{Input, is_an_old_terminal, usable_window},
        line_editor::Editor,
    },
    view::echo_of,
};

/// What a client says of its terminal when it asks for one.
#[derive(Debug, Clone, Copy)]
pub struct TerminalRequest {
    is_old: bool,
    window: (u16, u16),
}

impl TerminalRequest {
    pub fn new(terminal_type: &str, cols: u32, rows: u32) -> Self {
        Self { is_old: is_an_old_terminal(terminal_type.as_bytes()), window: window_of(cols, rows) }
    }
}

fn window_of(cols: u32, rows: u32) -> (u16, u16) {
    usable_window(cols.try_into().unwrap_or(u16::MAX), rows.try_into().unwrap_or(u16::MAX))
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Mode {
    /// The live screen draws the typed line by itself.
    Keys,
    Lines,
    SecretLine,
}

pub struct SshTerminal {
    /// Without this, the client edits and echoes its lines by itself, as netcat does.
    requested: Option<TerminalRequest>,
    mode: Mode,
    editor: Editor,
    /// This much of the typed line has been echoed.
    echoed: String,
    queued: VecDeque<Input>,
}

impl SshTerminal {
    pub fn new(requested: Option<TerminalRequest>) -> Self {
        Self {
            requested,
            mode: Mode::Lines,
            editor: Editor::default(),
            echoed: String::new(),
            queued: VecDeque::new(),
        }
    }

    pub fn resize(&mut self, cols: u32, rows: u32) {
        if let Some(requested) = &mut self.requested {
            let (cols, rows) = window_of(cols, rows);
            requested.window = (cols, rows);
            self.queued.retain(|input| !matches!(input, Input::Window(..)));
            self.queued.push_back(Input::Window(cols, rows));
        }
    }

    pub fn has_queued(&self) -> bool {
        !self.queued.is_empty()
    }

    /// Takes bytes until they make an input, or returns `None` once all are used.
    pub fn decode(&mut self, bytes: &mut BytesMut) -> Option<Input> {
        while self.queued.is_empty() && bytes.has_remaining() {
            let byte = bytes.get_u8();
            if matches!(byte, b'\r' | b'\n') {
                self.echo();
            }
            let Some(input) = self.editor.feed(byte, self.mode == Mode::Keys) else { continue };
            self.echoed = String::new();
            if self.must_echo() && matches!(input, Input::Line(_) | Input::TooLong) {
                self.queued.push_back(Input::Answer(b"\r\n".into()));
            }
            self.queued.push_back(input);
        }
        if self.queued.is_empty() {
            self.echo();
        }
        self.queued.pop_front().or_else(|| if self.editor.take_edited() { Some(Input::Edited) } else { None })
    }

    /// Ends the last line of piped input, which often has no line end.
    pub fn finish(&mut self) -> Option<Input> {
        self.editor.finish()
    }

    /// A client with a terminal shows nothing of what is typed, so in the plain view the hall does.
    fn must_echo(&self) -> bool {
        self.requested.is_some() && self.mode != Mode::Keys
    }

    /// Queues the bytes that turn what has been echoed into the line as it now stands.
    fn echo(&mut self) {
        if !self.must_echo() {
            return;
        }
        let line = echo_of(&self.editor.typed(), self.mode == Mode::SecretLine);
        let same: usize = line
            .chars()
            .zip(self.echoed.chars())
            .take_while(|(new, old)| new == old)
            .map(|(c, _)| c.len_utf8())
            .sum();
        let change = "\x08 \x08".repeat(self.echoed[same..].width()) + &line[same..];
        self.echoed = line;
        if !change.is_empty() {
            self.queued.push_back(Input::Answer(change.into()));
        }
    }
}

impl RemoteTerminal for SshTerminal {
    fn request_key_mode(&mut self) -> Option<Vec<u8>> {
        let requested = self.requested?;
        self.mode = Mode::Keys;
        self.queued.push_back(Input::KeysAtOnce(true));
        if requested.is_old {
            self.queued.push_back(Input::OldTerminal);
        }
        Some(Vec::new())
    }

    fn request_no_echo(&mut self) -> Option<Vec<u8>> {
        self.mode = Mode::SecretLine;
        self.requested.map(|_| Vec::new())
    }

    fn request_line_mode(&mut self) -> Vec<u8> {
        self.mode = Mode::Lines;
        Vec::new()
    }

    fn window(&self) -> Option<(u16, u16)> {
        self.requested.map(|requested| requested.window)
    }

    fn typed(&self) -> String {
        self.editor.typed()
    }

    fn set_typed(&mut self, line: &str) {
        self.editor.set_typed(line);
    }
}
