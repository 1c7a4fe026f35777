//! Reads what follows a command's name. The text has been cleaned, but keeps its case.

use std::{sync::Arc, time::Duration};

use super::{
    Download, Query, assigning,
    command::{Browse, Command, ScreenOptions, SecretKind, ViewChange},
    job::Secret,
    reserved::parse_unreserved_name,
};
use crate::{
    bot::strategy::{Speed, Strategy},
    course::Token,
    game::{GameId, RaceId},
    hall::{BotControl, MAX_STEPS, RaceRules, StartRequest},
    protocol::{ErrorCode, Refusal},
    puzzle::{Difficulty, Kind, Level, Request, Shape},
    session::Switch,
    text::{self, Wording, advised},
};

const MAX_CHAT_CHARS: usize = 200;
pub const MAX_COMPARED: usize = 6;
/// The par of the sliding puzzle that bots get by default, small enough for breadth-first search in a lecture.
const PAR_TO_WATCH: u32 = 12;
const MAX_ROUNDS: usize = RaceRules::MAX_ROUNDS;
const MAX_RACE_SECONDS: u64 = RaceRules::MAX_SECONDS;

type Read = Result<Command, Refusal>;

fn bad<T>(message: impl Into<Wording>) -> Result<T, Refusal> {
    ErrorCode::BadArgument.refuse(message)
}

/// Folded words from which options are picked out, in any order. What is left names the puzzle.
struct Words(Vec<String>);

impl Words {
    fn new(rest: &str) -> Self {
        Self(text::fold(rest).split_whitespace().map(String::from).collect())
    }

    /// Finds an option among the words. The word after `seed` is never an option.
    fn position(&self, word: &str) -> Option<usize> {
        (0..self.0.len()).find(|&index| self.0[index] == word && (index == 0 || self.0[index - 1] != "seed"))
    }

    fn flag(&mut self, word: &str) -> bool {
        self.position(word).map(|index| self.0.remove(index)).is_some()
    }

    /// Removes the option `word` and returns the word after it, which is empty if there is none.
    fn value(&mut self, word: &str) -> Option<String> {
        let index = self.position(word)?;
        Some(self.0.drain(index..self.0.len().min(index + 2)).nth(1).unwrap_or_default())
    }

    /// Removes and returns every kind of bot that is named, in order. Commas may stand between them.
    fn strategies(&mut self) -> Vec<Strategy> {
        let mut strategies = Vec::new();
        let mut rest = Vec::<String>::new();
        for word in std::mem::take(&mut self.0) {
            let named: Option<Vec<Strategy>> = word.split_terminator(',').map(Strategy::named).collect();
            match named {
                Some(named) if rest.last().is_none_or(|last| last != "seed") => strategies.extend(named),
                Some(_) | None => rest.push(word),
            }
        }
        self.0 = rest;
        strategies
    }

    fn speed(&mut self) -> Result<Option<Speed>, Refusal> {
        self.value("speed").map(|word| speed(&word)).transpose()
    }

    fn bot(&mut self) -> Result<(Strategy, Option<Speed>), Refusal> {
        match self.strategies()[..] {
            [] => Ok((Strategy::default(), self.speed()?)),
            [strategy] => Ok((strategy, self.speed()?)),
            _ => bad(advised("Name one kind of bot.", "To watch several, type compare and their kinds.")),
        }
    }

    fn puzzle(self, default: Shape, options: &[String]) -> Result<Request, Refusal> {
        let line = self.0.join(" ");
        Request::parse(&line, default).or_else(|error| {
            for word in Request::foreign_words(&line) {
                if let Some(option) = text::nearest(word, options.iter().map(String::as_str))
                    && option != word
                {
                    return bad(format!(
                        "{} is not an option here. Did you mean {option}?",
                        text::quote(word)
                    ));
                }
            }
            Err(error.into())
        })
    }

