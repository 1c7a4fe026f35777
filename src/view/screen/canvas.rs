//! The middle of the live screen: the lobby, one board, several, a race or the wall.

use std::sync::Arc;

use super::{
    block::{BOLD, Block, Hue, Look, PLAIN},
    boards::Scale,
    digits,
};
use crate::{
    game::{Now, PlayerId, Snapshot},
    hall::{Overview, RaceView, Scene, Standing},
    session::{Phase, Place, Switch},
    text::{self, Page},
    view::{plain, race_words, searches},
};

pub const PICTURE_WIDTH: usize = 32;

const PANEL_WIDTH: usize = 32;
const NARROWEST_GAME: usize = 19;
const SMALLEST_CARD: usize = 15;

/// A space to draw in.
#[derive(Clone, Copy)]
pub struct Canvas {
    pub look: Look,
    pub width: usize,
    pub height: usize,
    pub now: Now,
}

impl Canvas {
    /// `places` remembers whose board is where on the wall.
    pub fn scene(self, scene: &Scene, cursor: Option<usize>, places: &mut Vec<Option<PlayerId>>) -> Block {
        let boards: Vec<&Arc<Snapshot>> = scene.own.iter().chain(&scene.boards).collect();
        let main = |canvas: Self, places| match (scene.place, &boards[..]) {
            (Place::Wall, _) => canvas.wall(&scene.boards, places),
            (_, []) => canvas.notice("Waiting for a game to start."),
            _ => canvas.games(&boards, cursor, scene.race.as_ref()),
        };
        let block = match (&scene.race, &scene.overview) {
            _ if scene.place == Place::Outside => self.notice(Switch::Door.explain(false).whole()),
            (_, Some(overview)) => self.lobby(overview),
            (Some(race), _) if race.head.phase == Phase::Countdown => self.countdown(race),
            (Some(race), _) if boards.is_empty() => self.standings(race, self.width.min(60)),
            (Some(race), _) if !race.head.kind.is_side_by_side() && self.width >= 2 * PANEL_WIDTH => {
                let left = Self { width: self.width - PANEL_WIDTH - 1, ..self };
                let panel = self.standings(race, PANEL_WIDTH).centred(PANEL_WIDTH + 1, self.height);
                Block::beside(vec![main(left, places).centred(left.width, self.height), panel])
            }
            _ => main(self, places),
        };
        block.centred(self.width, self.height)
    }

    pub fn line(self, text: &str, style: anstyle::Style) -> Block {
        self.look.text(text, style, self.width)
    }

    pub fn page(self, lines: &[String]) -> Block {
        let mut rows: Vec<Block> =
            lines.iter().take(self.height).map(|line| self.line(line, PLAIN)).collect();
        if let Some(last) = rows.last_mut()
            && lines.len() > self.height
        {
            *last = self.line("... To see it all, type plain and ask again.", BOLD);
        }
        Block::list(rows).centred(self.width, self.height)
    }

    fn notice(self, text: &str) -> Block {
        let mut page = Page::new(self.width);
        page.text(text);
        self.page(&page.lines)
    }

    fn lobby(self, overview: &Overview) -> Block {
        let choice = |key, what| {
            Block::beside(vec![
                self.line(key, self.look.on(Hue::Black, Hue::Amber)),
                self.look.text(what, BOLD, self.width - 3),
            ])
        };
        let mut page = Page::new(self.width);
        page.assigned(overview);
        let mut rows: Vec<Block> =
            page.lines.iter().map(|line| self.line(line, self.look.on(Hue::Black, Hue::Amber))).collect();
        if !rows.is_empty() {
            rows.push(Block::space(0, 1));
        }
        rows.extend([
            choice(" 1 ", " Lights-On"),
            choice(" 2 ", " 8-puzzle"),
            Block::space(self.width.min(64), 1),
        ]);
        let mut page = Page::new(self.width);
        page.invitations(overview);
        rows.extend(page.lines.iter().map(|line| self.line(line, BOLD)));
        let mut page = Page::new(self.width);
        page.line(format!(
            "{} here. {}",
            overview.people,
            if overview.games.is_empty() { "Nobody is playing." } else { "Playing now:" }
        ));
        let row = |game: &Arc<Snapshot>| {
            vec![
                game.id.to_string(),
                game.mover.to_string(),
                game.board.shape().to_string(),
                plain::effort(game),
            ]
        };
        page.table(&overview.games.iter().map(row).collect::<Vec<_>>());
        rows.extend(page.lines.iter().map(|line| self.line(line, PLAIN)));
        // The menu keeps its place as the list below it grows.
        rows.resize(rows.len().max(self.height.min(14)), Block::space(0, 1));
        Block::list(rows)
    }

