//! Boards as the classic labs print them, and the sentences around them.

use super::Page;
use crate::{
    game::{Action, GameState, Status},
    puzzle::{Board, Kind, Solution},
    session::{Mistake, Moved},
    text,
};

pub fn board_lines(board: &Board) -> Vec<String> {
    let cells = board.cells();
    let list = |row: &Vec<u8>| format!("{row:?}");
    let cols = cells.first().map_or(0, Vec::len);
    match (board.shape().kind, &cells[..]) {
        (Kind::Lights, [row]) => {
            vec![list(row), (0..cols).map(|index| format!("{index:>2}")).collect::<Vec<_>>().join(" ")]
        }
        (Kind::Lights, rows) => {
            let letters: String = ('a'..).take(cols).map(|letter| format!("  {letter}")).collect();
            (1..)
                .zip(rows)
                .map(|(number, row)| format!("{number:>2} {}", list(row)))
                .chain([format!("  {letters}")])
                .collect()
        }
        (Kind::Slide, rows) => {
            let width = if rows.len() * cols > 10 { 2 } else { 1 };
            let rule = format!("{}+", format!("+{}", "-".repeat(width)).repeat(cols));
            let tile =
                |&tile: &u8| if tile == 0 { format!("|{:width$}", "") } else { format!("|{tile:>width$}") };
            let lines =
                rows.iter().flat_map(|row| [row.iter().map(tile).collect::<String>() + "|", rule.clone()]);
            [rule.clone()].into_iter().chain(lines).collect()
        }
    }
}

pub fn par(game: &GameState) -> String {
    match (game.par, game.solvable) {
        (Some(par), _) => format!("par {par}"),
        (None, true) => "par not known".into(),
        (None, false) => "a dead end".into(),
    }
}

/// The moves against par, and the time.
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

impl Page {
    fn board(&mut self, board: &Board) {
        self.lines.extend(board_lines(board));
        self.blank();
    }

    pub fn dead_end(&mut self, game: &GameState) {
        if let Some(reason) = game.board.dead_end() {
            self.text(&format!("This board is a dead end. {reason}"));
        }
    }

    /// The player's own game, from the top.
    pub fn own_game(&mut self, game: &GameState) {
        if game.status == Status::Abandoned {
            return self.text(&format!(
                "You left game {} after {}.",
                game.id,
                text::count(game.moves, "move")
            ));
        }
        let mut facts = vec![par(game)];
        facts.extend((game.moves > 0).then(|| format!("{} so far", text::count(game.moves, "move"))));
        facts.extend((game.watchers > 0).then(|| format!("{} watching", game.watchers)));
        self.line(format!("Game {}: {} ({})", game.id, game.start, facts.join(", ")));
        self.dead_end(game);
        if game.board.shape().kind == Kind::Slide {
            self.line("Puzzle:");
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
        let range = if game.board.shape().kind == Kind::Lights { &mistake.reason } else { "" };
        self.text(format!("That move is invalid. Please try again. {range}").trim_end());
        mistake.advice.iter().for_each(|advice| self.text(advice));
    }

    /// Somebody else's game as it stands.
    pub fn watched(&mut self, game: &GameState) {
        let (player, number) = (&game.mover, game.number());
        let did = match game.last {
            None => format!("is starting {}", game.board.shape()),
            Some(Action::Move(mv)) => format!("played {}", game.board.move_name(mv)),
            Some(Action::Undo) => "took a move back".into(),
            Some(Action::Restart) => "restarted".into(),
        };
        if game.status != Status::Abandoned {
            self.text(&format!("{player} {did} (game {number}, move {}, {})", game.moves, par(game)));
        }
        if game.last.is_none() && !game.is_over() {
            self.dead_end(game);
        }
        self.board(&game.board);
        self.ending(game);
    }

    pub fn ending(&mut self, game: &GameState) {
        let (player, number) = (&game.mover, game.number());
        match game.status {
            Status::Playing => {}
            Status::Solved if game.replay_of.is_some() => {
                self.text(&format!("{player} solved game {number} in {}.", text::count(game.moves, "move")))
            }
            Status::Solved => self.text(&format!("{player} solved game {number}: {}.", score(game))),
            Status::Abandoned => self.text(&format!(
                "{player} abandoned game {number} after {}.",
                text::count(game.moves, "move")
            )),
        }
    }

    pub fn hint(&mut self, game: &GameState, solution: &Solution, whole: bool) {
        let names = game.board.move_names(&solution.moves);
        let count = text::count(names.len() as u64, "move");
        let caveat = if solution.optimal { "" } else { " (not proven shortest)" };
        match whole {
            true => self.text(&format!("Solution, {count}{caveat}: {}", names.join(" "))),
            false => self.text(&format!(
                "Hint: {}. That way the goal is {count} off{caveat}.",
                names.first().map_or("", String::as_str)
            )),
        }
    }

    pub fn boards_together<'a>(&mut self, games: impl Iterator<Item = &'a GameState>) {
        let block = |game: &GameState| {
            let state = if game.status == Status::Solved { ", solved" } else { "" };
            let caption = [game.mover.to_string(), format!("{}{state}", text::count(game.moves, "move"))];
            caption.into_iter().chain(board_lines(&game.board)).collect()
        };
        self.side_by_side(&games.map(block).collect::<Vec<_>>());
    }
}
