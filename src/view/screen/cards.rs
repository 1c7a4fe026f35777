//! One game on the live screen: its player, its board, its goal, its search and its figures.

use super::{
    block::{BOLD, Block, Hue, PLAIN},
    boards::{self, Scale},
    canvas::{Canvas, PICTURE_WIDTH},
};
use crate::{
    game::{Snapshot, Status},
    puzzle::{
        Kind,
        search::{Detail, Report},
    },
    text::{self, Page},
    view::{plain, searches},
};

const UTF8_BARS: &[char] = &[' ', '▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];
/// The rows in a list of a search's boards: a heading and five boards.
const LIST_ROWS: usize = 6;
const CROWDED_HEIGHT: usize = 4;

impl Canvas {
    /// Draws one game. `scale` is the count of boards that fills a bar in the picture of its search.
    pub fn game(self, game: &Snapshot, cursor: Option<usize>, place: Option<usize>, scale: u64) -> Block {
        let place = place.map(|place| format!("#{place} ")).unwrap_or_default();
        let mut title = format!("{place}{}", game.mover);
        if self.width >= 60 {
            title += &format!("  {}, game {}", game.board.shape().title(), game.number());
        } else if title.len() >= self.width {
            title = format!("{place}{}", game.mover.name());
        }
        let mut below = vec![self.facts(game)];
        let mut goal = if game.board.has_usual_goal() { Block::default() } else { self.drawn_goal(game) };
        if goal.width > self.width / 4 || goal.rows.len() > self.height / 2 {
            goal = Block::default();
            below.push(self.goal_in_a_line(game));
        }
        below.extend(game.search.as_deref().map(|search| self.search(search, scale)));
        let below = Block::stack(below);
        let text_rows = 1 + below.rows.len();
        let scale = Scale::fitting(
            game.board.shape(),
            self.width.saturating_sub(1 + goal.width),
            self.height.saturating_sub(text_rows),
        );
        let gap = || Block::space(0, usize::from(scale.height + text_rows + 2 <= self.height));
        let title = if scale.height + 2 <= self.height { self.line(&title, BOLD) } else { Block::default() };
        Block::stack(vec![
            title,
            gap(),
            Block::beside(vec![self.board(game, scale, cursor), goal]),
            gap(),
            below,
        ])
    }

    fn facts(self, game: &Snapshot) -> Block {
        let moves = text::count(game.moves, "move");
        let good = self.look.on(Hue::White, Hue::Green);
        match (game.status, game.search.as_deref()) {
            (Status::Playing, Some(search)) if !search.is_done() => {
                self.line(&searches::estimates(search), BOLD)
            }
            (Status::Playing, _) => {
                let mut facts = vec![moves, plain::par(game), text::clock(game.elapsed(self.now).as_secs())];
                if game.watchers > 0 && self.width >= 45 {
                    facts.push(format!("{} watching", game.watchers));
                }
                let gap = match self.width {
                    ..30 => " ",
                    30..45 => "   ",
                    _ => "    ",
                };
                self.line(&facts.join(gap), PLAIN)
            }
            (Status::Abandoned, Some(search)) if search.has_failed() => {
                self.line(&searches::state(search), BOLD)
            }
            (Status::Abandoned, _) => self.line(&format!("Stopped at {moves}"), BOLD),
            (Status::Solved, _) if self.width < 60 => self.line(&format!(" Solved: {moves} "), good),
            (Status::Solved, _) => self.line(&format!(" Solved! {} ", plain::score(game)), good),
        }
    }

    /// Draws the goal small enough to stand beside the board.
    fn drawn_goal(self, game: &Snapshot) -> Block {
        let cell = |&cell: &u8| match (game.board.shape().kind, cell) {
            (Kind::Slide, 0) => "  _".into(),
            (Kind::Slide | Kind::Lights, _) => format!("{cell:>3}"),
        };
        let mut rows = vec![self.line("    Goal", PLAIN)];
        for row in game.board.goal().cells() {
            rows.push(self.line(&format!("  {}", row.iter().map(cell).collect::<String>()), BOLD));
        }
        Block::list(rows)
    }

    fn goal_in_a_line(self, game: &Snapshot) -> Block {
        let whole = format!("Goal: {}", game.board.goal_in_words());
        let line = if whole.len() < self.width { whole } else { format!("Goal: {}", game.board.goal_word()) };
        self.line(&line, PLAIN)
    }

    fn search(self, search: &Report, scale: u64) -> Block {
        let width = self.width.saturating_sub(1).min(PICTURE_WIDTH);
        let counts = searches::counts(search);
        let mut rows: Vec<Block> = if self.width >= 60 {
            vec![self.line(&counts.join("    "), PLAIN)]
        } else {
            counts.iter().map(|count| self.line(count, PLAIN)).collect()
        };
        match search.detail.as_deref() {
            Some(detail) if !search.is_done() => {
                rows.push(self.choices(search, detail));
                return Block::list(rows);
            }
            Some(detail) if !detail.path.is_empty() => {
                let mut page = Page::new(self.width.saturating_sub(1).max(1));
                page.text(&searches::path(search, detail));
                rows.extend(page.lines.iter().take(self.height / 5).map(|line| self.line(line, BOLD)));
            }
            Some(_) | None => {}
        }
        let bars = self.look.pick(UTF8_BARS, searches::ASCII_BARS);
        let mut picture = searches::picture(search, scale, width, (self.height / 4).clamp(1, 8), bars);
        let caption = picture.pop().unwrap_or_default();
        rows.extend(picture.iter().map(|row| self.line(row, self.look.ink(Hue::Amber))));
        rows.push(self.line(&caption, PLAIN).widened(width));
        Block::list(rows)
    }

    /// Draws a search's successors and its next boards. If only one list fits, the next boards are shown.
    fn choices(self, search: &Report, detail: &Detail) -> Block {
        let rows = (self.height / 3).max(2);
        let [successors, next] = searches::choices(search, detail).map(|lines| {
            let styled =
                |(index, line): (usize, &String)| self.line(line, if index == 0 { BOLD } else { PLAIN });
            let mut list: Vec<Block> = lines.iter().take(rows).enumerate().map(styled).collect();
            // A list's height does not follow the number of boards, so that the screen stays still.
            list.resize(list.len().max(rows.min(LIST_ROWS)), Block::space(0, 1));
            Block::list(list)
        });
        if successors.width + next.width + 4 <= self.width {
            Block::beside(vec![successors, Block::space(4, 1), next])
        } else if self.height >= 28 {
            Block::list(vec![successors, next])
        } else {
            next
        }
    }

    fn board(self, game: &Snapshot, scale: Scale, cursor: Option<usize>) -> Block {
        if scale.width > self.width || scale.height > self.height {
            return self.line("(no room for the board)", PLAIN);
        }
        boards::draw(game, scale, self.look, cursor)
    }

    pub fn wall_card(self, game: &Snapshot) -> Block {
        let inner =
            Self { width: self.width.saturating_sub(1), height: self.height.saturating_sub(2), ..self };
        let mark = if game.mover.is_bot() { " (bot)" } else { "" };
        let name = Block::beside(vec![
            self.look.text(&game.mover.name(), BOLD, inner.width.saturating_sub(mark.len())),
            inner.line(mark, PLAIN),
        ]);
        let moves = match game.status {
            Status::Playing => inner.line(&plain::effort(game), PLAIN),
            Status::Solved => {
                inner.line(&format!("solved in {}", game.moves), self.look.on(Hue::White, Hue::Green))
            }
            Status::Abandoned => inner.line("stopped", PLAIN),
        };
        let scale = Scale::fitting(game.board.shape(), inner.width, inner.height);
        let mut board = inner.board(game, scale, None);
        // In a crowded grid, the names of a row stay on one line whatever the heights of its boards.
        if inner.height <= CROWDED_HEIGHT {
            board = board.centred(0, inner.height);
        }
        Block::stack(vec![name, board, moves])
    }
}