    /// Draws games side by side, and in two rows if they are many.
    fn games(self, games: &[&Arc<Snapshot>], cursor: Option<usize>, race: Option<&RaceView>) -> Block {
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

    fn countdown(self, race: &RaceView) -> Block {
        let seconds = race.head.seconds_left(self.now).unwrap_or(0).max(1);
        let digit = digits::large(seconds, self.look)
            .iter()
            .map(|row| self.line(row, self.look.ink(Hue::Amber)))
            .collect();
        Block::stack(vec![
            self.line(&format!("{} starts in {seconds}", race_words::race_title(&race.head)), BOLD),
            Block::space(0, 1),
            Block::list(digit),
        ])
    }

    fn standings(self, race: &RaceView, width: usize) -> Block {
        let head = &race.head;
        let panel = Self { width, ..self };
        let state = match (head.phase, head.seconds_left(self.now)) {
            (Phase::Open, _) => format!(
                "{}, waiting for {} to start",
                text::count(head.racers() as u64, "racer"),
                head.host.name()
            ),
            (_, Some(left)) => {
                format!("{} of {} done, {} left", head.solved, head.racers(), text::clock(left))
            }
            (_, None) if head.is_contest() => format!("Final standings after {} rounds", head.rounds),
            (_, None) => format!("Finished: {} of {} solved it", head.solved, head.racers()),
        };
        let is_summing_up = head.is_contest() && head.phase == Phase::Finished;
        let par = head.par.filter(|_| !is_summing_up).map(|par| format!(", par {par}")).unwrap_or_default();
        let mut rows = vec![
            panel.line(&format!("{}: {}{par}", race_words::race_title(head), head.shape), BOLD),
            panel.line(&state, PLAIN),
            Block::space(width, 1),
        ];
        let row = |standing: &Standing| {
            let own = race.own.as_ref().is_some_and(|own| own.player.id == standing.player.id);
            let style = if own { BOLD } else { PLAIN };
            let result = match (standing.status, standing.time) {
                (None, _) if head.round == 1 => "ready".into(),
                _ if width > PANEL_WIDTH => {
                    format!("{}, {}", text::count(standing.moves, "move"), race_words::stage(standing, head))
                }
                _ if standing.has_crashed && standing.solved == 0 => "crashed".into(),
                _ if head.is_contest() => format!("{} solved", standing.solved),
                (_, Some(time)) => format!("{} {:>5}", standing.moves, text::clock(time.as_secs())),
                _ => format!("{} {:>4}%", standing.moves, standing.progress),
            };
            let result = self.look.text(&format!(" {result}"), style, width * 2 / 3);
            let name = format!("{}{:>2} {}", if own { ">" } else { " " }, standing.place, standing.player);
            Block::beside(vec![
                self.look.text(&name, style, width - result.width).widened(width - result.width),
                result,
            ])
        };
        rows.extend(race.standings(self.height.saturating_sub(4)).map(row));
        Block::list(rows)
    }

    /// A board keeps its place for as long as its player is on the wall.
    fn wall(self, games: &[Arc<Snapshot>], places: &mut Vec<Option<PlayerId>>) -> Block {
        if games.is_empty() {
            return self.notice("Nobody is playing yet.");
        }
        let game_of = |seat: PlayerId| games.iter().find(|game| game.mover.id == seat);
        for place in places.iter_mut() {
            place.take_if(|seat| game_of(*seat).is_none());
        }
        let used = places.iter().rposition(Option::is_some).map_or(0, |last| last + 1);
        let (cols, rows) = self.grid(games, used.max(games.len()));
        places.resize(cols * rows, None);
        for game in games {
            if !places.contains(&Some(game.mover.id))
                && let Some(free) = places.iter_mut().find(|place| place.is_none())
            {
                *free = Some(game.mover.id);
            }
        }
        let card = Self { width: self.width / cols, height: self.height / rows, ..self };
        let draw = |place: &Option<PlayerId>| {
            place
                .and_then(game_of)
                .map(|game| card.wall_card(game))
                .unwrap_or_default()
                .centred(card.width, card.height)
        };
        Block::list(places.chunks(cols).map(|row| Block::beside(row.iter().map(draw).collect())).collect())
    }

    /// The grid grows in a few large steps, so that an arrival seldom moves anyone.
    fn grid(self, games: &[Arc<Snapshot>], wanted: usize) -> (usize, usize) {
        let compact: Vec<Scale> =
            games.iter().map(|game| Scale::fitting(game.board.shape(), SMALLEST_CARD, 0)).collect();
        // One outsized board must not make every card large.
        let typical = |measure: fn(&Scale) -> usize| {
            let mut sizes: Vec<usize> = compact.iter().map(measure).collect();
            sizes.sort_unstable();
            sizes[sizes.len() * 3 / 4]
        };
        let most_cols = (self.width / (typical(|scale| scale.width).max(SMALLEST_CARD - 1) + 1)).max(1);
        let most_rows = (self.height / (typical(|scale| scale.height).max(3) + 2)).max(1);
        let steps = [(3, 1), (3, 2), (5, 3), (8, 5)]
            .map(|(cols, rows): (usize, usize)| (cols.min(most_cols), rows.min(most_rows)));
        steps.into_iter().find(|(cols, rows)| cols * rows >= wanted).unwrap_or((most_cols, most_rows))
    }
}
