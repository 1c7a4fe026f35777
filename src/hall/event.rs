//! What a connection is told without having asked.

use std::sync::Arc;

use super::{Effect, Hall, RaceView, Seat, State, Target, WallView};
use crate::game::{GameId, Player, RaceId, SeatId, Snapshot};

/// Chat and notices that wait for a connection that is not reading.
const INBOX: usize = 64;

#[derive(Debug)]
pub struct Speech {
    pub from: Player,
    pub teacher: bool,
    pub text: String,
}

#[derive(Debug, Clone)]
pub enum Event {
    /// A watched game, as it stands.
    Board(Arc<Snapshot>),
    /// Boards that are shown together, and which of them changed.
    SideBySide {
        boards: Vec<Arc<Snapshot>>,
        changed: Vec<Arc<Snapshot>>,
    },
    /// The wall, the boards on it that changed, and whether any came or went.
    Wall {
        wall: Arc<WallView>,
        changed: Vec<Arc<Snapshot>>,
        rearranged: bool,
    },
    /// A board that the seat is now to play.
    Dealt(Arc<Snapshot>),
    /// A search has proven the par of the seat's own game.
    Par(Arc<Snapshot>),
    Race(Box<RaceView>),
    Say(Arc<Speech>),
    Notice(Arc<str>),
    Announcement(Arc<str>),
}

/// Who hears whom.
#[derive(PartialEq)]
enum Room {
    Lobby,
    Game(GameId),
    Race(RaceId),
}

impl Hall {
    pub fn ring(&mut self, id: SeatId) {
        if let Some(bell) = self.seats.get(&id).and_then(|seat| seat.bell.clone()) {
            self.effects.push(Effect::Ring(bell));
        }
    }

    /// A full inbox loses its oldest chat, or else its oldest notice.
    pub fn tell(&mut self, id: SeatId, event: Event) {
        let Some(seat) = self.seats.get_mut(&id).filter(|seat| seat.bell.is_some()) else { return };
        if seat.inbox.len() >= INBOX {
            let oldest_chat = seat.inbox.iter().position(|event| matches!(event, Event::Say(_)));
            seat.inbox.remove(oldest_chat.unwrap_or(0));
        }
        seat.inbox.push_back(event);
        self.ring(id);
    }

    pub fn notify(&mut self, id: SeatId, text: impl Into<Arc<str>>) {
        self.tell(id, Event::Notice(text.into()));
    }

    /// Returns how many were told.
    pub fn tell_all(&mut self, event: &Event, wanted: impl Fn(&Self, &Seat) -> bool) -> usize {
        let listening = self.seats.values().filter(|seat| seat.bell.is_some() && wanted(self, seat));
        let hearers: Vec<SeatId> = listening.map(|seat| seat.id).collect();
        hearers.iter().for_each(|&id| self.tell(id, event.clone()));
        hearers.len()
    }

    /// Speaks to the others in the same place. Returns how many heard.
    pub fn say(&mut self, speech: Arc<Speech>) -> usize {
        let speaker = speech.from.seat;
        let room = self.seats.get(&speaker).and_then(|seat| self.room(seat));
        self.tell_all(&Event::Say(speech), |hall, seat| {
            seat.id != speaker && room.is_some() && hall.room(seat) == room
        })
    }

    fn room(&self, seat: &Seat) -> Option<Room> {
        let game = match seat.state {
            _ if seat.projector => return None,
            State::Outside => return None,
            State::Racing(race, _) | State::Watching(Target::Race(race)) => return Some(Room::Race(race)),
            State::Lobby | State::Watching(Target::Wall) => None,
            State::Playing(game) => Some(game),
            State::Watching(_) => seat.feed.shown.first().map(|shown| shown.id),
        };
        let game = game.and_then(|game| self.game(game));
        Some(game.map_or(Room::Lobby, |game| game.race.map_or(Room::Game(game.id), Room::Race)))
    }
}
