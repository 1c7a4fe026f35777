//! Scrolling text: ASCII, 80 columns, CRLF and no escape codes.

mod games;
mod lists;
mod lobby;
mod progress;
mod projector;
mod races;

use std::{sync::Arc, time::Duration};

use super::{Output, notices, wall_words};
use crate::{
    commands::{Body, Context, Reply},
    game::{GameState, PlayerId, RaceId, Snapshot, Time},
    hall::{Addressee, Event, Notice, RaceView, Scene, Speech},
    protocol::Refusal,
    puzzle::Kind,
    session::{Phase, Place, Switch},
    text::Page,
};

pub use games::{effort, par, score};
pub use lists::{help_text, top_group};
pub use lobby::company;

/// A flood is this many boards in a row, each within `FLOOD_GAP` of the last. It scrolls away whatever is being typed.
const FLOOD_BOARDS: u8 = 8;
const FLOOD_GAP: Duration = Duration::from_millis(600);

#[derive(Debug, Default)]
pub struct Plain {
    quick_boards: u8,
    last_board: Time,
    /// The cursor is at the start of a line, since the last push was not followed by a prompt.
    is_on_a_fresh_line: bool,
    /// The last news given of a race that has not started, so that it is not given twice.
    announced: Option<(RaceId, PlayerId, usize, Option<u64>)>,
}

impl Plain {
    pub fn prompt(&mut self, context: &Context, out: &mut Output) {
        self.is_on_a_fresh_line = false;
        if let Some(secret) = context.asked_secret {
            return out.push(secret.prompt());
        }
        out.push(match (context.place, context.playing) {
            (_, Some(shape)) => match shape.kind {
                Kind::Slide => "Enter choice [up, down, left, right]: ",
                Kind::Lights if shape.size.rows == 1 => "Enter an index to change: ",
                Kind::Lights => "Enter a light to change, like a1: ",
            },
            (Place::Outside, _) => "door> ",
            (Place::Waiting, _) => "race> ",
            (Place::Watching | Place::Wall, _) => "watching> ",
            _ => "lobby> ",
        });
    }

    pub fn reply(&mut self, reply: Result<Reply, Refusal>, context: &Context, out: &mut Output) {
        let mut page = Page::default();
        match reply {
            Err(refusal) => page.text(refusal.message.whole()),
            Ok(Reply { note, body }) => {
                if let Some(note) = note {
                    page.text(note.whole());
                }
                self.body(&mut page, &body, context);
            }
        }
        out.push(page.into_wire());
    }

    fn body(&mut self, page: &mut Page, body: &Body, context: &Context) {
        match body {
            Body::Welcome(scene, token) => {
                page.text(&format!("Welcome to Puzzlehall! You are {}.", context.name()));
                page.blank();
                self.scene(page, scene, context);
                if let Some(token) = token
                    && scene.place == Place::Lobby
                {
                    page.text(&format!("If you lose the connection, come back and type: resume {token}"));
                }
            }
            Body::Scene(scene) | Body::Resumed(scene, _) | Body::Wall(scene) => {
                self.scene(page, scene, context);
                page.challenges(&scene.challenges, context.id());
            }
            Body::Adjusted(scene) => {
                if let Some(race) = &scene.race
                    && !race.head.kind.is_side_by_side()
                {
                    self.race(page, race, context);
                }
            }
            Body::Moved(moved) => {
                if let Some(race) = &moved.race
                    && moved.changed
                    && !moved.game.is_over()
                {
                    page.rivals(race);
                }
                page.moved(moved);
            }
            Body::Token(token) => {
                page.text(&format!("Your token is {token}. After a lost connection, type resume and that."))
            }
            Body::NewToken { name, token, command } => {
                page.text(&format!("The old one is void. Tell {name}, and nobody else, to type:"));
                page.line(format!("  {command} {token}"));
            }
            Body::Download(link) => match &link.url {
                Some(url) => {
                    page.text("Open this within a minute. It works once.");
                    page.line(format!("  {url}"));
                }
                None => page
                    .text("This hall has no web port. At a shell, run puzzlehall export, report or roster."),
            },
            other => page.answer(other, context),
        }
    }

    fn scene(&mut self, page: &mut Page, scene: &Scene, context: &Context) {
        self.announced = None;
        if let Some(directions) = &scene.directions {
            if scene.place == Place::Lobby {
                return page.text(wall_words::ROOM_CLOSED);
            }
            page.text(&format!(
                "To join: {}",
                wall_words::ways_to_join(directions, context.room_to_enter()).join(", ")
            ));
        }
        if context.has_rooms && scene.place == Place::Lobby {
            page.text(&format!("You are in the room {}. Type rooms to see the others.", context.room));
        }
        if let Some(race) = &scene.race {
            self.race(page, race, context);
        }
        match (&scene.own, &scene.overview, &scene.wall) {
            (Some(game), ..) => page.own_game(game),
            (_, Some(overview), _) => page.menu(overview),
            (.., Some(wall)) => page.any_wall(wall),
            _ if scene.place == Place::Outside => page.text(Switch::Door.explain(false).whole()),
            _ => match &scene.boards[..] {
                [] if scene.race.is_none() && page.lines.is_empty() => {
                    page.line("There is no game to see just now.")
                }
                [game] => {
                    if game.last.is_some() {
                        page.dead_end(game);
                    }
                    page.watched(game);
                }
                games => page.boards_together(&states(games)),
            },
        }
    }

