//! A bot that stays in the lobby as an opponent, through lost connections and restarts.

use std::time::Duration;

use anyhow::{Result, bail};
use tokio::time::{sleep, timeout};
use tokio_util::sync::CancellationToken;

use super::entrant::Entrant;
use crate::{
    cli::complain,
    protocol::client::{Client, ClientError},
    text,
};

const RECONNECT_DELAY: Duration = Duration::from_secs(1);
const GOODBYE_TIME: Duration = Duration::from_secs(1);

/// Serves until `stop`, and then quits, which frees the bot's name for the next run.
pub async fn wait_until_stopped(mut entrant: Entrant, stop: CancellationToken) -> Result<bool> {
    if let Some(failed) = stop.run_until_cancelled(serve(&mut entrant)).await {
        return failed;
    }
    _ = timeout(GOODBYE_TIME, entrant.bot.client.command("quit")).await;
    Ok(true)
}

async fn serve(entrant: &mut Entrant) -> Result<bool> {
    loop {
        let name = entrant.bot.client.name();
        entrant
            .bot
            .say(&format!("is in the lobby of {}. In the hall, type: challenge {name}", entrant.address));
        let error = play_while_connected(entrant).await?;
        // Coming back would undo what the teacher or another connection has done on purpose.
        if matches!(entrant.bot.client.farewell.as_deref(), Some("kicked" | "resumed")) {
            bail!("{}: {error}", entrant.bot.client.name());
        }
        entrant
            .bot
            .say(&format!("has lost the connection, and keeps trying to come back. The cause: {error}"));
        loop {
            sleep(RECONNECT_DELAY).await;
            if reconnect(entrant).await.is_ok() {
                break;
            }
        }
    }
}

/// Plays whatever comes, and returns what has ended the connection. A board that it cannot play is given up.
async fn play_while_connected(entrant: &mut Entrant) -> Result<ClientError> {
    loop {
        let game = match entrant.next_game().await {
            Ok(game) => game,
            Err(error) => return Ok(error),
        };
        let Err(error) = entrant.play_rounds(game).await else { continue };
        let error: ClientError = error.downcast()?;
        if entrant.bot.client.command("leave").await.is_err() {
            return Ok(error);
        }
        complain(&text::clean(&format!("{} gave up: {error}", entrant.bot.client.name())));
    }
}

/// Comes back as the same member if the hall has kept it, and otherwise as a new one of the same name.
async fn reconnect(entrant: &mut Entrant) -> Result<(), ClientError> {
    let resume = format!("resume {}", entrant.bot.client.token());
    let mut client = Client::connect_as_bot(&entrant.address).await?;
    match client.command(&resume).await {
        Ok(_) | Err(ClientError::Refused(_)) => {}
        Err(error) => return Err(error),
    }
    entrant.bot.client = client;
    // Even a member that was kept may have lost its name to a crash.
    entrant.take_name().await;
    Ok(())
}
