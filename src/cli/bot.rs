//! `puzzlehall bot`.

use std::process::ExitCode;

use anyhow::{Context, Result, anyhow};
use futures::{StreamExt, stream::FuturesUnordered};

use crate::{
    client::{
        Client,
        bot::{Bot, Habits},
    },
    config::DEFAULT_PORT,
    hall::Name,
    protocol::Game,
    puzzle::{Request, Shape},
    strategy::{Speed, Strategy},
    text,
};

#[derive(clap::Args, Clone)]
pub struct Arguments {
    /// The hall to join [default: PUZZLEHALL_CONNECT, or localhost:2323]
    #[arg(long, value_name = "HOST:PORT")]
    connect: Option<String>,
    /// random, greedy, solver, or a search such as bfs or astar-manhattan
    #[arg(long, value_name = "KIND", default_value = "random")]
    strategy: Strategy,
    /// Moves, or boards searched, a second [default: 2, and slower in a race]
    #[arg(long, value_name = "N|max")]
    speed: Option<Speed>,
    /// How many bots connect
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..=100_000))]
    count: u32,
    /// How many games each plays
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u64).range(1..))]
    games: u64,
    /// Give up after this many moves. With this, a dead end is played too
    #[arg(long, value_name = "N")]
    max_moves: Option<u64>,
    /// The bot's name. Several bots get -1, -2 and so on after it
    #[arg(long)]
    name: Option<String>,
    /// Wait for a race and join it
    #[arg(long, conflicts_with = "puzzle")]
    race: bool,
    /// Print each game's last GAME as JSON
    #[arg(long)]
    json: bool,
    /// What to play, such as: slide easy [default: what the teacher has assigned, or lights 6]
    puzzle: Vec<String>,
}

pub async fn run(arguments: Arguments) -> Result<ExitCode> {
    let puzzle = text::clean(&arguments.puzzle.join(" "));
    let request = Request::parse(&puzzle, Shape::LIGHTS)?;
    if !puzzle.is_empty() {
        arguments.strategy.on(request.shape.kind).map_err(anyhow::Error::msg)?;
    }
    arguments
        .name
        .as_deref()
        .map(Name::parse)
        .transpose()
        .map_err(|refusal| anyhow!("--name: {}", refusal.message))?;
    let address = arguments.connect.clone().or_else(|| std::env::var("PUZZLEHALL_CONNECT").ok());
    let address = with_port(address.as_deref().unwrap_or(""))?;
    let usual_speed = if arguments.race { arguments.strategy.race_speed() } else { Speed::DEFAULT };
    let habits = Habits {
        strategy: arguments.strategy,
        speed: arguments.speed.unwrap_or(usual_speed),
        max_moves: arguments.max_moves,
        puzzle,
        race: arguments.race,
    };
    _ = rlimit::increase_nofile_limit(u64::from(arguments.count) + 64);

    let bot = |number| tokio::spawn(run_one(arguments.clone(), address.clone(), habits.clone(), number));
    let mut bots: FuturesUnordered<_> = (1..=arguments.count).map(bot).collect();
    let (mut all_solved, mut last_problem) = (true, String::new());
    while let Some(finished) = bots.next().await {
        all_solved &= finished?.unwrap_or_else(|error| {
            // Three hundred bots need not each say that the server has gone.
            let problem = format!("{error:#}");
            if std::mem::replace(&mut last_problem, problem.clone()) != problem {
                super::complain(&problem);
            }
            false
        });
    }
    Ok(if all_solved { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn with_port(address: &str) -> Result<String> {
    let address = text::clean(address).replace(' ', ":");
    match address.rsplit_once(':') {
        _ if address.is_empty() => Ok(format!("localhost:{DEFAULT_PORT}")),
        None if address.parse::<u16>().is_ok() => Ok(format!("localhost:{address}")),
        None => Ok(format!("{address}:{DEFAULT_PORT}")),
        Some((_, port)) if port.parse::<u16>().is_ok() => Ok(address),
        Some(_) => {
            Err(anyhow!("{} is no HOST:PORT, such as localhost:{DEFAULT_PORT}", text::quote(&address)))
        }
    }
}

/// Whether every game was solved.
async fn run_one(arguments: Arguments, address: String, habits: Habits, number: u32) -> Result<bool> {
    let client =
        Client::connect_as_bot(&address).await.with_context(|| format!("cannot join a hall at {address}"))?;
    let mut bot = Bot::new(client, habits);
    if let Some(name) = &arguments.name {
        let suffix = if arguments.count > 1 { format!("-{number}") } else { String::new() };
        let stem: String = text::clean(name).chars().take(20 - suffix.len()).collect();
        if let Err(error) = bot.patiently(&format!("name {stem}{suffix}")).await {
            super::complain(&format!("playing as {}: {error}", bot.client.name()));
        }
    }
    let mut all_solved = true;
    for _ in 0..arguments.games {
        let mut game = bot.begin().await?;
        let played = bot.play(&mut game).await;
        all_solved &= game.status == "solved";
        super::print_line(&if arguments.json {
            serde_json::to_string(&game)?
        } else {
            text::clean(&report(&game))
        })?;
        played?;
    }
    _ = bot.client.command("quit").await;
    Ok(all_solved)
}

fn report(game: &Game) -> String {
    let (player, start, moves) = (&game.player, &game.start, text::count(game.moves, "move"));
    let par = game.par.map(|par| format!(" (par {par})")).unwrap_or_default();
    if !game.solvable {
        let reason = game.dead_end.as_deref().unwrap_or_default();
        format!("{player} stopped after {moves}: {start} is a dead end. {reason}")
    } else if game.status == "solved" {
        format!("{player} solved {start} in {moves}{par}, {:.2} s", game.seconds)
    } else {
        format!("{player} did not solve {start} in {moves}{par}")
    }
}
