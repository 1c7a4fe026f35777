//! `puzzlehall bot`.

use std::{collections::HashMap, ffi::OsString, path::PathBuf, process::ExitCode};

use anyhow::{Context, Result, anyhow, bail};
use tokio::task::JoinSet;

use super::submissions::BuildOptions;
use crate::{
    bot::{
        client::{Bot, BotOptions},
        strategy::{Speed, Strategy},
    },
    commands::hall_name::bot_name,
    hall::{MAX_NAME_CHARS, Name},
    marking::{contest::Contestant, run::Program},
    protocol::{
        ErrorCode, Game, Race,
        client::{Client, ClientError},
    },
    puzzle::{Request, Shape},
    server::config::DEFAULT_PORT,
    text,
};

/// How many numbered forms of an author's name are tried before the bot keeps the name that the hall gave it.
const MAX_NUMBERINGS: usize = 50;

#[derive(clap::Args, Clone)]
pub struct Arguments {
    /// The hall to join [default: PUZZLEHALL_CONNECT, or localhost:2323]
    #[arg(long, value_name = "HOST:PORT")]
    connect: Option<String>,
    /// random, greedy, solver, or a search such as bfs or astar-manhattan
    #[arg(long, value_name = "KIND", default_value = "random")]
    strategy: Strategy,
    /// Moves, or boards searched, a second [default: 2, but in a race slower, or for a program as fast as the race allows]
    #[arg(long, value_name = "N|max")]
    speed: Option<Speed>,
    /// How many bots connect
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..=100_000))]
    count: u32,
    /// How many games or races each plays
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u64).range(1..))]
    games: u64,
    /// Give up after this many moves. With this, a dead end is played too
    #[arg(long, value_name = "N")]
    max_moves: Option<u64>,
    /// The bot's name. Several bots get -1, -2 and so on after it
    #[arg(long)]
    name: Option<String>,
    /// Wait for a race, join it, and stay for every round
    #[arg(long, conflicts_with = "puzzle")]
    race: bool,
    /// Print each game's last GAME as JSON
    #[arg(long)]
    json: bool,
    /// Let the program after -- choose the moves: it reads boards and prints moves
    #[arg(long, conflicts_with = "strategy")]
    stdio: bool,
    /// Enter a whole class's bots under their authors' names: a course system's zip, or a folder
    #[arg(long, value_name = "ZIP|DIR", conflicts_with_all = ["count", "name", "strategy"])]
    each: Option<PathBuf>,
    #[command(flatten)]
    build_options: BuildOptions,
    /// What to play, such as: slide easy [default: what the teacher has assigned, or lights 6]
    puzzle: Vec<String>,
    /// With --stdio: the program and its arguments. With --each it is confined, and {} stands for a submission's path
    #[arg(last = true)]
    program: Vec<OsString>,
}

/// What a bot asks to be called.
#[derive(Clone)]
enum Naming {
    Unnamed,
    Chosen(String),
    /// The author's name, and the first number to try after it.
    Author(String, usize),
}

