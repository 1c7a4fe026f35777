//! Pushes what is live in a room to a desk's page: once a tick, and only what has changed.

use std::{sync::Arc, time::Duration};

use axum::{
    Extension,
    extract::{
        Query, State,
        ws::{Message, WebSocket, WebSocketUpgrade},
    },
    http::StatusCode,
    response::Response,
};
use futures::SinkExt;
use rustc_hash::FxHashMap;
use tokio::{
    sync::Semaphore,
    time::{Instant, MissedTickBehavior, timeout},
};

use super::{Answered, PROTOCOL, Parameters, Problem, Site, signing_in::SignIn};
use crate::{
    game::{GameId, RoomId},
    hall::{ClassCache, RaceView, Ranking, TICK, desks},
    protocol::desk::{Attendee, DeskPush, Lesson},
    server::{Warnings, listener},
    store::unix_time,
    view::{desk::DeskScene, json, notices},
};

static OPEN_PAGES: Semaphore = Semaphore::const_new(500);
const BEAT_EVERY: Duration = Duration::from_secs(2);
/// The time that a page has to take what is sent, and to answer a ping.
const PATIENCE: Duration = Duration::from_secs(30);
const MAX_INCOMING: usize = 1024;

pub async fn upgrade(
    State(site): State<Site>,
    Extension(sign_in): Extension<SignIn>,
    Extension(handle): Extension<Arc<socket2::Socket>>,
    Query(query): Query<Parameters>,
    request: WebSocketUpgrade,
) -> Answered<Response> {
    listener::limit_send_buffer(&handle);
    let crowded = |_| Problem(StatusCode::SERVICE_UNAVAILABLE, "Too many desks are open.".into());
    let permit = OPEN_PAGES.try_acquire().map_err(crowded)?;
    let name = query.room().to_owned();
    let request = request.protocols([PROTOCOL]).read_buffer_size(MAX_INCOMING).max_message_size(MAX_INCOMING);
    Ok(request.max_frame_size(MAX_INCOMING).on_upgrade(move |socket| async move {
        let room = site.shared.with_hall(|hall| hall.rooms().names.named(&name));
        let page = Page { site: site.clone(), sign_in, room, sent: Sent::default() };
        site.shared.stopping.run_until_cancelled(page.serve(socket)).await;
        drop(permit);
    }))
}

#[derive(Default)]
struct Sent {
    lesson: Option<Lesson>,
    race: Option<Arc<Ranking>>,
    versions: FxHashMap<GameId, u64>,
    said: usize,
    attendees: ClassCache<Arc<Vec<Attendee>>>,
}

struct Page {
    site: Site,
    sign_in: SignIn,
    room: Option<RoomId>,
    sent: Sent,
}

fn message(push: &DeskPush) -> Message {
    Message::text(serde_json::to_string(push).unwrap_or_default())
}

impl Page {
    async fn serve(mut self, mut socket: WebSocket) {
        let mut ticks = tokio::time::interval(TICK);
        ticks.set_missed_tick_behavior(MissedTickBehavior::Delay);
        let mut last_heard = Instant::now();
        let mut next_beat = Instant::now();
        while last_heard.elapsed() < PATIENCE {
            tokio::select! {
                heard = socket.recv() => match heard {
                    Some(Ok(_)) => {
                        last_heard = Instant::now();
                        continue;
                    }
                    Some(Err(_)) | None => return,
                },
                _ = ticks.tick() => {}
            }
            let mut messages = match self.news() {
                Ok(messages) => messages,
                Err(last_word) => {
                    _ = timeout(PATIENCE, socket.send(message(&last_word))).await;
                    return;
                }
            };
            if Instant::now() >= next_beat {
                next_beat = Instant::now() + BEAT_EVERY;
                messages.extend([message(&DeskPush::Beat), Message::Ping(Default::default())]);
            }
            let mut messages = futures::stream::iter(messages.into_iter().map(Ok));
            if !matches!(timeout(PATIENCE, socket.send_all(&mut messages)).await, Ok(Ok(()))) {
                return;
            }
        }
    }

    /// Returns the messages that bring the page up to date, or else the last one to send before closing.
    fn news(&mut self) -> Result<Vec<Message>, DeskPush> {
        if !self.site.sign_ins.has(&self.sign_in.0, unix_time()) {
            return Err(DeskPush::SignedOut);
        }
        let shared = &self.site.shared;
        let mut scene = shared.with_hall(|hall| {
            let room =
                self.room.filter(|&room| hall.rooms().get(room).id() == room).ok_or(DeskPush::NoRoom)?;
            // A hall that is stopping will be back, so the page is told nothing.
            let desk = desks::use_desk(hall, room).ok_or(DeskPush::Beat)?;
            Ok(DeskScene::of(hall, desk.id, self.sent.said, &mut self.sent.attendees))
        })?;
        for notice in Warnings::of(&shared.store).news_since(&Warnings::default()) {
            scene.lesson.warnings.push(notices::wording(&notice).wording.to_string());
        }
        Ok(self.sent.messages_to_catch_up(scene))
    }
}

impl Sent {
    fn messages_to_catch_up(&mut self, scene: DeskScene) -> Vec<Message> {
        let mut messages = Vec::new();
        for board in scene.boards.iter().filter(|board| self.versions.get(&board.id) != Some(&board.version))
        {
            messages
                .push(Message::text(String::from_utf8_lossy(&json::board(board, scene.now)).into_owned()));
        }
        self.versions = scene.boards.iter().map(|board| (board.id, board.version)).collect();
        if self.lesson.is_none()
            || self.race.as_ref().map(Arc::as_ptr) != scene.race.as_ref().map(Arc::as_ptr)
        {
            let race = scene.race.clone().map(|head| Box::new(json::race(&RaceView::whole(head), scene.now)));
            messages.push(message(&DeskPush::Standings { race }));
            self.race = scene.race;
        }
        if self.lesson.as_ref() != Some(&scene.lesson) {
            messages.push(message(&DeskPush::Lesson { lesson: Box::new(scene.lesson.clone()) }));
            self.lesson = Some(scene.lesson);
        }
        if !scene.chat.is_empty() {
            messages.push(message(&DeskPush::Chat { lines: scene.chat }));
        }
        self.said = scene.said;
        messages
    }
}
