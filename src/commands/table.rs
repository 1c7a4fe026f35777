//! Every command: its name, its help, who may use it and how its arguments are read.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::{
    arguments as read, assigning,
    command::{Browse, Command, ViewChange},
};
use crate::{
    hall::BotControl,
    protocol::{ErrorCode, Refusal},
    text,
};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Group {
    Anywhere,
    Start,
    Duels,
    Watching,
    Game,
    Bots,
    Host,
    Records,
    /// Students are not told of these commands until there is a second room.
    Rooms,
    /// The commands that run a lesson, such as `assign` and `kick`, are for teachers only.
    Teacher,
}

enum Arguments {
    None(fn() -> Command),
    Read(fn(&str) -> Result<Command, Refusal>),
}

pub struct Spec {
    pub name: &'static str,
    pub group: Group,
    /// The arguments that follow the name, as help shows them.
    pub usage: &'static str,
    pub summary: &'static str,
    pub example: &'static str,
    arguments: Arguments,
}

impl Spec {
    pub fn read(&self, rest: &str) -> Result<Command, Refusal> {
        match self.arguments {
            Arguments::Read(read) => read(rest),
            Arguments::None(command) if rest.is_empty() => Ok(command()),
            Arguments::None(_) => {
                ErrorCode::BadArgument.refuse(format!("Type {} alone, with nothing after it.", self.name))
            }
        }
    }
}

const fn bare(group: Group, name: &'static str, summary: &'static str, command: fn() -> Command) -> Spec {
    Spec { name, group, usage: "", summary, example: name, arguments: Arguments::None(command) }
}

