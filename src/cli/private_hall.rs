//! The hall that `grade` starts for a bot that plays over a socket.

use std::net::SocketAddr;

use anyhow::{Error, Result};
use futures::future::BoxFuture;

use crate::{
    course::Plan,
    game::{IllegalMoves, RoomId, Status},
    hall::assigning,
    marking::grade::{PlaySummary, PrivateHall, SEED},
    puzzle::Deal,
    server::config::Config,
    service::Server,
    session::Switch,
};

pub fn start(deal: Deal) -> BoxFuture<'static, Result<Box<dyn PrivateHall>>> {
    Box::pin(async move {
        let mut config = Config::default();
        for (key, value) in [
            ("listen", "127.0.0.1:0"),
            ("web", "off"),
            ("ssh", "off"),
            ("data", "off"),
            ("max_connections", "50"),
        ] {
            config.set(key, value)?;
        }
        for switch in [Switch::Hints, Switch::Bots, Switch::Races] {
            config.switches.set(switch, false);
        }
        config.is_grading = true;
        config.seed = Some(SEED);
        let server = Server::start(config).await?;
        let assigned = server.shared.with_hall(|hall| {
            assigning::add_assignment(hall, Plan::single(deal))
                .map(|id| assigning::assign(hall, RoomId::MAIN, Some(id)))
        });
        assigned.map_err(|refusal| Error::msg(refusal.message.to_string()))?;
        Ok(Box::new(server) as Box<dyn PrivateHall>)
    })
}

impl PrivateHall for Server {
    fn address(&self) -> SocketAddr {
        Server::address(self)
    }

    /// Adds up all that the bot has played, as far as its first win.
    fn tally(&self) -> PlaySummary {
        let mut summary = PlaySummary { is_solved: false, moves: 0, illegal: IllegalMoves::default() };
        self.shared.with_hall(|hall| {
            for (game, illegal_moves) in hall.attempts() {
                summary.moves += game.moves;
                summary.illegal.add(illegal_moves);
                if game.status == Status::Solved {
                    summary.is_solved = true;
                    break;
                }
            }
        });
        summary
    }

    fn is_empty(&self) -> bool {
        self.shared.with_hall(|hall| hall.people().connections.len()) == 0
    }

    fn has_had_a_visitor(&self) -> bool {
        self.shared.with_hall(|hall| hall.people().connections.opened_count()) > 0
    }
}
