//! Starting a game, a bot or a race: check, deal outside the lock, check again, begin.

use super::{Handled, Turn};
use crate::{
    bot::strategy::{Speed, Strategy},
    commands::{Body, Job, Outcome, help, job::Purpose},
    course::AssignmentId,
    game::RaceId,
    hall::{Act, Activity, Cost, Help, Phase, Race, RaceRules, StartRequest, Switch},
    protocol::{ErrorCode, Refusal},
    puzzle::{Board, Deal, Request, Shape},
    text::Wording,
};

impl Turn<'_> {
    /// Help with `board`, in a game that began at `start`.
    pub(super) fn help_with<'a>(
        &self,
        start: &Board,
        board: &'a Board,
        by_chance: bool,
    ) -> Result<Help<'a>, Refusal> {
        let teachers =
            self.situation.is_teacher() || self.here().is_assigned(self.course(), start, self.me()?.person());
        Ok(Help { board, by_chance, teachers })
    }

    /// Whether the way may be shown from `board`, in a game that began at `start`.
    pub(super) fn check_help_allowed(
        &self,
        start: &Board,
        board: &Board,
        by_chance: bool,
    ) -> Result<(), Refusal> {
        self.check_not_guarded(board)?;
        if self.hall.races_guarding(self.help_with(start, board, by_chance)?).next().is_some() {
            return ErrorCode::NotNow
                .refuse("A race is being run on that board, so there is no help with it until it ends.");
        }
        Ok(())
    }

    pub(super) fn check_not_guarded(&self, board: &Board) -> Result<(), Refusal> {
        if self.course().assignments.forbids_help(board) && !self.situation.is_teacher() {
            return ErrorCode::Forbidden.refuse(
                "That board is assigned, and the teacher has turned off hints and solver bots for it.",
            );
        }
        Ok(())
    }

    pub(super) fn make_room_for_bots(&mut self, groups: usize) -> Result<(), Refusal> {
        self.hall.make_room_for_bots(&self.me()?, groups)
    }

    fn check_may_start(&self, what: &StartRequest) -> Result<(), Refusal> {
        let (act, bots) = match what {
            StartRequest::Play(_) | StartRequest::Assigned(_) => (Act::Play, Vec::new()),
            StartRequest::Bot(strategy, ..) => (Act::Bot, vec![*strategy]),
            StartRequest::Compare(bots, ..) => (Act::Bot, bots.clone()),
            StartRequest::Race(rules, _) if rules.private => (Act::Versus, rules.strategies()),
            StartRequest::Race(rules, _) => (Act::Race, rules.strategies()),
        };
        self.may(act)?;
        self.situation.allows_bots(&bots)
    }

    pub fn start(&mut self, what: StartRequest) -> Handled {
        self.check_may_start(&what)?;
        let (cost, request) = match &what {
            StartRequest::Play(request) => (Cost::Game, request.clone()),
            StartRequest::Assigned(_) => (Cost::Game, Shape::LIGHTS.into()),
            StartRequest::Bot(.., request) => (Cost::Bot, request.clone()),
            StartRequest::Compare(.., request) => (Cost::Race, request.clone()),
            StartRequest::Race(rules, _) => (Cost::Race, rules.request.clone()),
        };
        self.charge(cost)?;
        let is_assigned = match what {
            StartRequest::Assigned(named) => named.or(self.here().assigned()).is_some(),
            _ => self.hall.settings().only_assigned && self.here().assigned().is_some(),
        };
        if is_assigned {
            return self.start_assigned(what, 0);
        }
        let is_contest = matches!(&what, StartRequest::Race(rules, _) if rules.rounds > 1);
        Ok(self
            .deal(request, if is_contest { Purpose::Round(what, Vec::new()) } else { Purpose::Start(what) }))
    }

    /// All of a contest's boards are dealt before it opens, so that no round waits for one.
    pub fn add_round(&mut self, what: StartRequest, mut deals: Vec<Deal>, deal: Deal) -> Handled {
        self.check_may_start(&what)?;
        self.check_winnable(&deal)?;
        let StartRequest::Race(rules, rematch_of) = &what else { return self.begin(what, deal) };
        deals.push(deal);
        if deals.len() == rules.rounds {
            return self.open_race(rules, deals[0], &deals[1..], *rematch_of);
        }
        let mut request = rules.request.clone();
        request.seed = request.seed.map(|seed| format!("{seed}-{}", deals.len() + 1));
        Ok(self.deal(request, Purpose::Round(what, deals)))
    }

    pub(super) fn deal(&mut self, request: Request, purpose: Purpose) -> Outcome {
        Outcome::Job(Box::new(Job::Deal { request, seed: self.hall.seed(), purpose }))
    }

    pub fn again(&mut self) -> Handled {
        let Some(what) = self.member()?.again().cloned() else {
            return self.may(Act::Again).map(|()| Body::Nothing.into());
        };
        if let StartRequest::Race(rules, Some(last)) = &what
            && !rules.private
        {
            if self.situation.activity == Activity::Racing(*last, None) {
                return self.join(Some(*last));
            }
            if let Some(rematch) = self.rematch_to_join(rules, *last) {
                return self.join(Some(rematch));
            }
            if self.race(*last).is_ok_and(|race| race.phase() == Phase::Running) {
                return ErrorCode::NotNow
                    .refuse("The race is still on. A rematch can follow when it has ended.");
            }
        }
        self.start(what)
    }

    /// A host who sat the race out opens a rematch of their own. Everyone else joins one, the teacher's first.
    fn rematch_to_join(&self, rules: &RaceRules, last: RaceId) -> Option<RaceId> {
        if rules.private || rules.host_only {
            return None;
        }
        let rematches = self.here().races.iter().filter(|race| race.rematch_of() == Some(last));
        rematches.max_by_key(|race| race.is_teachers()).map(Race::id)
    }

    pub fn begin(&mut self, what: StartRequest, deal: Deal) -> Handled {
        self.check_may_start(&what)?;
        let given_up = self.game_given_up();
        let outcome = match &what {
            StartRequest::Play(_) => self.begin_game(deal, None)?,
            StartRequest::Assigned(named) => self.begin_game(deal, *named)?,
            StartRequest::Bot(strategy, speed, _) => self.begin_bot(*strategy, *speed, deal)?.after(given_up),
            StartRequest::Compare(bots, speed, _) => {
                self.begin_comparison(bots, *speed, deal)?.after(given_up)
            }
            StartRequest::Race(rules, rematch_of) => return self.open_race(rules, deal, &[], *rematch_of),
        };
        self.hall.set_again(self.member()?.id(), what);
        Ok(outcome)
    }

    fn begin_game(&mut self, deal: Deal, named: Option<AssignmentId>) -> Handled {
        let knows_the_rules = matches!(self.member()?.again(), Some(StartRequest::Play(last)) if last.goal() == deal.board.goal());
        let me = self.me()?;
        let game = self.room().start_game(&me, deal, named);
        let mut scene = self.scene();
        scene.own = Some(game);
        Ok(if knows_the_rules {
            Body::Scene(scene).into()
        } else {
            Body::Scene(scene).with(help::rules(&deal.board))
        })
    }

    fn begin_bot(&mut self, strategy: Strategy, speed: Speed, deal: Deal) -> Handled {
        if strategy.shows_the_way() {
            self.check_help_allowed(&deal.board, &deal.board, deal.fresh)?;
        }
        check_unsolved(&deal)?;
        self.make_room_for_bots(1)?;
        let me = self.me()?;
        self.room().start_bot(&me, strategy, speed.for_watching(&[strategy], &deal.board, deal.par), deal);
        Ok(self.show_watched(None))
    }

    fn begin_comparison(&mut self, bots: &[Strategy], speed: Speed, deal: Deal) -> Handled {
        self.check_winnable(&deal)?;
        if bots.iter().any(|bot| bot.shows_the_way()) {
            self.check_help_allowed(&deal.board, &deal.board, deal.fresh)?;
        }
        self.make_room_for_bots(1)?;
        let me = self.me()?;
        let speed = speed.for_watching(bots, &deal.board, deal.par);
        self.room().start_comparison(&me, bots, speed, deal);
        let note = Wording::lines(bots.iter().map(|&bot| describe(bot, speed, &deal.board, deal.par)));
        Ok(Body::Scene(self.scene()).with(note))
    }

    fn open_race(
        &mut self,
        rules: &RaceRules,
        deal: Deal,
        later: &[Deal],
        rematch_of: Option<RaceId>,
    ) -> Handled {
        self.check_winnable(&deal)?;
        // Someone else may have asked for the same rematch while this board was being dealt.
        if let Some(rematch) = rematch_of.and_then(|last| self.rematch_to_join(rules, last)) {
            return self.join(Some(rematch));
        }
        if rules.strategies().into_iter().any(Strategy::shows_the_way) {
            // A whole class may each play the solver on one handout's board.
            self.check_help_allowed(&deal.board, &deal.board, deal.fresh || rules.private)?;
        }
        let me = self.me()?;
        self.hall.make_room_for_race(&me, rules.bots.len())?;

        self.room().open_race(&me, rules, deal, later, rematch_of);
        let note = if rules.private {
            let bots =
                rules.bots.iter().map(|&(strategy, speed)| describe(strategy, speed, &deal.board, None));
            Wording::lines(bots.chain([help::rules(&deal.board)]))
        } else if self.situation.is_teacher() {
            Wording::advice("Type gather to bring everyone in, add for a bot, and start when ready.")
        } else {
            Wording::advice("Others type join. You type add for a bot, and start when ready.")
        };
        Ok(Body::Scene(self.scene()).with(note))
    }

    fn check_winnable(&self, deal: &Deal) -> Result<(), Refusal> {
        check_unsolved(deal)?;
        let Some(reason) = deal.board.dead_end() else { return Ok(()) };
        let has_hints = self.situation.switches.is_on(Switch::Hints)
            && !self.course().assignments.forbids_help(&deal.board);
        let reason = if has_hints { &reason } else { "" };
        ErrorCode::BadArgument
            .refuse(format!("That board is a dead end, so nobody could win. {reason}").trim_end())
    }
}

fn describe(strategy: Strategy, speed: Speed, board: &Board, par: Option<u32>) -> Wording {
    Wording::from(strategy.to_string()).and(strategy.describe(board, par, speed))
}

fn check_unsolved(deal: &Deal) -> Result<(), Refusal> {
    if deal.board.is_solved() {
        return ErrorCode::BadArgument.refuse("That board is solved already. Choose another.");
    }
    Ok(())
}
