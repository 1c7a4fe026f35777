//! One connection's loop, which is the same for every [`Transport`].

mod exchange;
mod input;
mod news;
mod presence;
mod replies;

use std::{
    future::poll_fn,
    net::SocketAddr,
    pin::Pin,
    sync::Arc,
    task::{Poll, ready},
    time::Duration,
};

use bytes::Bytes;
use futures::{
    FutureExt,
    future::{BoxFuture, Either},
};
use tokio::time::{Sleep, timeout};

use super::{Shared, Transport};
use crate::{
    commands::{self, Context, Done},
    hall::WakeReason,
    protocol::Refusal,
    view::{Output, View},
};
use exchange::{Exchange, Traffic};
pub use presence::JoinOptions;
use presence::Presence;

/// How long a closing connection waits for its last output to leave, and then for the other side to hang up.
const FLUSH_TIME: Duration = Duration::from_secs(5);
const HANG_UP_TIME: Duration = Duration::from_millis(500);

struct Connection<T> {
    transport: T,
    presence: Presence,
    view: View,
    output: Output,
    context: Context,
    /// The slow part of the last command. No more input is read until it is done.
    job: Option<BoxFuture<'static, Box<Result<Done, Refusal>>>>,
    /// The time at which a frame that was held back is due.
    timer: Option<Pin<Box<Sleep>>>,
    /// The news to fetch from the hall once the output has left.
    due: Option<WakeReason>,
    spent: usize,
    /// Telnet throws away the reply to Ctrl-C, so it is kept to be sent again.
    interrupt_reply: Bytes,
}

/// Serves a connection to its end.
///
/// The function is not `async`, because every connection's task would then hold its arguments twice.
pub fn serve_connection<T: Transport>(
    shared: Arc<Shared>,
    mut transport: T,
    peer: SocketAddr,
    options: &JoinOptions,
) -> impl Future<Output = ()> + Send + use<T> {
    let mut view = if transport.terminal().is_some() { View::Plain(Default::default()) } else { View::Json };
    let mut output = Output::default();
    match Presence::take(shared, peer, options) {
        Ok(presence) => {
            let mut connection = Connection {
                transport,
                presence,
                view,
                output,
                context: Context::default(),
                job: None,
                timer: None,
                due: None,
                spent: 0,
                interrupt_reply: Bytes::new(),
            };
            connection.greet(options);
            Either::Left(async move { connection.run().await })
        }
        Err(farewell) => {
            view.farewell(farewell, &mut output);
            Either::Right(Box::pin(async move { close(&mut transport, &mut output).await }))
        }
    }
}

impl<T: Transport> Connection<T> {
    async fn run(&mut self) {
        while self.presence.link.wakeup.farewell().is_none() {
            let takes_input = self.job.is_none();
            tokio::select! {
                biased;
                reason = self.presence.link.wakeup.woken() => self.due = self.due.max(Some(reason)),
                () = finish(&mut self.timer) => self.due = Some(WakeReason::Anything),
                done = finish(&mut self.job) => {
                    self.act(|hall, link, dialect| commands::finish(hall, link, dialect, *done));
                }
                traffic = Exchange {
                    transport: &mut self.transport,
                    output: &mut self.output,
                    spent: &mut self.spent,
                    takes_input,
                    has_news: self.due.is_some(),
                } => match traffic {
                    Traffic::Input(input) => self.take_input(input),
                    Traffic::Flushed => self.deliver_news(),
                    Traffic::TurnOver => tokio::task::yield_now().await,
                    Traffic::EndOfInput => {
                        self.deliver_news();
                        break;
                    }
                    Traffic::Lost => return,
                },
            }
        }
        self.close_screen();
        match self.presence.link.wakeup.farewell() {
            Some(farewell) => self.view.farewell(farewell, &mut self.output),
            None => self.presence.detach(),
        }
        Box::pin(close(&mut self.transport, &mut self.output)).await;
    }
}

/// Waits for the future in `slot` and empties the slot. An empty slot waits for ever.
fn finish<F: Future + Unpin>(slot: &mut Option<F>) -> impl Future<Output = F::Output> {
    poll_fn(move |context| {
        let Some(future) = slot else { return Poll::Pending };
        let output = ready!(future.poll_unpin(context));
        *slot = None;
        Poll::Ready(output)
    })
}

async fn close(transport: &mut impl Transport, output: &mut Output) {
    if let Ok(Ok(())) = timeout(FLUSH_TIME, poll_fn(|context| transport.poll_send(context, output))).await {
        _ = timeout(HANG_UP_TIME, transport.close()).await;
    }
}
