//! How a bot over TCP gets into a race or a duel.

use std::{io, time::Duration};

use tokio::time::{sleep, timeout};

use super::Bot;
use crate::protocol::{Answer, ErrorCode, Game, Message, Race, client::ClientError};

const RACE_POLL_INTERVAL: Duration = Duration::from_millis(250);
/// A waiting bot looks this often even if nothing is pushed, and so notices a connection that has died.
const LOBBY_POLL_INTERVAL: Duration = Duration::from_secs(5);
/// A refusal such as the teacher's pause is tried again after this long.
const REFUSAL_DELAY: Duration = Duration::from_secs(1);

impl Bot {
    /// Waits for a race, or takes the `wanted` one, joins it, and returns the board that it deals.
    pub(super) async fn enter_race(
        &mut self,
        wanted: Option<u64>,
        get_ready: &mut impl FnMut(&Race),
    ) -> Result<Game, ClientError> {
        if let Some(id) = wanted {
            let here = self.join_after_pause(id).await?;
            let called_off = || io::Error::other(format!("race {id} ended before it dealt a board")).into();
            return self.await_board(here, get_ready).await?.ok_or_else(called_off);
        }
        let mut has_said_so = false;
        loop {
            let mut here = self.client.command("look").await?;
            if here.place.as_deref() == Some("watching") {
                here = self.client.command("leave").await?;
            }
            if let Some(new) = here.races.iter().flatten().find(|race| race.id > self.last_race) {
                self.last_race = new.id;
                match self.patiently(&format!("join {}", new.id)).await {
                    Err(ClientError::Refused(_)) => continue,
                    joined => here = joined?,
                }
            }
            if here.race.is_none() {
                if !std::mem::replace(&mut has_said_so, true) {
                    self.say("is waiting for a race. In the hall, type: race");
                }
                sleep(RACE_POLL_INTERVAL).await;
            } else if let Some(game) = self.await_board(here, get_ready).await? {
                return Ok(game);
            } else {
                has_said_so = false;
            }
        }
    }

    async fn join_after_pause(&mut self, id: u64) -> Result<Answer, ClientError> {
        loop {
            let is_paused = self.client.command("look").await?.play_paused.is_some();
            match self.patiently(&format!("join {id}")).await {
                Err(ClientError::Refused(failure)) if is_paused && failure.code == ErrorCode::Forbidden => {
                    sleep(REFUSAL_DELAY).await;
                }
                joined => return joined,
            }
        }
    }

    /// Waits in the lobby, and returns the board of the next duel, or of a race that the bot is added to.
    pub(super) async fn await_opponent(
        &mut self,
        get_ready: &mut impl FnMut(&Race),
    ) -> Result<Game, ClientError> {
        loop {
            // Whatever was pushed before this look is out of date.
            self.client.pushes.clear();
            let Some(mut here) = self.ask_or_wait("wait").await? else { continue };
            if !is_in_a_race(&here) && here.challenges.is_some() {
                match self.accept_one_of(&here).await? {
                    Some(accepted) => here = accepted,
                    None => continue,
                }
            }
            if is_in_a_race(&here) {
                if let Some(game) = self.await_board(here, get_ready).await? {
                    return Ok(game);
                }
            } else if let Ok(pushed) = timeout(LOBBY_POLL_INTERVAL, self.await_notice()).await {
                pushed?;
            }
        }
    }

    /// Accepts the oldest challenge whose challenger is free. Returns `None`, after a moment, if none is.
    async fn accept_one_of(&mut self, here: &Answer) -> Result<Option<Answer>, ClientError> {
        for challenge in here.challenges.iter().flatten() {
            match self.client.command(&format!("accept {}", challenge.from)).await {
                Err(ClientError::Refused(_)) => {}
                accepted => return accepted.map(Some),
            }
        }
        sleep(REFUSAL_DELAY).await;
        Ok(None)
    }

    /// Sends a command. Returns `None`, after a moment, if it is refused, as it is at a closed door.
    async fn ask_or_wait(&mut self, line: &str) -> Result<Option<Answer>, ClientError> {
        match self.client.command(line).await {
            Err(ClientError::Refused(failure)) if failure.code == ErrorCode::Forbidden => {
                sleep(REFUSAL_DELAY).await;
                Ok(None)
            }
            answered => answered.map(Some),
        }
    }

    async fn await_notice(&mut self) -> Result<(), ClientError> {
        while !matches!(self.client.next_push().await?, Message::Notice { .. }) {}
        Ok(())
    }

    /// Gives the board of the race that the bot is in `here`, once it is dealt. Returns `None` if it never will be.
    async fn await_board(
        &mut self,
        here: Answer,
        get_ready: &mut impl FnMut(&Race),
    ) -> Result<Option<Game>, ClientError> {
        let Some(race) = here.race else { return Ok(None) };
        let id = race.id;
        let opponent = race.standings.iter().find(|standing| standing.player != self.client.name());
        self.say(&match (race.kind.as_str(), race.status.as_str(), opponent) {
            ("duel", _, Some(opponent)) => format!("duels {} on {}.", opponent.player, race.puzzle),
            (_, "open", _) => format!("has joined race {id}, and waits for {} to start it.", race.host),
            _ => format!("has joined race {id}."),
        });
        self.last_race = self.last_race.max(id);
        self.race = Some(race);
        match here.game {
            Some(game) if game.status == "playing" && here.place.as_deref() == Some("playing") => {
                Ok(Some(game))
            }
            Some(_) | None => self.await_start(id, get_ready).await,
        }
    }

    /// Waits for the race to deal the bot a board. Returns `None` if the race will not start.
    pub(super) async fn await_start(
        &mut self,
        id: u64,
        get_ready: &mut impl FnMut(&Race),
    ) -> Result<Option<Game>, ClientError> {
        if let Some(race) = &self.race {
            get_ready(race);
        }
        loop {
            match self.client.next_push().await? {
                Message::Board { game }
                    if game.race == Some(id)
                        && game.player == self.client.name()
                        && game.status == "playing" =>
                {
                    return Ok(Some(*game));
                }
                Message::Race { race } if race.id > id || (race.id == id && race.status == "finished") => {
                    return Ok(None);
                }
                // A teacher has moved the bot to an older race, which has now started.
                Message::Board { game }
                    if game.player == self.client.name()
                        && game.race.is_some_and(|its| its != id)
                        && game.status == "playing" =>
                {
                    return Ok(None);
                }
                // A bot never starts a race, so one that has become the host leaves and passes the role on.
                Message::Race { race }
                    if race.id == id && race.status == "open" && race.host == self.client.name() =>
                {
                    return self.client.command("leave").await.map(|_| None);
                }
                Message::Race { race } if race.id == id => self.race = Some(*race),
                _ => {}
            }
        }
    }
}

fn is_in_a_race(here: &Answer) -> bool {
    here.race.is_some() && matches!(here.place.as_deref(), Some("waiting" | "playing"))
}
