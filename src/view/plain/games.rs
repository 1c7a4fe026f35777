//! Games, and the sentences around their boards.

use super::Page;
use crate::{
    commands::{Mistake, Moved},
    game::{Action, Cutoff, GameState, Status},
    puzzle::{Board, Difficulty, ExplanationPart, Kind, Shape, Solution, board_lines},
    text,
    view::searches,
};

const PICTURE_WIDTH: usize = 22;
const PICTURE_HEIGHT: usize = 4;

pub fn par(game: &GameState) -> String {
    match (game.par, game.solvable) {
        (Some(par), _) => format!("par {par}"),
        (None, true) => "par not known".into(),
        (None, false) => "a dead end".into(),
    }
}

/// Words the moves so far, or the boards expanded by a search that is going on.
pub fn effort(game: &GameState) -> String {
    match game.thinking() {
        Some(search) => format!("{} expanded", text::grouped(search.expanded)),
        None => text::count(game.moves, "move"),
    }
}

/// Returns the figures and the picture of a game's search, or no lines if it has none.
fn search_lines(game: &GameState, scale: u64) -> Vec<String> {
    let Some(search) = &game.search else { return Vec::new() };
    let mut lines =
        vec![if search.is_done() { searches::state(search) } else { searches::estimates(search) }];
    lines.extend(searches::counts(search));
    lines.extend(searches::picture(search, scale, PICTURE_WIDTH, PICTURE_HEIGHT, searches::ASCII_BARS));
    lines
}

/// Words a result: the moves against par, and the time.
pub fn score(game: &GameState) -> String {
    let against = match game.par.map(|par| (par, game.moves.saturating_sub(par.into()))) {
        Some((par, 0)) => format!(", exactly par ({par})"),
        Some((par, over)) => format!(", {} over par ({par})", text::grouped(over)),
        None => String::new(),
    };
    let help = if game.assisted { ", with help" } else { "" };
    format!(
        "{}{against}, in {}{help}",
        text::count(game.moves, "move"),
        text::clock(game.duration().as_secs())
    )
}

/// Gives the words for the next difficulty up from a dealt 8-puzzle, which the lobby's menu deals easy.
fn harder_puzzle(game: &GameState) -> Option<String> {
    if !game.fresh
        || game.race.is_some()
        || game.start.shape() != Shape::SLIDE
        || !game.start.has_usual_goal()
    {
        return None;
    }
    let harder = match Shape::SLIDE.difficulty_of(game.par?) {
        Difficulty::Easy => Difficulty::Medium,
        Difficulty::Medium => Difficulty::Hard,
        Difficulty::Hard => return None,
    };
    Some(format!("slide {}", harder.name()))
}

impl Page {
    fn board(&mut self, board: &Board) {
        self.lines.extend(board_lines(board));
        self.blank();
    }

    pub fn dead_end(&mut self, game: &GameState) {
        if !game.solvable {
            let reason = game.reason_for_dead_end().unwrap_or_default();
            self.text(format!("This board is a dead end. {reason}").trim_end());
        }
    }

    fn goal(&mut self, game: &GameState) {
        if !game.board.has_usual_goal() {
            self.text(&format!("Goal: {}", game.board.goal_in_words()));
        }
    }

    pub fn explanation(&mut self, board: &Board) {
        for part in board.explain() {
            match part {
                ExplanationPart::Text(text) => self.text(&text),
                ExplanationPart::Table(rows) => self.table(&rows),
            }
        }
    }

    /// Writes the player's own game in full: its heading, its goal and its board.
    pub fn own_game(&mut self, game: &GameState) {
        if game.status == Status::Abandoned {
            return self.text(&format!(
                "You left game {} after {}.",
                game.id,
                text::count(game.moves, "move")
            ));
        }
        let mut facts = vec![par(game)];
        if game.moves > 0 {
            facts.push(format!("{} so far", text::count(game.moves, "move")));
        }
        if game.watchers > 0 {
            facts.push(format!("{} watching", game.watchers));
        }
        self.line(format!("Game {}: {} ({})", game.id, game.start, facts.join(", ")));
        self.dead_end(game);
        match game.board.shape().kind {
            Kind::Lights => self.goal(game),
            Kind::Slide => {
                if !game.board.has_usual_goal() {
                    self.line("Goal:");
                    self.board(&game.board.goal());
                }
                self.line("Puzzle:");
            }
        }
        self.blank();
        self.board(&game.board);
        self.win(game);
    }

    pub fn win(&mut self, game: &GameState) {
        if game.status == Status::Solved {
            // The labs say "1 steps" too, and their transcripts are compared letter by letter.
            self.line(format!("Congratulations - you solved the puzzle in {} steps!", game.moves));
            let next = if game.race.is_none() { " Type again for another." } else { "" };
            self.text(&format!("That is {}.{next}", score(game)));
            if let Some(harder) = harder_puzzle(game) {
                self.text(&format!("For a harder one, type: play {harder}"));
            }
        }
    }