pub async fn run(mut arguments: Arguments) -> Result<ExitCode> {
    if arguments.stdio && arguments.program.is_empty() && arguments.each.is_none() {
        bail!("with --stdio, name a program after --");
    }
    arguments.stdio |= arguments.each.is_some();
    let has_program = !arguments.stdio && !arguments.program.is_empty();
    if has_program {
        arguments.puzzle.extend(arguments.program.drain(..).map(|word| word.to_string_lossy().into()));
    }
    let puzzle = text::clean(&arguments.puzzle.join(" "));
    let request = match Request::parse(&puzzle, Shape::LIGHTS) {
        Err(_) if has_program => bail!("to run a program, put --stdio before the --"),
        request => request?,
    };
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
    let usual_speed = match (arguments.race, arguments.stdio) {
        (true, true) => Speed::Max,
        (true, false) => arguments.strategy.race_speed(),
        (false, _) => Speed::DEFAULT,
    };
    let strategy = arguments.strategy;
    let max_moves = arguments.max_moves;
    let race = arguments.race;
    let speed = arguments.speed.unwrap_or(usual_speed);
    let interrupted = super::interrupted()?;
    tokio::pin!(interrupted);
    let entries = tokio::select! {
        entries = entries(&arguments) => entries?,
        () = &mut interrupted => return Ok(ExitCode::FAILURE),
    };
    // A program needs a terminal and two pipes besides its connection.
    _ = rlimit::increase_nofile_limit(entries.len() as u64 * if arguments.stdio { 8 } else { 1 } + 64);

    let mut bots = JoinSet::new();
    if race && arguments.each.is_some() {
        super::complain(&format!("{} waiting for a race", text::count(entries.len() as u64, "bot")));
    }
    for (naming, program) in entries {
        let options = BotOptions { strategy, speed, max_moves, puzzle: puzzle.clone(), race };
        bots.spawn(run_one(arguments.clone(), address.clone(), options, naming, program));
    }
    let all_solved = tokio::select! {
        all_solved = wait_for(&mut bots) => all_solved?,
        () = interrupted => false,
    };
    // Dropping the bots' tasks also stops their programs.
    bots.shutdown().await;
    Ok(if all_solved { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

type Entry = (Naming, Option<Program>);

async fn entries(arguments: &Arguments) -> Result<Vec<Entry>> {
    let Some(path) = &arguments.each else { return identical_entries(arguments) };
    let (class, builder) = arguments.build_options.class(path, &arguments.program).await?;
    let mut programs = Vec::new();
    for submission in class {
        match builder.bot(&submission).await {
            Ok(runnable) => programs.push((submission.author.name, runnable.program)),
            Err(error) => super::complain(&format!("{} stays out: {error:#}", submission.author.name)),
        }
    }
    if programs.is_empty() {
        bail!("no submission in {} can play", path.display());
    }
    let mut namesakes: HashMap<String, usize> = HashMap::new();
    let mut entries = Vec::new();
    for (author, program) in programs {
        let number = namesakes.entry(text::fold(&bot_name(&author, 1))).or_default();
        *number += 1;
        entries.push((Naming::Author(author, *number), Some(program)));
    }
    Ok(entries)
}

fn identical_entries(arguments: &Arguments) -> Result<Vec<Entry>> {
    let program = if arguments.stdio { Some(Program::new(&arguments.program)?) } else { None };
    let mut entries = Vec::new();
    for number in 1..=arguments.count {
        let suffix = if arguments.count > 1 { format!("-{number}") } else { String::new() };
        let name = |name: &String| {
            text::clean(name).chars().take(MAX_NAME_CHARS - suffix.len()).collect::<String>() + &suffix
        };
        entries.push((
            arguments.name.as_ref().map(name).map_or(Naming::Unnamed, Naming::Chosen),
            program.clone(),
        ));
    }
    Ok(entries)
}

/// Waits for all the bots, and returns whether they solved every game.
async fn wait_for(bots: &mut JoinSet<Result<bool>>) -> Result<bool> {
    let mut all_solved = true;
    let mut last_problem = String::new();
    while let Some(finished) = bots.join_next().await {
        all_solved &= finished?.unwrap_or_else(|error| {
            // Three hundred bots need not each say that the server has gone.
            let problem = format!("{error:#}");
            if std::mem::replace(&mut last_problem, problem.clone()) != problem {
                super::complain(&problem);
            }
            false
        });
    }
    Ok(all_solved)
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

/// Connects one bot and plays its games. Returns whether it solved them all.
async fn run_one(
    arguments: Arguments,
    address: String,
    options: BotOptions,
    naming: Naming,
    program: Option<Program>,
) -> Result<bool> {
    let client =
        Client::connect_as_bot(&address).await.with_context(|| format!("cannot join a hall at {address}"))?;
    let mut bot = Bot::new(client, options);
    if let Err(error) = take_name(&mut bot, naming).await {
        super::complain(&format!("playing as {}: {error}", bot.client.name()));
    }
    let mut all_solved = true;
    let mut contestant = program.map(Contestant::new);
    for _ in 0..arguments.games {
        let mut next = Some(bot.begin(&mut |race| get_ready(&mut contestant, race)).await?);
        while let Some(mut game) = next {
            let played = play(&mut bot, contestant.as_mut(), &mut game).await;
            all_solved &= game.status == "solved";
            super::print_line(&if arguments.json {
                serde_json::to_string(&game)?
            } else {
                text::clean(&report(&game))
            })?;
            if let Some(reason) = played? {
                super::complain(&text::clean(&format!("{} gave up: {reason}", game.player)));
            }
            next = bot.next_round(&game, &mut |race| get_ready(&mut contestant, race)).await?;
        }
    }
    _ = bot.client.command("quit").await;
    Ok(all_solved)
}

fn get_ready(contestant: &mut Option<Contestant>, race: &Race) {
    if let Some(contestant) = contestant {
        contestant.get_ready(race);
    }
}

/// Returns why a program stopped, if it did. `game` is left as it stood at its end, even if the connection is lost.
async fn play(
    bot: &mut Bot,
    contestant: Option<&mut Contestant>,
    game: &mut Game,
) -> Result<Option<String>, ClientError> {
    let played = match contestant {
        Some(contestant) => contestant.play(bot, game).await,
        None => bot.make_moves(game).await.map(|()| None),
    };
    if game.status == "playing" {
        game.status = "abandoned".into();
        game.legal.clear();
        if played.is_ok() {
            bot.give_up(game).await?;
        }
    }
    played
}

async fn take_name(bot: &mut Bot, naming: Naming) -> Result<(), ClientError> {
    let (author, mut number) = match naming {
        Naming::Unnamed => return Ok(()),
        Naming::Chosen(name) => return bot.patiently(&format!("name {name}")).await.map(drop),
        Naming::Author(author, number) => (author, number),
    };
    let last = number + MAX_NUMBERINGS;
    loop {
        match bot.patiently(&format!("name {}", bot_name(&author, number))).await {
            Err(ClientError::Refused(failure)) if failure.code == ErrorCode::NameTaken && number < last => {
                number += 1
            }
            named => return named.map(drop),
        }
    }
}

fn report(game: &Game) -> String {
    let player = &game.player;
    let start = &game.start;
    let moves = text::count(game.moves, "move");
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
