//! Runs a connection's commands under the hall's lock, and writes their replies.

use futures::FutureExt;

use super::{Connection, JoinOptions, Presence};
use crate::{
    commands::{self, Body, Dialect, Line, Outcome, Reply, ScreenOptions, ViewChange},
    hall::{Hall, Link, WakeReason},
    server::{Transport, jobs},
    view::View,
};

impl<T: Transport> Connection<T> {
    /// Writes the welcome. It stays behind the live screen, so that its token is there when the screen closes.
    pub(super) fn greet(&mut self, options: &JoinOptions) {
        let mut remark = None;
        self.act(|hall, link, dialect| {
            let welcome = commands::welcome(hall, link, dialect, &options.name);
            remark.clone_from(&welcome.note);
            welcome.into()
        });
        if options.opens_screen {
            self.open_screen(ScreenOptions::default());
            if let Some(remark) = remark {
                self.view.reply(Ok(Reply::note(remark)), &self.context, &mut self.output);
            }
        }
    }

    pub(super) fn take_line(&mut self, line: Line) {
        self.spent += line.weight();
        self.interrupt_reply = bytes::Bytes::new();
        self.act(|hall, link, dialect| commands::handle(hall, link, dialect, line));
    }

    /// Runs one step of the session under the lock, and shows what came of it.
    pub(super) fn act(&mut self, step: impl FnOnce(&mut Hall, &Link, Dialect) -> Outcome) {
        let dialect = match (&self.view, self.transport.terminal()) {
            (_, None) => Dialect::WebSocket,
            (View::Json, _) => Dialect::Json,
            (View::Screen(_), _) => Dialect::Screen,
            (View::Plain(_), _) => Dialect::Text,
        };
        let Presence { shared, link, peer, .. } = &self.presence;
        let outcome = shared.with_hall_for(Some(*peer), |hall| {
            let outcome = step(hall, link, dialect);
            self.context.refresh(hall, link.id);
            outcome
        });
        let reply = match outcome {
            Outcome::Job(job) => {
                self.job = Some(jobs::run(shared.clone(), link.id, *job).map(Box::new).boxed());
                return;
            }
            Outcome::Close => return,
            Outcome::Refused(refusal) => Err(refusal),
            Outcome::Reply(reply) => Ok(reply),
        };
        match reply {
            Ok(Reply { body: Body::View(change, token), note }) => {
                let reply = Reply { body: Body::View(change, token), note };
                self.change_view(change, reply);
            }
            reply => {
                match reply.as_ref().map(|reply| &reply.body) {
                    Ok(Body::AskSecret(kind)) => self.ask_for_secret(*kind),
                    Ok(Body::Wall(_)) if matches!(self.view, View::Plain(_)) => {
                        self.open_screen(ScreenOptions::default())
                    }
                    Ok(_) | Err(_) => {}
                }
                self.view.reply(reply, &self.context, &mut self.output);
                self.prompt();
            }
        }
    }

    pub(super) fn prompt(&mut self) {
        if self.presence.link.wakeup.farewell().is_none() {
            self.view.prompt(&self.context, &mut self.output);
        }
        if matches!(self.view, View::Screen(_)) {
            self.due = Some(WakeReason::Anything);
        }
    }

    fn change_view(&mut self, change: ViewChange, reply: Reply) {
        let was_json = matches!(self.view, View::Json);
        if !matches!(change, ViewChange::Screen(_)) {
            self.close_screen();
        }
        if matches!(change, ViewChange::Json { .. }) && !was_json {
            self.output.push("\r\n");
            self.view = View::Json;
        }
        if matches!(self.view, View::Json) {
            self.view.reply(Ok(reply), &self.context, &mut self.output);
        }
        match change {
            ViewChange::Json { .. } => {}
            ViewChange::Screen(options) => self.open_screen(options),
            ViewChange::Plain => {
                self.view = View::Plain(Default::default());
                self.take_line(Line::look());
            }
        }
    }
}
