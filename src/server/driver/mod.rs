//! One connection's loop: read, answer, send news, and take turns with everyone else.

mod terminal;

use std::{
    future::poll_fn,
    net::SocketAddr,
    pin::Pin,
    sync::Arc,
    task::{self, Poll},
    time::Duration,
};

use bytes::{Buf, Bytes};
use futures::{FutureExt, future::BoxFuture};
use tokio::time::{Sleep, sleep_until, timeout};

use super::{Admission, Received, Shared, Transport, jobs};
use crate::{
    commands::{self, Body, Context, Dialect, Done, Line, Outcome, Reply, ViewChange},
    hall::{Farewell, Hall, Link, WakeReason},
    protocol::Refusal,
    server::telnet::Input,
    view::{Output, View},
};

/// With this much unsent, the connection is not read: replies are never dropped, so its sender must wait.
const HIGH_WATER: usize = 16 * 1024;
/// How much work, in moves, a connection does before the others get a turn.
const TURN: usize = 256;
const LAST_WORDS: Duration = Duration::from_secs(5);
const GENTLE_CLOSE: Duration = Duration::from_millis(500);

/// What a new connection asks to be.
#[derive(Default)]
pub struct JoinOptions {
    /// It only watches.
    pub is_wall: bool,
    /// Empty for `main`.
    pub room: String,
}

/// What the loop does next.
enum Next {
    Input(Input),
    JobDone(Box<Result<Done, Refusal>>),
    News,
    Yield,
    EndOfInput,
    Dismissed,
    Lost,
}

/// Keeps the member for `resume` however the task ends.
struct Presence {
    shared: Arc<Shared>,
    link: Link,
    peer: SocketAddr,
    _admission: Admission,
}

impl Presence {
    fn take(shared: Arc<Shared>, peer: SocketAddr, options: &JoinOptions) -> Result<Self, Farewell> {
        let admission = shared.admit(peer.ip()).ok_or(Farewell::Full)?;
        let address = peer.ip().to_canonical().to_string();
        let link =
            shared.with_hall_for(Some(peer), |hall| hall.arrive(&address, options.is_wall, &options.room))?;
        shared.peers.add(peer, link.id);
        Ok(Self { shared, link, peer, _admission: admission })
    }

    fn detach(&self) {
        self.shared.with_hall_for(Some(self.peer), |hall| hall.drop_connection(self.link.id, Farewell::Quit));
    }
}

impl Drop for Presence {
    fn drop(&mut self) {
        self.detach();
    }
}

struct Driver<T> {
    transport: T,
    presence: Presence,
    view: View,
    output: Output,
    context: Context,
    job: Option<BoxFuture<'static, Box<Result<Done, Refusal>>>>,
    /// Set only while something is held back.
    timer: Option<Pin<Box<Sleep>>>,
    /// What there is to ask the hall for.
    due: Option<WakeReason>,
    spent: usize,
    /// The answer to Ctrl-C, which telnet throws away and must be sent again.
    discarded: Bytes,
}

/// Serves a connection to its end.
///
/// The state is boxed, because an `async fn` would hold its arguments twice in every connection's task.
pub fn drive<T: Transport>(
    shared: Arc<Shared>,
    mut transport: T,
    peer: SocketAddr,
    options: &JoinOptions,
) -> impl Future<Output = ()> + Send + use<T> {
    let view = if transport.terminal().is_some() { View::Plain(Default::default()) } else { View::Json };
    let mut driver = match Presence::take(shared, peer, options) {
        Ok(presence) => Ok(Box::new(Driver::new(transport, presence, view))),
        Err(farewell) => Err(Box::new((transport, view, farewell))),
    };
    async move {
        match &mut driver {
            Ok(driver) => driver.run().await,
            Err(refused) => {
                let mut output = Output::default();
                refused.1.farewell(refused.2, &mut output);
                Box::pin(close(&mut refused.0, &mut output)).await;
            }
        }
    }
}

async fn close(transport: &mut impl Transport, output: &mut Output) {
    if let Ok(Ok(())) = timeout(LAST_WORDS, poll_fn(|context| transport.poll_send(context, output))).await {
        _ = timeout(GENTLE_CLOSE, transport.close()).await;
    }
}

impl<T: Transport> Driver<T> {
    fn new(transport: T, presence: Presence, view: View) -> Self {
        Self {
            transport,
            presence,
            view,
            output: Output::default(),
            context: Context::default(),
            job: None,
            timer: None,
            due: None,
            spent: 0,
            discarded: Bytes::new(),
        }
    }

