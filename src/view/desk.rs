//! What a room's desk shows.

use std::sync::Arc;

use crate::{
    commands::MAX_CLASS_LISTED,
    game::{ConnectionId, Now, Person, Player, RoomId, Snapshot, shares},
    hall::{ClassCache, Hall, Member, Progress, Projection, Ranking, RoomState, Speech, Stage, Whereabouts},
    protocol::desk::{AssignmentEntry, Attendee, ChatLine, Demonstration, Lesson, WallState, Who},
    session::{Activity, Switch, Target},
};

/// Everything that a desk shows. It is copied under the hall's lock, and rendered outside it.
pub struct DeskScene {
    pub lesson: Lesson,
    pub boards: Vec<Arc<Snapshot>>,
    pub race: Option<Arc<Ranking>>,
    /// The lines of chat that are new since the last scene.
    pub chat: Vec<ChatLine>,
    /// The number of lines said in the room so far, which is where the next scene starts.
    pub said: usize,
    pub now: Now,
}

impl DeskScene {
    pub fn of(
        hall: &Hall,
        desk: ConnectionId,
        said: usize,
        attendees: &mut ClassCache<Arc<Vec<Attendee>>>,
    ) -> Self {
        let id = hall.people().room_of(desk);
        let room = hall.rooms().get(id);
        let race = room.races.class_standings();
        let version = hall.class(id).version().filter(|_| race.is_none());
        let mut boards = Vec::new();
        let projection = room.watchers.projection();
        let lesson = Lesson {
            room: room.name().to_string(),
            rooms: hall.rooms().iter().map(|room| room.name().to_string()).collect(),
            switches: Switch::ALL.map(|switch| (switch.name().into(), room.switches().is_on(switch))).into(),
            assigned: room.assigned().map(|id| id.0),
            assignments: assignments(hall, id),
            people: attendees.get(version, || Arc::new(people(hall, id, race.as_deref(), &mut boards))),
            roster: hall.course().roster.revision(),
            marks: hall.course().assignments.revision(),
            is_race_cut_off: room.races.is_cut_off_recently(hall.real_time()),
            wall: WallState {
                showing: projection.name().into(),
                player: projection.player().map(|player| player.name().to_string()),
                displays: room.watchers.following(Target::Projector).count(),
            },
            demonstration: demonstration(hall, room, desk, &mut boards),
            warnings: Vec::new(),
        };
        let chat = room.chat.since(said).map(|speech| chat_line(speech)).collect();
        Self { lesson, boards, race, chat, said: room.chat.total(), now: hall.now_in(id) }
    }
}

fn chat_line(speech: &Speech) -> ChatLine {
    ChatLine {
        from: speech.from.name().to_string(),
        who: speech.from.person().into(),
        teacher: speech.teacher,
        text: speech.text.clone(),
        to: speech.to.as_ref().map(|to| to.name().to_string()),
    }
}

fn assignments(hall: &Hall, own_room: RoomId) -> Vec<AssignmentEntry> {
    let others = hall.rooms().iter().filter(|room| room.id() != own_room);
    let other_rooms: rustc_hash::FxHashMap<_, _> =
        others.map(|room| (room.assigned(), room.name())).collect();
    let mut entries = Vec::new();
    for assignment in hall.course().assignments.iter() {
        let plan = assignment.plan();
        entries.push(AssignmentEntry {
            id: assignment.id().0,
            name: assignment.name().to_string(),
            boards: plan.boards.len(),
            each: plan.each,
            open: plan.is_open,
            other_room: other_rooms.get(&Some(assignment.id())).map(|name| name.to_string()),
        });
    }
    entries
}

