//! Replies and events as the JSON protocol's messages.

mod duels;
mod games;

use std::time::Duration;

use bytes::Bytes;

use super::{
    Output,
    notices::{self, Worded},
    plain, wall_words,
};
use crate::{
    commands::{Body, ClassProgress, Context, Listed, Listing, Reply, ViewChange},
    course::{Task, Token},
    game::{GameState, Now, Snapshot},
    hall::{Account, Event, Frame, Introduction, Notice, Scene, Whereabouts},
    protocol::{self, Answer, Failure, Message, Refusal},
    session::{Act, Phase, Place, Switch},
    text::Wording,
};

pub use games::race;
use games::{explanation, game};

fn encode(message: &Message) -> Bytes {
    let mut line = Vec::with_capacity(512);
    // These types hold only strings, numbers and lists, which always serialize.
    _ = serde_json::to_writer(&mut line, message);
    line.extend_from_slice(b"\r\n");
    line.into()
}

pub fn seconds(duration: Duration) -> f64 {
    duration.as_millis() as f64 / 1000.0
}

pub fn board(snapshot: &Snapshot, now: Now) -> Bytes {
    snapshot.json.get_or_init(|| encode(&Message::Board { game: Box::new(game(snapshot, now)) })).clone()
}

pub fn event(event: Event, context: &Context, out: &mut Output) {
    let now = context.now;
    let message = match event {
        Event::Board(game) | Event::Dealt(game) | Event::Par(game) => return out.push(board(&game, now)),
        Event::SideBySide { changed, .. } => {
            for game in &changed {
                out.push(board(game, now));
            }
            return;
        }
        Event::Wall { wall, changed, rearranged } => {
            for game in &changed {
                out.push(board(game, now));
            }
            if !rearranged {
                return;
            }
            let games = wall.boards.iter().map(|game| game.number().0).collect();
            let race = wall.race.as_ref().map(|race| race.id.0);
            Message::Wall {
                games,
                total: wall.total,
                race,
                projector: wall.frame.as_ref().map(projector).map(Box::new),
            }
        }
        Event::Race(view) => {
            // A person's board is hidden from their opponent until the duel's end, and so has not been sent yet.
            if view.is_own_duel() && view.head.phase == Phase::Finished {
                for game in view
                    .boards
                    .iter()
                    .filter(|game| Some(game.mover.id) != context.id() && !game.mover.is_bot())
                {
                    out.push(board(game, now));
                }
            }
            Message::Race { race: Box::new(race(&view, now)) }
        }
        Event::Say(speech) => Message::Say {
            from: speech.from.name().to_string(),
            text: speech.text.clone(),
            bot: speech.from.is_bot(),
            teacher: speech.teacher,
            to: speech.to.as_ref().map(|to| to.name().to_string()),
        },
        Event::Notice(notice) => {
            let Worded { kind, wording } = notices::wording(&notice);
            Message::Notice {
                text: wording.to_string(),
                teacher: matches!(notice, Notice::Announcement(_)),
                place: context.place.name().into(),
                name: context.name().to_string(),
                kind: kind.into(),
                room: context.room.to_string(),
                news: wording.without_advice().into(),
                from: notice.challenger().map(|challenger| challenger.name().to_string()),
            }
        }
    };
    out.push(encode(&message));
}

pub fn bye(reason: &str, text: &str, out: &mut Output) {
    out.push(encode(&Message::Bye { reason: reason.into(), text: text.into() }));
}

pub fn reply(reply: Result<Reply, Refusal>, context: &Context, out: &mut Output) {
    let failure = |Refusal { code, message }, game| {
        Message::Error(Box::new(Failure {
            code,
            news: message.news().map(String::from),
            message: message.to_string(),
            game,
        }))
    };
    let hello = |token: Option<Token>| Message::Hello {
        protocol: protocol::VERSION,
        room: context.room.to_string(),
        name: context.name().to_string(),
        token: token.map(|token| token.to_string()).unwrap_or_default(),
    };
    let message = match reply {
        Err(refusal) => failure(refusal, None),
        Ok(Reply { body: Body::View(ViewChange::Json { .. }, token), .. }) => hello(token),
        Ok(Reply { body: Body::Welcome(_, token), .. }) => hello(token),
        Ok(Reply { body: Body::Moved(moved), .. }) => {
            let game = Some(game(&moved.game, context.now));
            match moved.mistake {
                Some(mistake) => failure(mistake.refusal, game),
                None => Message::Ok(Box::new(Answer {
                    game,
                    place: Some(context.place.name().into()),
                    ..Answer::default()
                })),
            }
        }
        Ok(Reply { body: Body::Said(_, remark), .. }) => {
            Message::Ok(Box::new(answer(remark, Body::Nothing, context)))
        }
        Ok(Reply { note, body }) => Message::Ok(Box::new(answer(note, body, context))),
    };
    out.push(encode(&message));
}

