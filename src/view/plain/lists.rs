//! Help, and every kind of list in plain text.

use super::Page;
use crate::{
    commands::{Help, Listed, ListedAssignment, ListedRoom, Listing},
    game::{GameState, Now, Status},
    hall::{WallView, Whereabouts},
    session::{Place, Switch, Switches},
    text,
};

const WALL_ROWS: usize = 15;
const HISTORY_ROWS: usize = 20;

fn size_and_difficulty(game: &GameState) -> String {
    let shape = game.start.shape();
    format!("{shape}, {}", shape.difficulty_of(game.par.unwrap_or(0)).name())
}

/// Names the group of the top list that a game is ranked in, for JSON clients.
pub fn top_group(game: &GameState) -> String {
    format!("{}{}", size_and_difficulty(game), if game.mover.is_bot() { ", bots" } else { "" })
}

pub fn help_text(help: &Help) -> String {
    let mut page = Page::default();
    page.help(help);
    page.lines.join("\n")
}

fn cells<const N: usize>(cells: [&dyn ToString; N]) -> Vec<String> {
    cells.iter().map(|cell| cell.to_string()).collect()
}

impl Page {
    pub fn rooms(&mut self, rooms: &[ListedRoom], own: &str) {
        let row = |room: &ListedRoom| {
            let you = if *room.name == *own { ", with you" } else { "" };
            cells([&room.name, &format!("{} here{you}", room.here)])
        };
        self.table(&rooms.iter().map(row).collect::<Vec<_>>());
        if rooms.len() > 1 {
            self.text("To go to one, type room and its name.");
        }
    }

    pub fn assignments(&mut self, listed: &[ListedAssignment]) {
        let mut rows = Vec::new();
        for ListedAssignment { plan, task, takers } in listed {
            rows.push(match takers {
                Some(takers) => {
                    let title = plan.title.as_deref().unwrap_or("(no title)");
                    let state = if plan.is_open { "open" } else { "closed" };
                    let each = if plan.each { " each" } else { "" };
                    cells([
                        &task.id.0,
                        &title,
                        &state,
                        &format!("{takers} took part"),
                        &format!("{}{each}", plan.words),
                    ])
                }
                None => cells([&task.name, &format!("{} of {} done", task.done, task.boards)]),
            });
        }
        self.table(&rows);
        self.text(match listed.first() {
            None => "There is no assignment to list.",
            Some(first) if first.takers.is_some() => {
                "help assignments tells how to open, close, title and delete one."
            }
            Some(_) => "To work on one, type play and its title.",
        });
    }

    pub fn help(&mut self, help: &Help) {
        self.text(&help.before);
        self.table(&help.rows.iter().map(|(left, right)| cells([left, right])).collect::<Vec<_>>());
        self.text(&help.after);
    }

    pub(super) fn more(&mut self, shown: usize, total: usize) {
        if total > shown {
            self.line(format!("  ... and {} more", text::grouped((total - shown) as u64)));
        }
    }

    pub fn players(&mut self, players: &[Listed], total: usize) {
        let group_of = |entry: &Listed| match (entry.details, entry.place) {
            (Some((Whereabouts::Away, _)), _) => "away",
            (_, Place::Wall) => Place::Watching.name(),
            (_, place) => place.name(),
        };
        let not_here = players.iter().filter(|entry| ["away", "outside"].contains(&group_of(entry))).count();
        self.line(if not_here == 0 { format!("{total} here.") } else { format!("{total} in all.") });
        for group in ["lobby", "playing", "waiting", "watching", "outside", "away"] {
            let mut names = Vec::new();
            for entry in players.iter().filter(|entry| group_of(entry) == group) {
                let teacher = if entry.teacher { " (teacher)" } else { "" };
                let muted = if entry.details.is_some_and(|(_, muted)| muted) { " (muted)" } else { "" };
                let follows =
                    entry.watching.as_ref().map(|it| format!(" (follows {})", it.name())).unwrap_or_default();
                names.push(format!("{}{teacher}{muted}{follows}", entry.player));
            }
            if !names.is_empty() {
                self.marked(&format!("  {group:<10}"), &" ".repeat(12), &names.join(", "));
            }
        }
        self.more(players.len(), total);
    }

