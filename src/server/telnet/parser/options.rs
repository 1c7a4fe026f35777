//! The options that the hall asks for, and its answers to the client's.

use super::{
    DO, DONT, IAC, SUB, SUB_END, WILL, WONT,
    agreement::{Agreement, Say},
};

pub const TERMINAL_TYPE: u8 = 24;
pub const WINDOW_SIZE: u8 = 31;
const SEND_IT: u8 = 1;

/// The end of the connection that carries out an option.
#[derive(Debug, Clone, Copy, PartialEq)]
enum Side {
    Hall,
    Client,
}

#[derive(Debug, Clone, Copy, PartialEq)]
struct TelnetOption {
    side: Side,
    code: u8,
}

const HALL_ECHOES: TelnetOption = TelnetOption { side: Side::Hall, code: 1 };
const NO_GO_AHEAD: TelnetOption = TelnetOption { side: Side::Hall, code: 3 };
const SENDS_WINDOW: TelnetOption = TelnetOption { side: Side::Client, code: WINDOW_SIZE };
const SENDS_TYPE: TelnetOption = TelnetOption { side: Side::Client, code: TERMINAL_TYPE };
/// Binary mode keeps Apple's telnet from stripping the eighth bit of all that is typed.
const SENDS_BINARY: TelnetOption = TelnetOption { side: Side::Client, code: 0 };
const KNOWN: [TelnetOption; 5] = [HALL_ECHOES, NO_GO_AHEAD, SENDS_WINDOW, SENDS_TYPE, SENDS_BINARY];

impl TelnetOption {
    fn bytes(self, say: Say) -> Vec<u8> {
        match (self.side, say) {
            (_, Say::Nothing) => Vec::new(),
            (Side::Hall, Say::On) => vec![IAC, WILL, self.code],
            (Side::Hall, Say::Off) => vec![IAC, WONT, self.code],
            (Side::Client, Say::On) => vec![IAC, DO, self.code],
            (Side::Client, Say::Off) => vec![IAC, DONT, self.code],
        }
    }
}

#[derive(Debug, Default)]
pub struct Options {
    /// The state of each option, in the order of [`KNOWN`].
    agreements: [Agreement; KNOWN.len()],
    wants_keys: bool,
    has_negotiated: bool,
}

/// What follows from one WILL, WONT, DO or DONT.
pub struct Negotiated {
    pub answer: Vec<u8>,
    /// Whether keys act at once, if this negotiation has decided it.
    pub keys: Option<bool>,
}

impl Options {
    pub fn is_echoing(&self) -> bool {
        self.agreements[0] == Agreement::Yes
    }

    pub fn request_key_mode(&mut self) -> Vec<u8> {
        self.wants_keys = true;
        [HALL_ECHOES, NO_GO_AHEAD, SENDS_WINDOW, SENDS_TYPE].map(|switch| self.want(switch, true)).concat()
    }

    /// Offers to echo, which stops the client's own echo. The hall then echoes nothing.
    pub fn request_no_echo(&mut self) -> Vec<u8> {
        self.want(HALL_ECHOES, true)
    }

    pub fn request_line_mode(&mut self) -> Vec<u8> {
        self.wants_keys = false;
        [HALL_ECHOES, NO_GO_AHEAD].map(|switch| self.want(switch, false)).concat()
    }

    pub fn hear(&mut self, verb: u8, code: u8) -> Negotiated {
        let side = if matches!(verb, DO | DONT) { Side::Hall } else { Side::Client };
        let switch = TelnetOption { side, code };
        let is_welcome = switch == SENDS_BINARY || (self.wants_keys && KNOWN.contains(&switch));
        let mut unknown = Agreement::No;
        let agreement = self.agreement(switch).unwrap_or(&mut unknown);
        let before = *agreement;
        let say =
            if matches!(verb, DO | WILL) { agreement.hear_on(is_welcome) } else { agreement.hear_off() };
        let settled = match *agreement {
            same if same == before => None,
            Agreement::Yes => Some(true),
            Agreement::No => Some(false),
            Agreement::Asked { .. } => None,
        };
        let mut answer = switch.bytes(say);
        if switch == SENDS_TYPE && settled == Some(true) {
            answer.extend([IAC, SUB, TERMINAL_TYPE, SEND_IT, IAC, SUB_END]);
        }
        // The client has now shown that it is telnet, and not a netcat that would print this request.
        if !std::mem::replace(&mut self.has_negotiated, true) && switch != SENDS_BINARY {
            answer.extend(self.want(SENDS_BINARY, true));
        }
        Negotiated { answer, keys: if switch == HALL_ECHOES { settled } else { None } }
    }

    fn agreement(&mut self, switch: TelnetOption) -> Option<&mut Agreement> {
        self.agreements.get_mut(KNOWN.iter().position(|&known| known == switch)?)
    }

    fn want(&mut self, switch: TelnetOption, on: bool) -> Vec<u8> {
        switch.bytes(self.agreement(switch).map_or(Say::Nothing, |agreement| agreement.want(on)))
    }
}
