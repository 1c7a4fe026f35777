use std::collections::{HashMap, HashSet};

use proptest::prelude::*;

use super::*;
use crate::testing::seeded;

impl Solution {
    fn par(&self) -> Option<u32> {
        self.optimal.then_some(self.moves.len() as u32)
    }
}

fn request(words: &str) -> Request {
    Request::parse(words, Shape::LIGHTS).unwrap()
}

fn deal(words: &str, dice: &mut Dice) -> Board {
    Budget::unlimited(|budget| request(words).deal(dice.seed(), budget)).unwrap().board
}

fn solution(board: &Board) -> Solution {
    let solution = Budget::unlimited(|budget| board.search(budget)).unwrap().unwrap();
    assert_wins(board, &solution);
    solution
}

fn assert_wins(board: &Board, solution: &Solution) {
    assert!(solution.moves.iter().fold(*board, |board, &mv| board.after(mv).unwrap()).is_solved(), "{board}");
}

fn par(code: &str) -> u32 {
    solution(&code.parse().unwrap()).par().unwrap()
}

/// Returns every board within `depth` moves of the goal, found with the rules alone.
fn distances(words: &str, depth: u32) -> HashMap<Board, u32> {
    let mut layer = vec![request(words).goal()];
    let mut found = HashMap::from([(layer[0], 0)]);
    for distance in 1..=depth {
        let next =
            layer.iter().flat_map(|board| board.legal_moves().into_iter().filter_map(|mv| board.after(mv)));
        layer = next
            .filter(|&board| !found.contains_key(&board) && found.insert(board, distance).is_none())
            .collect();
    }
    found
}

#[test]
fn solvers_agree_with_exhaustive_search() {
    let rows = (1..=11).map(|length| format!("lights {length}"));
    let others = [
        "lights 2x3",
        "lights 3x3",
        "lights 4x4",
        "lights 3x5",
        "lights 5x2",
        "lights single 5",
        "slide 2x2",
        "slide 3x2",
        "slide 2x3",
        "slide 2x4",
        "slide 2x3 goal spiral",
        "slide 3x2 goal 52/_1/43",
        "slide 2x4 goal blank-first",
        "lights 8 goal off",
        "lights goal 010/101",
    ];
    for words in rows.chain(others.map(String::from)) {
        let all = distances(&words, 99);
        let goal = request(&words).goal();
        assert_eq!(all.len() as f64, goal.solvable_boards(), "{words}");
        assert_eq!(all.values().max(), Some(&goal.highest_par()), "{words}");
        for (board, distance) in all {
            assert_eq!(solution(&board).par(), Some(distance), "{board}");
        }
    }
}

#[test]
fn searches_agree_with_exhaustive_search_on_larger_boards() {
    for (words, depth) in [
        ("slide 2x5", 22),
        ("slide 3x4", 14),
        ("slide 4x3", 14),
        ("slide 4x4", 12),
        ("slide 10x10", 8),
        ("slide 4x4 goal blank-first", 11),
        ("slide 4x4 goal spiral", 8),
    ] {
        for (board, distance) in distances(words, depth) {
            assert_eq!(solution(&board).par(), Some(distance), "{board}");
        }
    }
}

#[test]
fn the_eight_puzzle_has_its_known_count_of_boards_at_each_par() {
    let mut counts = [0; 32];
    for (board, distance) in distances("slide", 99) {
        assert_eq!(board.estimated_distance(), distance);
        counts[distance as usize] += 1;
    }
    let known = [
        1, 2, 4, 8, 16, 20, 39, 62, 116, 152, 286, 396, 748, 1024, 1893, 2512, 4485, 5638, 9529, 10878,
        16993, 17110, 23952, 20224, 24047, 15578, 14560, 6274, 3910, 760, 221, 2,
    ];
    assert_eq!(counts, known);
}

