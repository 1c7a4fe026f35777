//! Setting an assignment, dealing its boards, and seeing how the class is doing.

use super::{Handled, Turn};
use crate::{
    commands::{
        Body, ClassProgress, Reply,
        assigning::{self, Assign, Draft},
        job::Purpose,
        reply::MAX_CLASS_LISTED,
    },
    course::{Assignment, AssignmentId, NextBoard, Plan, Slot},
    game::shares,
    hall::{Progress, StartRequest},
    protocol::{ErrorCode, Refusal},
    puzzle::{Deal, Level},
    text::{self, Wording, advised},
};

/// For boards of one's own that would otherwise be dealt without a proven par.
const LARGE_PAR: u32 = 30;
/// A board of one's own is dealt again this often if somebody has it. A small puzzle has too few for everyone.
const MAX_REDEALS: u32 = 8;
pub const TITLES_SHOWN: usize = 10;

impl Turn<'_> {
    pub fn assign(&mut self, assign: Assign) -> Handled {
        let draft = match assign {
            Assign::Off => {
                self.hall.assign(self.room, None);
                return Ok(Reply::note("Nothing is assigned now.").into());
            }
            Assign::Stored(title, not_a_puzzle) => {
                let neither =
                    || ErrorCode::BadArgument.because(not_a_puzzle.message.and(self.known_titles()));
                return self.put_up(self.assignment_called(&title).ok_or_else(neither)?.id());
            }
            Assign::New(draft) => draft,
        };
        self.check_no_secret(draft.title.as_deref().unwrap_or(""))?;
        match self.stored_as(&draft)? {
            Some(stored) => self.put_up(stored),
            None => self.go_on_with(draft),
        }
    }

    /// The assignment that has this draft's title, which must then have its words too.
    fn stored_as(&self, draft: &Draft) -> Result<Option<AssignmentId>, Refusal> {
        let Some(title) = &draft.title else { return Ok(None) };
        let Some(stored) = self.course().assignments.titled(title) else { return Ok(None) };
        let plan = stored.plan();
        if plan.each == draft.each
            && assigning::draft(&plan.words).is_ok_and(|its| its.requests == draft.requests)
        {
            return Ok(Some(stored.id()));
        }
        let each = if plan.each { " each" } else { "" };
        ErrorCode::BadArgument.refuse(advised(
            format!("That title stands for {}{each}.", plan.words),
            format!("Choose another, or to bring that one back, type: assign {title}"),
        ))
    }

    pub fn add_to_draft(&mut self, mut draft: Draft, deal: Deal) -> Handled {
        let can_be_matched = deal.par.is_some_and(|par| (1..=deal.board.highest_par()).contains(&par));
        if !draft.each || can_be_matched {
            draft.dealt.push(deal);
            return self.go_on_with(draft);
        }
        let mut request = draft.requests[draft.dealt.len()].clone();
        if request.board.is_some() || request.any {
            let reason = "With each, every board needs a par that others can be dealt";
            return ErrorCode::BadArgument
                .refuse(format!("{reason}, and {} has none. Name one, as in: par 12", deal.board));
        }
        request.level = Some(Level::Par(LARGE_PAR.min(request.goal().highest_par())));
        Ok(self.deal(request, Purpose::Assign(Box::new(draft))))
    }

    fn go_on_with(&mut self, draft: Draft) -> Handled {
        if let Some(request) = draft.requests.get(draft.dealt.len()).cloned() {
            return Ok(self.deal(request, Purpose::Assign(Box::new(draft))));
        }
        // Another teacher may have taken the title meanwhile.
        self.stored_as(&draft)?;
        let plan = Plan {
            title: draft.title,
            words: draft.words,
            boards: draft.dealt,
            each: draft.each,
            is_open: false,
        };
        let id = self.hall.add_assignment(plan)?;
        self.put_up(id)
    }

    pub(super) fn put_up(&mut self, id: AssignmentId) -> Handled {
        self.hall.assign(self.room, Some(id));
        let plan = self.current()?.plan();
        let describe = |deal: &Deal| {
            let board = match deal.board {
                board if !plan.each => board.to_string(),
                board if board.has_usual_goal() => board.shape().to_string(),
                board => format!("{} goal {}", board.shape(), board.goal_word()),
            };
            match (deal.par, deal.board.is_solvable()) {
                (Some(par), _) => format!("{board}, par {par}"),
                (None, true) => board,
                (None, false) => format!("{board}, a dead end"),
            }
        };
        let title = plan.title.as_ref().map(|title| format!("{title}: ")).unwrap_or_default();
        let boards = plan.boards.iter().map(describe).collect::<Vec<_>>().join("; ");
        let each = if plan.each { " Everyone gets their own." } else { "" };
        Ok(Reply::note(advised(
            format!("Assigned {title}{boards}.{each}"),
            "Students type play; you type progress.",
        ))
        .into())
    }

    fn current(&self) -> Result<&Assignment, Refusal> {
        let nothing =
            || ErrorCode::NotNow.because(advised("Nothing is assigned.", "Type assign and a puzzle first."));
        self.here().assignment(self.course()).ok_or_else(nothing)
    }

    pub(super) fn called(&self, title: &str) -> Result<&Assignment, Refusal> {
        let unknown = || format!("No assignment is called {}.", text::quote(title));
        self.assignment_called(title)
            .ok_or_else(|| ErrorCode::NotFound.because(Wording::from(unknown()).and(self.known_titles())))
    }

    fn known_titles(&self) -> String {
        let titles =
            self.course().assignments.iter().rev().filter_map(|stored| stored.plan().title.as_deref());
        let titles: Vec<&str> = titles.take(TITLES_SHOWN).collect();
        if titles.is_empty() {
            String::new()
        } else {
            format!("The latest titles are: {}.", titles.join("; "))
        }
    }

    /// The assignment that a request deals from, if the asker may play it.
    pub(super) fn assignment_for(&self, what: &StartRequest) -> Result<&Assignment, Refusal> {
        let StartRequest::Assigned(Some(id)) = *what else { return self.current() };
        let assignment = self
            .course()
            .assignments
            .get(id)
            .ok_or_else(|| ErrorCode::NotFound.because("That assignment has been deleted."))?;
        if assignment.plan().is_open || self.here().assigned() == Some(id) || self.situation.is_teacher() {
            return Ok(assignment);
        }
        ErrorCode::Forbidden.refuse(advised(
            format!("{} is not open.", assignment.name()),
            "Type assignments for those that are.",
        ))
    }

    /// Starts something on the asker's next assigned board, which may first have to be dealt.
    pub(super) fn start_assigned(&mut self, what: StartRequest, tries: u32) -> Handled {
        let assignment = self.assignment_for(&what)?;
        let person = self.me()?.person();
        let mut finished = None;
        if assignment.record(person).is_some_and(|record| assignment.is_finished(record)) {
            finished =
                Some(format!("You have finished {}, so this is one more try.", assignment.name()).into());
        }
        match assignment.next_board(person) {
            Some(NextBoard::Ready(deal)) => Ok(self.begin(what, deal)?.after(finished)),
            Some(NextBoard::ToDeal(slot, request)) => Ok(self.deal(request, Purpose::Own(what, slot, tries))),
            None => ErrorCode::NotNow.refuse("The assignment has no boards."),
        }
    }

    pub fn take_own_board(&mut self, what: StartRequest, slot: Slot, tries: u32, deal: Deal) -> Handled {
        if tries >= MAX_REDEALS || !self.assignment_for(&what)?.is_anyones_own(&deal.board) {
            let me = self.me()?;
            self.room().give_own_board(slot, &me, deal);
        }
        self.start_assigned(what, tries + 1)
    }

    pub fn progress(&self, title: Option<&str>) -> Handled {
        let assignment = match title {
            Some(title) => self.called(title)?,
            None => self.current()?,
        };
        let mut listed = self.hall.progress(self.room, Some(assignment));
        let counts = Progress::counts(&listed);
        shares::fit(&mut listed, MAX_CLASS_LISTED, |entry| (entry.quota_owner, entry.claim_to_be_listed()));
        Ok(Body::Progress(Box::new(ClassProgress { plan: assignment.plan().clone(), listed, counts })).into())
    }
}
