//! Puts a whole frame of the live screen together: its bars, its middle, its messages and its prompt.

use std::time::Duration;

use super::{
    Screen, bars,
    block::{BOLD, Block, Hue, PLAIN},
    canvas::Canvas,
};
use crate::{
    commands::Context,
    game::{Now, Time},
    hall::{ANNOUNCEMENT_ON_WALL, Directions, Projection, Scene},
    session::{Act, Place},
    text::{Page, pad},
    view::{Output, echo_of, wall_words},
};

/// A window with fewer rows than this has no bars.
const ROOM_FOR_BARS: usize = 10;

impl Screen {
    /// Draws a frame, and returns when the next is due even if nothing happens.
    pub fn draw(&mut self, scene: &Scene, context: &Context, typed: &str, out: &mut Output) -> Option<Time> {
        if let Some(until) = self.negotiating_until.filter(|&until| context.now.real < until) {
            return Some(until);
        }
        if scene.place != Place::Lobby {
            self.finale = None;
        }
        if let Some(game) = &scene.own {
            self.reset_cursor_for(game.id);
        }
        self.may_browse = scene.offers.contains(&Act::Browse);
        self.menu.hide();
        let mut frame = Vec::new();
        if self.has_bars() {
            let title = bars::title(scene, context, self.width());
            frame.extend(self.bar(&title, self.look.on(Hue::White, Hue::Blue).bold()));
        }
        let height = self.terminal.frame_rows() - frame.len();
        let turns_pages = scene.directions.is_some();
        let canvas = Canvas { look: self.look, width: self.width(), height, now: context.now, turns_pages };
        frame.extend(match &scene.directions {
            Some(directions) => self.wall_rows(canvas, scene, directions, context),
            None => self.session_rows(canvas, scene, context),
        });
        self.terminal.draw(&frame, &self.prompt(typed, context), out);
        next_clock_change(scene, context.now)
    }

    fn has_bars(&self) -> bool {
        self.terminal.rows >= ROOM_FOR_BARS
    }

    fn width(&self) -> usize {
        self.terminal.cols - 1
    }

    fn bar(&self, text: &str, style: anstyle::Style) -> Vec<String> {
        self.look.text(&pad(text, self.width()), style, self.width()).rows
    }

    fn session_rows(&mut self, all: Canvas, scene: &Scene, context: &Context) -> Vec<String> {
        let mut message_rows = self.message_rows();
        let mut canvas = Canvas { height: all.height - message_rows - usize::from(self.has_bars()), ..all };
        // A long answer may cover the messages too.
        if self.overlay.len() > canvas.height {
            canvas.height += std::mem::take(&mut message_rows);
        }
        let mut rows = self.middle(canvas, scene, context).rows;
        let latest = self.messages.iter().skip(self.messages.len().saturating_sub(message_rows));
        for line in latest.map(|line| line.text.as_str()).chain(std::iter::repeat("")).take(message_rows) {
            rows.extend(canvas.line(line, PLAIN).rows);
        }
        if self.has_bars() {
            let is_covered = self.finale.is_some() || !self.overlay.is_empty();
            let keys = bars::keys(scene, context, self.terminal.keys, self.finale.is_some(), is_covered);
            rows.extend(self.bar(&format!(" {keys}"), PLAIN.invert()));
        }
        rows
    }

    fn middle(&mut self, canvas: Canvas, scene: &Scene, context: &Context) -> Block {
        if !self.overlay.is_empty() {
            return canvas.page(&self.overlay);
        }
        let keys = self.terminal.keys;
        if let (None, Some(overview)) = (&self.finale, &scene.overview) {
            return self
                .menu
                .draw(canvas, scene, overview, context.id(), keys)
                .centred(canvas.width, canvas.height);
        }
        let has_cursor = keys && context.playing.is_some_and(|shape| !shape.kind.moves_by_direction());
        let cursor = if has_cursor { Some(self.cursor.1) } else { None };
        canvas.scene(self.finale.as_ref().unwrap_or(scene), cursor, &mut self.grid)
    }