fn answer(note: Option<Wording>, body: Body, context: &Context) -> Answer {
    let now = context.now;
    let mut answer = Answer {
        news: note.as_ref().and_then(Wording::news).map(String::from),
        play_paused: if now.paused { Some(true) } else { None },
        message: note.as_ref().map(Wording::to_string),
        place: Some(context.place.name().into()),
        name: Some(context.name().to_string()),
        room: Some(context.room.to_string()),
        ..Answer::default()
    };
    match body {
        Body::Nothing
        | Body::Said(..)
        | Body::AskSecret(_)
        | Body::View(..)
        | Body::Welcome(..)
        | Body::Moved(_) => {}
        Body::Scene(scene) | Body::Adjusted(scene) | Body::Wall(scene) => add_scene(&mut answer, &scene, now),
        Body::Resumed(scene, token) => {
            add_scene(&mut answer, &scene, now);
            answer.token = Some(token.to_string());
        }
        Body::Hint { game: hinted, solution, whole } => {
            let names = hinted.board.move_names(&solution.moves);
            answer.remaining = Some(names.len());
            answer.optimal = Some(solution.optimal);
            answer.game = Some(game(&hinted, now));
            if whole {
                answer.solution = Some(names);
            } else {
                answer.hint = names.into_iter().next();
            }
        }
        Body::Explanation(explained) => {
            let mut page = crate::text::Page::new(usize::MAX);
            page.explanation(&explained.board);
            answer.message = Some(page.lines.join("\n"));
            answer.explanation = Some(explanation(&explained.board));
            answer.game = Some(game(&explained, now));
        }
        Body::Help(help, offers) => {
            answer.message = Some(plain::help_text(&help));
            answer.offers = Some(words_of(&offers));
        }
        Body::Players(players, total) => {
            answer.players = Some(players.iter().map(listed).collect());
            answer.total = Some(total);
        }
        Body::Games(listing, games, total) => {
            let entry = |state: &GameState| protocol::Game {
                idle: if listing == Listing::Live { Some(state.idle(now).as_secs()) } else { None },
                group: if listing == Listing::Top { Some(plain::top_group(state)) } else { None },
                ..game(state, now)
            };
            answer.games = Some(games.iter().map(entry).collect());
            answer.total = Some(total);
        }
        Body::Token(token) => answer.token = Some(token.to_string()),
        Body::LoginEffects(effects) => {
            answer.has_work = Some(effects.brings_work);
            answer.ends_game = Some(effects.ends_game);
        }
        Body::NewToken { token, .. } => answer.new_token = Some(token.to_string()),
        Body::Progress(progress) => add_progress(&mut answer, &progress),
        Body::Switches(switches) => {
            answer.switches =
                Some(Switch::ALL.map(|switch| (switch.name().into(), switches.is_on(switch))).into())
        }
        Body::Download(link) => answer.download = Some(link.path),
        Body::Rooms(rooms) => {
            answer.rooms = Some(
                rooms
                    .iter()
                    .map(|room| protocol::Room { name: room.name.to_string(), here: room.here })
                    .collect(),
            )
        }
        Body::Assignments(listed) => {
            answer.assignments =
                Some(listed.iter().map(|entry| assignment(&entry.task, entry.plan.is_open)).collect())
        }
    }
    answer
}

fn listed(entry: &Listed) -> protocol::Player {
    protocol::Player {
        name: entry.player.name().to_string(),
        bot: entry.player.is_bot(),
        teacher: entry.teacher,
        status: match entry.details {
            Some((Whereabouts::Away, _)) => Whereabouts::Away.name().into(),
            Some(_) | None => entry.place.name().into(),
        },
        here: entry.details.map(|(whereabouts, _)| whereabouts == Whereabouts::Here),
        whereabouts: entry.details.map(|(whereabouts, _)| whereabouts.name().into()),
        muted: entry.details.map(|(_, muted)| muted),
        student: entry.player.student().is_some(),
        opponent: entry.is_a_waiting_bot,
        watching: entry.watching.as_ref().map(|player| player.name().to_string()),
        ..Default::default()
    }
}

