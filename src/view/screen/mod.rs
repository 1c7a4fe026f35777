//! The live screen: the same replies and events, drawn in place. No key or token is ever drawn here.
//!
//! A terminal UI library would keep two buffers of cells for each connection, and could not share a drawing.

mod bars;
mod block;
mod boards;
mod canvas;
mod cards;
mod digits;
mod frames;
mod grid;
mod history;
mod keys;
mod lobby;
mod projector;
mod races;
mod scenes;
mod terminal;

use std::{collections::VecDeque, sync::Arc, time::Duration};

use super::duel_words;
use crate::{
    commands::{Body, Context, Reply, ScreenOptions},
    game::{GameId, Snapshot, Time},
    hall::{Event, Notice, RaceKind, RaceView, Scene},
    protocol::Refusal,
    session::{Phase, Place},
    text::Page,
};

use block::Look;
use grid::Grid;
use history::History;
pub use keys::{Key, KeyResponse};
use lobby::Menu;
use terminal::Terminal;

/// Some terminals draw lines and blocks twice as wide, and nothing that they send says so.
const ASCII_OFFER: &str = "If lines wrap or look broken, type: screen ascii";
const MESSAGES_KEPT: usize = 6;
/// How long to wait for a telnet client's answer before drawing as for netcat.
const NEGOTIATION: Duration = Duration::from_secs(1);

struct MessageLine {
    text: String,
    /// Whether the line is chat or an announcement, which stays on show when the reader goes elsewhere.
    is_speech: bool,
}

pub struct Screen {
    pub terminal: Terminal,
    look: Look,
    /// Whether the user named a look, so that the terminal's type does not decide it.
    look_chosen: bool,
    /// The end of the wait for a telnet client's answer. Drawing sooner would leave a frame behind on its main screen.
    negotiating_until: Option<Time>,
    messages: VecDeque<MessageLine>,
    /// A long answer, shown in place of the scene until the next key or line.
    overlay: Vec<String>,
    /// How the last game or race ended, shown in place of the lobby until the next line.
    finale: Option<Scene>,
    /// The game that the cursor is in, and its cell.
    cursor: (GameId, usize),
    grid: Grid,
    menu: Menu,
    history: History,
    /// Left and right go to another game in the scene that is on show.
    may_browse: bool,
    /// A wall shows the teacher's last announcement, which came at this time.
    announcement: Option<(Arc<str>, Time)>,
    /// The place that `messages` are about, or `None` before the first reply or event.
    place: Option<Place>,
}

impl Screen {
    pub fn new(negotiating: bool, now: Time) -> Self {
        Self {
            terminal: Terminal::new(),
            look: Look { ascii: false },
            look_chosen: false,
            negotiating_until: if negotiating { Some(now + NEGOTIATION) } else { None },
            messages: VecDeque::from([MessageLine { text: ASCII_OFFER.into(), is_speech: false }]),
            overlay: Vec::new(),
            finale: None,
            cursor: Default::default(),
            grid: Grid::default(),
            menu: Menu::default(),
            history: History::default(),
            may_browse: false,
            announcement: None,
            place: None,
        }
    }

    pub fn configure(&mut self, options: ScreenOptions) {
        if let Some(ascii) = options.ascii {
            self.look.ascii = ascii;
            self.look_chosen = true;
            self.messages.retain(|line| line.text != ASCII_OFFER);
        }
        if let Some((cols, rows)) = options.window {
            self.terminal.resize(cols, rows);
        }
        self.terminal.forget();
    }

    pub fn set_keys(&mut self, keys: bool) {
        self.terminal.keys = keys;
        self.negotiating_until = None;
    }

    pub fn note_old_terminal(&mut self) {
        self.look.ascii |= !self.look_chosen;
    }

    /// Takes away a long answer or an ending, because a line has been entered.
    pub fn uncover(&mut self) {
        self.overlay = Vec::new();
        self.finale = None;
        self.menu.hide();
        self.terminal.line_entered();
    }

    /// Each new game starts with the cursor in its first cell.
    fn reset_cursor_for(&mut self, game: GameId) {
        if self.cursor.0 != game {
            self.cursor = (game, 0);
        }
    }

    fn page(&self) -> Page {
        Page::new(self.terminal.cols - 1)
    }

    fn message_rows(&self) -> usize {
        match self.terminal.rows {
            ..14 => 1,
            14..30 => 3,
            _ => 5,
        }
    }

    fn post(&mut self, page: Page, is_speech: bool) {
        self.messages.extend(page.lines.into_iter().map(|text| MessageLine { text, is_speech }));
        self.messages.drain(..self.messages.len().saturating_sub(MESSAGES_KEPT));
    }