    /// Draws a wall, which has the ways to join where a person has the keys.
    fn wall_rows(
        &mut self,
        all: Canvas,
        scene: &Scene,
        directions: &Directions,
        context: &Context,
    ) -> Vec<String> {
        let ways = wall_words::ways_to_join(directions, context.room_to_enter());
        let mut below = Vec::new();
        if self.has_bars() {
            below.extend(self.wall_news(all, scene, context));
            for line in bars::joining(&ways, all.width - 1).iter().take(2) {
                below.extend(self.bar(&format!(" {line}"), PLAIN.invert()));
            }
        }
        let canvas = Canvas { height: all.height - below.len(), ..all };
        let middle = match scene.wall.as_ref().and_then(|wall| Some((wall, wall.frame.as_ref()?))) {
            Some((wall, frame)) => canvas.projector(wall, frame, &ways, &mut self.grid),
            None if scene.place == Place::Lobby => canvas.notice(wall_words::ROOM_CLOSED),
            None => canvas.scene(scene, None, &mut self.grid),
        };
        [middle.rows, below].concat()
    }

    /// Draws the most pressing of an announcement, the pause, the answer to a line and the class's progress.
    fn wall_news(&mut self, canvas: Canvas, scene: &Scene, context: &Context) -> Vec<String> {
        let frame = scene.wall.as_ref().and_then(|wall| wall.frame.as_ref());
        let is_a_demonstration =
            frame.is_some_and(|frame| matches!(frame.projection, Projection::Teacher(_)));
        self.announcement.take_if(|(_, since)| context.now.real >= *since + ANNOUNCEMENT_ON_WALL);
        let mut page = Page::new(canvas.width - 1);
        if let Some((announcement, _)) = &self.announcement {
            page.text(announcement);
        } else if context.now.paused && !is_a_demonstration {
            page.text(wall_words::PAUSED);
        }
        if !page.lines.is_empty() {
            let style = self.look.on(Hue::Black, Hue::Amber).bold();
            return page.lines.iter().take(3).flat_map(|line| self.bar(&format!(" {line}"), style)).collect();
        }
        let class =
            frame.filter(|frame| frame.projection == Projection::All).and_then(|frame| frame.class.as_ref());
        let news = match self.messages.back() {
            Some(answer) => answer.text.clone(),
            None if frame.is_some_and(|frame| frame.are_bots_paused) => "The bots are paused.".into(),
            None => class.map(wall_words::assignment).unwrap_or_default(),
        };
        canvas.line(&format!(" {news}"), BOLD).rows
    }

    fn prompt(&self, typed: &str, context: &Context) -> String {
        let width = self.width();
        let label = self.look.text(context.asked_secret.map_or("> ", |secret| secret.prompt()), BOLD, width);
        // A terminal that edits the line by itself shows it too.
        let typed = if self.terminal.keys { typed } else { "" };
        let echo = echo_of(typed, context.asked_secret.is_some());
        let shown = bars::end_that_fits(&echo, width.saturating_sub(label.width + 1));
        [label.rows, self.look.text(shown, PLAIN, width).rows].concat().concat()
    }
}

/// Returns the time at which a clock on the screen next shows another second, or a wall may turn its page.
fn next_clock_change(scene: &Scene, now: Now) -> Option<Time> {
    let mut games = scene.own.iter().chain(&scene.boards).filter(|_| scene.place != Place::Wall);
    if let Some(game) = games.find(|game| !game.is_over() && !now.is_stopped(game.clock)) {
        let into_the_second = Duration::from_nanos(game.elapsed(now).subsec_nanos().into());
        return Some(now.real + Duration::from_secs(1) - into_the_second);
    }
    let is_timed = scene.race.as_ref().is_some_and(|race| race.head.seconds_left(now).is_some());
    if is_timed || scene.directions.is_some() { Some(now.real + Duration::from_secs(1)) } else { None }
}