    /// Reads the puzzle for these bots. The default is a short row of lights, unless a bot can only slide tiles.
    fn puzzle_for(self, bots: &[Strategy]) -> Result<Request, Refusal> {
        let is_for_tiles = bots.iter().any(|bot| bot.on(Kind::Lights).is_err());
        if is_for_tiles && self.0.is_empty() {
            return Ok(Request { level: Some(Level::Par(PAR_TO_WATCH)), ..Shape::SLIDE.into() });
        }
        let mut options: Vec<String> = Strategy::all().iter().map(Strategy::to_string).collect();
        options.extend(["speed".into(), "takeover".into()]);
        self.puzzle(if is_for_tiles { Shape::SLIDE } else { Shape::DEMO }, &options)
    }

    /// Reads the puzzle for bots that are watched. The default is hard, so that it is not over before anyone has
    /// looked.
    fn puzzle_to_watch(self, bots: &[Strategy]) -> Result<Request, Refusal> {
        let is_unnamed = self.0.is_empty();
        let mut request = self.puzzle_for(bots)?;
        if is_unnamed {
            request.level.get_or_insert(Level::Band(Difficulty::Hard));
        }
        Ok(request)
    }

    /// Reads a bot and its speed, and refuses any other word.
    fn only_bot(mut self) -> Result<(Strategy, Option<Speed>), Refusal> {
        let bot = self.bot()?;
        match self.0.first() {
            Some(word) => bad(format!(
                "{} does not fit here. Name one kind of bot: random, greedy, solver, or a search such as bfs.",
                text::quote(word)
            )),
            None => Ok(bot),
        }
    }
}

/// Adapts a strategy to this kind of puzzle, or refuses if it cannot play it.
pub fn adapt_strategy(strategy: Strategy, shape: Shape) -> Result<Strategy, Refusal> {
    strategy.on(shape.kind).or_else(bad)
}

/// Reads a board typed into a text box, where each row may be on a line of its own.
pub fn board_request(typed: &str) -> Result<Request, Refusal> {
    match board_words(typed) {
        words if words.is_empty() => bad("Choose a board, or type one."),
        words => Ok(Request::parse(&words, Shape::LIGHTS)?),
    }
}

pub fn board_words(typed: &str) -> String {
    typed.lines().map(text::clean).filter(|line| !line.is_empty()).collect::<Vec<_>>().join(" / ")
}

pub fn speed(word: &str) -> Result<Speed, Refusal> {
    if text::fold(word) == "auto" { Ok(Speed::Fair) } else { word.parse().or_else(bad) }
}

pub fn play(rest: &str) -> Read {
    if rest.is_empty() {
        return Ok(Command::Start(StartRequest::Assigned(None)));
    }
    Ok(match Request::parse(rest, Shape::LIGHTS) {
        Ok(request) => Command::Start(StartRequest::Play(request)),
        Err(error) => Command::PlayTitled(rest.into(), error.into()),
    })
}

pub fn step(rest: &str) -> Read {
    match if rest.is_empty() { Ok(1) } else { text::fold(rest).parse() } {
        Ok(count @ 1..=MAX_STEPS) => Ok(Command::BotControl(BotControl::Step(count))),
        Ok(_) | Err(_) => bad(format!("After step may come a number from 1 to {MAX_STEPS}, as in: step 10")),
    }
}

pub fn room(rest: &str) -> Read {
    Ok(if text::fold(rest) == "close" {
        Command::CloseRoom
    } else {
        Command::Room(text::unquoted(rest).into())
    })
}

pub fn assignments(rest: &str) -> Read {
    if rest.is_empty() {
        return Ok(Command::Assignments);
    }
    assigning::read_change(rest).map(|(which, change)| Command::ChangeAssignment(which, change))
}

