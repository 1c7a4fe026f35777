//! A wall display in plain text, for a terminal that cannot show the live screen.

use super::{Page, states};
use crate::{
    hall::{Frame, Projection, Stage, WallView},
    view::wall_words,
};

impl Page {
    /// Writes the wall of `watch all`, or that of a wall display, which follows the teacher.
    pub fn any_wall(&mut self, wall: &WallView) {
        match &wall.frame {
            Some(frame) => self.projector(wall, frame),
            None => self.wall(wall),
        }
    }

    fn projector(&mut self, wall: &WallView, frame: &Frame) {
        if frame.paused {
            self.text(wall_words::PAUSED);
        }
        if let Some(remark) = wall_words::remark(frame) {
            self.text(remark);
        }
        match (&frame.projection, &frame.class, &wall.boards[..]) {
            (Projection::Progress, Some(class), _) => {
                self.text(&wall_words::assignment(class));
                let row = |(stage, count): (Stage, usize)| vec![stage.in_words(), count.to_string()];
                self.table(&class.counts.map(row));
            }
            (_, _, []) => {
                let (heading, sentence) = wall_words::while_empty(frame, wall.race.as_deref());
                self.text(format!("{heading}. {sentence}").trim_end());
            }
            (Projection::All | Projection::Progress, ..) => self.wall(wall),
            (Projection::Player(_) | Projection::Teacher(_), _, [game]) => self.watched(game),
            (Projection::Player(_) | Projection::Teacher(_), _, games) => {
                self.boards_together(&states(games))
            }
        }
        if let Some(board) = &frame.explained {
            self.explanation(board);
        }
    }
}
