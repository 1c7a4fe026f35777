//! The middle of the live screen while playing or watching: one board, several, a race or all of them.

use std::sync::Arc;

use super::{
    block::Block,
    canvas::{Canvas, PANEL_WIDTH, PICTURE_WIDTH},
    grid::Grid,
};
use crate::{
    game::Snapshot,
    hall::{RaceKind, RaceView, Scene},
    session::{Phase, Place, Switch},
    view::searches,
};

const NARROWEST_GAME: usize = 19;

impl Canvas {
    pub fn scene(self, scene: &Scene, cursor: Option<usize>, grid: &mut Grid) -> Block {
        let boards: Vec<&Arc<Snapshot>> = scene.own.iter().chain(&scene.boards).collect();
        let mut main = |canvas: Self| match (scene.place, &boards[..], &scene.followed) {
            (Place::Wall, [], _) => canvas.notice("Nobody is playing yet."),
            (Place::Wall, ..) => grid.draw(canvas, &scene.boards),
            (_, [], Some(player)) => {
                canvas.notice(&format!("{player} is not playing. Their next game will show here."))
            }
            (_, [], None) => canvas.notice("Waiting for a game to start."),
            _ => canvas.games(&boards, cursor, scene.race.as_ref()),
        };
        let block = match &scene.race {
            _ if scene.place == Place::Outside => self.notice(Switch::Door.explain(false).whole()),
            Some(race) if race.head.phase == Phase::Countdown => self.countdown(race),
            Some(race) if boards.is_empty() => self.standings(race),
            // In a duel between people, the opponent's progress stands in for their board.
            Some(race) if race.head.kind == RaceKind::Race || (race.is_own_duel() && boards.len() < 2) => {
                self.beside_standings(race, main)
            }
            Some(_) | None => main(self),
        };
        block.centred(self.width, self.height)
    }

    /// Draws something on the left and a race's standings on the right, if the window is wide enough for both.
    pub fn beside_standings(self, race: &RaceView, mut draw: impl FnMut(Self) -> Block) -> Block {
        if self.width < 2 * PANEL_WIDTH {
            return draw(self);
        }
        let left = Self { width: self.width - PANEL_WIDTH - 1, ..self };
        let panel = Self { width: PANEL_WIDTH, ..self }.standings(race).centred(PANEL_WIDTH + 1, self.height);
        Block::beside(vec![draw(left).centred(left.width, self.height), panel])
    }

    /// Draws games side by side, and in two rows if they are many.
    pub fn games(self, games: &[&Arc<Snapshot>], cursor: Option<usize>, race: Option<&RaceView>) -> Block {
        let rows = if games.len() > 3 && self.width / games.len() < NARROWEST_GAME { 2 } else { 1 };
        let across = games.len().div_ceil(rows).max(1);
        let cell = Self { width: self.width / across, height: self.height / rows, ..self };
        let picture_width = cell.width.saturating_sub(1).min(PICTURE_WIDTH);
        let scale = searches::common_scale(games.iter().map(|game| &****game), picture_width);
        let shows_places = games.len() > 1 || self.width < 2 * PANEL_WIDTH - PANEL_WIDTH / 2;
        let mut cards = Vec::new();
        for (index, game) in games.iter().enumerate() {
            let standing =
                race.and_then(|race| race.standings(10).find(|racer| racer.player.id == game.mover.id));
            let place = standing.filter(|_| shows_places).map(|standing| standing.place);
            cards.push(
                cell.game(game, cursor.filter(|_| index == 0), place, scale).centred(cell.width, cell.height),
            );
        }
        Block::list(cards.chunks(across).map(|row| Block::beside(row.to_vec())).collect())
    }
}
