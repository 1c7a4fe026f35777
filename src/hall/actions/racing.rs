//! Opens, joins, starts and ends races and comparisons.

use std::{cmp::Reverse, time::Duration};

use super::{broadcast, games, help_records, house_bots, playing, projector, sessions, standings};
use crate::{
    bot::strategy::{Speed, Strategy},
    game::{Clock, Cutoff, Player, PlayerId, RaceId, shares},
    hall::{
        Cost, Effect, Event, MAX_RACERS, Member, Naming, Notice, Race, RaceKind, RaceRules, Room,
        StartRequest, Subject,
        bots::Role,
        no_race,
        races::{Attendance, Opener, Podium, Scoreboard, Terms},
    },
    protocol::Refusal,
    puzzle::Deal,
    session::{Activity, Phase, SessionEvent, Target},
};

const COMPARISON_TIME: Duration = Duration::from_secs(3600);

pub fn open_race(
    room: &mut Room,
    host: &Player,
    rules: &RaceRules,
    deal: Deal,
    later: &[Deal],
    rematch_of: Option<RaceId>,
) -> RaceId {
    let id = room.common.next_race();
    let teacher = room.people.is_teacher(host.id);
    let now = room.now();
    let race = Race::new(id, rules, deal, later, Opener { player: host.clone(), teacher, rematch_of }, now);
    let kind = race.scoreboard().kind();
    room.people.members.set_again(host.id, race.rematch_for(host.id));
    if race.is_for_the_class() {
        projector::project_race(room, host);
    }
    room.state.races.insert(race);
    games::seek_par(room, host.id, Subject::Race(id));
    if rules.host_only {
        sessions::send(room, host.id, SessionEvent::Watch(Target::Race(id)));
    } else {
        // A new race has room, and nobody has had a turn in it.
        _ = join_race(room, id, host);
    }
    if let Some(opponent) = &rules.opponent {
        _ = join_race(room, id, opponent);
    }
    for &(strategy, speed) in &rules.bots {
        add_race_bot(room, id, host, strategy, speed);
    }
    if rules.private {
        show_running_score(room, id);
        start_countdown(room, id);
    } else if teacher || room.people.connections.try_charge_hall(Cost::Broadcast, now.real) {
        let shape = deal.board.shape();
        let rematch = rematch_of.is_some();
        let notice = Notice::RaceOpened { race: id, host: host.clone(), shape, rematch };
        broadcast::tell_all(room, &Event::Notice(notice), |room, id| room.activity_on(id) == Activity::Lobby);
    }
    standings::publish(room, id);
    room.log(|| format!("{} {id} opened by {host}", kind.name()));
    id
}

pub fn join_race(room: &mut Room, id: RaceId, player: &Player) -> Result<(), Refusal> {
    let race = room.state.races.get_mut(id).ok_or_else(|| no_race(id))?;
    let displaced = race.admit(player.clone())?;
    room.people.members.set_again(player.id, race.rematch_for(player.id));
    if let Some(displaced) = displaced.and_then(|racer| room.people.members.get(racer))
        && matches!(displaced.activity(), Activity::Racing(its, _) if its == id)
    {
        let displaced = displaced.id();
        sessions::send(room, displaced, SessionEvent::Leave);
        room.people.notify(displaced, Notice::Displaced(id));
    }
    if room.state.races.get(id).is_some_and(Race::is_teachers) {
        help_records::note_called_away(room, player);
    }
    update_race_clock(room, id);
    sessions::send(room, player.id, SessionEvent::JoinRace(id));
    deal_if_running(room, id, player);
    Ok(())
}

/// Joins a race at the player's own wish, which its host is told of.
pub fn enter_race(room: &mut Room, id: RaceId, player: &Player) -> Result<(), Refusal> {
    join_race(room, id, player)?;
    if let Some(race) = room.state.races.get_mut(id) {
        race.note_joined(player);
    }
    Ok(())
}

pub fn add_waiting_bot(room: &mut Room, id: RaceId, bot: &Player) -> Result<(), Refusal> {
    join_race(room, id, bot)?;
    room.people.notify(bot.id, Notice::Added(id));
    standings::publish(room, id);
    Ok(())
}

/// Puts the score between two duellists on their scoreboard. Other races have none.
fn show_running_score(room: &mut Room, id: RaceId) {
    let Some(race) = room.state.races.get_mut(id) else { return };
    let Some([first, second]) = race.duellists().map(|pair| pair.map(|player| player.id)) else { return };
    race.scoreboard_mut().set_duels_won(first, room.state.challenges.wins(first, second));
    race.scoreboard_mut().set_duels_won(second, room.state.challenges.wins(second, first));
}

