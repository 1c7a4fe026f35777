//! Fixtures that the unit tests share.

use proptest::test_runner::{Config, RngSeed};

use crate::{
    course::{Student, Token},
    game::{Clock, Game, GameId, GameState, Nature, Now, Origin, Player, PlayerId, StudentId, Time},
    puzzle::{Deal, Dice, MoveWord},
};

/// Makes a property test try the same cases on every run.
pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(2323), failure_persistence: None, ..Config::default() }
}

pub fn person(id: u64) -> Player {
    Player::new(PlayerId(id), format!("p{id}"), Nature::Person, Origin::default())
}

/// Returns a row of six lights with par 2, which pressing 1 and 4 solves.
pub fn six_lights() -> Deal {
    Deal::given("lights:000000".parse().unwrap())
}

/// Returns player `id`'s game of [`six_lights`], after these moves at this second.
pub fn played(id: u64, moves: &str, second: u64) -> GameState {
    let start = GameState::new(GameId(id), person(id), six_lights(), Clock::Lesson, Now::default());
    let mut game = Game::new(start);
    let words: Vec<MoveWord> = moves.split_whitespace().map(MoveWord::read).collect();
    game.play(&words, &mut Dice::from_word("no coins"), at(second)).unwrap();
    if game.state().board.is_solved() { game.end(at(second)).1.game } else { game.state().clone() }
}

pub fn at(second: u64) -> Now {
    Now { real: Time::from_secs(second), lesson: Time::from_secs(second), paused: false }
}

pub fn student(number: u64, name: &str) -> Student {
    Student {
        number: StudentId(number),
        id: number.to_string().into(),
        name: name.into(),
        section: "".into(),
        player: name.into(),
        code: Token::new(&mut Dice::from_word(name)),
        barred: false,
        muted: false,
        dropped: false,
    }
}