pub fn bot(rest: &str) -> Read {
    let mut words = Words::new(rest);
    if words.flag("takeover") {
        return words
            .only_bot()
            .map(|(strategy, speed)| Command::Takeover(strategy, speed.unwrap_or(Speed::DEFAULT)));
    }
    let (strategy, speed) = words.bot()?;
    let request = words.puzzle_to_watch(&[strategy])?;
    Ok(Command::Start(StartRequest::Bot(
        adapt_strategy(strategy, request.shape)?,
        speed.unwrap_or(Speed::DEFAULT),
        request,
    )))
}

fn start_race(rules: RaceRules) -> Read {
    Ok(Command::Start(StartRequest::Race(Arc::new(rules), None)))
}

/// Reads `versus`. A first word that fits no bot and no puzzle may be a person to challenge.
pub fn versus(rest: &str) -> Read {
    versus_a_house_bot(rest).or_else(|refusal| {
        let (name, _) = split_name(rest);
        let first = Words::new(&name);
        if first.position("speed").is_some() || versus_a_house_bot(&name).is_ok() {
            return Err(refusal);
        }
        if text::fold(&name) == "anyone" {
            return challenge(rest);
        }
        Ok(Command::IfSomeoneIsCalled(name, Box::new(challenge(rest)), refusal))
    })
}

/// Splits off the first word, without the marks that people put around a name.
fn split_name(rest: &str) -> (String, &str) {
    let (name, rest) = rest.split_once(' ').unwrap_or((rest, ""));
    (text::shorten(name.trim_start_matches('@').trim_end_matches([':', ','])), rest)
}

pub fn challenge(rest: &str) -> Read {
    let (name, puzzle) = split_name(rest);
    if name.is_empty() {
        return bad(advised("Whom? Add a name, or anyone.", "Type who for a list."));
    }
    let puzzle = if puzzle.is_empty() { None } else { Some(Request::parse(puzzle, Shape::LIGHTS)?) };
    Ok(Command::Challenge { name, puzzle })
}

pub fn tell(rest: &str) -> Read {
    match split_name(rest) {
        (name, text) if name.is_empty() || text.is_empty() => {
            bad("Give a name and a message, as in: tell Bob good game")
        }
        (name, text) => Ok(Command::Tell { name, text: message(text)? }),
    }
}

pub fn next(rest: &str) -> Read {
    match text::fold(rest).as_str() {
        "" => Ok(Command::Next),
        "game" => Ok(Command::Browse(Browse::Next)),
        _ => bad("Type next, or next game."),
    }
}

fn versus_a_house_bot(rest: &str) -> Read {
    let mut words = Words::new(rest);
    let (strategy, speed) = words.bot()?;
    let request = words.puzzle_for(&[strategy])?;
    let strategy = adapt_strategy(strategy, request.shape)?;
    start_race(RaceRules::versus(request, strategy, speed.unwrap_or(strategy.race_speed())))
}

pub fn compare(rest: &str) -> Read {
    let mut words = Words::new(rest);
    let mut bots = words.strategies();
    let speed = words.speed()?;
    if bots.is_empty() {
        bots = Strategy::CLASSIC.into();
    }
    if bots.len() > MAX_COMPARED {
        return bad(format!("At most {MAX_COMPARED} bots can be compared at once."));
    }
    let request = words.puzzle_to_watch(&bots)?;
    for bot in &mut bots {
        *bot = adapt_strategy(*bot, request.shape)?;
    }
    Ok(Command::Start(StartRequest::Compare(bots, speed.unwrap_or(Speed::DEFAULT), request)))
}

