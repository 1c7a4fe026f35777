//! What a connection's transport reports to its loop.

use crate::view::Key;

/// The terminal types that probably lack UTF-8. Windows telnet calls itself ANSI.
const OLD_TERMINALS: [&str; 6] = ["ansi", "dumb", "vt52", "vt100", "vt102", "vtnt"];

/// Something that the other side did. None of these is an error, since an error would end the stream.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Input {
    Line(String),
    /// The line has passed the length limit. This is reported once, and the rest of the line is dropped.
    TooLong,
    /// Keys and `Tab` are reported only while keys act at once.
    Key(Key),
    Tab,
    /// The unfinished line changed, and it is our job to show it.
    Edited,
    /// The user pressed Ctrl-L.
    Redraw,
    /// The user pressed Ctrl-C.
    Interrupt,
    /// The user pressed Ctrl-D on an empty line.
    Quit,
    /// These bytes must be sent back: telnet's negotiation, or the echo of what was typed.
    Answer(Vec<u8>),
    /// The client shows nothing until it gets telnet's timing mark.
    TimingMark,
    /// Whether the client has agreed to send each key and leave echoing to us.
    KeysAtOnce(bool),
    /// The client has reported its window size, as columns and rows.
    Window(u16, u16),
    /// The terminal's type suggests that it lacks UTF-8.
    OldTerminal,
    /// The client speaks HTTP, TLS or SSH.
    Foreign,
}

pub fn is_an_old_terminal(terminal_type: &[u8]) -> bool {
    OLD_TERMINALS.iter().any(|old| terminal_type.eq_ignore_ascii_case(old.as_bytes()))
}

/// Gives the columns and rows to draw in. A client that knows no size reports 0x0.
pub fn usable_window(cols: u16, rows: u16) -> (u16, u16) {
    if cols == 0 || rows == 0 { (80, 24) } else { (cols, rows) }
}