    pub fn moved(&mut self, moved: &Moved) {
        if moved.changed {
            self.board(&moved.game.board);
            self.win(&moved.game);
        }
        if let Some(mistake) = &moved.mistake {
            self.mistake(mistake, &moved.game);
        }
    }

    pub fn mistake(&mut self, mistake: &Mistake, game: &GameState) {
        let range = if game.board.shape().kind.moves_by_direction() { "" } else { &mistake.reason };
        self.text(format!("That move is invalid. Please try again. {range}").trim_end());
        if let Some(advice) = &mistake.advice {
            self.text(advice);
        }
    }

    /// Writes somebody else's game as it stands, with what they did last.
    pub fn watched(&mut self, game: &GameState) {
        let player = &game.mover;
        let number = game.number();
        let search = game.search.as_deref().filter(|search| game.board == search.start);
        let did = match (search, game.last) {
            (Some(search), _) if search.is_done() => searches::state(search),
            (Some(search), _) => format!("is {}", searches::state(search)),
            (None, None) => format!("is starting {}", game.board.shape()),
            (None, Some(Action::Move(mv))) => format!("played {}", game.board.move_name(mv)),
            (None, Some(Action::Undo)) => "took a move back".into(),
            (None, Some(Action::Restart)) => "restarted".into(),
        };
        if game.status != Status::Abandoned {
            self.text(&format!("{player} {did} (game {number}, move {}, {})", game.moves, par(game)));
        }
        if game.last.is_none() && !game.is_over() && search.is_none_or(|search| search.expanded == 0) {
            self.dead_end(game);
        }
        self.goal(game);
        if search.is_some() {
            let lines = search_lines(game, searches::common_scale([game], PICTURE_WIDTH));
            self.side_by_side(&[board_lines(game.board_in_view()), lines]);
        } else {
            self.board(&game.board);
        }
        self.ending(game);
    }

    pub fn ending(&mut self, game: &GameState) {
        let player = &game.mover;
        let number = game.number();
        if let Some(verdict) =
            game.search.as_ref().and_then(|search| search.verdict()).filter(|_| game.is_over())
        {
            self.text(&format!("{player} {verdict}"));
        }
        match game.status {
            Status::Playing => {}
            Status::Abandoned if game.search.as_ref().is_some_and(|search| search.has_failed()) => {}
            Status::Solved if game.replay_of.is_some() => {
                self.text(&format!("{player} solved game {number} in {}.", text::count(game.moves, "move")))
            }
            Status::Solved => self.text(&format!("{player} solved game {number}: {}.", score(game))),
            Status::Abandoned => {
                let moves = text::count(game.moves, "move");
                self.text(&match game.cutoff {
                    None => format!("{player} abandoned game {number} after {moves}."),
                    Some(Cutoff::Stopped) => format!("{player} was stopped in game {number}, after {moves}."),
                    Some(Cutoff::RaceEnded) => {
                        format!("The race ended with {player} at {moves} in game {number}.")
                    }
                });
            }
        }
    }

    pub fn hint(&mut self, game: &GameState, solution: &Solution, whole: bool) {
        let names = game.board.move_names(&solution.moves);
        let count = text::count(names.len() as u64, "move");
        let caveat = if solution.optimal { "" } else { " (not proven shortest)" };
        if whole {
            self.text(&format!("Solution, {count}{caveat}: {}", names.join(" ")));
            self.text(&format!("Goal: {}", game.board.goal_in_words()));
        } else {
            let first = names.first().map_or("", String::as_str);
            self.text(&format!("Hint: {first}. That way the goal is {count} off{caveat}."));
        }
    }

    pub fn boards_together(&mut self, games: &[&GameState]) {
        let scale = searches::common_scale(games.iter().copied(), PICTURE_WIDTH);
        let mut blocks = Vec::new();
        for game in games {
            let moves = text::count(game.moves, "move");
            let state = match (game.status, game.thinking()) {
                (Status::Solved, _) => format!("{moves}, solved"),
                (Status::Playing, Some(search)) => searches::state(search),
                (Status::Abandoned, _) if game.search.is_none() => format!("{moves}, unfinished"),
                (Status::Playing | Status::Abandoned, _) => moves,
            };
            // A searcher's name is long, and says by itself that it is a bot's.
            let name =
                if game.search.is_some() { game.mover.name().to_string() } else { game.mover.to_string() };
            let mut block = vec![name, state];
            block.extend(board_lines(game.board_in_view()));
            block.extend(search_lines(game, scale));
            blocks.push(block);
        }
        if let Some(first) = games.first() {
            self.goal(first);
        }
        self.side_by_side(&blocks);
        for game in games.iter().filter(|game| game.search.as_ref().is_some_and(|search| search.has_failed()))
        {
            self.ending(game);
        }
    }
}