pub fn race(rest: &str) -> Read {
    let mut words = Words::new(rest);
    let [fewest, blind, host_only] = ["fewest", "blind", "host-only"].map(|flag| words.flag(flag));
    let seconds = words.value("time").map(|word| word.trim_end_matches('s').parse());
    let rounds = match words.value("rounds").map(|word| word.parse()) {
        None => 1,
        Some(Ok(rounds @ 1..=MAX_ROUNDS)) => rounds,
        Some(_) => {
            return bad(format!("After rounds comes a number from 1 to {MAX_ROUNDS}, as in: rounds 5"));
        }
    };
    let pace = match words.value("pace").map(|word| word.parse()) {
        None | Some(Ok(Speed::Max)) => None,
        Some(Ok(Speed::PerSecond(pace @ RaceRules::SLOWEST_PACE..))) => Some(pace),
        Some(_) => return bad("After pace come the most moves a second, from 0.1 up, as in: pace 2"),
    };
    let request = words.puzzle(
        Shape::LIGHTS,
        &["fewest", "blind", "host-only", "time", "rounds", "pace"].map(String::from),
    )?;
    let mut rules = RaceRules { fewest, blind, host_only, rounds, pace, ..RaceRules::open_to_all(request) };
    match seconds {
        None => {}
        Some(Ok(seconds @ 1..=MAX_RACE_SECONDS)) => rules.time_limit = Duration::from_secs(seconds),
        Some(_) => {
            return bad(format!(
                "After time comes a number of seconds from 1 to {MAX_RACE_SECONDS}, as in: time 120"
            ));
        }
    }
    start_race(rules)
}

pub fn add(rest: &str) -> Read {
    match Words::new(rest).only_bot() {
        Ok((strategy, speed)) => Ok(Command::Add(strategy, speed.unwrap_or(strategy.race_speed()))),
        Err(refusal) => {
            let name = text::shorten(rest);
            Ok(Command::IfSomeoneIsCalled(name.clone(), Box::new(Ok(Command::AddWaitingBot(name))), refusal))
        }
    }
}

/// Reads a game's or a race's number.
pub fn number(word: &str) -> Option<u64> {
    text::fold(word)
        .trim_start_matches("race ")
        .trim_start_matches("game ")
        .trim_start_matches('#')
        .parse()
        .ok()
}

pub fn race_number(rest: &str) -> Result<Option<RaceId>, Refusal> {
    match number(rest) {
        None if !rest.is_empty() && text::fold(rest) != "race" => {
            bad("A race goes by its number, which the lobby shows. Or leave it out.")
        }
        number => Ok(number.map(RaceId)),
    }
}

pub fn name(rest: &str) -> Read {
    Ok(Command::Name(if rest.is_empty() { None } else { Some(parse_unreserved_name(rest)?) }))
}

pub fn message(rest: &str) -> Result<String, Refusal> {
    match rest.chars().count() {
        0 => bad("Put your message on the same line, after the command."),
        1..=MAX_CHAT_CHARS => Ok(rest.into()),
        length => ErrorCode::TooLong
            .refuse(format!("A message has at most {MAX_CHAT_CHARS} characters. That one has {length}.")),
    }
}

pub fn screen(rest: &str) -> Read {
    let mut options = ScreenOptions::default();
    for word in Words::new(rest).0 {
        let window =
            word.split_once('x').and_then(|(cols, rows)| Some((cols.parse().ok()?, rows.parse().ok()?)));
        match (word.as_str(), window) {
            ("ascii", _) => options.ascii = Some(true),
            ("utf8" | "utf-8", _) => options.ascii = Some(false),
            (_, Some(window)) => options.window = Some(window),
            _ => {
                return bad(
                    "After screen may come ascii, utf8, or your window's columns x rows, as in: screen 120x40",
                );
            }
        }
    }
    Ok(Command::View(ViewChange::Screen(options)))
}

pub fn json(rest: &str) -> Read {
    match text::fold(rest).as_str() {
        word @ ("" | "bot") => Ok(Command::View(ViewChange::Json { bot: !word.is_empty() })),
        _ => bad("Type json, or json bot."),
    }
}

