//! Starting a game, a bot or a race: check, deal outside the lock, check again, begin.

use super::{Handled, Turn};
use crate::{
    game::RaceId,
    hall::{Again, Cost, RaceKind, RaceRules, RaceStatus, Refusal, Role, State, Switch, Target},
    protocol::ErrorCode,
    puzzle::{Board, Deal, Shape},
    session::{Body, Job, Outcome, help},
    strategy::Strategy,
};

impl Turn<'_> {
    pub(super) fn check_not_racing(&self) -> Result<(), Refusal> {
        match self.seat()?.state {
            State::Racing(..) => ErrorCode::NotNow.refuse("You are in a race. To give it up, type leave."),
            _ => Ok(()),
        }
    }

    /// The teacher's pause promises that nothing is lost, so only `leave` gives a game up during it.
    pub(super) fn check_game_is_not_paused(&self) -> Result<(), Refusal> {
        self.seat()?.state.game().map_or(Ok(()), |_| self.require(Switch::Play))
    }

    pub(super) fn check_not_raced(&self, board: &Board, by_chance: bool) -> Result<(), Refusal> {
        match self.hall.race_on(board, by_chance) {
            Some(_) => ErrorCode::NotNow
                .refuse("A race is being run on that board, so there is no help with it until it ends."),
            None => Ok(()),
        }
    }

    /// Whether the teacher allows these bots.
    pub(super) fn check_bots(&self, mut bots: impl Iterator<Item = Strategy>) -> Result<(), Refusal> {
        bots.try_for_each(|strategy| {
            self.require(Switch::Bots)?;
            if strategy == Strategy::Solver { self.require(Switch::Hints) } else { Ok(()) }
        })
    }

    fn check_may_start(&self, what: &Again) -> Result<(), Refusal> {
        self.require(Switch::Play)?;
        match what {
            Again::Play(_) | Again::Assigned => {}
            Again::Bot(strategy, ..) => self.check_bots([*strategy].into_iter())?,
            Again::Race(rules, _) => {
                if rules.kind == RaceKind::Race {
                    self.require(Switch::Races)?;
                }
                self.check_bots(rules.bots.iter().map(|bot| bot.0))?;
            }
        }
        self.check_not_racing()
    }

    pub fn start(&mut self, what: Again) -> Handled {
        self.check_may_start(&what)?;
        let (cost, request) = match &what {
            Again::Play(request) => (Cost::Game, request.clone()),
            Again::Assigned => (Cost::Game, Shape::LIGHTS.into()),
            Again::Bot(.., request) => (Cost::Bot, request.clone()),
            Again::Race(rules, _) => (Cost::Race, rules.request.clone()),
        };
        self.charge(cost)?;
        if let Some(assignment) = &self.hall.assignment
            && (matches!(what, Again::Assigned) || self.hall.settings.only_assigned)
        {
            return self.begin(what, assignment.deal_for(self.me()));
        }
        Ok(Outcome::Job(Box::new(Job::Deal { request, seed: self.hall.dice.seed(), purpose: Some(what) })))
    }

    pub fn again(&mut self) -> Handled {
        let nothing =
            || ErrorCode::NotNow.because("There is nothing to do again yet. Type play to start a game.");
        let what = Again::clone(self.seat()?.again.as_deref().ok_or_else(nothing)?);
        if let Again::Race(rules, Some(last)) = &what
            && rules.kind == RaceKind::Race
        {
            match (self.hall.race(*last).map(|race| race.status), self.rematch_to_join(rules, *last)) {
                (Ok(_), _) if self.seat()?.state == State::Racing(*last, None) => {
                    return self.join(Some(*last));
                }
                (_, Some(rematch)) => return self.join(Some(rematch)),
                (Ok(RaceStatus::Running), _) => {
                    return ErrorCode::NotNow
                        .refuse("The race is still on. A rematch can follow when it has ended.");
                }
                _ => {}
            }
        }
        self.start(what)
    }

    /// A host who sat the race out opens a rematch of their own. Everyone else joins one, the teacher's first.
    fn rematch_to_join(&self, rules: &RaceRules, last: RaceId) -> Option<RaceId> {
        let rematches = self.hall.races.values().filter(|race| race.rematch_of == Some(last));
        rematches
            .filter(|_| rules.kind == RaceKind::Race && !rules.host_only)
            .max_by_key(|race| race.by_teacher)
            .map(|race| race.id)
    }

    pub fn begin(&mut self, what: Again, deal: Deal) -> Handled {
        self.check_may_start(&what)?;
        let me = self.me();
        let outcome = match &what {
            Again::Play(_) | Again::Assigned => {
                let is_first = self.seat()?.again.as_deref().is_none_or(|last| match last {
                    Again::Play(request) => request.shape != deal.board.shape(),
                    _ => true,
                });
                let game = self.hall.start_game(me, deal, None)?;
                let mut scene = self.scene();
                scene.own = Some(game);
                if is_first {
                    Body::Scene(scene).with(help::rules(deal.board.shape()))
                } else {
                    Body::Scene(scene).into()
                }
            }
            Again::Bot(strategy, speed, _) => {
                if *strategy == Strategy::Solver {
                    self.check_not_raced(&deal.board, deal.fresh)?;
                }
                check_unsolved(&deal)?;
                self.hall.check_room_for_bots(me, 1, false)?;
                let (crew, bots) = self.hall.hire(Role::Demo, Some(me), &[*strategy], *speed);
                bots.into_iter().try_for_each(|bot| self.hall.start_game(bot, deal, None).map(drop))?;
                self.hall.watch(me, Target::Crew(crew));
                self.show_watched(None)
            }
            Again::Race(rules, rematch_of) => return self.open_race(rules, deal, *rematch_of),
        };
        self.hall.seat_mut(me)?.again = Some(Box::new(what));
        Ok(outcome)
    }

    fn open_race(&mut self, rules: &RaceRules, deal: Deal, rematch_of: Option<RaceId>) -> Handled {
        check_unsolved(&deal)?;
        if let Some(reason) = deal.board.dead_end() {
            return ErrorCode::BadArgument
                .refuse(format!("That board is a dead end, so nobody could win. {reason}"));
        }
        // Someone else may have asked for the same rematch while this board was being dealt.
        if let Some(rematch) = rematch_of.and_then(|last| self.rematch_to_join(rules, last)) {
            return self.join(Some(rematch));
        }
        if rules.bots.iter().any(|bot| bot.0 == Strategy::Solver) {
            // A whole class may each play the solver on one handout's board.
            self.check_not_raced(&deal.board, deal.fresh || rules.kind == RaceKind::Versus)?;
        }
        let id = self.hall.open_race(self.me(), rules, deal, rematch_of)?;
        let race = self.hall.race(id)?;
        let describe = |(strategy, speed): &(Strategy, _)| {
            let par = deal.par.filter(|_| rules.kind == RaceKind::Compare);
            format!("{} {}", strategy.name(), strategy.describe(&deal.board, par, *speed))
        };
        let note = match rules.kind {
            RaceKind::Race if race.by_teacher => {
                "Type gather to bring everyone in, add for a bot, and start when ready.".into()
            }
            RaceKind::Race => "Others type join. You type add for a bot, and start when ready.".into(),
            RaceKind::Versus => rules
                .bots
                .iter()
                .map(describe)
                .chain([help::rules(deal.board.shape())])
                .collect::<Vec<_>>()
                .join("\n"),
            RaceKind::Compare => rules.bots.iter().map(describe).collect::<Vec<_>>().join("\n"),
        };
        Ok(Body::Scene(self.scene()).with(note))
    }
}

fn check_unsolved(deal: &Deal) -> Result<(), Refusal> {
    match deal.board.is_solved() {
        true => ErrorCode::BadArgument.refuse("That board is solved already. Choose another."),
        false => Ok(()),
    }
}
