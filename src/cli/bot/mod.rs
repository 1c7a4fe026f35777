//! `puzzlehall bot`.

mod arguments;
mod entrant;
mod entries;
mod waiting;

use std::{
    io::{self, Write},
    process::ExitCode,
    time::Duration,
};

use anyhow::{Result, anyhow, bail};
use tokio::{task::JoinSet, time::timeout};
use tokio_util::sync::CancellationToken;

pub use self::arguments::Arguments;
use self::entrant::Entrant;
use crate::{
    bot::client::{BotOptions, Mode},
    hall::Name,
    puzzle::{Request, Shape},
    server::config::DEFAULT_PORT,
    text,
};

/// At most this many bots of one command print their progress, since more would bury the warnings.
const BOTS_THAT_SPEAK: usize = 50;
/// Waiting bots get this long to quit after Ctrl-C.
const STOP_TIME: Duration = Duration::from_secs(2);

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
    let interrupted = super::interrupted()?;
    tokio::pin!(interrupted);
    let entries = tokio::select! {
        entries = entries::entries(&arguments) => entries?,
        () = &mut interrupted => return Ok(ExitCode::FAILURE),
    };
    // A program needs a terminal and two pipes besides its connection.
    _ = rlimit::increase_nofile_limit(entries.len() as u64 * if arguments.stdio { 8 } else { 1 } + 64);

    let mut bots = JoinSet::new();
    let stop = CancellationToken::new();
    let Arguments { strategy, max_moves, games, json, .. } = arguments;
    let (mode, speed) = (arguments.mode(), arguments.chosen_speed());
    if entries.len() > BOTS_THAT_SPEAK {
        say(&format!("Of these {} bots, the first {BOTS_THAT_SPEAK} say what they do.", entries.len()));
    }
    for (index, (naming, program)) in entries.into_iter().enumerate() {
        let say: fn(&str) = if index < BOTS_THAT_SPEAK { say } else { |_| () };
        let options = BotOptions { strategy, speed, max_moves, puzzle: puzzle.clone(), mode, say };
        let (address, stop) = (address.clone(), stop.clone());
        bots.spawn(async move {
            let entrant = Entrant::connect(address, options, naming, program, json).await?;
            match mode {
                Mode::Wait => waiting::wait_until_stopped(entrant, stop).await,
                Mode::Play | Mode::Race(_) => entrant.play_and_quit(games).await,
            }
        });
    }
    let has_succeeded = tokio::select! {
        has_succeeded = wait_for(&mut bots) => has_succeeded?,
        () = interrupted => {
            stop.cancel();
            mode == Mode::Wait && matches!(timeout(STOP_TIME, wait_for(&mut bots)).await, Ok(Ok(true)))
        }
    };
    // Dropping the bots' tasks also stops their programs.
    bots.shutdown().await;
    Ok(if has_succeeded { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// Writes to standard error, since standard output has only the games, which a program may be reading.
fn say(line: &str) {
    _ = writeln!(io::stderr(), "{}", text::clean(line));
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
