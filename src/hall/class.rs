//! The teacher's hold on the room: the switches and the assigned puzzle.

use std::{collections::BTreeMap, time::Duration};

use super::{Event, Hall, RaceKind, Refusal, Role, State, Switch};
use crate::{
    game::{GameState, Player, SeatId, Status},
    protocol::ErrorCode,
    puzzle::Deal,
    strategy::Strategy,
};

/// Attempts are remembered for this many seats, so that students who have left still show.
const MAX_ATTEMPTS: usize = 5000;
const STUCK_AFTER: Duration = Duration::from_secs(60);

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stage {
    Stuck,
    NotStarted,
    Playing,
    Solved,
}

impl Stage {
    pub const ALL: [Self; 4] = [Self::Solved, Self::Playing, Self::Stuck, Self::NotStarted];

    pub fn name(self) -> &'static str {
        ["stuck", "not-started", "playing", "solved"][self as usize]
    }
}

/// One student's best result on the assigned board, or else the latest.
#[derive(Debug, Clone)]
pub struct Attempt {
    pub player: Player,
    pub stage: Stage,
    pub moves: u64,
    pub assisted: bool,
}

/// Everything that was played on the assigned board up to its first win.
#[derive(Debug, Clone, Copy, Default)]
pub struct Tally {
    pub solved: bool,
    pub moves: u64,
    pub illegal_moves: u64,
}

#[derive(Debug)]
pub struct Assignment {
    pub deal: Deal,
    pub tally: Tally,
    attempts: BTreeMap<SeatId, Attempt>,
}

impl Assignment {
    pub fn new(deal: Deal) -> Self {
        Self { deal, tally: Tally::default(), attempts: BTreeMap::new() }
    }

    /// The board for this seat. Only its first attempt is fresh.
    pub fn deal_for(&self, seat: SeatId) -> Deal {
        Deal { fresh: self.deal.fresh && !self.attempts.contains_key(&seat), ..self.deal }
    }
}

impl Hall {
    /// Refuses what the teacher has switched off, unless the teacher asks.
    pub fn check_switch(&self, id: SeatId, switch: Switch) -> Result<(), Refusal> {
        if self.settings.switches.is_on(switch) || self.seat(id)?.teacher {
            return Ok(());
        }
        ErrorCode::Forbidden.refuse(switch.explain(false))
    }

    pub fn set_switch(&mut self, switch: Switch, on: bool) {
        if self.settings.switches.is_on(switch) == on {
            return;
        }
        self.settings.switches.set(switch, on);
        let notice = Event::Notice(switch.explain(on).into());
        match (switch, on) {
            (Switch::Door, true) => {
                self.tell_all(&notice, |_, seat| seat.state == State::Outside);
                self.seats
                    .values_mut()
                    .filter(|seat| seat.state == State::Outside)
                    .for_each(|seat| seat.state = State::Lobby);
                return;
            }
            (Switch::Door, false) => return,
            (Switch::Play, false) => self.frozen_since = Some(self.now),
            (Switch::Play, true) => self.give_back_paused_time(),
            (Switch::Bots, false) => self.dismiss_students_bots(|_| true),
            (Switch::Hints, false) => self.dismiss_students_bots(|strategy| strategy == Strategy::Solver),
            _ => {}
        }
        self.tell_all(&notice, |_, seat| seat.is_student());
    }

    fn give_back_paused_time(&mut self) {
        let Some(since) = self.frozen_since.take() else { return };
        for game in self.seats.values().filter(|seat| seat.is_student()).filter_map(|seat| seat.state.game())
        {
            if let Some(game) = self.tables.get_mut(&game).map(|table| table.game.amend()) {
                let paused = self.now.saturating_sub(since.max(game.started));
                (game.started, game.changed) = (game.started + paused, self.now.min(game.changed + paused));
            }
        }
    }

    fn dismiss_students_bots(&mut self, banned: impl Fn(Strategy) -> bool) {
        let by_student = |owner: Option<SeatId>| {
            owner.is_some_and(|owner| !self.seat(owner).is_ok_and(|seat| seat.teacher))
        };
        let crews = self
            .crews
            .iter()
            .filter(|(_, crew)| by_student(crew.owner) && crew.bots.iter().any(|bot| banned(bot.1)));
        for (crew, role) in crews.map(|(&id, crew)| (id, crew.role)).collect::<Vec<_>>() {
            match role {
                Role::Racer(race)
                    if self.race(race).is_ok_and(|race| race.rules.kind == RaceKind::Compare) =>
                {
                    self.end_race(race)
                }
                // A person's race is not taken from under them.
                Role::Racer(_) => {}
                _ => self.dismiss(crew),
            }
        }
    }

    /// Notes a game that has just started or ended, if it is a student's game on the assigned board.
    pub(super) fn note_attempt(&mut self, game: &GameState, illegal_moves: u64) {
        let Some(assignment) =
            self.assignment.as_mut().filter(|assignment| assignment.deal.board == game.start)
        else {
            return;
        };
        let Some(student) = self.seats.get(&game.player.seat).filter(|seat| seat.is_student()) else {
            return;
        };
        let solved = game.status == Status::Solved;
        if !assignment.tally.solved {
            let Tally { moves, illegal_moves: earlier, .. } = assignment.tally;
            assignment.tally =
                Tally { solved, moves: moves + game.moves, illegal_moves: earlier + illegal_moves };
        }
        let stage = if solved { Stage::Solved } else { Stage::Stuck };
        // Starting the board afresh does not undo having seen the way.
        let assisted =
            game.assisted || assignment.attempts.get(&student.id).is_some_and(|best| best.assisted);
        let attempt = Attempt { player: student.player(), stage, moves: game.moves, assisted };
        let merit = |attempt: &Attempt| {
            (attempt.stage == Stage::Solved).then_some(std::cmp::Reverse((attempt.assisted, attempt.moves)))
        };
        if assignment.attempts.get(&student.id).is_none_or(|best| merit(&attempt) >= merit(best)) {
            assignment.attempts.insert(student.id, attempt);
        }
        // The newest go first: after a flood of connections, the class is still there.
        if assignment.attempts.len() > MAX_ATTEMPTS {
            assignment.attempts.pop_last();
        }
    }

    /// Every student's stage, those who need help first.
    pub fn progress(&self, assignment: &Assignment) -> Vec<Attempt> {
        let mut class = assignment.attempts.clone();
        class.retain(|seat, attempt| attempt.stage == Stage::Solved || self.seats.contains_key(seat));
        for seat in self.seats.values().filter(|seat| seat.is_student()) {
            let not_started =
                || Attempt { player: seat.player(), stage: Stage::NotStarted, moves: 0, assisted: false };
            if seat.is_held() && !class.contains_key(&seat.id) {
                continue;
            }
            let attempt = class.entry(seat.id).or_insert_with(not_started);
            attempt.player = seat.player();
            let game = seat
                .state
                .game()
                .and_then(|game| self.game(game))
                .filter(|game| game.start == assignment.deal.board);
            if let Some(game) = game.filter(|_| attempt.stage != Stage::Solved) {
                let wandering = game.par.is_some_and(|par| game.moves > 5 * u64::from(par) + 20);
                let stuck = wandering || self.now >= game.changed + STUCK_AFTER;
                attempt.stage = if stuck { Stage::Stuck } else { Stage::Playing };
                (attempt.moves, attempt.assisted) = (game.moves, attempt.assisted || game.assisted);
            }
        }
        let mut class: Vec<Attempt> = class.into_values().collect();
        class.sort_by_key(|attempt| (attempt.stage, attempt.moves));
        class
    }
}
