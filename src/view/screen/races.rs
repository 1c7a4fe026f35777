//! A race on the live screen: its countdown, its standings and its podium.

use super::{
    block::{BOLD, Block, Hue, PLAIN},
    canvas::{Canvas, PANEL_WIDTH},
    digits,
};
use crate::{
    hall::{RaceKind, RaceView, Ranking, Standing},
    session::Phase,
    text,
    view::{duel_words, race_words},
};

/// One column of standings is no wider than this.
const WIDEST_COLUMN: usize = 60;
const NAMES_ON_A_STEP: usize = 3;
/// A podium is drawn only in a space that is at least this high.
const ROOM_FOR_A_PODIUM: usize = 16;

impl Canvas {
    pub fn countdown(self, race: &RaceView) -> Block {
        let head = &race.head;
        let seconds = head.seconds_left(self.now).unwrap_or(0).max(1);
        let mut rows = Vec::new();
        if head.kind == RaceKind::Duel {
            rows.extend([self.line(&duel_words::pairing(head), BOLD), Block::space(0, 1)]);
        }
        let digit = digits::large(seconds, self.look).into_iter();
        rows.extend([
            self.line(&format!("{} starts in {seconds}", race_words::race_title(head)), BOLD),
            Block::space(0, 1),
            Block::list(digit.map(|row| self.line(&row, self.look.ink(Hue::Amber))).collect()),
        ]);
        Block::stack(rows)
    }

    /// Draws the places in as many columns as they need and the space allows.
    pub fn standings(self, race: &RaceView) -> Block {
        let head = &race.head;
        let is_summing_up = head.is_contest() && head.phase == Phase::Finished;
        let par = head.par.filter(|_| !is_summing_up).map(|par| format!(", par {par}")).unwrap_or_default();
        let mut rows = vec![
            self.line(&format!("{}: {}{par}", race_words::race_title(head), head.shape), BOLD),
            self.line(&self.state(head), PLAIN),
            Block::space(0, 1),
        ];
        let mut height = self.height.saturating_sub(rows.len()).max(1);
        let columns = head.racers().div_ceil(height).min(self.width / (PANEL_WIDTH + 2)).max(1);
        let mut shown: Vec<&Standing> = head.standings.iter().collect();
        let mut footer = None;
        if shown.len() > columns * height {
            height = (height - 1).max(1);
            footer = Some(self.keep_what_fits(race, &mut shown, columns * height));
        }
        let width = if columns == 1 { self.width.min(WIDEST_COLUMN) } else { PANEL_WIDTH };
        let mut blocks = Vec::new();
        for column in shown.chunks(shown.len().div_ceil(columns).max(1)) {
            blocks.push(Block::space(if blocks.is_empty() { 0 } else { 2 }, 0));
            blocks.push(Block::list(column.iter().map(|racer| self.place(race, racer, width)).collect()));
        }
        // Every page is as high as the first, so that the heading stays where it is.
        blocks.push(Block::space(0, if footer.is_some() { height } else { 0 }));
        rows.push(Block::beside(blocks).widened(width));
        rows.extend(footer.map(|footer| self.line(&footer, PLAIN)));
        Block::list(rows)
    }

