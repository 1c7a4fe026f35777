//! Takes telnet's commands (RFC 854) out of what a client sends.
//!
//! The crates that we tried lose Ctrl-C, bare line feeds or split sequences, and none bounds a subnegotiation.

mod agreement;
mod options;

use options::{Negotiated, Options, TERMINAL_TYPE, WINDOW_SIZE};

use crate::server::input::{Input, is_an_old_terminal, usable_window};

const IAC: u8 = 255;
const DONT: u8 = 254;
const DO: u8 = 253;
const WONT: u8 = 252;
const WILL: u8 = 251;
const SUB: u8 = 250;
const ERASE_LINE: u8 = 248;
const ERASE_CHARACTER: u8 = 247;
const INTERRUPT: u8 = 244;
const SUB_END: u8 = 240;
const END_OF_FILE: u8 = 236;

const TIMING_MARK: u8 = 6;
/// The length of a window size report: the option's code, and two bytes each for the columns and the rows.
const WINDOW_BYTES: usize = 5;
const MAX_SUBNEGOTIATION: usize = 256;

pub enum Parsed {
    Nothing,
    Data(u8),
    /// What looked like a command was only a stray byte of bad text, followed by this one.
    Stray(u8),
    Input(Input, Option<Input>),
}

#[derive(Debug, Default, Clone, Copy, PartialEq)]
enum DecoderState {
    #[default]
    Data,
    Command,
    Option(u8),
    Sub,
    SubCommand,
}

#[derive(Debug, Default)]
pub struct Telnet {
    stage: DecoderState,
    sub: Vec<u8>,
    pub options: Options,
    spoken: bool,
    pub window: Option<(u16, u16)>,
}

impl Telnet {
    pub fn has_spoken(&self) -> bool {
        self.spoken
    }

    #[inline]
    pub fn feed(&mut self, byte: u8) -> Parsed {
        let is_line_end = matches!(byte, b'\r' | b'\n');
        match (std::mem::take(&mut self.stage), byte) {
            (DecoderState::Data, IAC) => self.stage = DecoderState::Command,
            (DecoderState::Data, _) | (DecoderState::Command, IAC) => return Parsed::Data(byte),
            (DecoderState::Command, ..END_OF_FILE) => return Parsed::Stray(byte),
            (DecoderState::Command, WILL..=DONT) => self.stage = DecoderState::Option(byte),
            (DecoderState::Command, SUB) => {
                self.stage = DecoderState::Sub;
                self.sub.clear();
            }
            (DecoderState::Command, END_OF_FILE) => return Parsed::Data(0x04),
            (DecoderState::Command, INTERRUPT) => return Parsed::Data(0x03),
            (DecoderState::Command, ERASE_CHARACTER) => return Parsed::Data(0x08),
            (DecoderState::Command, ERASE_LINE) => return Parsed::Data(0x15),
            (DecoderState::Command, _) => {}
            // No client uses the options numbered like CR and LF, and bad text must not swallow its line end.
            (DecoderState::Option(_), _) if is_line_end => return Parsed::Stray(byte),
            (DecoderState::Option(verb), option) => return self.negotiate(verb, option),
            (stage @ (DecoderState::Sub | DecoderState::SubCommand), _)
                if self.sub.first() == Some(&WINDOW_SIZE) =>
            {
                return self.feed_window(stage, byte);
            }
            (DecoderState::Sub, _) if is_line_end => return Parsed::Stray(byte),
            (DecoderState::Sub, IAC) => self.stage = DecoderState::SubCommand,
            (DecoderState::SubCommand, SUB_END) => return self.subnegotiated(),
            (DecoderState::Sub, _) | (DecoderState::SubCommand, IAC)
                if self.sub.len() < MAX_SUBNEGOTIATION =>
            {
                self.sub.push(byte);
                self.stage = DecoderState::Sub;
            }
            (DecoderState::Sub | DecoderState::SubCommand, _) => return Parsed::Stray(byte),
        }
        Parsed::Nothing
    }

    /// Reads one byte of a window size. Its length is fixed, so a client that does not double a 255 is understood too.
    fn feed_window(&mut self, stage: DecoderState, byte: u8) -> Parsed {
        let is_whole = self.sub.len() >= WINDOW_BYTES;
        match (stage == DecoderState::SubCommand, byte) {
            (true, SUB_END) => return self.subnegotiated(),
            // The last byte was a lone 255, and with the command's own it looked like a doubled one.
            (false, SUB_END) if is_whole && self.sub.last() == Some(&IAC) => return self.subnegotiated(),
            (false, IAC) => {
                self.stage = DecoderState::SubCommand;
                return Parsed::Nothing;
            }
            _ if is_whole => return Parsed::Data(byte),
            (true, IAC) | (false, _) => self.sub.push(byte),
            (true, _) => self.sub.extend([IAC, byte]),
        }
        self.stage = DecoderState::Sub;
        Parsed::Nothing
    }

    fn negotiate(&mut self, verb: u8, option: u8) -> Parsed {
        self.spoken = true;
        if (verb, option) == (DO, TIMING_MARK) {
            return Parsed::Input(Input::TimingMark, None);
        }
        let Negotiated { answer, keys } = self.options.hear(verb, option);
        match keys.map(Input::KeysAtOnce) {
            keys if !answer.is_empty() => Parsed::Input(Input::Answer(answer), keys),
            Some(keys) => Parsed::Input(keys, None),
            None => Parsed::Nothing,
        }
    }

    fn subnegotiated(&mut self) -> Parsed {
        let input = match std::mem::take(&mut self.sub)[..] {
            [WINDOW_SIZE, a, b, c, d] => {
                let (cols, rows) = usable_window(u16::from_be_bytes([a, b]), u16::from_be_bytes([c, d]));
                self.window = Some((cols, rows));
                Input::Window(cols, rows)
            }
            [TERMINAL_TYPE, 0, ref name @ ..] if is_an_old_terminal(name) => Input::OldTerminal,
            _ => return Parsed::Nothing,
        };
        Parsed::Input(input, None)
    }
}
