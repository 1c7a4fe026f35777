//! The bots that one command enters: their programs and their names.

use std::collections::HashMap;

use anyhow::{Result, bail};

use super::Arguments;
use crate::{
    bot::client::Bot,
    cli::complain,
    commands::hall_name::bot_name,
    hall::MAX_NAME_CHARS,
    marking::run::Program,
    protocol::{ErrorCode, client::ClientError},
    text,
};

/// How many numbered forms of an author's name are tried before the bot keeps the name that the hall gave it.
const MAX_NUMBERINGS: usize = 50;

/// The name that a bot asks for.
#[derive(Clone)]
pub enum Naming {
    Unnamed,
    Chosen(String),
    /// The author's name, and the first number to try after it.
    Author(String, usize),
}

type Entry = (Naming, Option<Program>);

pub async fn entries(arguments: &Arguments) -> Result<Vec<Entry>> {
    let Some(path) = &arguments.each else { return identical_entries(arguments) };
    let (class, builder) = arguments.build_options.class(path, &arguments.program).await?;
    let mut programs = Vec::new();
    for submission in class {
        match builder.bot(&submission).await {
            Ok(runnable) => programs.push((submission.author.name, runnable.program)),
            Err(error) => complain(&format!("{} stays out: {error:#}", submission.author.name)),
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

pub async fn take_name(bot: &mut Bot, naming: &Naming) -> Result<(), ClientError> {
    let (author, mut number) = match naming {
        Naming::Unnamed => return Ok(()),
        Naming::Chosen(name) => return bot.patiently(&format!("name {name}")).await.map(drop),
        Naming::Author(author, number) => (author, *number),
    };
    let last = number + MAX_NUMBERINGS;
    loop {
        match bot.patiently(&format!("name {}", bot_name(author, number))).await {
            Err(ClientError::Refused(failure)) if failure.code == ErrorCode::NameTaken && number < last => {
                number += 1
            }
            named => return named.map(drop),
        }
    }
}
