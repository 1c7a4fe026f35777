//! Games: starting, changing and ending them, and finding their par.

use std::sync::Arc;

use super::Room;
use crate::{
    course::{AssignmentId, Slot},
    game::{Clock, Game, GameId, GameRecord, GameState, Pace, Player, PlayerId, RaceId, Snapshot},
    hall::{Activity, Cost, Effect, Event, Finished, Notice, StartRequest, Subject, Switch, Target},
    puzzle::{Board, Deal, Dice},
};

impl Room<'_> {
    /// What a teacher starts goes on in a pause.
    pub fn clock_for(&self, member: PlayerId) -> Clock {
        if self.people.is_teacher(member) { Clock::Real } else { Clock::Lesson }
    }

    /// Starts a member's game, perhaps of an assignment that they `named`. A board that is already solved ends at once.
    pub fn start_game(&mut self, player: &Player, deal: Deal, named: Option<AssignmentId>) -> Arc<Snapshot> {
        let game = self.open_game_for(player, deal, self.clock_for(player.id), None, named);
        self.seek_par(player.id, Subject::Game(game.id));
        game
    }

    /// Sits a member or a house bot down to a new game.
    pub fn open_game(
        &mut self,
        player: &Player,
        deal: Deal,
        clock: Clock,
        race: Option<RaceId>,
    ) -> Arc<Snapshot> {
        self.open_game_for(player, deal, clock, race, None)
    }

    fn open_game_for(
        &mut self,
        player: &Player,
        deal: Deal,
        clock: Clock,
        race: Option<RaceId>,
        named: Option<AssignmentId>,
    ) -> Arc<Snapshot> {
        let id = self.common.next_game();
        let search = self.state.bots.first_report(player.id, deal.board).map(Arc::new);
        let pace = race.and_then(|race| self.state.races.get(race)?.rules().pace).map(Pace::per_second);
        let state = GameState {
            room: self.id(),
            gives_reason: self.allows_help_with(&deal.board),
            gives_away: self.would_give_away(player.id, &deal.board),
            race,
            search,
            pace,
            ..GameState::new(id, player.clone(), deal, clock, self.now())
        };
        let first = self.state.games.start(state);
        self.enter(player.id, race.map_or(Activity::Playing(id), |race| Activity::Racing(race, Some(id))));
        self.wake_followers(player.id);
        if self.people.is_student(player.id) {
            self.course.assignments.note_start(&first, named, &self.occasion());
        }
        if let Some(scoreboard) = race.and_then(|race| self.scoreboard_mut(race)) {
            scoreboard.note(&first);
        }
        self.change_game(id, |_, _| ()).map_or(first, |((), game)| game)
    }

    fn wake_followers(&mut self, player: PlayerId) {
        self.state.watchers.note_new_game(player);
        for follower in self.state.watchers.following(Target::Player(player)) {
            self.people.connections.wake(follower);
        }
    }

    /// The one way that a game changes: it is noted for the class and its race, watchers are woken, and a win ends it.
    pub fn change_game<T>(
        &mut self,
        id: GameId,
        change: impl FnOnce(&mut Game, &mut Dice) -> T,
    ) -> Option<(T, Arc<Snapshot>)> {
        let was_assisted = self.state.games.state(id)?.assisted;
        let (outcome, is_news) = self.state.games.change(id, |game| change(game, &mut self.common.dice))?;
        let game = self.state.games.get(id)?;
        if game.state().board.is_solved() {
            return Some((outcome, self.end_game(id)?));
        }
        let game = game.snapshot();
        if self.course.assignments.is_attempt(id) {
            self.course.assignments.note_change(&game, &self.occasion());
        }
        if game.assisted && !was_assisted && self.people.is_student(game.owner.id) {
            self.note_help(&game.owner, &game.start);
        }
        if is_news {
            self.spread(&game);
        }
        Some((outcome, game))
    }

    fn spread(&mut self, game: &Arc<Snapshot>) {
        let wakeups = self.state.watchers.wake_audience(game.id);
        if !wakeups.is_empty() {
            self.common.effects.push(Effect::ShowMove(wakeups));
        }
        if let Some(scoreboard) = game.race.and_then(|race| self.scoreboard_mut(race)) {
            scoreboard.note(game);
        }
    }

    pub fn end_game(&mut self, id: GameId) -> Option<Arc<Snapshot>> {
        let ending = self.state.games.end(id, self.now())?;
        let last = ending.last;
        self.spread(&last);
        self.state.watchers.forget_game(id);
        self.release_watchers(Target::Game(id));
        if self.people.members.get(last.mover.id).is_some_and(|member| member.activity().game() == Some(id)) {
            let next = last.race.map_or(Activity::Lobby, |race| Activity::Watching(Target::Race(race)));
            self.set_activity(last.mover.id, next);
        }
        if self.course.assignments.is_attempt(id) {
            self.state.tally.add(&last, &ending.illegal_moves);
        }
        self.course.assignments.note_ending(&last, &self.occasion());
        if last.is_worth_storing() {
            self.common.outcomes.push(Finished::Game(Box::new(ending.record)));
        }
        Some(last)
    }

    pub fn notify_audience(&mut self, game: GameId, notice: &Notice) {
        for viewer in self.state.watchers.audience(game) {
            self.people.connections.tell(viewer, Event::Notice(notice.clone()));
        }
    }

    /// Someone who starts boards faster than they can be solved plays them without par.
    pub fn seek_par(&mut self, asker: PlayerId, subject: Subject) {
        if let Some(board) = self.view().lacks_par(subject)
            && let Some(connection) = self.people.members.connection_of(asker)
            && self.people.connections.charge(connection, Cost::Search, self.common.real).is_ok()
            && let Some(connection) = self.people.connections.get(connection)
        {
            self.common.effects.push(Effect::FindPar(
                self.id(),
                subject,
                Box::new(board),
                connection.quota_owner(),
            ));
        }
    }

    pub fn set_par(&mut self, subject: Subject, board: Board, par: u32) {
        // A contest may have gone on to another board meanwhile.
        if matches!(subject, Subject::Race(_)) && self.view().lacks_par(subject) != Some(board) {
            return;
        }
        let games = match subject {
            Subject::Game(game) => vec![game],
            Subject::Race(race) => {
                let Some(scoreboard) = self.scoreboard_mut(race) else { return };
                scoreboard.set_par(par);
                scoreboard.games()
            }
        };
        for game in games {
            if let Some(((), game)) = self.change_game(game, |game, _| game.revise().par = Some(par)) {
                self.people.tell(game.mover.id, Event::Par(game));
            }
        }
    }

    /// Returns whether it is the first with an assigned board that they have yet to solve.
    pub(super) fn note_help(&mut self, player: &Player, board: &Board) -> bool {
        self.course.assignments.note_help(player, board, &self.occasion())
    }

    pub(super) fn allows_help_with(&self, board: &Board) -> bool {
        self.state.switches().is_on(Switch::Hints) && !self.course.assignments.forbids_help(board)
    }

    /// See [`GameState::gives_away`].
    pub(super) fn would_give_away(&self, mover: PlayerId, start: &Board) -> bool {
        self.state.bots.is_students_solver(mover)
            && self.course.assignments.is_set_for_anyone(start, self.state.assigned())
    }

    pub fn give_own_board(&mut self, slot: Slot, player: &Player, deal: Deal) {
        self.course.assignments.give_own_board(slot, player, deal, &self.occasion());
    }

    /// Carries on with a game from before a restart.
    pub fn restore_game(&mut self, mut record: GameRecord) {
        record.game.room = self.id();
        let game = record.game.id;
        let owner = record.game.owner.id;
        let start = record.game.start;
        let assignment = self.course.assignments.restore_attempt(&record.game);
        self.state.games.insert(Game::carry_on(record));
        if self.view().member(owner).is_none() {
            self.end_game(game);
            self.state.games.forget_player(owner);
            return;
        }
        self.set_activity(owner, Activity::Playing(game));
        let again = match assignment {
            Some(_) if assignment == self.state.assigned() => StartRequest::Assigned(None),
            Some(_) => StartRequest::Assigned(assignment),
            None => StartRequest::Play(start.shape().into()),
        };
        self.people.members.set_again(owner, again);
    }
}
