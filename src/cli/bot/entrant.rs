//! One bot's time in a hall: it connects, plays its games, and reports each.

use anyhow::{Context, Result};

use super::entries::{self, Naming};
use crate::{
    bot::client::{Bot, BotOptions, Mode},
    cli::{complain, print_line},
    marking::{contest::Contestant, run::Program},
    protocol::{
        Game, Race,
        client::{Client, ClientError},
    },
    text,
};

pub struct Entrant {
    pub address: String,
    pub naming: Naming,
    pub bot: Bot,
    contestant: Option<Contestant>,
    prints_json: bool,
}

impl Entrant {
    pub async fn connect(
        address: String,
        options: BotOptions,
        naming: Naming,
        program: Option<Program>,
        prints_json: bool,
    ) -> Result<Self> {
        let client = Client::connect_as_bot(&address)
            .await
            .with_context(|| format!("cannot join a hall at {address}"))?;
        let contestant = program.map(Contestant::new);
        let mut entrant = Self { address, naming, bot: Bot::new(client, options), contestant, prints_json };
        entrant.take_name().await;
        Ok(entrant)
    }

    pub async fn take_name(&mut self) {
        if let Err(error) = entries::take_name(&mut self.bot, &self.naming).await {
            complain(&format!("playing as {}: {error}", self.bot.client.name()));
        }
    }

    /// Plays this many games or races and quits. Returns whether it solved every board.
    pub async fn play_and_quit(mut self, games: u64) -> Result<bool> {
        self.bot.say(&format!("is connected to {}.", self.address));
        let mut all_solved = true;
        let mut played = 0;
        while played < games {
            let first = self.next_game().await?;
            let is_passed_over = self.is_a_formality(&first).await?;
            all_solved &= self.play_rounds(first).await? || is_passed_over;
            played += u64::from(!is_passed_over);
        }
        _ = self.bot.client.command("quit").await;
        Ok(all_solved)
    }

    /// Says whether an assigned board leaves nothing to play, as it is solved or a dead end, while others are to come.
    async fn is_a_formality(&mut self, game: &Game) -> Result<bool, ClientError> {
        let options = &self.bot.options;
        let is_playable = game.status == "playing" && (game.solvable || options.max_moves.is_some());
        if is_playable || options.mode != Mode::Play || !options.puzzle.is_empty() {
            return Ok(false);
        }
        let here = self.bot.client.command("look").await?;
        Ok(here.done < here.boards || here.assigned_board.is_some_and(|board| board.left > 0))
    }

    pub async fn next_game(&mut self) -> Result<Game, ClientError> {
        self.bot.begin(&mut |race| get_ready(&mut self.contestant, race)).await
    }

    /// Plays a game, and the later rounds if it is a contest's. Returns whether it solved them all.
    pub async fn play_rounds(&mut self, first: Game) -> Result<bool> {
        let mut all_solved = true;
        let mut next = Some(first);
        while let Some(mut game) = next {
            let played = play(&mut self.bot, self.contestant.as_mut(), &mut game).await;
            all_solved &= game.status == "solved";
            print_line(&if self.prints_json {
                serde_json::to_string(&game)?
            } else {
                text::clean(&report(&game))
            })?;
            if let Some(reason) = played? {
                complain(&text::clean(&format!("{} gave up: {reason}", game.player)));
            }
            next = self.bot.next_round(&game, &mut |race| get_ready(&mut self.contestant, race)).await?;
        }
        Ok(all_solved)
    }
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