    /// Keeps one page of the places, or else the best and the viewer's own. Returns the line that says so.
    fn keep_what_fits<'a>(self, race: &'a RaceView, shown: &mut Vec<&'a Standing>, room: usize) -> String {
        if self.turns_pages {
            let pages = shown.len().div_ceil(room);
            let page = self.page_on_show(pages);
            *shown = shown.iter().skip(page * room).take(room).copied().collect();
            return format!("Page {} of {pages}", page + 1);
        }
        *shown = race.standings(room).collect();
        if shown.len() > room {
            shown.remove(room - 1);
        }
        format!("... and {} more", race.head.racers() - shown.len())
    }

    fn state(self, head: &Ranking) -> String {
        match (head.phase, head.seconds_left(self.now)) {
            (_, Some(left)) if head.kind == RaceKind::Duel && head.solved == 0 => {
                format!("{} left", text::clock(left))
            }
            _ if head.kind == RaceKind::Duel => duel_words::state(head),
            (Phase::Open, _) => {
                format!(
                    "{}, waiting for {} to start",
                    text::count(head.racers() as u64, "racer"),
                    head.host.name()
                )
            }
            (_, Some(left)) => {
                format!("{} of {} done, {} left", head.solved, head.racers(), text::clock(left))
            }
            (_, None) if head.is_contest() => format!("Final standings after {} rounds", head.rounds),
            (_, None) => format!("Finished: {} of {} solved it", head.solved, head.racers()),
        }
    }

    fn place(self, race: &RaceView, standing: &Standing, width: usize) -> Block {
        let head = &race.head;
        let own = race.own.as_ref().is_some_and(|own| own.player.id == standing.player.id);
        let style = if own { BOLD } else { PLAIN };
        let result = match (standing.status, standing.time) {
            (None, _) if head.round == 1 => "ready".into(),
            _ if width > PANEL_WIDTH => {
                format!("{}, {}", text::count(standing.moves, "move"), race_words::stage(standing, head))
            }
            _ if standing.has_crashed && standing.solved == 0 => "crashed".into(),
            _ if head.is_contest() => format!("{} solved", standing.solved),
            (_, Some(time)) => {
                format!("{} {:>5}", text::count(standing.moves, "move"), text::clock(time.as_secs()))
            }
            _ => format!("{} {:>4}%", text::count(standing.moves, "move"), standing.progress),
        };
        let result = self.look.text(&format!(" {result}"), style, width * 2 / 3);
        let name = format!("{}{:>2} {}", if own { ">" } else { " " }, standing.place, standing.player);
        Block::beside(vec![
            self.look.text(&name, style, width - result.width).widened(width - result.width),
            result,
        ])
    }

    /// Draws a finished race for the whole room: the first three on their steps, above everyone's place.
    pub fn podium_and_standings(self, race: &RaceView) -> Block {
        let has_a_winner = race.head.standings.first().is_some_and(|first| first.solved > 0);
        if !has_a_winner || self.height < ROOM_FOR_A_PODIUM {
            return self.standings(race);
        }
        let step = Self { width: (self.width / 3).min(26), ..self };
        let steps = [2, 1, 3].map(|place| step.podium_step(&race.head, place));
        let height = steps.iter().map(|step| step.rows.len()).max().unwrap_or(0);
        let on_the_floor = |step: Block| Block::list(vec![Block::space(0, height - step.rows.len()), step]);
        let podium = Block::beside(steps.map(on_the_floor).into());
        let below = Self { height: self.height.saturating_sub(height + 1), ..self };
        Block::stack(vec![podium, Block::space(0, 1), below.standings(race)])
    }

    fn podium_step(self, head: &Ranking, place: usize) -> Block {
        let equals: Vec<&Standing> =
            head.standings.iter().filter(|it| it.place == place && it.solved > 0).collect();
        if equals.is_empty() {
            return Block::space(self.width, 0);
        }
        let named = if equals.len() > NAMES_ON_A_STEP { NAMES_ON_A_STEP - 1 } else { equals.len() };
        let mut rows: Vec<Block> =
            equals[..named].iter().map(|it| self.line(&it.player.to_string(), BOLD)).collect();
        if equals.len() > named {
            rows.push(self.line(&format!("and {} more", equals.len() - named), PLAIN));
        }
        let colour = if place == 1 {
            self.look.on(Hue::Black, Hue::Amber)
        } else {
            self.look.on(Hue::White, Hue::Blue)
        };
        for row in 0..4 - place {
            let label = if row == 0 { place.to_string() } else { String::new() };
            rows.push(self.line(&format!("{label:^0$}", self.width.saturating_sub(2)), colour));
        }
        let height = rows.len();
        Block::stack(rows).centred(self.width, height)
    }
}
