//! What one person has done on an assignment's boards.

use std::sync::Arc;

use crate::{
    game::{GameId, GameState, Player, Status, Time},
    puzzle::Deal,
};

/// A solved board's result. The better of two sorts first: one without help, and then one in fewer moves.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Win {
    pub assisted: bool,
    pub moves: u64,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Attempt {
    pub game: GameId,
    pub moves: u64,
}

/// One person's work on one board.
#[derive(Debug, Clone, Default)]
pub struct Work {
    /// This person's own board, in an assignment that deals one to each.
    pub own: Option<Box<Deal>>,
    /// The board's par. It is kept here too, since a large board is assigned before its par is proven.
    pub par: Option<u32>,
    pub latest: Option<Attempt>,
    /// Whether the person has had help with this board.
    /// Starting afresh does not undo that, so every later win is assisted.
    pub helped: bool,
    pub best: Option<Win>,
}

impl Work {
    pub fn is_untouched(&self) -> bool {
        self.latest.is_none() && !self.helped
    }

    /// Counts the moves of the best win, or else of the latest attempt.
    pub fn moves(&self) -> u64 {
        self.best.map(|win| win.moves).or(self.latest.map(|latest| latest.moves)).unwrap_or(0)
    }

    /// Returns whether the best win was assisted or, if there is no win, whether there has been help.
    pub fn is_assisted(&self) -> bool {
        self.best.map_or(self.helped, |win| win.assisted)
    }

    fn add_win(&mut self, win: Win) {
        let win = Win { assisted: win.assisted || self.helped, ..win };
        self.best = Some(self.best.map_or(win, |best| best.min(win)));
    }

    pub fn note(&mut self, game: &GameState) {
        self.helped |= game.assisted;
        self.par = self.par.or(game.par);
        if let Some(latest) = &mut self.latest
            && latest.game == game.id
        {
            latest.moves = game.moves;
        }
        if game.status == Status::Solved {
            self.add_win(Win { assisted: game.assisted, moves: game.moves });
        }
    }

    /// Merges in what the same person did later, as a guest.
    /// If the two have different boards of their own, the one with more progress is kept.
    fn absorb(&mut self, later: Self, is_in_play: impl Fn(GameId) -> bool) {
        let is_going_on = |work: &Self| work.latest.is_some_and(|latest| is_in_play(latest.game));
        if self.own.as_ref().map(|own| own.board) != later.own.as_ref().map(|own| own.board) {
            let worth = |work: &Self| (work.best.is_some(), is_going_on(work), !work.is_untouched());
            if worth(&later) > worth(self) {
                *self = later;
            }
            return;
        }
        if let Some(win) = later.best {
            self.add_win(win);
        }
        if !is_going_on(self) {
            self.latest = later.latest.or(self.latest);
        }
        self.helped |= later.helped;
        self.par = self.par.or(later.par);
    }
}

#[derive(Debug, Clone, Default)]
pub struct Record {
    /// The guest whose record this is, or `None` for a student, whom the roster knows.
    pub guest: Option<Player>,
    /// The work on each board, up to the last one that was touched.
    pub work: Vec<Work>,
    /// The time at which a board was last done, on the room's lesson clock.
    pub last_win: Option<Time>,
    /// The folded name of the room in which the person last worked on the assignment.
    pub room: Arc<str>,
    /// Whether a teacher took the person from this work to a race or a room, and they have not started a board since.
    pub called_away: bool,
    /// Whether this is a guest whom a teacher has removed.
    pub kicked: bool,
    /// The Unix time at which the person first had every board done.
    pub finished_at: Option<i64>,
}

impl Record {
    pub fn work_on(&mut self, position: usize) -> &mut Work {
        if self.work.len() <= position {
            self.work.resize(position + 1, Work::default());
        }
        &mut self.work[position]
    }

    pub fn solved(&self) -> usize {
        self.work.iter().filter(|work| work.best.is_some()).count()
    }

    pub fn helped(&self) -> usize {
        self.work.iter().filter(|work| work.is_assisted()).count()
    }

    pub fn moves(&self) -> u64 {
        self.work.iter().map(Work::moves).sum()
    }

    pub fn latest_games(&self) -> impl Iterator<Item = GameId> {
        self.work.iter().filter_map(|work| Some(work.latest?.game))
    }

    pub fn absorb(&mut self, later: Self, is_in_play: impl Fn(GameId) -> bool) {
        self.last_win = later.last_win.or(self.last_win);
        self.called_away = later.called_away;
        for (position, work) in later.work.into_iter().enumerate() {
            self.work_on(position).absorb(work, &is_in_play);
        }
    }
}
