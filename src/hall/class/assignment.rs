//! An assigned board, and what each student has done on it.

use std::collections::BTreeMap;

use crate::{
    game::{GameId, GameState, Player, PlayerId, Status},
    puzzle::Deal,
};

/// Records are kept for this many members, so that students who have left still show.
const MAX_RECORDS: usize = 5000;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct AssignmentId(pub u64);

/// The better of two wins is the lower: without help, and then in fewer moves.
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

/// One student's work on the board.
#[derive(Debug, Clone, PartialEq)]
pub struct Record {
    pub player: Player,
    pub latest: Option<Attempt>,
    /// Starting the board afresh does not undo having seen the way, so every later win is assisted.
    pub helped: bool,
    pub best: Option<Win>,
}

/// Everything that anyone played on the board up to its first win.
#[derive(Debug, Clone, Copy, Default)]
pub struct Tally {
    pub solved: bool,
    pub moves: u64,
    pub illegal_moves: u64,
}

impl Tally {
    pub fn add(&mut self, game: &GameState, illegal_moves: u64) {
        if !self.solved {
            self.solved = game.status == Status::Solved;
            self.moves += game.moves;
            self.illegal_moves += illegal_moves;
        }
    }
}

/// Each `note_` method returns the record that it changed.
#[derive(Debug)]
pub struct Assignment {
    id: AssignmentId,
    deal: Deal,
    tally: Tally,
    records: BTreeMap<PlayerId, Record>,
}

impl Assignment {
    pub fn new(id: AssignmentId, deal: Deal, records: Vec<Record>) -> Self {
        let records = records.into_iter().map(|record| (record.player.id, record)).collect();
        Self { id, deal, tally: Tally::default(), records }
    }

    pub fn id(&self) -> AssignmentId {
        self.id
    }

    pub fn deal(&self) -> Deal {
        self.deal
    }

    /// The board for this student. Only their first sight of it is fresh.
    pub fn deal_for(&self, student: PlayerId) -> Deal {
        Deal { fresh: self.deal.fresh && self.record(student).is_none(), ..self.deal }
    }

    pub fn tally(&self) -> Tally {
        self.tally
    }

    pub fn record(&self, student: PlayerId) -> Option<&Record> {
        self.records.get(&student)
    }

    pub fn records(&self) -> impl Iterator<Item = &Record> {
        self.records.values()
    }

    /// A full table takes nobody new, so after a flood of connections the class is still there.
    fn record_for(&mut self, student: &Player) -> Option<&mut Record> {
        if self.records.len() >= MAX_RECORDS && self.record(student.id).is_none() {
            return None;
        }
        let blank = || Record { player: student.clone(), latest: None, helped: false, best: None };
        Some(self.records.entry(student.id).or_insert_with(blank))
    }

    pub fn note_start(&mut self, game: &GameState) -> Option<Record> {
        self.record_for(&game.owner)?.latest = Some(Attempt { game: game.id, moves: 0 });
        self.note_change(game)
    }

    pub fn note_change(&mut self, game: &GameState) -> Option<Record> {
        let record = self.records.get_mut(&game.owner.id)?;
        record.helped |= game.assisted;
        if let Some(latest) = &mut record.latest
            && latest.game == game.id
        {
            latest.moves = game.moves;
        }
        if game.status == Status::Solved {
            let win = Win { assisted: record.helped, moves: game.moves };
            record.best = Some(record.best.map_or(win, |best| best.min(win)));
        }
        Some(record.clone())
    }

    pub fn note_ending(&mut self, game: &GameState, illegal_moves: u64) -> Option<Record> {
        let record = self.note_change(game)?;
        self.tally.add(game, illegal_moves);
        Some(record)
    }

    pub fn note_help(&mut self, student: &Player) -> Option<Record> {
        let record = self.record_for(student)?;
        record.helped = true;
        Some(record.clone())
    }
}