    /// What was said about the last activity would mislead in this one. Chat and announcements stay.
    fn drop_instructions(&mut self) {
        self.messages.retain(|line| line.is_speech);
    }

    fn note_place(&mut self, place: Place) {
        if self.place.replace(place).is_some_and(|before| before != place) {
            self.drop_instructions();
        }
    }

    fn show_ending(&mut self, game: &Arc<Snapshot>) {
        if game.is_over() {
            self.finale =
                Some(Scene { place: Place::Watching, boards: vec![game.clone()], ..Scene::default() });
        }
    }

    pub fn reply(&mut self, reply: Result<Reply, Refusal>, context: &Context) {
        self.note_place(context.place);
        let mut page = self.page();
        let Reply { note, body } = reply.unwrap_or_else(|refusal| Reply::note(refusal.message));
        if let Some(note) = note {
            page.text(note.whole());
        }
        match &body {
            Body::Download(_) => page.text("Secrets stay off this screen. Type plain, then download."),
            Body::Token(_) => page.text("Secrets stay off this screen. For yours, type plain, then token."),
            Body::Moved(moved) => {
                if let Some(mistake) = &moved.mistake {
                    page.text(mistake.advice.as_deref().unwrap_or(mistake.refusal.message.whole()));
                }
                page.win(&moved.game);
                self.show_ending(&moved.game);
            }
            Body::Wall(_) => self.messages.clear(),
            Body::Scene(scene) | Body::Resumed(scene, _) => {
                if scene.place != Place::Wall && scene.place != Place::Lobby {
                    for game in scene.own.iter().chain(scene.boards.first()) {
                        page.dead_end(game);
                    }
                }
                if let Some(game) = &scene.own {
                    page.win(game);
                    self.reset_cursor_for(game.id);
                }
                if scene.place != Place::Lobby && matches!(body, Body::Resumed(..)) {
                    page.challenges(&scene.challenges, context.id());
                }
                if !page.lines.is_empty() || context.player.is_none() {
                    self.drop_instructions();
                }
                return self.post(page, false);
            }
            other => page.answer(other, context),
        }
        if page.lines.len() > self.message_rows() && !matches!(body, Body::Moved(_) | Body::Said(..)) {
            self.overlay = page.lines;
        } else {
            self.post(page, matches!(body, Body::Said(..)));
        }
    }

    pub fn events(&mut self, events: Vec<Event>, context: &Context) {
        self.note_place(context.place);
        // On a wall, the answer to a line must not stay for the whole lesson.
        if context.player.is_none() && !events.is_empty() {
            self.messages.clear();
        }
        for event in events {
            let mut page = self.page();
            let is_speech = matches!(event, Event::Say(_) | Event::Notice(Notice::Announcement(_)));
            match event {
                Event::Notice(Notice::Announcement(text)) if context.player.is_none() => {
                    self.announcement = Some((text, context.now.real));
                }
                Event::Board(game) => {
                    if game.last.is_none() && game.search.is_none() && context.place == Place::Watching {
                        self.drop_instructions();
                    }
                    page.ending(&game);
                    self.show_ending(&game);
                }
                Event::SideBySide { changed, .. } => {
                    for game in changed.iter().filter(|game| game.search.is_some()) {
                        page.ending(game);
                    }
                }
                Event::Dealt(_) => self.overlay.clear(),
                Event::Race(race) if race.head.phase == Phase::Countdown => {
                    self.overlay.clear();
                    if race.own.is_none() {
                        self.drop_instructions();
                    }
                }
                Event::Race(race) if race.head.phase == Phase::Finished && context.place != Place::Wall => {
                    self.drop_instructions();
                    let mut boards = race.boards.clone();
                    boards.sort_by_key(|board| Some(board.mover.id) != context.id());
                    page.text(&result_in_words(&race, context));
                    self.finale =
                        Some(Scene { place: Place::Watching, boards, race: Some(*race), ..Scene::default() });
                }
                other => page.message(&other, context),
            }
            self.post(page, is_speech);
        }
    }
}

fn result_in_words(race: &RaceView, context: &Context) -> String {
    let is_a_duel = race.head.kind == RaceKind::Duel;
    let result =
        if is_a_duel { duel_words::result(&race.head) } else { format!("Race {} is over.", race.head.id) };
    let may_repeat = if is_a_duel { race.own.is_some() } else { context.place == Place::Lobby };
    if may_repeat { format!("{result} Type again for a rematch.") } else { result }
}