#[test]
fn known_boards_have_their_known_par() {
    assert_eq!(par("slide:6,4,7/8,5,0/3,2,1"), 31);
    assert_eq!(par("slide:8,6,7/2,5,4/3,0,1"), 31);
    assert_eq!(par("slide:4,1,3/7,2,5/8,0,6"), 7);
    assert_eq!(par("lights:000000000"), 3);
    assert_eq!(par("lights-coin:010010"), 4);
    let six: Board = "lights:000000".parse().unwrap();
    assert_eq!(six.move_names(&solution(&six).moves), ["1", "4"]);
    assert_eq!(
        (request("slide 2x2").goal().highest_par(), request("slide 3x2").goal().highest_par()),
        (6, 21)
    );
    // These are the first three of Korf's 100 instances (1985).
    assert_eq!(par("slide:13,6,8,12/15,14,0,10/11,7,4,5/9,1,3,2"), 57);
    assert_eq!(par("slide:10,5,1,0/15,9,13,14/2,8,4,7/6,12,11,3"), 55);
    assert_eq!(par("slide:1,15,10,13/0,11,4,7/12,6,5,3/14,8,9,2"), 59);
}

#[test]
fn square_grids_have_their_known_nullity_and_par_from_dark() {
    let known = [(0, 1), (0, 4), (0, 5), (4, 4), (2, 15), (0, 28), (0, 33), (0, 40), (8, 25), (0, 44)];
    for (side, (nullity, presses)) in (1..).zip(known) {
        let code = format!("lights:{}", vec!["0".repeat(side); side].join("/"));
        assert_eq!(par(&code), presses);
        assert_eq!(code.parse::<Board>().unwrap().solvable_boards().log2() as usize, side * side - nullity);
    }
}

#[test]
fn half_the_rows_of_every_third_length_are_dead_ends() {
    for length in 1..=14 {
        let mut dead_ends = 0;
        for bits in 0..1_u32 << length {
            let board: Board = format!("lights:{bits:0length$b}").parse().unwrap();
            let off = (0..length).filter(|&i| i % 3 != 2 && board.cell(i) == 0).count();
            assert_eq!(board.dead_end().is_some(), length % 3 == 2 && off % 2 == 1, "{board}");
            dead_ends += u32::from(!board.is_solvable());
        }
        assert_eq!(dead_ends, if length % 3 == 2 { 1 << (length - 1) } else { 0 });
    }
    assert!("lights:01111".parse::<Board>().unwrap().dead_end().unwrap().contains("0, 1, 3, 4"));
    assert!("slide:1,2,3/4,5,6/8,7,0".parse::<Board>().unwrap().dead_end().unwrap().contains("is 1,"));
}

#[test]
fn boards_are_read_as_people_type_them() {
    let rows = [
        "lights 010110",
        "LIGHTS-ON [0, 1, 0, 1, 1, 0]",
        "lights 0 1 0 1 1 0",
        "lights: 010110",
        "0;1;0;1;1;0",
        "\u{feff}lights\u{a0}“010110”",
    ];
    let tiles = [
        "slide 413/725/8_6",
        "413725860",
        "8-puzzle [[4,1,3],[7,2,5],[8,0,6]]",
        "slide 413 725 806",
        "4 1 3; 7 2 5; 8 _ 6",
        "4 1 3 7 2 5 8 x 6",
        "413 725 8x6",
        "413/725/896",
        "slide:4,1,3/7,2,5/8,,6",
        "slide start = np.array([[4, 1, 3], [7, 2, 5], [8, None, 6]])",
        "[['4', '1', '3'], ['7', '2', '5'], ['8', ' ', '6']]",
        "[['4' '1' '3']\n ['7' '2' '5']\n ['8' ' ' '6']]",
        "3x3:4,1,3,7,2,5,8,0,6",
    ];
    for typed in rows {
        assert_eq!(typed.parse::<Board>().unwrap().to_string(), "lights:010110", "{typed}");
    }
    for typed in tiles {
        let expected =
            if typed == "413725860" { "slide:4,1,3/7,2,5/8,6,0" } else { "slide:4,1,3/7,2,5/8,0,6" };
        assert_eq!(typed.parse::<Board>().unwrap().to_string(), expected, "{typed}");
    }
    assert_eq!("slide 2x3 123405".parse::<Board>().unwrap().to_string(), "slide:1,2,3/4,0,5");
    for (words, shape) in [
        ("slide 15", "slide 4x4"),
        ("15 puzzle", "slide 4x4"),
        ("lights 10", "lights 10"),
        ("coin lights 3 x 4", "lights-coin 3x4"),
    ] {
        assert_eq!(request(words).shape.to_string(), shape);
    }
}

