//! The live screen: the same replies and events, drawn in place. No key or token is ever drawn here.

mod block;
mod boards;
mod canvas;
mod cards;
mod digits;
mod terminal;

use std::{collections::VecDeque, sync::Arc, time::Duration};

use unicode_width::UnicodeWidthStr;

use super::Output;
use crate::{
    commands::{Body, Context, Reply, ScreenOptions, is_secret_command},
    game::{GameId, Now, PlayerId, Snapshot, Time},
    hall::{Event, Notice, Scene},
    protocol::Refusal,
    puzzle::{Direction, Kind, Move, MoveWord, Shape},
    session::{Act, Phase, Place},
    text::{self, Page, pad},
};

use block::{BOLD, Hue, Look, PLAIN};
use canvas::Canvas;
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
    wall_places: Vec<Option<PlayerId>>,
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
            wall_places: Vec::new(),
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

    pub fn line_entered(&mut self) {
        self.overlay = Vec::new();
        self.finale = None;
        self.terminal.line_entered();
    }

    /// Returns the move that an arrow key makes, or Space if `arrow` is `None`.
    /// In Lights-On, arrows only move the cursor.
    pub fn key(&mut self, arrow: Option<Direction>, playing: Option<Shape>) -> Option<MoveWord> {
        self.overlay.clear();
        let shape = playing?;
        if shape.kind.moves_by_direction() {
            return arrow.map(MoveWord::Direction);
        }
        let cursor = &mut self.cursor.1;
        let Some(direction) = arrow else { return Some(MoveWord::Exact(Move(*cursor as u8))) };
        *cursor = shape.size.neighbour(*cursor, direction).unwrap_or(*cursor);
        None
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
                if !page.lines.is_empty() {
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
        for event in events {
            let mut page = self.page();
            let is_speech = matches!(event, Event::Say(_) | Event::Notice(Notice::Announcement(_)));
            match event {
                Event::Board(game) => {
                    page.ending(&game);
                    self.show_ending(&game);
                }
                Event::SideBySide { changed, .. } => {
                    for game in changed.iter().filter(|game| game.search.is_some()) {
                        page.ending(game);
                    }
                }
                Event::Dealt(_) => self.overlay.clear(),
                Event::Race(race) if race.head.phase == Phase::Countdown => self.overlay.clear(),
                Event::Race(race) if race.head.phase == Phase::Finished && context.place != Place::Wall => {
                    let mut boards = race.boards.clone();
                    boards.sort_by_key(|board| Some(board.mover.id) != context.id());
                    page.text(&format!("Race {} is over. Type again for a rematch.", race.head.id));
                    self.finale =
                        Some(Scene { place: Place::Watching, boards, race: Some(*race), ..Scene::default() });
                }
                other => page.message(&other),
            }
            self.post(page, is_speech);
        }
    }

    /// Draws a frame, and returns when the next is due even if nothing happens.
    pub fn draw(&mut self, scene: &Scene, context: &Context, typed: &str, out: &mut Output) -> Option<Time> {
        if let Some(until) = self.negotiating_until.filter(|&until| context.now.real < until) {
            return Some(until);
        }
        if scene.place != Place::Lobby {
            self.finale = None;
        }
        if let Some(game) = &scene.own {
            self.reset_cursor_for(game.id);
        }
        let look = self.look;
        let width = self.terminal.cols - 1;
        let roomy = self.terminal.rows >= 10;
        let message_rows = self.message_rows();
        let height = self.terminal.frame_rows() - message_rows - 2 * usize::from(roomy);
        // A long answer may cover the messages too.
        let covered = if self.overlay.len() > height { message_rows } else { 0 };
        let canvas = Canvas { look, width, height: height + covered, now: context.now };
        let has_cursor =
            self.terminal.keys && context.playing.is_some_and(|shape| !shape.kind.moves_by_direction());
        let cursor = if has_cursor { Some(self.cursor.1) } else { None };
        let middle = if self.overlay.is_empty() {
            canvas.scene(self.finale.as_ref().unwrap_or(scene), cursor, &mut self.wall_places)
        } else {
            canvas.page(&self.overlay)
        };

        let bar = |text: &str, style| look.text(&pad(text, width), style, width).rows;
        let mut frame = if roomy {
            bar(&title(scene, context, width), look.on(Hue::White, Hue::Blue).bold())
        } else {
            Vec::new()
        };
        frame.extend(middle.rows);
        let latest = self
            .messages
            .iter()
            .skip(self.messages.len().saturating_sub(message_rows))
            .map(|line| line.text.as_str());
        frame.extend(
            latest
                .chain(std::iter::repeat(""))
                .take(message_rows - covered)
                .flat_map(|line| look.text(line, PLAIN, width).rows),
        );
        if roomy {
            frame.extend(bar(&format!(" {}", self.key_bar_text(scene, context)), PLAIN.invert()));
        }
        self.terminal.draw(&frame, &self.prompt(typed, width), out);

        next_clock_change(scene, context.now)
    }

    fn key_bar_text(&self, scene: &Scene, context: &Context) -> String {
        let playing = context.playing.filter(|_| scene.offers.contains(&Act::Move));
        let moves = match playing {
            Some(shape) => match (shape.kind, self.terminal.keys) {
                (Kind::Slide, true) => "Arrows move the blank.",
                (Kind::Slide, false) => "u d l r, then Enter, move the blank.",
                (Kind::Lights, true) => "Arrows choose, Space presses.",
                (Kind::Lights, false) if shape.size.rows == 1 => "An index, then Enter, presses.",
                (Kind::Lights, false) => "b2, then Enter, presses.",
            },
            None if self.finale.is_some() || !self.overlay.is_empty() => "Enter goes on.",
            None => "",
        };
        let has_finale = self.finale.is_some();
        let mut commands: Vec<&str> =
            scene.offers.iter().filter_map(|&act| key_for(act, scene, has_finale)).collect();
        commands.extend(match scene.place {
            Place::Outside => &["login", "resume", "quit"][..],
            Place::Lobby => &["help", "plain", "quit"],
            Place::Playing => &["plain"],
            Place::Waiting | Place::Watching | Place::Wall => &["help", "plain"],
        });
        let commands = commands.join("  ");
        format!("{moves} Type: {commands}").trim_start().into()
    }

    /// Returns the prompt and as much of the end of `typed` as fits, with any key or token masked.
    fn prompt(&self, typed: &str, width: usize) -> String {
        let typed: String = typed.chars().filter(|&c| self.terminal.keys && !text::is_invisible(c)).collect();
        let shown = match typed.split_once(' ') {
            Some((word, secret)) if is_secret_command(word) => {
                format!("{word} {}", "*".repeat(secret.chars().count()))
            }
            _ => typed,
        };
        let starts = shown
            .char_indices()
            .rev()
            .map(|(start, _)| start)
            .take_while(|&start| shown[start..].width() + 3 <= width);
        let tail = &shown[starts.last().unwrap_or(shown.len())..];
        [self.look.text("> ", BOLD, width).rows, self.look.text(tail, PLAIN, width).rows].concat().concat()
    }
}

