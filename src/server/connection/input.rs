//! What each kind of input does, and how the live screen is put up and taken down.

use bytes::{Buf, Bytes};

use super::Connection;
use crate::{
    commands::{self, Line, ScreenOptions, SecretKind},
    game::Time,
    hall::{Farewell, Scene, WakeReason, departures},
    server::{Input, Transport, telnet::TIMING_MARK},
    view::{Key, KeyResponse, Screen, View},
};

/// A redraw costs about as much as this many moves.
const KEY_WEIGHT: usize = 32;
/// Completing a name looks at everyone in the room, as `who` does.
const COMPLETION_WEIGHT: usize = 128;
const WRONG_PORT: &str =
    "\r\nThis is Puzzlehall's port for telnet and netcat. A browser needs its web port.\r\n";

impl<T: Transport> Connection<T> {
    pub(super) fn take_input(&mut self, input: Input) {
        match input {
            Input::Line(text) => {
                self.spent += text.len() / 8;
                match self.read_line(&text) {
                    Some(line) => return self.take_line(line),
                    None => self.prompt(),
                }
            }
            Input::TooLong => {
                self.stop_asking_for_secret();
                self.take_line(Line::too_long());
            }
            Input::Key(key) => self.take_key(key),
            Input::Tab => self.complete_word(),
            Input::Edited => self.with_screen(|_| ()),
            Input::Redraw => self.with_screen(|screen| screen.terminal.forget()),
            Input::Interrupt => self.interrupt(),
            Input::Quit => self.dismiss(""),
            Input::Foreign => self.dismiss(WRONG_PORT),
            Input::Answer(negotiation) => self.output.push(negotiation),
            Input::TimingMark => self.answer_timing_mark(),
            Input::KeysAtOnce(keys) => self.with_screen(|screen| screen.set_keys(keys)),
            Input::Window(cols, rows) => self.with_screen(|screen| screen.terminal.resize(cols, rows)),
            Input::OldTerminal => self.with_screen(Screen::note_old_terminal),
        }
        self.spent += KEY_WEIGHT;
    }

    fn with_screen(&mut self, change: impl FnOnce(&mut Screen)) {
        if let View::Screen(screen) = &mut self.view {
            change(screen);
            self.due = Some(WakeReason::Anything);
        }
    }

    /// Reads an entered line as the secret that was asked for, as a choice from the lobby's menu, or as it is.
    fn read_line(&mut self, text: &str) -> Option<Line> {
        let mut choice = None;
        if let View::Screen(screen) = &mut self.view {
            choice = screen.enter(text, &self.context);
        }
        match self.stop_asking_for_secret() {
            Some(kind) => Line::secret(kind, text),
            None => Line::parse(choice.as_deref().unwrap_or(text)),
        }
    }

    /// Has the next line taken as a secret. The live screen masks it by itself.
    pub(super) fn ask_for_secret(&mut self, kind: SecretKind) {
        self.context.asked_secret = Some(kind);
        if let (View::Plain(_), Some(terminal)) = (&self.view, self.transport.terminal()) {
            self.output.push(terminal.request_no_echo().unwrap_or_default());
        }
    }

    fn stop_asking_for_secret(&mut self) -> Option<SecretKind> {
        let kind = self.context.asked_secret.take()?;
        if let (View::Plain(_), Some(terminal)) = (&self.view, self.transport.terminal()) {
            let echo_again = terminal.request_line_mode();
            // A terminal that did not echo the secret has not echoed its line end either.
            if !echo_again.is_empty() {
                self.output.push([&echo_again[..], b"\r\n"].concat());
            }
        }
        Some(kind)
    }

    fn take_key(&mut self, key: Key) {
        let (View::Screen(screen), Some(terminal)) = (&mut self.view, self.transport.terminal()) else {
            return;
        };
        self.due = Some(WakeReason::Anything);
        match screen.key(key, &terminal.typed(), &self.context) {
            Some(KeyResponse::Send(line)) => self.take_line(line),
            Some(KeyResponse::Type(text)) => terminal.set_typed(&text),
            None => {}
        }
    }

    fn complete_word(&mut self) {
        let (View::Screen(screen), Some(terminal)) = (&mut self.view, self.transport.terminal()) else {
            return;
        };
        if self.context.asked_secret.is_some() {
            return;
        }
        let typed = terminal.typed();
        let completion =
            self.presence.shared.with_hall(|hall| commands::complete(hall, self.presence.link.id, &typed));
        terminal.set_typed(&completion.line);
        screen.show_candidates(&completion);
        self.due = Some(WakeReason::Anything);
        self.spent += COMPLETION_WEIGHT;
    }

    fn dismiss(&mut self, last_words: &'static str) {
        if matches!(self.view, View::Plain(_)) {
            self.output.push(if last_words.is_empty() { "\r\n" } else { last_words });
        }
        self.presence
            .shared
            .with_hall(|hall| departures::dismiss_connection(hall, self.presence.link.id, Farewell::Quit));
    }

    /// Answers Ctrl-C. A program is not answered, since it expects one reply for each line.
    fn interrupt(&mut self) {
        if matches!(self.view, View::Json) {
            return;
        }
        if self.stop_asking_for_secret().is_some() {
            if matches!(self.view, View::Plain(_)) {
                self.output.push("\r\n");
            }
            return self.prompt();
        }
        let earlier = std::mem::take(&mut self.output);
        self.with_screen(Screen::uncover);
        if matches!(self.view, View::Plain(_)) {
            self.output.push("\r\n");
        }
        self.take_line(Line::interrupt());
        self.interrupt_reply = self.output.copy_to_bytes(self.output.remaining());
        self.output = earlier;
        self.output.push(self.interrupt_reply.clone());
    }

    fn answer_timing_mark(&mut self) {
        self.output.push(TIMING_MARK);
        self.with_screen(|screen| screen.terminal.forget());
        match std::mem::take(&mut self.interrupt_reply) {
            discarded if !discarded.is_empty() => self.output.push(discarded),
            _ if matches!(self.view, View::Plain(_)) => {
                self.output.push("\r\n");
                self.prompt();
            }
            _ => {}
        }
    }

    pub(super) fn open_screen(&mut self, options: ScreenOptions) {
        if let (false, Some(terminal)) = (matches!(self.view, View::Screen(_)), self.transport.terminal()) {
            let negotiation = terminal.request_key_mode();
            let mut screen = Screen::new(negotiation.is_some(), self.context.now.real);
            if let Some((cols, rows)) = terminal.window() {
                screen.terminal.resize(cols, rows);
            }
            // A client that does not know telnet has printed the negotiation, so its line is wiped.
            if let Some(asking) = negotiation {
                self.output.push([&asking[..], b"\r\x1b[K"].concat());
            }
            self.view = View::Screen(Box::new(screen));
        }
        self.with_screen(|screen| screen.configure(options));
    }

    pub(super) fn draw_screen(&mut self, scene: &Scene) -> Option<Time> {
        let View::Screen(screen) = &mut self.view else { return None };
        screen.draw(scene, &self.context, &self.transport.terminal()?.typed(), &mut self.output)
    }

    pub(super) fn close_screen(&mut self) {
        if let (View::Screen(screen), Some(terminal)) = (&mut self.view, self.transport.terminal()) {
            screen.terminal.close(&mut self.output);
            self.output.push(Bytes::from(terminal.request_line_mode()));
            self.view = View::Plain(Default::default());
        }
    }
}