#[test]
fn a_refusal_names_the_cause() {
    for (words, cause) in [
        ("lights 01", "lights:01"),
        ("slide 4", "slide 4x4"),
        ("lights 65", "1 to 64"),
        ("lights 0", "1 to 64"),
        ("slide 1x5", "2x2"),
        ("lights 0120", "0 or 1"),
        ("lights:01/011", "Row 2"),
        ("slide 113/725/8_6", "Tile 4"),
        ("slide 123/456/788", "no blank"),
        ("4 1 3 7 2 5 5 x 6", "Tile 5 is there twice"),
        ("4 1 3 7 2 5 0 x 6", "\"x\" is not a tile"),
        ("slid 4 1 3 7 2 5 8 0 6", "Did you mean slide?"),
        ("slide 1 2 3/4 5/6 7 8", "Row 2 has 2 cells"),
        ("slide 3x3 1 2 3 4 5 6 7 8", "it has 8 cells"),
        ("3x2:1,2,3,4,0,5", "rows or the columns"),
        ("slide par 32", "1 to 31"),
        ("lights 5x5 par 16", "1 to 15"),
        ("ligths", "Did you mean lights?"),
        ("slide coin", "Lights-On only"),
        ("lights easy hard", "more than one"),
        ("lights:", "missing"),
        ("slide goal", "A goal is"),
        ("slide goal spiarl", "Did you mean spiral?"),
        ("slide goal off", "for Lights-On"),
        ("lights goal spiral", "for the sliding puzzle"),
        ("slide 4x4 goal 123/8_4/765", "goal does not fit"),
        ("slide goal 113/8_4/765", "Tile 2"),
        ("slide goal spiral par 31", "1 to 30"),
        ("413/725/8_6@spiral goal blank-first", "more than one goal"),
    ] {
        let message = Request::parse(words, Shape::LIGHTS).unwrap_err().to_string();
        assert!(message.contains(cause), "{words}: {message}");
    }
}

#[test]
fn deals_are_uniform_over_the_boards_they_may_give() {
    let dice = &mut Dice::from_word("uniform");
    for (words, depth) in [
        ("lights 5", 9),
        ("lights 5 medium", 9),
        ("lights 2x3 hard", 9),
        ("slide 2x2", 9),
        ("slide par 4", 4),
        ("slide 4x4 par 6", 6),
    ] {
        let pars = request(words).pars().unwrap_or(1..=99);
        let allowed: HashSet<Board> = distances(words, depth)
            .into_iter()
            .filter(|(_, par)| pars.contains(par))
            .map(|found| found.0)
            .collect();
        let each = if words == "slide par 4" { 12 } else { 100 };
        let mut counts: HashMap<Board, f64> = HashMap::new();
        (0..allowed.len() * each).for_each(|_| *counts.entry(deal(words, dice)).or_default() += 1.0);
        assert_eq!(counts.keys().copied().collect::<HashSet<_>>(), allowed, "{words}");
        let chi_squared: f64 = counts.values().map(|count| (count - each as f64).powi(2) / each as f64).sum();
        let cells = allowed.len() as f64;
        assert!(chi_squared < cells + 4.0 * (2.0 * cells).sqrt(), "{words}: {chi_squared}");
    }
}

#[test]
fn every_lights_size_can_be_dealt_at_its_highest_par() {
    let dice = &mut Dice::from_word("highest");
    for (rows, cols) in
        (1..=10).flat_map(|rows| (1..=10).map(move |cols| (rows, cols))).chain([(1, 62), (1, 64)])
    {
        let highest = request(&format!("lights {rows}x{cols}")).goal().highest_par();
        assert_eq!(
            solution(&deal(&format!("lights {rows}x{cols} par {highest}"), dice)).par(),
            Some(highest)
        );
    }
}