fn people(hall: &Hall, id: RoomId, race: Option<&Ranking>, boards: &mut Vec<Arc<Snapshot>>) -> Vec<Attendee> {
    let room = hall.rooms().get(id);
    let members = &hall.people().members;
    let mut class = hall.class(id).progress(room.assignment(hall.course()));
    shares::fit(&mut class, MAX_CLASS_LISTED, |entry| (entry.quota_owner, entry.claim_to_be_listed()));
    let racers = race.iter().flat_map(|race| &race.standings).map(|standing| &standing.player);
    let mut racers: rustc_hash::FxHashMap<Person, &Player> =
        racers.filter(|racer| !racer.is_house_bot()).map(|racer| (racer.person(), racer)).collect();
    let mut people = Vec::new();
    for entry in class {
        let member = match entry.person {
            Person::Student(student) => members.of_student(student),
            Person::Guest(guest) => members.get(guest),
        };
        let board = member.and_then(|member| room.games.latest_of(member.id()));
        let is_racer = racers.remove(&entry.person).is_some();
        let is_assigned = |board: &Arc<Snapshot>| room.is_assigned(hall.course(), &board.start, entry.person);
        // A card tells of the race, or else of the assignment. An ended game that belongs to neither would mislead.
        let is_left_over = |board: &Arc<Snapshot>| match race {
            Some(race) if is_racer => board.race != Some(race.id),
            Some(_) | None if room.assigned().is_none() || !board.is_over() => false,
            Some(_) | None => !is_assigned(board) || entry.stage == Stage::NotStarted,
        };
        let board = board.filter(|board| !is_left_over(board));
        let (game, is_game_assigned) =
            (board.as_ref().map(|board| board.id.0), board.as_ref().is_some_and(is_assigned));
        people.push(Attendee { game, is_game_assigned, is_racer, ..attendee(entry) });
        boards.extend(board);
    }
    // Racers who have left are still named on the wall, so the teacher must be able to reach them.
    let mut gone: Vec<&Player> =
        racers.into_values().filter(|racer| members.get(racer.id).is_none()).collect();
    gone.sort_unstable_by_key(|racer| racer.id);
    people.extend(gone.into_iter().map(racer_who_left));
    people
}

fn attendee(entry: Progress) -> Attendee {
    Attendee {
        who: entry.person.into(),
        name: entry.name.to_string(),
        bot: entry.bot,
        whereabouts: entry.whereabouts.name().into(),
        room: entry.room.as_deref().map(String::from),
        stage: entry.stage.name().into(),
        moves: entry.moves,
        solved: entry.solved,
        assisted: entry.assisted,
        muted: entry.muted,
        game: None,
        is_game_assigned: false,
        is_racer: false,
    }
}

fn racer_who_left(racer: &Player) -> Attendee {
    Attendee {
        who: racer.person().into(),
        name: racer.name().to_string(),
        bot: racer.is_bot(),
        whereabouts: Whereabouts::Left.name().into(),
        room: None,
        stage: Stage::NotStarted.name().into(),
        moves: 0,
        solved: 0,
        assisted: false,
        muted: false,
        game: None,
        is_game_assigned: false,
        is_racer: true,
    }
}

/// Returns the desk's demonstration.
/// If it has no bots, or they have finished, it lasts for as long as the wall shows it.
fn demonstration(
    hall: &Hall,
    room: &RoomState,
    desk: ConnectionId,
    boards: &mut Vec<Arc<Snapshot>>,
) -> Option<Demonstration> {
    let member: &Member = hall.people().member_on(desk)?;
    let view = hall.view(room.id());
    let Some(group) = view.controlled_bots(member, None).and_then(|group| room.bots.get(group)) else {
        let is_shown = *room.watchers.projection() == Projection::Teacher(member.player().clone());
        let is_on_the_wall = is_shown && matches!(member.activity(), Activity::Lobby | Activity::Playing(_));
        return if is_on_the_wall {
            Some(Demonstration { games: Vec::new(), speed: None, paused: false, forecast: None })
        } else {
            None
        };
    };
    let shown = group.bots().iter().filter_map(|bot| room.games.latest_of(bot.player.id));
    let first = boards.len();
    boards.extend(shown);
    Some(Demonstration {
        games: boards[first..].iter().map(|board| board.id.0).collect(),
        speed: Some(group.controls().speed.to_string()),
        paused: group.controls().paused,
        forecast: view.forecast_for(member),
    })
}

impl From<Person> for Who {
    fn from(person: Person) -> Self {
        match person {
            Person::Student(student) => Self::Student(student.0),
            Person::Guest(guest) => Self::Guest(guest.0),
        }
    }
}
