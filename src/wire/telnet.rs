//! Telnet's commands and option negotiation (RFC 854 and RFC 1143).

use super::Input;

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

const ECHO: u8 = 1;
const NO_GO_AHEAD: u8 = 3;
const TIMING_MARK: u8 = 6;
const TERMINAL_TYPE: u8 = 24;
const WINDOW_SIZE: u8 = 31;
/// What the live screen needs, each with the verb that asks for it.
const WANTED: [(u8, u8); 4] = [(WILL, ECHO), (WILL, NO_GO_AHEAD), (DO, WINDOW_SIZE), (DO, TERMINAL_TYPE)];

const MAX_SUBNEGOTIATION: usize = 256;
/// Windows telnet calls itself ANSI.
const OLD_TERMINALS: [&str; 6] = ["ansi", "dumb", "vt52", "vt100", "vt102", "vtnt"];

pub enum Parsed {
    Nothing,
    Data(u8),
    /// What looked like a command was only a stray byte of bad text, followed by this one.
    Stray(u8),
    Input(Input, Option<Input>),
}

#[derive(Debug, Default, Clone, Copy, PartialEq)]
enum Stage {
    #[default]
    Data,
    Command,
    Option(u8),
    Sub,
    SubCommand,
}

#[derive(Debug, Default, Clone, Copy, PartialEq)]
enum Agreement {
    #[default]
    No,
    Asked,
    Yes,
}

#[derive(Debug, Default)]
pub struct Telnet {
    stage: Stage,
    sub: Vec<u8>,
    /// In the order of [`WANTED`].
    agreed: [Agreement; 4],
    wants_keys: bool,
    spoken: bool,
    pub window: Option<(u16, u16)>,
}

impl Telnet {
    pub fn has_spoken(&self) -> bool {
        self.spoken
    }

    pub fn is_echoing(&self) -> bool {
        self.agreed[0] == Agreement::Yes
    }

    pub fn ask_for_keys(&mut self) -> Vec<u8> {
        self.wants_keys = true;
        let mut asking = Vec::new();
        for (agreed, (verb, option)) in
            self.agreed.iter_mut().zip(WANTED).filter(|(agreed, _)| **agreed == Agreement::No)
        {
            *agreed = Agreement::Asked;
            asking.extend([IAC, verb, option]);
        }
        asking
    }

    pub fn give_back_keys(&mut self) -> Vec<u8> {
        self.agreed[..2].fill(Agreement::No);
        if std::mem::take(&mut self.wants_keys) {
            vec![IAC, WONT, ECHO, IAC, WONT, NO_GO_AHEAD]
        } else {
            Vec::new()
        }
    }

    #[inline]
    pub fn feed(&mut self, byte: u8) -> Parsed {
        let is_line_end = matches!(byte, b'\r' | b'\n');
        match (std::mem::take(&mut self.stage), byte) {
            (Stage::Data, IAC) => self.stage = Stage::Command,
            (Stage::Data, _) | (Stage::Command, IAC) => return Parsed::Data(byte),
            (Stage::Command, ..END_OF_FILE) => return Parsed::Stray(byte),
            (Stage::Command, WILL..=DONT) => self.stage = Stage::Option(byte),
            (Stage::Command, SUB) => (self.stage, self.sub) = (Stage::Sub, Vec::new()),
            (Stage::Command, END_OF_FILE) => return Parsed::Data(0x04),
            (Stage::Command, INTERRUPT) => return Parsed::Data(0x03),
            (Stage::Command, ERASE_CHARACTER) => return Parsed::Data(0x08),
            (Stage::Command, ERASE_LINE) => return Parsed::Data(0x15),
            (Stage::Command, _) => {}
            // No client uses the options numbered like CR and LF, and bad text must not swallow its line end.
            (Stage::Option(_), _) if is_line_end => return Parsed::Stray(byte),
            (Stage::Option(verb), option) => return self.negotiate(verb, option),
            (Stage::Sub, _) if is_line_end && self.sub.first() != Some(&WINDOW_SIZE) => {
                return Parsed::Stray(byte);
            }
            (Stage::Sub, IAC) => self.stage = Stage::SubCommand,
            (Stage::SubCommand, SUB_END) => return self.subnegotiated(),
            (Stage::Sub, _) | (Stage::SubCommand, IAC) if self.sub.len() < MAX_SUBNEGOTIATION => {
                self.sub.push(byte);
                self.stage = Stage::Sub;
            }
            (Stage::Sub | Stage::SubCommand, _) => return Parsed::Stray(byte),
        }
        Parsed::Nothing
    }

    /// Only a change is answered, never a confirmation, so the two sides cannot loop.
    fn negotiate(&mut self, verb: u8, option: u8) -> Parsed {
        self.spoken = true;
        if (verb, option) == (DO, TIMING_MARK) {
            return Parsed::Input(Input::TimingMark, None);
        }
        let (accept, decline) = if matches!(verb, DO | DONT) { (WILL, WONT) } else { (DO, DONT) };
        let offered = matches!(verb, DO | WILL);
        let slot = WANTED.iter().position(|&wanted| wanted == (accept, option));
        let before = slot.map_or(Agreement::No, |slot| self.agreed[slot]);
        let on = offered && slot.is_some() && (self.wants_keys || before != Agreement::No);
        if let Some(slot) = slot {
            self.agreed[slot] = if on { Agreement::Yes } else { Agreement::No };
        }
        let mut answer = match (before, offered) {
            (Agreement::No, true) | (Agreement::Yes, false) => {
                vec![IAC, if on { accept } else { decline }, option]
            }
            _ => Vec::new(),
        };
        if on && option == TERMINAL_TYPE && before != Agreement::Yes {
            answer.extend([IAC, SUB, TERMINAL_TYPE, 1, IAC, SUB_END]);
        }
        let echo_settled = slot == Some(0) && before != self.agreed[0];
        let keys = echo_settled.then_some(Input::KeysAtOnce(on));
        match answer.is_empty() {
            true => keys.map_or(Parsed::Nothing, |keys| Parsed::Input(keys, None)),
            false => Parsed::Input(Input::Answer(answer), keys),
        }
    }

    fn subnegotiated(&mut self) -> Parsed {
        let input = match std::mem::take(&mut self.sub)[..] {
            [WINDOW_SIZE, a, b, c, d] => {
                let (cols, rows) = match (u16::from_be_bytes([a, b]), u16::from_be_bytes([c, d])) {
                    (0, _) | (_, 0) => (80, 24),
                    size => size,
                };
                self.window = Some((cols, rows));
                Input::Window(cols, rows)
            }
            [TERMINAL_TYPE, 0, ref name @ ..]
                if OLD_TERMINALS.iter().any(|old| name.eq_ignore_ascii_case(old.as_bytes())) =>
            {
                Input::OldTerminal
            }
            _ => return Parsed::Nothing,
        };
        Parsed::Input(input, None)
    }
}
