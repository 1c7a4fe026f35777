//! Stands in for the server: runs jobs and house bots at once, and speaks JSON.

use std::{
    collections::BTreeMap,
    task::{self, Waker},
    time::Duration,
};

use serde_json::Value;

use crate::{
    bot::strategy::{Chooser, Play},
    commands::{self, Context, Dialect, Done, DownloadLink, Job, Line, Outcome},
    game::{GameId, GameRecord, PlayerId, RoomId, Time},
    hall::{
        self, BotControl, BotTask, Effect, Farewell, Hall, Link, RoomState, Saved, Settings, TICK,
        WakeReason,
        actions::{feeds, house_bots, scenes},
        arrivals::{self, Arrival},
        departures, desks, limits, logins, saving,
    },
    puzzle::{Board, Budget, Dice, MoveWord},
    session::Switches,
    store::{Export, IntakeOptions, tests::TestStore},
    view::{Output, Screen, View, desk::DeskScene},
};

pub const KEY: &str = "sesame";
const STEP: Duration = Duration::from_millis(50);

pub struct TestHall {
    pub core: Hall,
    unix_time: i64,
    stored: Vec<GameRecord>,
    /// The store, which is made at the first save since most tests need none.
    store: Option<TestStore>,
    pub key_waits: Vec<Duration>,
    dice: Dice,
    minds: BTreeMap<(GameId, PlayerId), Chooser>,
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

impl TestHall {
    pub fn new() -> Self {
        Self::with(|_| ())
    }

    pub fn with(change: impl FnOnce(&mut Settings)) -> Self {
        let mut settings = Settings {
            max_connections: 5000,
            hold: Duration::from_secs(600),
            teacher_key: Some(KEY.into()),
            switches: Switches::default(),
            is_grading: false,
            directions: Default::default(),
        };
        change(&mut settings);
        Self {
            core: Hall::new(settings, Saved::default(), Dice::from_word("hall")),
            unix_time: 0,
            stored: Vec::new(),
            store: None,
            key_waits: Vec::new(),
            dice: Dice::from_word("bots"),
            minds: BTreeMap::new(),
        }
    }

    pub fn main(&self) -> &RoomState {
        self.core.rooms().get(RoomId::MAIN)
    }

    pub fn set_unix_time(&mut self, unix_time: i64) {
        self.unix_time = unix_time;
        self.core.set_unix_time(unix_time);
    }

    /// Writes the hall's changes to the real tables.
    pub fn save(&mut self) -> &mut TestStore {
        let changes = saving::take_changes(&mut self.core);
        for outcome in &changes.outcomes {
            if let hall::Finished::Game(record) = outcome {
                self.stored.push(GameRecord::clone(record));
            }
        }
        let store = self.store.get_or_insert_with(TestStore::new);
        store.save(changes, self.unix_time);
        store
    }

    /// Saves, and returns every game that has been handed to the store.
    pub fn stored(&mut self) -> &[GameRecord] {
        self.save();
        &self.stored
    }

    pub fn export(&mut self, all: bool) -> Value {
        self.save().export(Export { all, ..Export::default() })
    }

    /// Starts a new hall from what has been saved, `later` seconds on. Without a `close` first, this simulates a crash.
    pub fn restart(&mut self, later: i64) {
        let saved = self.save().reopen(later);
        self.core = Hall::new(self.core.settings().clone(), saved, Dice::new(self.dice.seed()));
        self.minds.clear();
    }

    /// Takes in a class list, and returns the line that logs each student in.
    pub fn enrol(&mut self, list: &str) -> Vec<String> {
        self.enrol_with(list, &IntakeOptions::default())
    }

    pub fn enrol_with(&mut self, list: &str, options: &IntakeOptions) -> Vec<String> {
        let roster = self.save().take_in(list, options).unwrap();
        let logins = roster.students.iter().map(|student| format!("login {}", student.code)).collect();
        logins::update_roster(&mut self.core, roster);
        logins
    }

    /// Connects a teacher who sends these lines, each of which must succeed.
    pub fn teacher_who(&mut self, lines: &[&str]) -> Guest {
        let mut teacher = self.teacher();
        for line in lines {
            self.ok(&mut teacher, line);
        }
        teacher
    }

    /// Returns the kinds of the notices that have been pushed to the guest.
    pub fn notices(&mut self, guest: &mut Guest) -> Vec<String> {
        self.pushes(guest).iter().filter_map(|push| push["kind"].as_str().map(String::from)).collect()
    }

    /// Connects a guest from the default address, which all guests share as they would behind a school's router.
    pub fn arrive(&mut self) -> Guest {
        self.arrive_from("127.0.0.1")
    }

    pub fn wall(&mut self) -> Guest {
        let link = arrivals::arrive(
            &mut self.core,
            Arrival { address: "127.0.0.1", is_wall: true, is_trusted: true, room: "" },
        )
        .unwrap();
        let mut wall = Guest { link, token: String::new(), view: View::Json, wake_at: None };
        self.ok(&mut wall, "watch all");
        wall
    }

