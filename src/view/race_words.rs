//! How a race and its racers are put into words, for terminals and pages alike.

use super::{duel_words, searches};
use crate::{
    game::Status,
    hall::{RaceKind, RaceView, Ranking, Standing},
    session::Phase,
    text,
};

/// Describes in one line a race that can be joined.
pub fn race_summary(view: &RaceView) -> String {
    let head = &view.head;
    let rules: String = [(head.fewest, ", fewest moves"), (head.blind, ", blind")]
        .iter()
        .filter(|rule| rule.0)
        .map(|rule| rule.1)
        .collect();
    let rules = if head.is_contest() { format!("{rules}, {} rounds", head.rounds) } else { rules };
    let racers = text::count(head.racers() as u64, "racer");
    format!("Race {} ({}{rules}) by {}: {}, {racers}.", head.id, head.shape, head.host, head.phase.name())
}

/// Returns a title such as `Race 3`, or `Round 2 of 5 in race 3`.
pub fn race_title(head: &Ranking) -> String {
    if head.is_contest() && head.phase != Phase::Finished {
        return format!("Round {} of {} in race {}", head.round, head.rounds, head.id);
    }
    format!("{} {}", if head.kind == RaceKind::Duel { "Duel" } else { "Race" }, head.id)
}

/// Says in a few words how far a racer has got.
pub fn stage(standing: &Standing, head: &Ranking) -> String {
    noting_a_crash(standing, how_far(standing, head))
}

fn noting_a_crash(standing: &Standing, words: String) -> String {
    if standing.has_crashed { format!("{words}, crashed") } else { words }
}

fn how_far(standing: &Standing, head: &Ranking) -> String {
    if head.is_contest() {
        let time =
            standing.time.map(|time| format!(" in {}", text::clock(time.as_secs()))).unwrap_or_default();
        return format!("{} solved{time}", text::count(standing.solved as u64, "board"));
    }
    if let Some(search) = &standing.search
        && (search.has_failed() || (!search.is_done() && !standing.is_done()))
    {
        return searches::state(search);
    }
    match (standing.status, standing.time) {
        (None, _) => "ready".into(),
        (_, Some(time)) => format!("solved in {}", text::clock(time.as_secs())),
        _ if standing.has_resigned => "gave up".into(),
        (Some(Status::Playing), _) => format!("{}% there", standing.progress),
        _ => format!("unfinished, {}%", standing.progress),
    }
}

/// Words a racer's result briefly enough to stand beside a name.
pub fn score(standing: &Standing, head: &Ranking) -> String {
    let moves = text::count(standing.moves, "move");
    let time = standing.time.map(|time| text::clock(time.as_secs()));
    let words = match (&standing.search, time) {
        _ if standing.status.is_none() && head.round == 1 => "ready".into(),
        (_, Some(time)) if head.is_contest() => format!("{} solved, {moves}, {time}", standing.solved),
        (_, None) if head.is_contest() => "0 solved".into(),
        (Some(search), Some(_)) => format!("✓ {} expanded", text::grouped(search.expanded)),
        (Some(search), None) => format!("{} expanded", text::grouped(search.expanded)),
        (None, Some(time)) => format!("✓ {moves}, {time}"),
        (None, None) => moves,
    };
    noting_a_crash(standing, words)
}

/// Returns the heading that a page puts above the standings.
pub fn heading(head: &Ranking) -> String {
    let puzzle = head.shape.in_words();
    match (head.kind, head.phase) {
        (RaceKind::Versus, _) => "A race against a bot".into(),
        (RaceKind::Duel, _) => duel_words::pairing(head),
        (RaceKind::Compare, _) => format!("{}, one board", text::count(head.racers() as u64, "bot")),
        (RaceKind::Race, _) if !head.is_contest() => format!("Race on {puzzle}"),
        (RaceKind::Race, Phase::Open | Phase::Finished) => format!("{} rounds of {puzzle}", head.rounds),
        (RaceKind::Race, Phase::Countdown | Phase::Running) => {
            format!("Round {} of {}", head.round, head.rounds)
        }
    }
}

pub fn rule(head: &Ranking) -> &'static str {
    match (head.is_contest(), head.fewest) {
        _ if head.by_expanded => "Fewest boards expanded win",
        (true, true) => "Most boards win, then fewest moves",
        (true, false) => "Most boards win, then least time",
        (false, true) => "Fewest moves win",
        (false, false) => "First to finish wins",
    }
}

fn name(standing: &Standing) -> String {
    standing
        .search
        .as_ref()
        .map_or_else(|| standing.player.name().to_string(), |search| search.method.title())
}

/// Says how a race stands. The time that is left is not included, since a page counts that down itself.
pub fn state(head: &Ranking) -> String {
    let racers = text::count(head.racers() as u64, "racer");
    let host = if head.by_teacher { "the teacher".into() } else { head.host.name() };
    let par = head.par.map(|par| format!(" · par {par}")).unwrap_or_default();
    let winners: Vec<String> =
        head.standings.iter().filter(|it| it.place == 1 && it.solved > 0).map(name).collect();
    match head.phase {
        _ if head.kind == RaceKind::Duel => duel_words::state(head),
        _ if head.kind == RaceKind::Compare && !winners.is_empty() => {
            format!("Won by {}{par}", winners.join(" and "))
        }
        Phase::Open => format!("{racers} · waiting for {host} to start"),
        Phase::Countdown => format!("{racers} · get ready"),
        Phase::Finished if head.is_contest() => format!("{racers} · final standings"),
        Phase::Running | Phase::Finished => format!("{} of {} solved{par}", head.solved, head.racers()),
    }
}