    async fn run(&mut self) {
        self.act(|hall, link, _| commands::welcome(hall, link));
        loop {
            match poll_fn(|context| self.poll_next(context)).await {
                Next::Input(input) => self.take(input),
                Next::JobDone(done) => {
                    self.act(|hall, link, dialect| commands::finish(hall, link, dialect, *done))
                }
                Next::News => self.deliver_news(),
                Next::Yield => tokio::task::yield_now().await,
                Next::EndOfInput => break self.deliver_news(),
                Next::Dismissed => break,
                Next::Lost => return,
            }
        }
        self.close_screen();
        match self.presence.link.wakeup.farewell() {
            Some(farewell) => self.view.farewell(farewell, &mut self.output),
            None => self.presence.detach(),
        }
        Box::pin(close(&mut self.transport, &mut self.output)).await;
    }

    /// Input goes first, so that the replies to lines that came together leave in one write.
    fn poll_next(&mut self, context: &mut task::Context<'_>) -> Poll<Next> {
        loop {
            if self.presence.link.wakeup.farewell().is_some() {
                return Poll::Ready(Next::Dismissed);
            }
            if let Some(Poll::Ready(done)) = self.job.as_mut().map(|job| job.poll_unpin(context)) {
                self.job = None;
                return Poll::Ready(Next::JobDone(done));
            }
            let backed_up = self.output.remaining() >= HIGH_WATER;
            let mut looks_again = false;
            if self.job.is_none() && !backed_up && self.spent < TURN {
                match self.transport.poll_input(context) {
                    Poll::Ready(Received::Input(input)) => return Poll::Ready(Next::Input(input)),
                    Poll::Ready(Received::Lull) => looks_again = true,
                    Poll::Ready(Received::End) => return Poll::Ready(Next::EndOfInput),
                    Poll::Ready(Received::Lost) => return Poll::Ready(Next::Lost),
                    Poll::Pending => {}
                }
            }
            let sent = match self.transport.poll_send(context, &mut self.output) {
                Poll::Ready(Err(_)) => return Poll::Ready(Next::Lost),
                sending => sending.is_ready(),
            };
            if let Poll::Ready(reason) = self.presence.link.wakeup.poll_woken(context) {
                self.due = self.due.max(Some(reason));
                // The wake may have been a dismissal.
                looks_again = true;
            }
            if self.timer.take_if(|timer| timer.poll_unpin(context).is_ready()).is_some() {
                self.due = Some(WakeReason::Anything);
            }
            // A watcher who is not reading is sent nothing more, and so holds one frame at most.
            if self.due.is_some() && sent {
                return Poll::Ready(Next::News);
            }
            if std::mem::take(&mut self.spent) >= TURN {
                return Poll::Ready(Next::Yield);
            }
            if !looks_again && (!backed_up || self.output.remaining() >= HIGH_WATER) {
                return Poll::Pending;
            }
        }
    }

    fn take_line(&mut self, line: Line) {
        self.spent += line.weight();
        self.discarded = Bytes::new();
        self.act(|hall, link, dialect| commands::handle(hall, link, dialect, line));
    }

    /// Runs one step of the session under the lock, and shows what came of it.
    fn act(&mut self, step: impl FnOnce(&mut Hall, &Link, Dialect) -> Outcome) {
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
                self.view.reply(reply, &self.context, &mut self.output);
                self.prompt();
            }
        }
    }

    fn prompt(&mut self) {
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

    /// False if it takes more than the one board. The live screen always needs its whole scene.
    fn deliver_move(&mut self) -> bool {
        if matches!(self.view, View::Screen(_)) {
            return false;
        }
        let Presence { shared, link, .. } = &self.presence;
        let board = shared.with_hall(|hall| {
            self.context.now = hall.now_in(hall.people().room_of(link.id));
            hall.room_of(link.id).collect_move(link.id, &self.view.pace())
        });
        let Some(board) = board else { return false };
        self.view.events([board], &self.context, &mut self.output);
        true
    }

    fn deliver_news(&mut self) {
        if self.due.take() == Some(WakeReason::Move) && self.deliver_move() {
            return;
        }
        let pace = self.view.pace();
        let live = matches!(self.view, View::Screen(_));
        let Presence { shared, link, .. } = &self.presence;
        let collected = shared.with_hall(|hall| {
            // The connection may have been dismissed since the wakeup was last looked at.
            if link.wakeup.farewell().is_some() {
                return None;
            }
            let news = hall.room_of(link.id).collect(link.id, &pace);
            self.context.refresh(hall, link.id);
            let scene = if live { Some(hall.scene(link.id)) } else { None };
            Some((news, scene))
        });
        let Some((news, scene)) = collected else { return };
        self.view.events(news.events, &self.context, &mut self.output);
        let redraw_at = scene.and_then(|scene| self.draw_screen(&scene));
        let wake_at = news.wake_at.into_iter().chain(redraw_at).min();
        self.timer = wake_at.map(|time| Box::pin(sleep_until(self.presence.shared.instant(time))));
    }
}
