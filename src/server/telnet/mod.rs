//! Turns the bytes of telnet, netcat and raw terminals into lines and keys.

mod parser;
#[cfg(test)]
mod tests;

use bytes::{Buf, BytesMut};
use tokio_util::codec::Decoder;

use super::{RemoteTerminal, input::Input, line_editor::Editor};

use parser::{Parsed, Telnet};

pub const TIMING_MARK: &[u8] = &[0xff, 0xfb, 0x06];

#[derive(Debug, Default)]
pub struct TelnetCodec {
    telnet: Telnet,
    editor: Editor,
    /// A second input that the same byte caused.
    queued: Option<Input>,
}

impl TelnetCodec {
    /// Returns false once a client that has never negotiated ends a line as netcat does.
    pub fn may_be_telnet(&self) -> bool {
        self.telnet.has_spoken() || !self.editor.ended_with_bare_lf()
    }

    /// Netcat, which ends its lines with a bare LF, would print a negotiation as junk.
    fn understands_negotiation(&self) -> bool {
        self.telnet.has_spoken() || self.editor.ended_with_cr()
    }

    fn feed(&mut self, byte: u8) -> Option<Input> {
        let keys = self.telnet.options.is_echoing();
        match self.telnet.feed(byte) {
            Parsed::Nothing => None,
            Parsed::Data(byte) => self.editor.feed(byte, keys),
            Parsed::Stray(byte) => {
                let too_long = self.editor.feed(0xff, false);
                self.queued = self.editor.feed(byte, keys);
                too_long.or_else(|| self.queued.take())
            }
            Parsed::Input(input, then) => {
                self.queued = then;
                Some(input)
            }
        }
    }
}

impl RemoteTerminal for TelnetCodec {
    fn request_key_mode(&mut self) -> Option<Vec<u8>> {
        if self.understands_negotiation() { Some(self.telnet.options.request_key_mode()) } else { None }
    }

    fn request_no_echo(&mut self) -> Option<Vec<u8>> {
        if self.understands_negotiation() { Some(self.telnet.options.request_no_echo()) } else { None }
    }

    fn request_line_mode(&mut self) -> Vec<u8> {
        self.telnet.options.request_line_mode()
    }

    fn window(&self) -> Option<(u16, u16)> {
        self.telnet.window
    }

    fn typed(&self) -> String {
        self.editor.typed()
    }

    fn set_typed(&mut self, line: &str) {
        self.editor.set_typed(line);
    }
}

impl Decoder for TelnetCodec {
    type Item = Input;
    type Error = std::io::Error;

    fn decode(&mut self, bytes: &mut BytesMut) -> Result<Option<Input>, Self::Error> {
        let mut input = self.queued.take();
        let mut used = 0;
        while let (None, Some(&byte)) = (&input, bytes.get(used)) {
            input = self.feed(byte);
            used += 1;
        }
        bytes.advance(used);
        // A paste is echoed once, not once for each letter.
        if input.is_none() && self.editor.take_edited() {
            return Ok(Some(Input::Edited));
        }
        Ok(input)
    }

    fn decode_eof(&mut self, bytes: &mut BytesMut) -> Result<Option<Input>, Self::Error> {
        Ok(self.decode(bytes)?.or_else(|| self.editor.finish()))
    }
}