pub fn top(rest: &str) -> Read {
    let request = Request::parse(rest, Shape::LIGHTS)?;
    if request.goal() != request.shape.goal() {
        return bad("The top list has only games with the usual goal.");
    }
    let difficulty = request.level.map(|level| match level {
        Level::Band(difficulty) => difficulty,
        Level::Par(par) => request.shape.difficulty_of(par),
    });
    let names_a_shape =
        !rest.is_empty() && difficulty.is_none_or(|difficulty| difficulty.name() != text::fold(rest));
    let shape = if names_a_shape { Some(request.shape) } else { None };
    Ok(Command::Query(Query::Top { shape, difficulty }))
}

pub fn replay(rest: &str) -> Read {
    match number(rest) {
        Some(id) => Ok(Command::Query(Query::Replay(GameId(id)))),
        None => bad(advised("After replay comes a game's number.", "Type history for a list.")),
    }
}

pub fn resume(rest: &str) -> Read {
    if rest.is_empty() {
        return Ok(Command::AskSecret(SecretKind::Token));
    }
    Token::parse(rest)
        .map(Command::Resume)
        .ok_or_else(|| ErrorCode::NotFound.because(SecretKind::Token.description()))
}

pub fn login(rest: &str) -> Read {
    if rest.is_empty() {
        return Ok(Command::AskSecret(SecretKind::Code));
    }
    let command = match text::fold(rest).strip_prefix("check ") {
        Some(code) => Token::parse(code).map(Command::CheckLogin),
        None => Token::parse(rest).map(Command::Login),
    };
    command.ok_or_else(|| ErrorCode::BadArgument.because(SecretKind::Code.description()))
}

pub fn teacher(rest: &str) -> Read {
    Ok(if rest.is_empty() {
        Command::AskSecret(SecretKind::TeacherKey)
    } else {
        Command::Teacher(Secret(rest.into()))
    })
}

pub fn token(rest: &str) -> Read {
    Ok(if rest.is_empty() { Command::Token } else { Command::NewToken(text::shorten(rest)) })
}

pub fn who(rest: &str) -> Read {
    match text::fold(rest).as_str() {
        word @ ("" | "all") => Ok(Command::Who { all: !word.is_empty() }),
        _ => bad("Type who alone, with nothing after it."),
    }
}

pub fn kick(rest: &str) -> Read {
    match rest.rsplit_once(' ') {
        Some((name, last)) if text::fold(last) == "all" => {
            Ok(Command::Kick { name: someone(name)?, all: true })
        }
        Some(_) | None => Ok(Command::Kick { name: someone(rest)?, all: false }),
    }
}

pub fn title(rest: &str) -> Option<String> {
    if rest.is_empty() { None } else { Some(rest.into()) }
}

pub fn someone(rest: &str) -> Result<String, Refusal> {
    if rest.is_empty() {
        bad(advised("Whom? Add a name.", "Type who for a list."))
    } else {
        Ok(text::shorten(rest))
    }
}

pub fn rename(rest: &str) -> Read {
    let Some((old, new)) = rest.split_once(' ') else {
        return bad("Give both names, as in: rename brave-otter Ada");
    };
    Ok(Command::Rename(text::shorten(old), parse_unreserved_name(new)?))
}

pub fn set(rest: &str) -> Read {
    let change = match &Words::new(rest).0[..] {
        [] => return Ok(Command::Set(None)),
        [switch, state] => Switch::named(switch).zip(text::on_off(state)),
        _ => None,
    };
    match change {
        None => {
            bad("Name play, chat, hints, names, bots, races or door, then on or off, as in: set chat off")
        }
        change => Ok(Command::Set(change)),
    }
}

pub fn download(rest: &str) -> Read {
    let (word, rest) = rest.split_once(' ').unwrap_or((rest, ""));
    Ok(Command::Download(match (text::fold(word).as_str(), rest) {
        ("", _) => Download::Results,
        ("all", "") => Download::AllResults,
        ("slips", "") => Download::Slips,
        ("report", _) => Download::Report(title(rest)),
        _ => return bad("After download may come all, slips, or report and a title."),
    }))
}