#[test]
fn sliding_boards_are_dealt_by_true_distance() {
    let dice = &mut Dice::from_word("distance");
    for words in [
        "slide par 31",
        "slide easy",
        "slide 4x4 medium",
        "slide 4x4 hard",
        "slide 4x4 par 45",
        "slide 3x4 par 44",
        "slide 2x7 par 30",
        "slide 6x6 medium",
        "slide 10x10 easy",
        "slide goal spiral par 30",
        "slide 4x4 goal blank-first par 45",
        "slide 3x4 goal 1,2,3,0/4,5,6,7/8,9,10,11 par 40",
        "slide 4x4 goal spiral medium",
    ] {
        let par = solution(&deal(words, dice)).par().unwrap();
        assert!(request(words).pars().unwrap().contains(&par), "{words}: {par}");
    }
}

#[test]
fn every_sliding_size_has_a_solution() {
    let dice = &mut Dice::from_word("by hand");
    for (rows, cols) in (2..=10).flat_map(|rows| (2..=10).map(move |cols| (rows, cols))) {
        for _ in 0..(60 / (rows * cols * rows.min(cols))).max(1) {
            for goal in ["blank-last", "blank-first", "spiral"] {
                let board = deal(&format!("slide {rows}x{cols} goal {goal}"), dice);
                assert_wins(&board, &board.unproven_solution().unwrap());
            }
        }
    }
    assert!(!solution(&deal("slide 10x10", dice)).optimal);
}

#[test]
fn textbook_boards_have_their_textbook_par() {
    assert_eq!(par("724/5_6/831"), 20);
    assert_eq!(par("724/5_6/831 goal blank-first"), 26);
    assert_eq!(par("slide:7,2,4/5,0,6/8,3,1@0,1,2/3,4,5/6,7,8"), 26);
    assert_eq!(par("283/164/7_5@spiral"), 5);
    assert_eq!(par("lights:010/111/010@off"), 1);
    assert_eq!(par("14 1 9 6 4 8 12 5 7 2 3 0 10 11 13 15 goal blank first"), 45);
    let board = |words: &str| words.parse::<Board>().unwrap();
    assert_eq!(board("283/164/7_5").other_goals(), ["spiral"]);
    assert_eq!(
        board("283/164/7_5 goal 123/8_4/765").to_string(),
        "slide:2,8,3/1,6,4/7,0,5@1,2,3/8,0,4/7,6,5"
    );
    assert_eq!(board("lights:010/111/010@OFF").to_string(), "lights:010/111/010@000/000/000");
    assert_eq!(board("413/725/8_6@123/456/78_").to_string(), "slide:4,1,3/7,2,5/8,0,6");
    assert_eq!(request("slide 3x4 goal spiral").goal().cells_text(), "1,2,3,4/10,11,0,5/9,8,7,6");
}

#[test]
fn an_unproven_fifteen_puzzle_is_close_to_par() {
    let hardest: Board = "0,12,9,13/15,11,10,14/3,7,5,6/4,8,2,1".parse().unwrap();
    let unproven = hardest.unproven_solution().unwrap();
    assert_wins(&hardest, &unproven);
    assert!(unproven.moves.len() <= 100, "{}", unproven.moves.len());
    let dice = &mut Dice::from_word("nearly");
    for _ in 0..10 {
        let board = deal("slide 4x4", dice);
        assert!(
            board.unproven_solution().unwrap().moves.len() * 4 <= solution(&board).moves.len() * 5,
            "{board}"
        );
    }
}

