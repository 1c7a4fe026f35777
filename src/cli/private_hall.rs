//! The hall that `grade` starts for a bot that plays over a socket.

use std::net::SocketAddr;

use anyhow::{Error, Result};
use futures::future::BoxFuture;

use crate::{
    course::Plan,
    game::RoomId,
    hall::Switch,
    marking::grade::{PlaySummary, PrivateHall, SEED},
    puzzle::Deal,
    server::config::Config,
    service::Server,
};

pub fn start(deal: Deal) -> BoxFuture<'static, Result<Box<dyn PrivateHall>>> {
    Box::pin(async move {
        let mut config = Config::default();
        for (key, value) in
            [("listen", "127.0.0.1:0"), ("web", "off"), ("data", "off"), ("max_connections", "50")]
        {
            config.set(key, value)?;
        }
        for switch in [Switch::Hints, Switch::Bots, Switch::Races] {
            config.switches.set(switch, false);
        }
        config.only_assigned = true;
        config.seed = Some(SEED);
        let server = Server::start(config).await?;
        let assigned = server.shared.with_hall(|hall| {
            hall.add_assignment(Plan::single(deal)).map(|id| hall.assign(RoomId::MAIN, Some(id)))
        });
        assigned.map_err(|refusal| Error::msg(refusal.message.to_string()))?;
        Ok(Box::new(server) as Box<dyn PrivateHall>)
    })
}

impl PrivateHall for Server {
    fn address(&self) -> SocketAddr {
        Server::address(self)
    }

    fn tally(&self) -> PlaySummary {
        let tally = self.shared.with_hall(|hall| hall.tally());
        PlaySummary { is_solved: tally.solved, moves: tally.moves, illegal: tally.illegal_moves }
    }

    fn is_empty(&self) -> bool {
        self.shared.with_hall(|hall| hall.people().connections.len()) == 0
    }

    fn has_had_a_visitor(&self) -> bool {
        self.shared.with_hall(|hall| hall.people().connections.opened_count()) > 0
    }
}