    pub fn wall_of(&mut self, room: &str) -> Guest {
        let mut wall = self.wall();
        self.ok(&mut wall, &format!("room {room}"));
        self.ok(&mut wall, "watch all");
        wall
    }

    pub fn arrive_from(&mut self, address: &str) -> Guest {
        let link = arrivals::arrive(&mut self.core, Arrival { address, ..Arrival::default() }).unwrap();
        let token = self.core.people().member_on(link.id).unwrap().token().to_string();
        Guest { link, token, view: View::Json, wake_at: None }
    }

    /// Opens a new connection that resumes an earlier guest.
    pub fn resume(&mut self, earlier: &Guest) -> Guest {
        Guest { token: earlier.token.clone(), ..self.guest(&[&format!("resume {}", earlier.token)]) }
    }

    /// Connects a guest who sends these lines, each of which must succeed.
    pub fn guest(&mut self, lines: &[&str]) -> Guest {
        self.guest_from("127.0.0.1", lines)
    }

    pub fn guest_from(&mut self, address: &str, lines: &[&str]) -> Guest {
        let mut guest = self.arrive_from(address);
        for line in lines.iter() {
            _ = self.ok(&mut guest, line)
        }
        guest
    }

    pub fn teacher(&mut self) -> Guest {
        let mut teacher = self.arrive();
        teacher.token = self.ok(&mut teacher, &format!("teacher {KEY}"))["token"].as_str().unwrap().into();
        teacher
    }

    /// Sends a line, and returns the reply as the guest's view writes it.
    pub fn send(&mut self, guest: &mut Guest, line: &str) -> String {
        let dialect = if matches!(guest.view, View::Json) { Dialect::Json } else { Dialect::Text };
        let Some(line) = Line::parse(line) else { return String::new() };
        let outcome = commands::handle(&mut self.core, &guest.link, dialect, line);
        self.reply(guest, dialect, outcome)
    }

    /// Performs an action at the desk of `main`. Returns the reply, and what the desk shows a tick later.
    pub fn at_desk(&mut self, action: Value) -> (Value, DeskScene) {
        let link = desks::use_desk(&mut self.core, RoomId::MAIN).unwrap();
        let outcome = commands::act_at_desk(&mut self.core, &link, serde_json::from_value(action).unwrap());
        let mut desk = Guest { link, token: String::new(), view: View::Json, wake_at: None };
        let reply = serde_json::from_str(&self.reply(&mut desk, Dialect::WebSocket, outcome)).unwrap();
        self.pass(0.25);
        (reply, DeskScene::of(&self.core, desk.link.id, 0, &mut Default::default()))
    }