    fn race(&mut self, page: &mut Page, race: &RaceView, context: &Context) {
        let head = &race.head;
        if head.phase == Phase::Running {
            self.announced = None;
        }
        match head.phase {
            Phase::Open | Phase::Countdown => {
                let news = Some((head.id, head.host.id, head.racers(), head.seconds_left(context.now)));
                if std::mem::replace(&mut self.announced, news) == news {
                    return;
                }
            }
            // Boards that are side by side already show a spectator how each racer stands.
            Phase::Running if head.kind.is_side_by_side() && race.own.is_none() => return,
            Phase::Running | Phase::Finished => {}
        }
        page.race(race, context);
    }

    /// Notes a board, and returns whether to advise on a flood.
    /// The advice scrolls away too, so it is repeated every hundred boards.
    fn starts_to_flood(&mut self, now: Time) -> bool {
        let is_quick = now < self.last_board + FLOOD_GAP;
        self.last_board = now;
        self.quick_boards = if is_quick { (self.quick_boards + 1) % 100 } else { 0 };
        self.quick_boards == FLOOD_BOARDS
    }

    /// Events start on a fresh line. Only somebody who is expected to type is prompted again after them.
    pub fn events(&mut self, events: Vec<Event>, context: &Context, out: &mut Output) {
        let mut pieces = Vec::new();
        let has_boards =
            events.iter().any(|event| matches!(event, Event::Board(_) | Event::SideBySide { .. }));
        let points_to_screen =
            has_boards && context.place == Place::Watching && self.starts_to_flood(context.now.real);
        // A duellist is shown both boards with the result.
        let has_a_duel = events.iter().any(|event| matches!(event, Event::Race(race) if race.is_own_duel()));
        for event in events {
            let mut page = Page::default();
            match event {
                Event::Board(game) => pieces.push(game.plain.get_or_init(|| frame(&game).into()).clone()),
                Event::SideBySide { boards, .. } if context.place == Place::Watching => {
                    page.boards_together(&states(&boards))
                }
                Event::SideBySide { changed, .. }
                    if context.place == Place::Lobby && !has_a_search(&changed) && !has_a_duel =>
                {
                    page.boards_together(&states(&changed))
                }
                Event::SideBySide { .. } => {}
                Event::Wall { wall, .. } => page.any_wall(&wall),
                Event::Dealt(game) => page.own_game(&game),
                Event::Race(race) => self.race(&mut page, &race, context),
                other => page.message(&other, context),
            }
            if !page.lines.is_empty() {
                pieces.push(page.into_wire().into());
            }
        }
        if points_to_screen {
            pieces.push(
                "* Too fast to type? screen shows the board in one place. leave stops watching.\r\n".into(),
            );
        }
        if !pieces.is_empty() {
            if !std::mem::replace(&mut self.is_on_a_fresh_line, true) {
                out.push("\r\n");
            }
            for piece in pieces {
                out.push(piece);
            }
            let is_onlooker = matches!(context.place, Place::Waiting | Place::Watching | Place::Wall);
            if !is_onlooker || context.asked_secret.is_some() {
                self.prompt(context, out);
            }
        }
    }
}

fn states(games: &[Arc<Snapshot>]) -> Vec<&GameState> {
    games.iter().map(|game| &***game).collect()
}

/// Returns whether any game has a search.
/// The pictures of searches are printed again with a race's result, all together.
fn has_a_search(games: &[Arc<Snapshot>]) -> bool {
    games.iter().any(|game| game.search.is_some())
}

fn frame(game: &Snapshot) -> String {
    let mut page = Page::default();
    page.watched(game);
    page.into_wire()
}

/// The answers and messages that read the same in scrolling text and on the live screen. None of them prints a token.
impl Page {
    pub fn answer(&mut self, body: &Body, context: &Context) {
        match body {
            Body::Hint { game, solution, whole } => self.hint(game, solution, *whole),
            Body::Explanation(game) => self.explanation(&game.board),
            Body::Help(help, _) => self.help(help),
            Body::Players(players, total) => self.players(players, *total),
            Body::Games(listing, games, total) => self.games(*listing, games, *total, context.now),
            Body::Said(speech, remark) => {
                self.speech(speech, context);
                if let Some(remark) = remark {
                    self.marked("* ", "  ", remark.whole());
                }
            }
            Body::Progress(progress) => self.progress(progress),
            Body::Rooms(rooms) => self.rooms(rooms, &context.room),
            Body::Assignments(listed) => self.assignments(listed),
            Body::Switches(switches) => self.switches(*switches),
            Body::LoginEffects(_)
            | Body::Nothing
            | Body::AskSecret(_)
            | Body::Wall(_)
            | Body::Welcome(..)
            | Body::Scene(_)
            | Body::Adjusted(_)
            | Body::Moved(_)
            | Body::Token(_)
            | Body::Resumed(..)
            | Body::View(..)
            | Body::NewToken { .. }
            | Body::Download(_) => {}
        }
    }

    pub fn message(&mut self, event: &Event, context: &Context) {
        match event {
            Event::Say(speech) => self.speech(speech, context),
            Event::Notice(Notice::Announcement(text)) => self.marked("*** Teacher: ", "*** ", text),
            Event::Notice(notice) => self.marked("* ", "  ", notices::wording(notice).wording.whole()),
            Event::Par(game) => self.line(format!("* Game {} has {}.", game.id, par(game))),
            Event::Board(_)
            | Event::SideBySide { .. }
            | Event::Wall { .. }
            | Event::Dealt(_)
            | Event::Race(_) => {}
        }
    }

    fn speech(&mut self, speech: &Speech, context: &Context) {
        let mark = if speech.teacher { " (teacher)" } else { "" };
        let to = match &speech.to {
            None => String::new(),
            Some(Addressee::Person(person)) if Some(person.id) == context.id() => " to you".into(),
            Some(addressee) => format!(" to {}", addressee.name()),
        };
        self.marked(&format!("<{}{mark}{to}> ", speech.from), "  | ", &speech.text);
    }
}
