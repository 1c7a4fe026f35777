//! Stands in for the server: runs jobs and house bots at once, and speaks JSON.

use std::{
    collections::BTreeMap,
    task::{self, Waker},
    time::Duration,
};

use serde_json::Value;

use crate::{
    game::{GameRecord, SeatId, Time},
    hall::{Effect, Hall, Link, Numbers, Orders, Settings, Switches, TICK},
    puzzle::{Budget, Dice, MoveWord},
    session::{self, Context, Dialect, Done, Found, Job, Line, Outcome, Query},
    strategy::Chooser,
    view::{Output, View},
};

pub const KEY: &str = "sesame";
const STEP: Duration = Duration::from_millis(50);

pub struct Room {
    pub hall: Hall,
    pub stored: Vec<GameRecord>,
    pub key_waits: Vec<Duration>,
    dice: Dice,
    minds: BTreeMap<SeatId, Chooser>,
}

pub struct Guest {
    pub link: Link,
    pub token: String,
    pub view: View,
    wake_at: Option<Time>,
}

fn text(mut out: Output) -> String {
    std::iter::from_fn(|| out.pop()).map(|piece| String::from_utf8(piece.into()).unwrap()).collect()
}

impl Room {
    pub fn new() -> Self {
        let (hold, teacher_key) = (Duration::from_secs(600), Some(KEY.into()));
        let settings = Settings {
            max_connections: 5000,
            hold,
            teacher_key,
            switches: Switches::default(),
            only_assigned: false,
        };
        let hall = Hall::new(settings, Numbers::default(), Dice::from_word("hall"));
        Self {
            hall,
            stored: Vec::new(),
            key_waits: Vec::new(),
            dice: Dice::from_word("bots"),
            minds: BTreeMap::new(),
        }
    }

    pub fn arrive(&mut self) -> Guest {
        let link = self.hall.arrive(false).unwrap();
        Guest {
            token: self.hall.seat(link.seat).unwrap().token.to_string(),
            link,
            view: View::Json,
            wake_at: None,
        }
    }

    /// A guest who has already sent these lines, with success.
    pub fn guest(&mut self, lines: &[&str]) -> Guest {
        let mut guest = self.arrive();
        lines.iter().for_each(|line| _ = self.ok(&mut guest, line));
        guest
    }

    pub fn teacher(&mut self) -> Guest {
        self.guest(&[&format!("teacher {KEY}")])
    }

    /// The reply as the guest's view writes it.
    pub fn send(&mut self, guest: &mut Guest, line: &str) -> String {
        let dialect = if matches!(guest.view, View::Json) { Dialect::Json } else { Dialect::Text };
        let Some(line) = Line::parse(line) else { return String::new() };
        let mut outcome = session::handle(&mut self.hall, &mut guest.link, dialect, line);
        let reply = loop {
            match outcome {
                Outcome::Job(job) => {
                    let done = self.run(*job);
                    outcome = session::finish(&mut self.hall, &mut guest.link, dialect, Ok(done));
                }
                Outcome::Reply(reply) => break Ok(reply),
                Outcome::Refused(refusal) => break Err(refusal),
                Outcome::Close => return String::new(),
            }
        };
        let (mut out, context) = (Output::default(), self.context(guest));
        guest.view.reply(reply, &context, &mut out);
        guest.view.prompt(&context, &mut out);
        self.settle();
        text(out)
    }

    fn context(&self, guest: &Guest) -> Context {
        let mut context = Context::default();
        context.refresh(&self.hall, guest.link.seat);
        context
    }

    pub fn ask(&mut self, guest: &mut Guest, line: &str) -> Value {
        serde_json::from_str(&self.send(guest, line)).unwrap()
    }

    #[track_caller]
    pub fn ok(&mut self, guest: &mut Guest, line: &str) -> Value {
        let reply = self.ask(guest, line);
        assert_ne!(reply["type"], "error", "{line}: {reply}");
        reply
    }

    #[track_caller]
    pub fn refuses(&mut self, guest: &mut Guest, line: &str, code: &str) -> Value {
        let reply = self.ask(guest, line);
        assert_eq!(reply["code"], code, "{line}: {reply}");
        reply
    }

