//! The flags of `puzzlehall bot`.

use std::{ffi::OsString, path::PathBuf};

use crate::{
    bot::{
        client::Mode,
        strategy::{Speed, Strategy},
    },
    cli::submissions::BuildOptions,
};

#[derive(clap::Args, Clone)]
pub struct Arguments {
    /// The hall to join [default: PUZZLEHALL_CONNECT, or localhost:2323]
    #[arg(long, value_name = "HOST:PORT")]
    pub connect: Option<String>,
    /// random, greedy, solver, or a search such as bfs or astar-manhattan
    #[arg(long, value_name = "KIND", default_value = "random")]
    pub strategy: Strategy,
    /// Moves, or boards searched, a second [default: 2, but in a race slower, or for a program as fast as the race allows]
    #[arg(long, value_name = "N|max")]
    pub speed: Option<Speed>,
    /// How many bots connect
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..=100_000))]
    pub count: u32,
    /// How many games or races each plays
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u64).range(1..))]
    pub games: u64,
    /// Give up after this many moves. With this, a dead end is played too
    #[arg(long, value_name = "N")]
    pub max_moves: Option<u64>,
    /// The bot's name. Several bots get -1, -2 and so on after it
    #[arg(long)]
    pub name: Option<String>,
    /// Wait for a race, join it, and stay for every round
    #[arg(long, conflicts_with = "puzzle")]
    pub race: bool,
    /// Join the race with this number, and stay for every round
    #[arg(long, value_name = "N", conflicts_with_all = ["puzzle", "games"])]
    pub race_id: Option<u64>,
    /// Stay in the lobby as an opponent until Ctrl-C: accept challenges, and run in the races that add it
    #[arg(long, conflicts_with_all = ["puzzle", "race", "race_id", "games"])]
    pub wait: bool,
    /// Print each game's last GAME as JSON
    #[arg(long)]
    pub json: bool,
    /// Let the program after -- choose the moves: it reads boards and prints moves
    #[arg(long, conflicts_with = "strategy")]
    pub stdio: bool,
    /// Enter a whole class's bots under their authors' names: a course system's zip, or a folder
    #[arg(long, value_name = "ZIP|DIR", conflicts_with_all = ["count", "name", "strategy"])]
    pub each: Option<PathBuf>,
    #[command(flatten)]
    pub build_options: BuildOptions,
    /// What to play, such as: slide easy [default: what the teacher has assigned, or lights 6]
    pub puzzle: Vec<String>,
    /// The program that --stdio runs, and its arguments. With --each it is confined, and {} stands for a submission's path
    #[arg(last = true)]
    pub program: Vec<OsString>,
}

impl Arguments {
    pub fn mode(&self) -> Mode {
        if self.wait {
            Mode::Wait
        } else if self.race || self.race_id.is_some() {
            Mode::Race(self.race_id)
        } else {
            Mode::Play
        }
    }

    /// Gives the speed that was asked for, or else one that suits the bot's opponents.
    pub fn chosen_speed(&self) -> Speed {
        self.speed.unwrap_or(match (self.mode(), self.stdio) {
            (Mode::Race(_), true) => Speed::Max,
            (Mode::Race(_) | Mode::Wait, false) => self.strategy.race_speed(),
            (Mode::Wait, true) | (Mode::Play, _) => Speed::DEFAULT,
        })
    }
}