const fn with(
    group: Group,
    [name, usage, summary, example]: [&'static str; 4],
    read: fn(&str) -> Result<Command, Refusal>,
) -> Spec {
    Spec { name, group, usage, summary, example, arguments: Arguments::Read(read) }
}

#[rustfmt::skip]
pub static COMMANDS: &[Spec] = {
    use Group::{Anywhere, Bots, Duels, Game, Host, Records, Rooms, Start, Teacher, Watching};
    &[
        with(Start, ["play", "[PUZZLE|TITLE]", "start a game", "play slide easy"], read::play),
        bare(Start, "again", "the same kind of game again, or a rematch", || Command::Again),
        with(Start, ["watch", "[NAME|GAME|all|race]", "see others play, live", "watch all"], |rest| Ok(Command::Watch(text::shorten(rest)))),
        with(Start, ["bot", "[KIND] [speed N|max] [PUZZLE]", "watch a bot play", "bot random speed max slide"], read::bot),
        with(Start, ["versus", "[KIND] [speed N|max] [PUZZLE]", "race a bot: random, greedy or solver", "versus solver slide easy"], read::versus),
        with(Start, ["compare", "[KIND KIND...] [speed N|max] [PUZZLE]", "watch several bots on one board", "compare bfs astar slide par 12"], read::compare),
        with(Start, ["race", "PUZZLE [fewest] [time SECONDS] [host-only] [blind] [rounds N] [pace M]", "open a race that others can join", "race slide easy fewest time 120"], read::race),
        with(Start, ["join", "[RACE]", "take part in a race", "join"], |rest| read::race_number(rest).map(Command::Join)),
        with(Duels, ["challenge", "NAME|anyone [PUZZLE]", "ask a person or a waiting bot for a duel", "challenge Bob slide easy"], read::challenge),
        with(Duels, ["accept", "[NAME]", "take up a challenge", "accept"], |rest| Ok(Command::Accept(text::shorten(rest)))),
        with(Duels, ["decline", "[NAME]", "turn a challenge down", "decline"], |rest| Ok(Command::Decline(text::shorten(rest)))),
        bare(Duels, "cancel", "withdraw your challenge", || Command::Cancel),
        bare(Duels, "wait", "for a program: be listed as an opponent", || Command::WaitAsOpponent),
        with(Watching, ["next", "[game]", "watch the next game; a contest's host ends the round", "next"], read::next),
        bare(Watching, "previous", "watch the previous game", || Command::Browse(Browse::Previous)),
        bare(Watching, "wall", "make this terminal the projector's wall", || Command::Wall),
        bare(Game, "undo", "take back a move", || Command::Undo),
        bare(Game, "restart", "go back to the first board", || Command::Restart),
        bare(Game, "hint", "show a good next move", || Command::Hint { whole: false }),
        bare(Game, "solve", "show all the moves that are left", || Command::Hint { whole: true }),
        bare(Game, "explain", "work through why it can or cannot be solved", || Command::Explain),
        bare(Game, "skip", "give up this round of a contest", || Command::SkipRound),
        bare(Game, "crashed", "for a bot's host: mark its place in a race", || Command::Crashed),
        with(Bots, ["speed", "N|max", "set the moves, or the boards searched, a second", "speed 10"], |rest| Ok(Command::BotControl(BotControl::Speed(read::speed(rest)?)))),
        bare(Bots, "pause", "hold the bot still", || Command::BotControl(BotControl::Pause)),
        with(Bots, ["step", "[N]", "make one move, or search one board", "step 10"], read::step),
        bare(Bots, "go", "carry on after a pause", || Command::BotControl(BotControl::Go)),
        bare(Bots, "stop", "send the bot away", || Command::Stop),
        with(Host, ["add", "KIND|NAME [speed N|max]", "add a house bot or a waiting one to your race", "add greedy speed 1"], read::add),
        with(Host, ["start", "[RACE]", "start your race", "start"], |rest| read::race_number(rest).map(Command::StartRace)),
        with(Host, ["end", "[RACE]", "end your race now", "end"], |rest| read::race_number(rest).map(Command::EndRace)),
        with(Anywhere, ["help", "[COMMAND|all]", "explain a command, or list them all", "help race"], |rest| Ok(Command::Help(text::shorten(&text::fold(rest))))),
        with(Anywhere, ["name", "NEW", "choose your name", "name Ada"], read::name),
        with(Anywhere, ["who", "[all]", "list who is here", "who"], read::who),
        bare(Anywhere, "games", "list the games in play", || Command::Games),
        bare(Anywhere, "look", "show where you are again", || Command::Look),
        with(Anywhere, ["say", "TEXT", "chat with those in the same place", "say good luck"], |rest| read::message(rest).map(Command::Say)),
        with(Anywhere, ["tell", "NAME|teacher TEXT", "talk to one person, wherever they are", "tell Bob good game"], read::tell),
        with(Anywhere, ["reply", "TEXT", "answer the last one who told you something", "reply thanks"], |rest| read::message(rest).map(Command::Reply)),
        bare(Anywhere, "leave", "go back to the lobby", || Command::Leave),
        bare(Anywhere, "quit", "disconnect", || Command::Quit),
        bare(Anywhere, "ping", "check the connection", || Command::Ping),
        with(Anywhere, ["screen", "[ascii] [COLUMNSxROWS]", "a live screen, with colour and arrow keys", "screen"], read::screen),
        bare(Anywhere, "plain", "go back to scrolling text", || Command::View(ViewChange::Plain)),
        with(Anywhere, ["json", "[bot]", "answer in JSON, for programs", "json bot"], read::json),
        with(Rooms, ["room", "NAME|close", "go to a room; a teacher opens and closes them", "room Tuesday"], read::room),
        bare(Rooms, "rooms", "list the rooms", || Command::Rooms),
        with(Records, ["assignments", "[open|close|delete ID] [title ID TITLE]", "list the assignments; a teacher can change them", "assignments open 3"], read::assignments),
        with(Records, ["top", "[PUZZLE]", "the best first attempts", "top slide hard"], read::top),
        with(Records, ["history", "[NAME]", "list past games", "history"], |rest| Ok(Command::History(text::shorten(rest)))),
        with(Records, ["replay", "GAME", "play a past game back", "replay 12"], read::replay),
        with(Records, ["login", "CODE", "become yourself, with the code on your slip", "login k7mp-x3qa-9fwd"], read::login),
        bare(Records, "logout", "become a new guest", || Command::Logout),
        with(Records, ["token", "[NAME]", "show your token; a teacher can give NAME a new one", "token"], read::token),
        with(Records, ["resume", "TOKEN", "carry on after a lost connection", "resume k7mp-x3qa-9fwd"], read::resume),
        with(Records, ["teacher", "KEY", "take charge of the hall", "teacher YOUR-KEY"], read::teacher),
        with(Teacher, ["announce", "TEXT", "tell everyone", "announce Two minutes left"], |rest| read::message(rest).map(Command::Announce)),
        with(Teacher, ["assign", "PUZZLE [+ PUZZLE...] [each] [as TITLE]", "set the boards that play deals", "assign lights 7 + slide easy as Lab 1"], |rest| assigning::read(rest).map(Command::Assign)),
        with(Teacher, ["progress", "[TITLE]", "see who needs help, and who has finished", "progress"], |rest| Ok(Command::Progress(read::title(rest)))),
        bare(Teacher, "gather", "bring everyone into your race", || Command::Gather),
        bare(Teacher, "bring", "bring this room's section in from other rooms", || Command::Bring),
        with(Teacher, ["project", "NAME|me|progress|all", "choose what the wall shows", "project me"], |rest| Ok(Command::Project(text::shorten(rest)))),
        with(Teacher, ["kick", "NAME [all]", "remove someone, or all guests at their address", "kick brave-otter"], read::kick),
        with(Teacher, ["mute", "NAME", "stop someone's chat", "mute brave-otter"], |rest| Ok(Command::Mute(read::someone(rest)?, true))),
        with(Teacher, ["unmute", "NAME", "allow it again", "unmute brave-otter"], |rest| Ok(Command::Mute(read::someone(rest)?, false))),
        with(Teacher, ["rename", "OLD NEW", "change someone's name", "rename brave-otter Ada"], read::rename),
        with(Teacher, ["set", "SWITCH on|off", "switch play, chat, hints, names, bots, races or door", "set chat off"], read::set),
        with(Teacher, ["download", "[all|report [TITLE]|slips]", "a one-time link to results, marks or slips", "download all"], read::download),
    ]
};

/// Finds the command for a folded word. A leading slash is accepted, and so are the synonyms that beginners try.
pub fn find(word: &str) -> Option<&'static Spec> {
    let name = match word.strip_prefix('/').unwrap_or(word) {
        "?" | "rules" | "commands" => "help",
        "exit" | "q" | "bye" => "quit",
        "back" | "menu" | "lobby" | "home" | "giveup" => "leave",
        "reset" => "restart",
        "list" => "games",
        "spectate" => "watch",
        "new" => "play",
        "duel" => "challenge",
        "rematch" => "again",
        "msg" => "tell",
        "prev" => "previous",
        name => name,
    };
    static BY_NAME: LazyLock<FxHashMap<&str, &Spec>> =
        LazyLock::new(|| COMMANDS.iter().map(|spec| (spec.name, spec)).collect());
    BY_NAME.get(name).copied()
}

pub fn names() -> impl Iterator<Item = &'static str> {
    COMMANDS.iter().map(|spec| spec.name)
}

/// Returns the names that a typo may be corrected to. Nobody but a teacher is pointed at a teacher's command.
pub fn names_for(teacher: bool) -> impl Iterator<Item = &'static str> {
    COMMANDS
        .iter()
        .filter(move |spec| teacher || !matches!(spec.group, Group::Teacher | Group::Rooms))
        .map(|spec| spec.name)
}

/// Returns whether what follows this word may be a key, a token or a code, even if the word is mistyped.
pub fn is_secret_command(word: &str) -> bool {
    text::nearest(text::fold(word).trim_start_matches('/'), ["teacher", "resume", "login"]).is_some()
}