    /// Like a real connection, a guest looks only when rung or when its timer is due.
    pub fn pushed(&mut self, guest: &mut Guest) -> String {
        let mut out = Output::default();
        let rung = guest.link.bell.poll_rung(&mut task::Context::from_waker(Waker::noop())).is_ready();
        if (rung || guest.wake_at.is_some_and(|time| time <= self.hall.now))
            && guest.link.bell.farewell().is_none()
        {
            let news = self.hall.collect(guest.link.seat, &guest.view.pace());
            guest.wake_at = news.wake_at;
            guest.view.events(news.events, &self.context(guest), &mut out);
            self.settle();
        }
        text(out)
    }

    pub fn pushes(&mut self, guest: &mut Guest) -> Vec<Value> {
        self.pushed(guest).lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    /// The `game` or `race` of each push of that type, over a stretch of time.
    pub fn follow(&mut self, guest: &mut Guest, kind: &str, seconds: f64) -> Vec<Value> {
        let mut pushes = self.pushes(guest);
        for _ in 0..(seconds / STEP.as_secs_f64()).round() as u32 {
            self.pass(STEP.as_secs_f64());
            pushes.extend(self.pushes(guest));
        }
        let field = match kind {
            "board" => "game",
            "notice" | "say" => "text",
            other => other,
        };
        pushes.into_iter().filter(|push| push["type"] == kind).map(|push| push[field].clone()).collect()
    }

    pub fn pass(&mut self, seconds: f64) {
        let until = self.hall.now + Duration::from_secs_f64(seconds);
        while self.hall.now < until {
            self.hall.now += if self.hall.crews.is_empty() && until > self.hall.now + TICK && self.on_tick() {
                TICK
            } else {
                STEP
            };
            if self.on_tick() {
                self.hall.tick();
            }
            self.move_bots();
            self.settle();
        }
    }

    fn on_tick(&self) -> bool {
        self.hall.now.as_millis().is_multiple_of(TICK.as_millis())
    }

    pub fn drop_connection(&mut self, guest: &Guest) {
        self.hall.detach(&guest.link);
        self.settle();
    }

    fn run(&mut self, job: Job) -> Done {
        Budget::unlimited(|budget| match job {
            Job::Deal { request, seed, purpose } => Done::Dealt(purpose, request.deal(seed, budget).unwrap()),
            Job::Search { game, whole } => {
                Done::Searched { solution: game.board.search(budget).unwrap().unwrap(), game, whole }
            }
            Job::Query(Query::Replay(id)) => Done::Found(Found::Replay(
                id,
                self.stored.iter().find(|record| record.game.id == id).cloned().map(Box::new),
            )),
            Job::Query(_) => Done::Found(Found::History(
                self.stored.iter().map(|record| record.game.clone()).collect(),
                self.stored.len(),
            )),
            Job::Wait(delay, key) => {
                self.key_waits.push(delay);
                Done::Waited(key)
            }
        })
    }

    fn move_bots(&mut self) {
        for crew in self.hall.crews.keys().copied().collect::<Vec<_>>() {
            let Orders::Move(count, hands) = self.hall.orders(crew) else { continue };
            let choose = |hand: crate::hall::Hand| {
                let mind = self.minds.entry(hand.seat).or_insert_with(|| Chooser::new(hand.strategy));
                let moves = mind.line(hand.game.board, count, &mut self.dice);
                (hand, moves.into_iter().map(MoveWord::Exact).collect())
            };
            let choices: Vec<_> = hands.into_iter().map(choose).collect();
            self.hall.make_moves(crew, count, &choices);
        }
    }

    fn settle(&mut self) {
        for effect in std::mem::take(&mut self.hall.effects) {
            match effect {
                Effect::Ring(bell) => bell.ring(),
                Effect::StoreGame(record) => self.stored.push(*record),
                _ => {}
            }
        }
    }
}

/// One field of each object in a list.
pub fn column(list: &Value, field: &str) -> Value {
    list.as_array().unwrap().iter().map(|entry| entry[field].clone()).collect()
}