/// Returns the words for a command in the bar of keys, which has room for only the commonest.
fn key_for(act: Act, scene: &Scene, has_finale: bool) -> Option<&'static str> {
    let is_shown = match act {
        Act::Play if scene.overview.as_ref().is_some_and(|lobby| lobby.assigned.is_some()) => {
            return Some("play  1  2");
        }
        Act::Play => return Some("1  2"),
        Act::Speed => return Some("speed N"),
        Act::Again => has_finale,
        Act::Watch | Act::Bot | Act::Versus | Act::Race | Act::Join => {
            scene.place == Place::Lobby && !has_finale
        }
        Act::Say => scene.place != Place::Lobby && scene.own.is_none() && scene.controls.is_none(),
        Act::Undo | Act::Restart | Act::Hint | Act::Skip | Act::Next | Act::Leave => true,
        Act::Pause | Act::Step | Act::Go | Act::Stop | Act::Start | Act::Add | Act::Gather | Act::End => true,
        Act::Move | Act::Solve | Act::Explain | Act::Takeover | Act::Compare | Act::Replay | Act::Name => {
            false
        }
    };
    if is_shown { Some(act.words()) } else { None }
}

/// Returns the time at which a clock on the screen next shows another second.
fn next_clock_change(scene: &Scene, now: Now) -> Option<Time> {
    let mut games = scene.own.iter().chain(&scene.boards).filter(|_| scene.place != Place::Wall);
    if let Some(game) = games.find(|game| !game.is_over() && !now.is_stopped(game.clock)) {
        let into_the_second = Duration::from_nanos(game.elapsed(now).subsec_nanos().into());
        return Some(now.real + Duration::from_secs(1) - into_the_second);
    }
    scene.race.as_ref()?.head.seconds_left(now).map(|_| now.real + Duration::from_secs(1))
}

fn title(scene: &Scene, context: &Context, width: usize) -> String {
    let controls = scene.controls.map(|controls| {
        if controls.paused { ", paused".into() } else { format!(", speed {}", controls.speed) }
    });
    let games = scene.wall.as_ref().map(|wall| format!(", {}", text::count(wall.total as u64, "game")));
    let room = if context.has_rooms { format!(", {}", context.room) } else { String::new() };
    let left = format!(" Puzzlehall{room}: {}{}", scene.place.name(), controls.or(games).unwrap_or_default());
    format!("{} {}", pad(&left, width.saturating_sub(context.name().width() + 2)), context.name())
}
