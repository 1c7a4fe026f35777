//! The live screen as a room's wall. The hall chooses what it shows, as for the wall in a browser.

use std::sync::Arc;

use super::{
    block::{BOLD, Block, Hue, PLAIN},
    canvas::Canvas,
    grid::Grid,
};
use crate::{
    game::Snapshot,
    hall::{ClassCounts, Frame, Projection, RaceKind, Stage, WallView},
    session::Phase,
    text::{self, Page},
    view::{duel_words, race_words, wall_words},
};

const STAGE_WIDTH: usize = 13;

impl Canvas {
    /// Draws the middle of the wall. `ways_to_join` are shown large while it has no boards.
    pub fn projector(
        self,
        wall: &WallView,
        frame: &Frame,
        ways_to_join: &[String],
        grid: &mut Grid,
    ) -> Block {
        let Some(remark) = wall_words::remark(frame) else {
            return self.projection(wall, frame, ways_to_join, grid);
        };
        let below = Self { height: self.height.saturating_sub(1), ..self };
        let shown =
            Block::stack(vec![self.line(remark, BOLD), below.projection(wall, frame, ways_to_join, grid)]);
        shown.centred(self.width, self.height)
    }

    fn projection(self, wall: &WallView, frame: &Frame, ways_to_join: &[String], grid: &mut Grid) -> Block {
        let is_steered = matches!(frame.projection, Projection::Player(_) | Projection::Teacher(_));
        let race = wall.race_view();
        let boards: Vec<&Arc<Snapshot>> = wall.boards.iter().collect();
        let block = match (&frame.projection, &frame.class, &race) {
            (Projection::Progress, Some(class), _) => self.class_progress(class),
            (.., Some(race)) if race.head.phase == Phase::Countdown => self.countdown(race),
            (.., Some(race)) if race.head.kind != RaceKind::Race && !boards.is_empty() => {
                let above = Self { height: self.height.saturating_sub(1), ..self };
                let state = match race.head.kind {
                    RaceKind::Duel => duel_words::state(&race.head),
                    RaceKind::Race | RaceKind::Versus | RaceKind::Compare => {
                        race_words::rule(&race.head).into()
                    }
                };
                let games = above.games(&boards, None, Some(race)).centred(above.width, above.height);
                Block::stack(vec![games, self.line(&state, BOLD)])
            }
            (.., Some(race)) if race.head.phase == Phase::Finished && race.head.by_teacher => {
                self.podium_and_standings(race)
            }
            (.., Some(race))
                if boards.is_empty() || (race.head.phase == Phase::Open && race.head.by_teacher) =>
            {
                self.standings(race)
            }
            (.., Some(race)) => self.beside_standings(race, |left| grid.draw(left, &wall.boards)),
            _ if boards.is_empty() => self.empty_wall(frame, ways_to_join),
            _ if is_steered && boards.len() == 1 => self.game_and_explanation(&boards, frame),
            _ => grid.draw(self, &wall.boards),
        };
        block.centred(self.width, self.height)
    }

    fn game_and_explanation(self, boards: &[&Arc<Snapshot>], frame: &Frame) -> Block {
        let Some(board) = &frame.explained else { return self.games(boards, None, None) };
        let left = Self { width: self.width / 4, ..self };
        let right = Self { width: self.width - left.width, ..self };
        let mut page = Page::new(right.width.saturating_sub(1).max(1));
        page.explanation(board);
        let pages: Vec<&[String]> = page.lines.chunks(self.height.max(1)).collect();
        let lines = pages.get(self.page_on_show(pages.len())).copied().unwrap_or_default();
        Block::beside(vec![left.games(boards, None, None), right.page(lines)])
    }

    fn empty_wall(self, frame: &Frame, ways_to_join: &[String]) -> Block {
        let (heading, sentence) = wall_words::while_empty(frame, None);
        let mut rows = vec![self.line(&heading, BOLD), self.line(sentence, PLAIN)];
        if frame.projection != Projection::All {
            return Block::stack(rows);
        }
        rows.push(Block::space(0, 1));
        rows.extend(ways_to_join.iter().map(|way| self.line(way, self.look.ink(Hue::Amber).bold())));
        rows.push(Block::space(0, 1));
        let room = self.height.saturating_sub(rows.len());
        // The newest come first, so that whoever has just joined finds their name.
        let mut names: Vec<&str> = frame.arrivals.iter().rev().map(|name| &**name).collect();
        loop {
            let mut page = Page::new(self.width.saturating_sub(4).max(1));
            page.text(&text::with_more(names.join("  "), frame.arrivals.len() - names.len()));
            if page.lines.len() <= room || names.is_empty() {
                rows.extend(page.lines.iter().map(|line| self.line(line, PLAIN)));
                return Block::stack(rows);
            }
            names.truncate(names.len() * 3 / 4);
        }
    }

    fn class_progress(self, class: &ClassCounts) -> Block {
        let everyone: usize = class.counts.iter().map(|&(_, count)| count).sum();
        let room = self.width.saturating_sub(STAGE_WIDTH + 8).min(100);
        let mut rows = vec![self.line(&wall_words::assignment(class), BOLD)];
        for (stage, count) in class.counts {
            let hue = match stage {
                Stage::Solved => Hue::Green,
                Stage::Playing => Hue::Blue,
                Stage::Stuck => Hue::Amber,
                Stage::NotStarted | Stage::Unfinished => Hue::Grey,
            };
            let bar = self.look.pick("█", "#").repeat((room * count).div_ceil(everyone.max(1)));
            let label = self.line(&format!("{:<STAGE_WIDTH$}{count:>4}  ", stage.in_words()), PLAIN);
            let bar = self.look.text(&bar, self.look.ink(hue), room).widened(room);
            rows.extend([Block::space(0, 1), Block::beside(vec![label, bar])]);
        }
        Block::list(rows)
    }
}