#[test]
fn an_explanation_works_the_board_through() {
    let explained = |words: &str| format!("{:?}", words.parse::<Board>().unwrap().explain());
    for (board, parts) in [
        ("724/5_6/831", &[r#""6", "1", "2", "2", "2", "2", "1", "0""#, "16 is even", "They agree"][..]),
        ("283/164/7_5", &["11 is odd", "the goal's 0 is even", "dead end", "goal spiral"]),
        ("283/164/7_5@spiral", &["the goal's 7 is odd", "They agree"]),
        ("1,2,3,4/5,6,7,8/9,10,11,0/13,14,15,12", &["row 3, with 1 row below it: 3 + 1 = 4"]),
        ("lights:000000", &["p0 + p1 = 1", "p1 = p0 + 1", "p2 = 0", "are 1, 4.", "exactly one solution"]),
        ("lights:01111", &["0 = 1, which is impossible", "change nothing: 0, 1, 3, 4."]),
        ("lights:00111", &["0 = 0", "each of those has 2 solutions"]),
    ] {
        for part in parts {
            assert!(explained(board).contains(part), "{part}: {}", explained(board));
        }
    }
}

/// Teachers' handouts depend on these boards, so no release may change them.
#[test]
fn seed_words_always_deal_the_same_boards() {
    let dice = &mut Dice::from_word("unused");
    let golden = [
        ("lights", "lights:110001010"),
        ("lights 5x5", "lights:00101/00111/00011/01000/11110"),
        ("lights 5 any", "lights:01010"),
        (
            "lights 9x9 hard",
            "lights:110101001/011111000/111001110/010100101/001011000/010011100/101100100/111111101/100101011",
        ),
        ("lights 6x8 par 22", "lights:10110000/00111011/00001001/10000111/10101010/10111101"),
        ("slide", "slide:5,0,2/1,8,6/3,7,4"),
        ("slide easy", "slide:5,4,2/1,3,6/7,8,0"),
        ("slide par 2", "slide:1,2,3/4,0,5/7,8,6"),
        ("slide 4x4", "slide:0,7,13,5/15,9,4,11/8,14,2,10/6,12,1,3"),
        ("slide 4x4 medium", "slide:5,1,4,8/10,14,0,7/3,6,11,2/9,13,15,12"),
        ("slide 4x4 hard", "slide:0,7,13,5/15,9,4,11/8,14,2,10/6,12,1,3"),
        ("slide 4x4 par 40", "slide:7,13,2,4/15,1,9,5/0,8,10,11/6,14,12,3"),
    ];
    for (words, code) in golden {
        assert_eq!(deal(&format!("{words} seed monday"), dice).to_string(), code, "{words}");
        assert_eq!(deal(&format!("seed MONDAY {words}"), dice).to_string(), code, "{words}");
    }
}

fn any_board() -> impl Strategy<Value = Board> {
    let names = prop::sample::select(vec!["lights", "lights-single", "lights-coin", "slide"]);
    (names, 1..=10, 2..=10, any::<u32>()).prop_map(|(name, rows, cols, seed)| {
        let rows = if name == "slide" { i32::max(rows, 2) } else { rows };
        let (words, dice) = (format!("{name} {rows}x{cols} any"), &mut Dice::from_word(&seed.to_string()));
        let goal = if seed % 2 == 0 { request(&words).goal() } else { deal(&words, dice) };
        deal(&format!("{words} goal {}", goal.cells_text()), dice)
    })
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn every_puzzle_keeps_the_common_rules(board in any_board()) {
        prop_assert_eq!(board.to_string().parse(), Ok(board));
        prop_assert_eq!(board.disorder() == 0, board.is_solved());
        prop_assert_eq!(board.dead_end().is_none(), board.is_solvable());
        prop_assert_eq!(format!("{:?}", board.explain()).contains("is a dead end"), !board.is_solvable());
        prop_assert_eq!(request(&board.shape().to_string()).shape, board.shape());
        prop_assert_eq!(board.after(Move(board.move_range())), None);
        for mv in board.legal_moves() {
            let next = board.after(mv).unwrap();
            prop_assert_eq!(board.parse_move(&board.move_name(mv).to_uppercase()), Ok(mv));
            prop_assert_ne!(next, board);
            prop_assert_eq!(next.is_solvable(), board.is_solvable());
            prop_assert_eq!(next.after(board.inverse(mv)), Some(board));
        }
    }

    #[test]
    fn whatever_is_accepted_as_a_board_has_a_code_that_means_it(text in "(lights|slide|)[ :]?[0-3_,/; \\[\\]xé@]{0,12}") {
        if let Ok(board) = text.parse::<Board>() {
            prop_assert_eq!(board.to_string().parse(), Ok(board));
        }
    }
}