    fn reply(&mut self, guest: &mut Guest, dialect: Dialect, mut outcome: Outcome) -> String {
        let reply = loop {
            match outcome {
                Outcome::Job(job) => {
                    let done = self.run(*job);
                    outcome = commands::finish(&mut self.core, &guest.link, dialect, Ok(done));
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
        context.refresh(&self.core, guest.link.id);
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

    /// Returns what is pushed to the guest. Like a real connection, it looks only when woken or when its timer is due.
    pub fn pushed(&mut self, guest: &mut Guest) -> String {
        let mut out = Output::default();
        let woken = guest.link.wakeup.poll_woken(&mut task::Context::from_waker(Waker::noop()));
        let is_timed = guest.wake_at.is_some_and(|time| time <= self.core.real_time());
        if woken == task::Poll::Ready(WakeReason::Move)
            && !is_timed
            && let Some(board) =
                feeds::collect_move(&mut self.core.room_of(guest.link.id), guest.link.id, &guest.view.pace())
        {
            guest.view.events([board], &self.context(guest), &mut out);
        } else if (woken.is_ready() || is_timed) && guest.link.wakeup.farewell().is_none() {
            let news =
                feeds::collect(&mut self.core.room_of(guest.link.id), guest.link.id, &guest.view.pace());
            guest.wake_at = news.wake_at;
            guest.view.events(news.events, &self.context(guest), &mut out);
            self.settle();
        }
        text(out)
    }

    /// Draws what the guest sees on a live screen, and checks that it fits.
    pub fn draw(&mut self, guest: &Guest, screen: &mut Screen) {
        let mut out = Output::default();
        screen.terminal.forget();
        screen.draw(
            &scenes::scene(&self.core.room_of(guest.link.id), guest.link.id),
            &self.context(guest),
            "",
            &mut out,
        );
        let (rows, cols) = (screen.terminal.rows as u16, screen.terminal.cols as u16);
        let mut terminal = vt100::Parser::new(rows.try_into().unwrap(), cols.try_into().unwrap(), 0);
        terminal.process(text(out).as_bytes());
        let shown = terminal.screen();
        assert!(!(0..rows).any(|row| shown.row_wrapped(row)), "{}", shown.contents());
        assert!(!shown.contents().trim().is_empty());
    }

    pub fn pushes(&mut self, guest: &mut Guest) -> Vec<Value> {
        self.pushed(guest).lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    /// Lets `seconds` pass, and returns the payload of each push of type `kind`.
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
        let until = self.core.real_time() + Duration::from_secs_f64(seconds);
        while self.core.real_time() < until {
            let now = self.core.real_time();
            let may_stride =
                self.core.rooms().bot_groups().next().is_none() && until > now + TICK && self.on_tick();
            self.core.advance_to(now + if may_stride { TICK } else { STEP });
            if self.on_tick() {
                for room in self.core.rooms().ids() {
                    self.core.tick(room);
                }
            }
            self.move_bots();
            self.settle();
        }
    }

    fn on_tick(&self) -> bool {
        self.core.real_time().as_millis().is_multiple_of(TICK.as_millis())
    }

    /// Plays the rest of the game by a shortest way, and returns it.
    pub fn win(&mut self, guest: &mut Guest) -> Value {
        let board: Board = self.ok(guest, "look")["game"]["current"].as_str().unwrap().parse().unwrap();
        let solution = Budget::unlimited(|budget| board.search(budget)).unwrap().unwrap();
        self.ok(guest, &board.move_names(&solution.moves).join(" "))["game"].clone()
    }

    pub fn drop_connection(&mut self, guest: &Guest) {
        if guest.link.wakeup.farewell().is_none() {
            departures::drop_connection(&mut self.core, guest.link.id, Farewell::Quit);
        }
        self.settle();
    }

    fn run(&mut self, job: Job) -> Done {
        Budget::unlimited(|budget| match job {
            Job::Deal { request, seed, purpose } => Done::Dealt(purpose, request.deal(seed, budget).unwrap()),
            Job::Search { game, whole } => {
                Done::Searched { solution: game.board.search(budget).unwrap().unwrap(), game, whole }
            }
            Job::Query(query, viewer) => Done::Found(self.save().answer(&query, viewer)),
            Job::Download(_) => Done::Issued(DownloadLink { path: "/results/x".into(), url: None }),
            Job::Pace(delay, line) => {
                self.pass(delay.as_secs_f64());
                Done::Paced(line)
            }
            Job::DelayGuess(delay, key) => {
                self.key_waits.push(delay);
                Done::Waited(key)
            }
        })
    }

    fn move_bots(&mut self) {
        let groups =
            self.core.rooms().iter().flat_map(|room| room.bots.iter().map(|(id, _)| (room.id(), id)));
        for (room, group) in groups.collect::<Vec<_>>() {
            match limits::next_bot_task(&mut self.core, room, group) {
                BotTask::Move(count, bot_turns) => {
                    let plays = bot_turns.into_iter().map(|bot_turn| self.play(bot_turn)).collect();
                    limits::apply_bot_turns(&mut self.core, room, group, count, plays);
                }
                BotTask::Rehearse(hall::BotTurn { strategy, game, .. }) => {
                    let speed =
                        Budget::unlimited(|budget| strategy.measure_fair_speed(game.board, game.par, budget));
                    house_bots::wake_bots(
                        &mut self.core.room(room),
                        group,
                        Some(BotControl::Speed(speed.unwrap())),
                    );
                }
                BotTask::Dismissed | BotTask::Wait(_) | BotTask::Deal(_) => {}
            }
        }
    }

    fn play(&mut self, bot_turn: hall::BotTurn) -> (hall::BotTurn, Play) {
        let mind = self
            .minds
            .entry((bot_turn.game.id, bot_turn.bot))
            .or_insert_with(|| Chooser::new(bot_turn.strategy));
        let play = match bot_turn.game.thinking() {
            Some(search) => mind.think(search.method, bot_turn.game.board, bot_turn.count, bot_turn.shows),
            None => {
                let moves = mind.line(bot_turn.game.board, bot_turn.count, &mut self.dice);
                Play::Moves(moves.into_iter().map(MoveWord::Exact).collect())
            }
        };
        (bot_turn, play)
    }

    fn settle(&mut self) {
        for effect in self.core.settle() {
            match effect {
                Effect::Wake(wakeup) => wakeup.wake(WakeReason::Anything),
                Effect::WakeInTurn(crowd) => {
                    for wakeup in crowd {
                        wakeup.wake(WakeReason::Anything);
                    }
                }
                Effect::ShowMove(wakeups) => {
                    for wakeup in wakeups {
                        wakeup.wake(WakeReason::Move);
                    }
                }
                Effect::RunBots(..) | Effect::FindPar(..) | Effect::TeacherArrived(_) | Effect::Log(_) => {}
            }
        }
    }
}

/// Returns one field of each object in a list.
pub fn column(list: &Value, field: &str) -> Value {
    list.as_array().unwrap().iter().map(|entry| entry[field].clone()).collect()
}
