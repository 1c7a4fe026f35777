//! A game, its search and its race as JSON values.

use super::seconds;
use crate::{
    game::{Action, GameState, Now},
    hall::{RaceKind, RaceView},
    protocol::{self, SearchNode},
    puzzle::{
        Board, ExplanationPart,
        search::{Candidate, Detail, Report, SearchEnd},
    },
    view::race_words,
};

pub fn game(game: &GameState, now: Now) -> protocol::Game {
    let board = &game.board;
    protocol::Game {
        id: game.number().0,
        player: game.mover.name().to_string(),
        bot: game.mover.is_bot(),
        puzzle: board.shape().kind.name().into(),
        start: game.start.to_string(),
        current: board.to_string(),
        cells: board.cells(),
        legal: if game.is_over() { Vec::new() } else { board.move_names(&board.legal_moves()) },
        moves: game.moves,
        par: game.par,
        solvable: game.solvable,
        assisted: game.assisted,
        status: game.status.name().into(),
        last: game.last.map(|action| match action {
            Action::Move(mv) => board.move_name(mv),
            Action::Undo => "undo".into(),
            Action::Restart => "restart".into(),
        }),
        seconds: seconds(game.elapsed(now)),
        watchers: game.watchers,
        race: game.race.map(|race| race.0),
        idle: None,
        group: None,
        replay: game.replay_of.is_some(),
        fresh: game.fresh,
        dead_end: game.reason_for_dead_end(),
        frozen: !game.is_over() && now.is_stopped(game.clock),
        goal: board.goal().cells(),
        search: game.search.as_deref().map(search).map(Box::new),
        cutoff: game.cutoff.map(|cutoff| <&str>::from(cutoff).into()),
    }
}

fn search(report: &Report) -> protocol::Search {
    let mut search = protocol::Search {
        title: report.method.title(),
        path_moves: if let Some(SearchEnd::Found(moves)) = report.ending { Some(moves) } else { None },
        kind: report.method.to_string(),
        expanded: report.expanded,
        generated: report.generated,
        frontier: report.frontier,
        done: report.is_done(),
        board: report.board.to_string(),
        cells: report.board.cells(),
        g: report.g,
        h: report.h,
        f: report.f(),
        limit: report.limit,
        depths: report.depths.bands.clone(),
        depths_per_band: report.depths.per_band(),
        outcome: report.ending.map(|ending| ending.name().into()),
        verdict: report.verdict(),
        ..protocol::Search::default()
    };
    if let Some(detail) = &report.detail {
        add_detail(&mut search, report, detail);
    }
    search
}

fn add_detail(search: &mut protocol::Search, report: &Report, detail: &Detail) {
    let node = |&Candidate { board, g, h }: &Candidate| SearchNode {
        cells: board.cells(),
        g,
        h,
        f: report.f_of(g, h),
        ..SearchNode::default()
    };
    let after =
        |mv, candidate: &Candidate| SearchNode { last: Some(report.start.move_name(mv)), ..node(candidate) };
    if let Some(moves) = search.path_moves {
        let steps = (1..).zip(&detail.path);
        search.path = Some(
            steps.map(|(g, &(mv, board))| after(mv, &Candidate { board, g, h: moves as u32 - g })).collect(),
        );
    } else if !report.is_done() {
        let successors = detail.successors.iter();
        search.successors = Some(
            successors
                .map(|it| SearchNode {
                    kept: Some(it.dropped.is_none()),
                    dropped: it.dropped.map(|reason| reason.name().into()),
                    ..after(it.mv, &it.candidate)
                })
                .collect(),
        );
        search.next = Some(detail.next.iter().map(node).collect());
    }
}

pub fn explanation(board: &Board) -> Vec<protocol::ExplanationPart> {
    let part = |part| match part {
        ExplanationPart::Text(text) => protocol::ExplanationPart { text: Some(text), table: None },
        ExplanationPart::Table(rows) => protocol::ExplanationPart { text: None, table: Some(rows) },
    };
    board.explain().into_iter().map(part).collect()
}

pub fn race(view: &RaceView, now: Now) -> protocol::Race {
    let head = &view.head;
    let standings = view.standings(view.places_sent).map(|standing| protocol::Standing {
        place: standing.place,
        player: standing.player.name().to_string(),
        bot: standing.player.is_bot(),
        moves: standing.moves,
        status: standing.status.map_or("waiting", |status| status.name()).into(),
        progress: standing.progress,
        seconds: standing.time.map(seconds),
        expanded: standing.search.as_ref().map(|search| search.expanded),
        solved: standing.solved,
        crashed: standing.has_crashed,
        score: race_words::score(standing, head),
        wins: if head.kind == RaceKind::Duel { Some(standing.duels_won) } else { None },
    });
    protocol::Race {
        id: head.id.0,
        kind: head.kind.name().into(),
        host: head.host.name().to_string(),
        status: head.phase.name().into(),
        puzzle: head.shape.to_string(),
        fewest: head.fewest,
        blind: head.blind,
        par: head.par,
        seconds_left: head.seconds_left(now),
        racers: head.racers(),
        solved: head.solved,
        standings: standings.collect(),
        frozen: head.seconds_left(now).is_some() && now.is_stopped(head.clock),
        round: head.round,
        rounds: head.rounds,
        pace: head.pace,
        goal: head.goal.cells(),
        by_teacher: head.by_teacher,
        heading: race_words::heading(head),
        rule: race_words::rule(head).into(),
        state: race_words::state(head),
    }
}