/// Adds a finished duel to the running score. The score is not kept for later if one of the two has gone.
fn count_duel(room: &mut Room, scoreboard: &mut Scoreboard) {
    let ranking = scoreboard.current();
    let Some((winner, loser)) = ranking.duel_result() else { return };
    scoreboard.set_duels_won(winner.player.id, winner.duels_won + 1);
    if [winner, loser].iter().all(|racer| room.view().member(racer.player.id).is_some()) {
        room.state.challenges.note_win(winner.player.id, loser.player.id);
    }
}

/// Makes a teacher's race stop in a pause, once a student has joined it.
fn update_race_clock(room: &mut Room, id: RaceId) {
    let now = room.now();
    let Some(race) = room.state.races.get_mut(id).filter(|race| race.scoreboard().clock() == Clock::Real)
    else {
        return;
    };
    let clock = race.rightful_clock();
    race.scoreboard_mut().retime(clock, now);
    for game in race.scoreboard().games() {
        room.state.games.retime(game, clock, now);
    }
}

pub fn add_race_bot(room: &mut Room, id: RaceId, adder: &Player, strategy: Strategy, speed: Speed) {
    let Some(board) = room.state.races.get(id).map(|race| race.scoreboard().deal().board) else { return };
    let (group, bots) = house_bots::add_bots(room, Role::Racer(id), Some(adder), &[strategy], speed);
    help_records::note_help_from_bots(room, group, &board);
    for bot in bots {
        if let Some(race) = room.state.races.get_mut(id) {
            race.add_bot(bot.clone(), strategy, speed);
        }
        deal_if_running(room, id, &bot);
    }
    offer_rematch(room, id, adder.id);
}

/// Brings `again` up to date with the race's bots, unless the member has started something else since.
fn offer_rematch(room: &mut Room, id: RaceId, member: PlayerId) {
    let again = room.people.members.get(member).and_then(|member| member.again());
    if matches!(again, Some(StartRequest::Race(_, Some(last))) if *last == id)
        && let Some(race) = room.state.races.get(id)
    {
        room.people.members.set_again(member, race.rematch_for(member));
    }
}

pub fn start_countdown(room: &mut Room, id: RaceId) {
    let now = room.now();
    let Some(race) = room.state.races.get_mut(id) else { return };
    race.start_countdown(now);
    if race.is_for_the_class() {
        let host = race.scoreboard().host().clone();
        projector::project_race(room, &host);
    }
}

fn run_race(room: &mut Room, id: RaceId) {
    let now = room.now();
    let Some(race) = room.state.races.get_mut(id) else { return };
    race.run(now);
    for racer in race.starters() {
        deal_if_running(room, id, &racer);
    }
    for group in room.state.bots.racing_in(id) {
        house_bots::wake_bots(room, group, None);
    }
}

fn deal_if_running(room: &mut Room, id: RaceId, racer: &Player) {
    let Some(scoreboard) = room.view().scoreboard(id).filter(|race| race.phase() == Phase::Running) else {
        return;
    };
    let game = playing::open_game(room, racer, scoreboard.deal(), scoreboard.clock(), Some(id));
    if let Some(connection) = room.people.members.connection_of(racer.id) {
        room.people.connections.set_dealt(connection, Some(game.id));
    }
}

/// Sets bots on one board, in step, and has their owner watch.
pub fn start_comparison(room: &mut Room, owner: &Player, strategies: &[Strategy], speed: Speed, deal: Deal) {
    let id = room.common.next_race();
    let now = room.now();
    let terms = Terms {
        id,
        kind: RaceKind::Compare,
        by_teacher: room.people.is_teacher(owner.id),
        fewest: true,
        blind: false,
        rounds: 1,
        pace: None,
    };
    let mut scoreboard =
        Scoreboard::new(terms, owner.clone(), Deal { fresh: false, ..deal }, now, Duration::ZERO);
    scoreboard.begin_phase(Phase::Running, playing::clock_for(room, owner.id), now, COMPARISON_TIME);
    let (group, bots) =
        house_bots::add_bots(room, Role::Comparison(Box::new(scoreboard)), Some(owner), strategies, speed);
    for bot in bots {
        if let Some(scoreboard) = room.state.bots.comparison_mut(id) {
            scoreboard.add(bot.clone());
        }
        deal_if_running(room, id, &bot);
    }
    help_records::note_help_from_bots(room, group, &deal.board);
    games::seek_par(room, owner.id, Subject::Race(id));
    sessions::send(room, owner.id, SessionEvent::Watch(Target::Race(id)));
    standings::publish(room, id);
    room.log(|| format!("compare {id} opened by {owner}"));
}

pub fn note_crash(room: &mut Room, member: PlayerId, id: RaceId) {
    if let Some(scoreboard) = room.state.scoreboard_mut(id) {
        scoreboard.note_crash(member);
    }
}

