//! What a command answers. Each view renders these in its own way.

use std::sync::Arc;

use super::{DownloadLink, Help, Job, SecretKind, ViewChange};
use crate::{
    course::{Plan, Task, Token},
    game::{ConnectionId, GameState, Now, Player, PlayerId, RoomId, Snapshot},
    hall::{Hall, MAIN_ROOM, Progress, RaceView, Scene, Speech, Stage, Whereabouts, logins::LoginEffects},
    protocol::Refusal,
    puzzle::{Shape, Solution},
    session::{Act, Place, Switches},
    text::Wording,
};

/// No list is longer than this, but for a teacher's lists of the class.
pub const MAX_LISTED: usize = 200;
pub const MAX_CLASS_LISTED: usize = 1000;

pub enum Outcome {
    Reply(Reply),
    Refused(Refusal),
    Job(Box<Job>),
    /// The connection has been dismissed.
    Close,
}

pub struct Reply {
    /// A reply may have sentences for people to read, which a view shows before its body.
    pub note: Option<Wording>,
    pub body: Body,
}

pub enum Body {
    Nothing,
    /// A wall has no token.
    Welcome(Box<Scene>, Option<Token>),
    Scene(Box<Scene>),
    /// A scene that has changed too little to be worth printing again.
    Adjusted(Box<Scene>),
    Moved(Box<Moved>),
    Hint {
        game: Arc<Snapshot>,
        solution: Solution,
        whole: bool,
    },
    /// The view works it through, outside the lock.
    Explanation(Arc<Snapshot>),
    /// The help comes with what the asker may do where they are.
    Help(Help, Vec<Act>),
    Players(Vec<Listed>, usize),
    Games(Listing, Vec<GameState>, usize),
    /// The speech comes with a remark on who heard it.
    Said(Arc<Speech>, Option<Wording>),
    /// The next line is this secret, and must not be echoed.
    AskSecret(SecretKind),
    /// The connection has become a wall, which a terminal shows on the live screen.
    Wall(Box<Scene>),
    Token(Token),
    LoginEffects(LoginEffects),
    Resumed(Box<Scene>, Token),
    View(ViewChange, Option<Token>),
    /// The teacher passes this token on to its owner, who types it after `command`.
    NewToken {
        name: Arc<str>,
        token: Token,
        command: &'static str,
    },
    Progress(Box<ClassProgress>),
    Switches(Switches),
    Download(DownloadLink),
    Rooms(Vec<ListedRoom>),
    Assignments(Vec<ListedAssignment>),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Listing {
    Live,
    Top,
    History,
}

/// An entry of `who`.
pub struct Listed {
    pub player: Player,
    pub teacher: bool,
    pub place: Place,
    /// A spectator follows this player.
    pub watching: Option<Player>,
    pub is_a_waiting_bot: bool,
    /// A teacher's `who` also says where this player is, and whether the player is muted.
    pub details: Option<(Whereabouts, bool)>,
}

pub struct ListedRoom {
    pub name: Arc<str>,
    /// This counts the people who are connected and past its door.
    pub here: usize,
}

pub struct ListedAssignment {
    pub plan: Plan,
    pub task: Task,
    /// The number of people who have worked on the assignment, which only a teacher is told.
    pub takers: Option<usize>,
}

pub struct ClassProgress {
    pub plan: Plan,
    pub listed: Vec<Progress>,
    /// The counts and the total cover the whole class, even where the list had to be cut short.
    pub counts: [(Stage, usize); 4],
    pub total: usize,
}

/// The result of a line of moves, an undo or a restart.
pub struct Moved {
    pub game: Arc<Snapshot>,
    pub changed: bool,
    pub mistake: Option<Mistake>,
    pub race: Option<RaceView>,
}

/// The word that a line of moves stopped at.
pub struct Mistake {
    pub refusal: Refusal,
    /// This tells a person more than that the move is invalid.
    pub advice: Option<String>,
    /// This says why the move is invalid on this board.
    pub reason: String,
}

impl Reply {
    pub fn note(note: impl Into<Wording>) -> Self {
        Self { note: Some(note.into()), body: Body::Nothing }
    }
}

impl Body {
    pub fn with(self, note: impl Into<Wording>) -> Outcome {
        Reply { note: Some(note.into()), body: self }.into()
    }
}

impl Outcome {
    /// Puts a line before a reply's note.
    pub fn after(mut self, line: Option<Wording>) -> Self {
        if let (Self::Reply(reply), Some(line)) = (&mut self, line) {
            reply.note = Some(Wording::lines([line].into_iter().chain(reply.note.take())));
        }
        self
    }
}

impl From<Reply> for Outcome {
    fn from(reply: Reply) -> Self {
        Self::Reply(reply)
    }
}

impl From<Body> for Outcome {
    fn from(body: Body) -> Self {
        Self::Reply(Reply { note: None, body })
    }
}

/// Says who and where a connection is, which is enough for a prompt.
#[derive(Debug, Clone, Default)]
pub struct Context {
    /// A wall has no player.
    pub player: Option<Player>,
    pub room_id: RoomId,
    pub room: Arc<str>,
    /// This says whether there is any room but `main`.
    pub has_rooms: bool,
    pub place: Place,
    /// The shape of the member's own board.
    pub playing: Option<Shape>,
    pub now: Now,
    /// The next line is this secret.
    pub asked_secret: Option<SecretKind>,
}

impl Context {
    /// This runs for every frame of the live screen, so an unchanged player is not even touched.
    pub fn refresh(&mut self, hall: &Hall, id: ConnectionId) {
        let room = hall.rooms().get(hall.people().room_of(id));
        let activity = match hall.people().member_on(id) {
            Some(member) => {
                if self.player.as_ref() != Some(member.player()) {
                    self.player = Some(member.player().clone());
                }
                member.activity()
            }
            None => {
                self.player = None;
                hall.activity_on(id)
            }
        };
        if !Arc::ptr_eq(&self.room, room.name()) {
            self.room = room.name().clone();
        }
        self.room_id = room.id();
        self.has_rooms = hall.rooms().len() > 1;
        self.place = activity.place();
        self.playing = activity.game().and_then(|game| room.games.state(game)).map(|game| game.board.shape());
        self.now = room.now(hall.real_time());
    }

    /// Gives the room's name if a newcomer would have to go there, as everyone starts in `main`.
    pub fn room_to_enter(&self) -> Option<&str> {
        if *self.room == *MAIN_ROOM { None } else { Some(&self.room) }
    }

    pub fn id(&self) -> Option<PlayerId> {
        self.player.as_ref().map(|player| player.id)
    }

    pub fn name(&self) -> Arc<str> {
        self.player.as_ref().map_or_else(|| "wall".into(), Player::name)
    }
}
