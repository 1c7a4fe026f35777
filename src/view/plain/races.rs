//! Races in plain text.

use super::{Page, has_a_search, states};
use crate::{
    commands::Context,
    hall::{RaceKind, RaceView, Standing},
    session::{Phase, Place},
    text,
    view::{
        duel_words,
        race_words::{race_summary, race_title, stage},
    },
};

/// This many final places fit a window of 24 lines, with their heading and the prompt. A line on the rest takes one.
const FINAL_PLACES: usize = 21;

impl Page {
    /// Writes how a race stands. For a reader who is busy with a board, a running race takes one line.
    pub fn race(&mut self, view: &RaceView, context: &Context) {
        let head = &view.head;
        let par = head.par.map(|par| format!(" Par is {par}.")).unwrap_or_default();
        let left = head.seconds_left(context.now).unwrap_or(0);
        match head.phase {
            Phase::Open => self.text(&race_summary(view)),
            Phase::Countdown => {
                if head.kind == RaceKind::Duel && view.own.is_none() && left >= 3 {
                    self.text(&format!("{}, on {}.", duel_words::pairing(head), head.shape.in_words()));
                }
                if head.round > 1 && left >= 3 {
                    self.standings(view, 5);
                }
                self.line(format!("{} starts in {}...", race_title(head), left.max(1)));
            }
            Phase::Running if context.playing.is_some() => self.rivals(view),
            Phase::Running => {
                self.text(&format!(
                    "{}: {} of {} done, {} left.{par}",
                    race_title(head),
                    head.solved,
                    head.racers(),
                    text::clock(left)
                ));
                self.standings(view, 5);
            }
            Phase::Finished if head.kind == RaceKind::Duel => self.duel_result(view),
            Phase::Finished
                if head.round == 1 && head.standings.iter().all(|standing| standing.status.is_none()) =>
            {
                self.text(&format!("Race {} was called off.", head.id));
            }
            Phase::Finished => {
                if has_a_search(&view.boards) {
                    self.boards_together(&states(&view.boards));
                }
                let par = if head.is_contest() { String::new() } else { par };
                let by = if head.by_expanded { ", by boards expanded" } else { "" };
                self.text(&format!("Race {} is finished.{par} Standings{by}:", head.id));
                self.standings(view, FINAL_PLACES - usize::from(head.racers() > FINAL_PLACES));
                // Somebody who only follows one of the players goes on watching, and has no part in a rematch.
                if context.place == Place::Lobby {
                    self.line("Type again for a rematch.");
                }
            }
        }
    }

    fn duel_result(&mut self, view: &RaceView) {
        if view.own.is_some() && !view.boards.is_empty() {
            self.boards_together(&states(&view.boards));
        }
        if !view.boards.is_empty() {
            self.standings(view, 2);
        }
        self.text(&duel_words::result(&view.head));
        if view.own.is_some() {
            self.line("Type again for a rematch.");
        }
    }

    /// Writes one line on where a racer stands, which in `versus` has the bot's board.
    pub fn rivals(&mut self, view: &RaceView) {
        let Some(own) = &view.own else { return };
        let rival = view.head.standings.iter().find(|standing| standing.player.id != own.player.id);
        let Some(rival) = rival else { return };
        let effort = match rival.search.as_ref().filter(|_| rival.moves == 0) {
            Some(search) => format!("{} expanded", text::grouped(search.expanded)),
            None => text::count(rival.moves, "move"),
        };
        let news = format!("{}: {effort}, {}", rival.player, stage(rival, &view.head));
        match view.boards.iter().find(|board| board.mover.id == rival.player.id) {
            Some(board) => self.marked("* ", "  ", &format!("{news}, at {}", board.board_in_view())),
            None if view.head.kind == RaceKind::Duel && rival.solved > 0 => {
                self.marked("* ", "  ", &format!("{news}. You have a few seconds to finish."))
            }
            None => self.marked(
                "* ",
                "  ",
                &format!("You are {} of {}. {news}.", ordinal(own.place), view.head.racers()),
            ),
        }
    }

    pub fn standings(&mut self, view: &RaceView, most: usize) {
        let row = |standing: &Standing| {
            let you = if view.own.as_ref().is_some_and(|own| own.player.id == standing.player.id) {
                " (you)"
            } else {
                ""
            };
            let over = view
                .head
                .par
                .filter(|_| standing.time.is_some() && !view.head.is_contest())
                .map(|par| standing.moves.saturating_sub(par.into()));
            let over = over
                .map(|over| if over == 0 { " (par)".into() } else { format!(" (+{over})") })
                .unwrap_or_default();
            let mut cells = vec![format!("{}.", standing.place), format!("{}{you}", standing.player)];
            if view.head.by_expanded {
                let expanded =
                    standing.search.as_ref().map(|search| text::grouped(search.expanded) + " expanded");
                cells.push(expanded.unwrap_or_default());
            }
            cells.extend([text::count(standing.moves, "move") + &over, stage(standing, &view.head)]);
            cells
        };
        let rows: Vec<_> = view.standings(most).map(row).collect();
        self.table(&rows);
        self.more(rows.len(), view.head.racers());
    }
}

fn ordinal(place: usize) -> String {
    let suffix = match (place % 100, place % 10) {
        (11..=13, _) => "th",
        (_, 1) => "st",
        (_, 2) => "nd",
        (_, 3) => "rd",
        _ => "th",
    };
    format!("{place}{suffix}")
}