/// Counts down to the next round, or ends the race if there is none or nobody is left for it.
pub fn end_round(room: &mut Room, id: RaceId) {
    let Some(race) = room.state.races.get(id) else { return };
    let scoreboard = race.scoreboard();
    let starters = race.starters();
    if scoreboard.round() == scoreboard.rounds() || starters.is_empty() || race.phase() != Phase::Running {
        return end_race(room, id);
    }
    let host = scoreboard.host().id;
    let now = room.now();
    for game in scoreboard.games() {
        games::cut_off_game(room, game, Cutoff::RaceEnded);
    }
    if let Some(race) = room.state.races.get_mut(id) {
        race.go_to_next_round(now);
    }
    for racer in starters {
        sessions::send(room, racer.id, SessionEvent::NextRound(id));
    }
    games::seek_par(room, host, Subject::Race(id));
}

/// Ends a race or a comparison however it stands.
pub fn end_race(room: &mut Room, id: RaceId) {
    if let Some(group) = room.state.bots.comparing_in(id) {
        return house_bots::dismiss_bots(room, group);
    }
    let Some(race) = room.state.races.get(id) else { return };
    let mut members: Vec<PlayerId> = race.present().iter().copied().collect();
    let racers = race.scoreboard().racers().map(|racer| racer.player.id);
    members.extend(racers.filter(|racer| !race.present().contains(racer)));
    for game in race.scoreboard().games() {
        games::cut_off_game(room, game, Cutoff::RaceEnded);
    }
    for &member in &members {
        offer_rematch(room, id, member);
    }
    let Some(mut race) = room.state.races.remove(id) else { return };
    race.scoreboard_mut().finish();
    count_duel(room, race.scoreboard_mut());
    standings::publish_result(room, race.scoreboard(), members);
    if race.is_for_the_class()
        && let Some(record) = race.scoreboard().record()
    {
        projector::put_up_podium(room, Podium { head: record.head, rules: race.rules().clone() });
    }
    for group in room.state.bots.racing_in(id) {
        house_bots::dismiss_bots(room, group);
    }
}

pub fn tick_races(room: &mut Room) {
    for id in room.state.races.ids() {
        tick_race(room, id);
        let followers = standings::take_followers_with_news(room, id)
            .into_iter()
            .filter_map(|id| room.people.connections.get(id));
        let crowd: Vec<_> = followers.map(|connection| connection.wakeup().clone()).collect();
        if !crowd.is_empty() {
            room.common.effects.push(Effect::WakeInTurn(crowd));
        }
    }
    for id in room.state.bots.comparison_ids() {
        if room.state.bots.comparison(id).is_some_and(|comparison| comparison.is_due(room.now())) {
            end_race(room, id);
        }
        standings::publish(room, id);
    }
}

fn tick_race(room: &mut Room, id: RaceId) {
    let now = room.now();
    let attendance = Attendance { members: &room.people.members, connections: &room.people.connections };
    let Some(race) = room.state.races.get_mut(id) else { return };
    let heir = attendance.find_next_host(race);
    if let Some(heir) = &heir {
        race.scoreboard_mut().set_host(heir.clone());
    }
    let host = race.scoreboard().host().id;
    let newcomers = race.take_newcomers(now.real);
    let is_given_up = race.has_exceeded_idle_limit(attendance.idle_limit(race, now), now);
    let is_due = race.scoreboard().is_due(now);
    match race.phase() {
        Phase::Countdown if is_due => run_race(room, id),
        Phase::Countdown => race.count_down(now),
        Phase::Open | Phase::Running | Phase::Finished if is_due || is_given_up => end_round(room, id),
        Phase::Open | Phase::Running | Phase::Finished => {}
    }
    if let Some(heir) = heir {
        room.people.notify(heir.id, Notice::Hosting(id));
    }
    if !newcomers.is_empty() {
        room.people.notify(host, Notice::Joined(id, newcomers));
    }
}

/// Brings students into a race, and returns how many came.
pub fn gather(room: &mut Room, race: RaceId, is_wanted: impl Fn(&Player) -> bool) -> u64 {
    let mut students: Vec<&Member> =
        room.people.students_in(room.id()).filter(|member| is_wanted(member.player())).collect();
    shares::fit(&mut students, MAX_RACERS, |member| {
        let has_done_something = member.naming() != Naming::Generated || member.again().is_some();
        (member.player().quota_owner(), (has_done_something, Reverse(member.id())))
    });
    let students: Vec<Player> = students.into_iter().map(Member::player).cloned().collect();
    let mut gathered = 0;
    for student in students {
        if room.state.races.get(race).is_none_or(|race| !race.would_admit(&student)) {
            continue;
        }
        let ended_game = room.state.games.current_of(student.id).map(|game| game.id);
        if let Some(game) = ended_game {
            room.state.games.set_cutoff(game, Cutoff::Stopped);
        }
        if join_race(room, race, &student).is_ok() {
            room.people.notify(student.id, Notice::Gathered { race, ended_game });
            gathered += 1;
        }
    }
    standings::publish(room, race);
    gathered
}
