//! What the live screen needs from the terminal at the other end, however that is reached.

pub trait RemoteTerminal {
    /// Returns the bytes that ask for each key at once, or `None` if this client can only send whole lines.
    fn request_key_mode(&mut self) -> Option<Vec<u8>>;

    /// Returns the bytes that keep the next line off the client's screen, or `None` if it cannot be asked for that.
    fn request_no_echo(&mut self) -> Option<Vec<u8>>;

    /// Returns the bytes that put the client back in line mode, if it left it.
    fn request_line_mode(&mut self) -> Vec<u8>;

    /// Returns the columns and rows that the client last reported.
    fn window(&self) -> Option<(u16, u16)>;

    /// Returns the line that is being typed.
    fn typed(&self) -> String;

    fn set_typed(&mut self, line: &str);
}