    pub fn games(&mut self, listing: Listing, games: &[GameState], total: usize, now: Now) {
        let time = |game: &GameState| text::clock(game.elapsed(now).as_secs());
        let par = |game: &GameState| game.par.map_or("-".into(), |par| par.to_string());
        let games = if listing == Listing::History { &games[..games.len().min(HISTORY_ROWS)] } else { games };
        let row = |game: &GameState, rest: Vec<String>| {
            [cells([&game.id, &game.mover, &game.board.shape(), &game.moves]), rest].concat()
        };
        let mut rows = Vec::new();
        match (listing, games) {
            (Listing::Live, []) => self.line("Nobody is playing. Type 1 or 2 in the lobby, or bot."),
            (Listing::Top, []) => {
                self.text("No results yet. Solve a dealt board without help to be the first.")
            }
            (Listing::History, []) => self.line("No games are stored under that name."),
            (Listing::Live, _) => {
                rows.push(cells([&"game", &"player", &"puzzle", &"moves", &"watchers", &"idle"]));
                let idle = |game: &GameState| text::clock(game.idle(now).as_secs());
                rows.extend(games.iter().map(|game| row(game, cells([&game.watchers, &idle(game)]))));
            }
            (Listing::History, _) => {
                rows.push(cells([&"game", &"player", &"puzzle", &"moves", &"par", &"time", &"result"]));
                let result = |game: &GameState| {
                    format!("{}{}", game.status.name(), if game.assisted { ", with help" } else { "" })
                };
                rows.extend(games.iter().map(|game| row(game, vec![par(game), time(game), result(game)])));
            }
            (Listing::Top, _) => return self.top(games),
        }
        self.table(&rows);
        self.more(games.len(), total);
    }

    /// Writes the top list. Each group has its people, and then its best bot to measure up to.
    fn top(&mut self, games: &[GameState]) {
        let mut headings: Vec<String> = Vec::new();
        for heading in games.iter().map(size_and_difficulty) {
            if !headings.contains(&heading) {
                headings.push(heading);
            }
        }
        let row = |place: String, game: &GameState| {
            let score = format!("{} (par {})", text::count(game.moves, "move"), game.par.unwrap_or(0));
            cells([
                &place,
                &game.mover,
                &score,
                &text::clock(game.duration().as_secs()),
                &format!("game {}", game.id),
            ])
        };
        for heading in headings {
            let (bots, people): (Vec<_>, Vec<_>) = games
                .iter()
                .filter(|game| size_and_difficulty(game) == heading)
                .partition(|game| game.mover.is_bot());
            let mut rows: Vec<_> =
                (1..).zip(people).map(|(place, game)| row(format!("{place}."), game)).collect();
            rows.extend(bots.first().map(|bot| row(String::new(), bot)));
            self.line(format!("{heading}:"));
            self.table(&rows);
        }
    }

    pub fn wall(&mut self, wall: &WallView) {
        self.line(format!("{} in play.", text::count(wall.total as u64, "game")));
        let row = |game: &GameState| {
            let code = game.board.to_string();
            let board = if code.len() <= 26 { code } else { game.board.shape().to_string() };
            let state = match game.status {
                Status::Playing => board,
                Status::Abandoned if game.cutoff.is_some() => "unfinished".into(),
                Status::Solved | Status::Abandoned => game.status.name().into(),
            };
            cells([&game.id, &game.mover, &super::effort(game), &state])
        };
        self.table(&wall.boards.iter().take(WALL_ROWS).map(|game| row(game)).collect::<Vec<_>>());
        let in_play = wall.boards.iter().take(WALL_ROWS).filter(|game| !game.is_over()).count();
        self.more(in_play, wall.total);
    }

    pub fn switches(&mut self, switches: Switches) {
        let states = Switch::ALL
            .map(|switch| format!("{} {}", switch.name(), if switches.is_on(switch) { "on" } else { "OFF" }));
        self.text(&states.join(", "));
    }
}