fn add_progress(answer: &mut Answer, progress: &ClassProgress) {
    let players = progress.listed.iter().map(|entry| protocol::Player {
        name: entry.name.to_string(),
        bot: entry.bot,
        teacher: false,
        status: entry.stage.name().into(),
        moves: Some(entry.moves),
        assisted: Some(entry.assisted),
        solved: Some(entry.solved),
        here: Some(entry.whereabouts == Whereabouts::Here),
        whereabouts: Some(entry.whereabouts.name().into()),
        muted: Some(entry.muted),
        student: entry.section.is_some(),
        room: entry.room.as_deref().map(String::from),
        watching: None,
        opponent: false,
    });
    answer.players = Some(players.collect());
    answer.total = Some(progress.total);
    answer.counts = Some(progress.counts.map(|(stage, count)| (stage.name().into(), count)).into());
    answer.assigned = progress.plan.boards.first().map(|deal| deal.board.to_string());
    answer.title = progress.plan.title.as_deref().map(String::from);
    answer.boards = Some(progress.plan.boards.len());
}

fn add_scene(answer: &mut Answer, scene: &Scene, now: Now) {
    let several = scene.place == Place::Wall
        || scene.race.as_ref().is_some_and(|race| race.head.kind.is_side_by_side());
    let followed = scene.boards.iter().find(|game| Some(&game.owner) == scene.followed.as_ref());
    let watched = followed.or(scene.boards.first().filter(|_| !several));
    answer.game = scene.own.as_ref().or(watched).map(|shown| game(shown, now));
    if several {
        answer.games = Some(scene.boards.iter().map(|shown| game(shown, now)).collect());
    }
    answer.total = scene.wall.as_ref().map(|wall| wall.total);
    answer.race = scene.race.as_ref().map(|view| race(view, now));
    answer.speed = scene.controls.map(|controls| controls.speed.to_string());
    answer.paused = scene.controls.map(|controls| controls.paused);
    answer.offers = Some(words_of(&scene.offers));
    answer.projector = scene.wall.as_ref().and_then(|wall| wall.frame.as_ref()).map(projector);
    answer.assigned_board = scene.assigned_board.as_ref().map(|it| protocol::AssignedBoard {
        assignment: it.slot.assignment.0,
        name: it.name.to_string(),
        board: it.slot.position + 1,
        boards: it.boards,
        left: it.left,
    });
    answer.account = scene.account.map(|account| account.name().into());
    answer.has_work =
        if scene.account == Some(Account::Guest { has_work: true }) { Some(true) } else { None };
    if !scene.outlook.is_empty() {
        let outlook = Wording::lines(scene.outlook.iter().map(Introduction::wording));
        answer.outlook = Some(outlook.without_advice().into());
    }
    if !scene.challenges.is_empty() {
        answer.challenges = Some(scene.challenges.iter().map(|it| duels::challenge(it)).collect());
    }
    if let Some(overview) = &scene.overview {
        answer.opponents = Some(overview.opponents.shown.iter().map(duels::opponent).collect());
        answer.races = Some(overview.races.shown.iter().map(|view| race(view, now)).collect());
        if let Some(task) = &overview.assigned {
            answer.assigned = Some(task.shape.to_string());
            answer.title = task.title.as_deref().map(String::from);
            answer.boards = Some(task.boards);
            answer.solved = Some(task.solved);
            answer.done = Some(task.done);
        }
        if !overview.open.is_empty() {
            answer.assignments = Some(overview.open.iter().map(|task| assignment(task, true)).collect());
        }
        if !overview.finished.is_empty() {
            answer.finished = Some(overview.finished.iter().map(|task| assignment(task, true)).collect());
        }
        answer.own_room = overview.own_room.as_deref().map(String::from);
        answer.announcement = overview.announcement.as_deref().map(String::from);
    }
}

fn assignment(task: &Task, open: bool) -> protocol::Assignment {
    protocol::Assignment {
        id: task.id.0,
        title: task.title.as_deref().map(String::from),
        boards: task.boards,
        open,
        solved: task.solved,
        done: task.done,
    }
}

fn words_of(offers: &[Act]) -> Vec<String> {
    offers.iter().map(|act| act.words().into()).collect()
}

fn projector(frame: &Frame) -> protocol::Projector {
    let class = frame.class.as_ref();
    protocol::Projector {
        showing: frame.projection.name().into(),
        player: frame.player.as_deref().map(String::from),
        bots_paused: frame.are_bots_paused,
        explanation: frame.explained.as_ref().map(explanation),
        remark: wall_words::remark(frame).map(String::from),
        here: frame.here,
        arrivals: frame.arrivals.iter().map(|name| name.to_string()).collect(),
        paused: frame.paused,
        assigned: class.map(|class| class.task.shape.to_string()),
        title: class.and_then(|class| class.task.title.as_deref()).map(String::from),
        counts: class.map(|class| class.counts.map(|(stage, count)| (stage.name().into(), count)).into()),
        page: frame.page + 1,
        pages: frame.pages,
    }
}
