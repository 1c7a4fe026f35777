use strum::IntoEnumIterator;

use super::*;
use crate::puzzle::{Budget, Dice, Request, Shape};

fn run(kind: &str, board: &str, order: &str) -> Search {
    let mut search =
        Search::new(kind.parse().unwrap(), board.parse().unwrap(), order.parse().unwrap(), MAX_BOARDS);
    search.finish(|_| true);
    search
}

fn counts(search: &Search) -> (u64, u64) {
    (search.report().expanded, search.report().generated)
}

#[test]
fn the_counts_are_those_that_were_computed_elsewhere() {
    for (board, moves, known) in [
        ("413/725/8_6", 7, [(88, 244), (7, 20), (7, 20)]),
        ("724/5_6/831@blank-first", 26, [(158_791, 425_623), (31_776, 86_001), (1480, 3940)]),
        ("283/164/7_5@spiral", 5, [(20, 53), (5, 15), (5, 15)]),
    ] {
        for (kind, known) in ["bfs", "astar-misplaced", "A*"].into_iter().zip(known) {
            let search = run(kind, board, "udlr");
            assert_eq!(
                (counts(&search), search.report().ending),
                (known, Some(SearchEnd::Found(moves))),
                "{kind} {board}"
            );
            assert_eq!(search.report().depths.bands.iter().sum::<u64>(), known.0);
        }
    }
}

/// The board is instance 12 of Korf (1985), whose count includes the start.
#[test]
fn idastar_generates_korfs_number_of_boards() {
    let search = run("idastar-manhattan", "14 1 9 6 4 8 12 5 7 2 3 0 10 11 13 15 goal blank-first", "ulrd");
    assert_eq!((search.report().generated + 1, search.solution().unwrap().moves.len()), (546_344, 45));
}

#[test]
fn the_depth_first_searches_count_as_worked_by_hand() {
    // Round 1 makes 101, 100 and 000. Round 2 makes 101, and from it not the start again, but 010 and 110.
    // Round 2 then makes 100, and from it 010 and the goal.
    assert_eq!(counts(&run("iddfs", "lights:011", "udlr")), (1 + 3, 3 + 6));
    // The search goes 011, 101, 010, 100, and then past two boards that it has seen to the goal.
    assert_eq!(counts(&run("dfs", "lights:011", "udlr")), (4, 7));
}

#[test]
fn every_search_wins_and_those_that_promise_it_make_par() {
    let dice = &mut Dice::from_word("searches");
    for words in [
        "slide par 14",
        "slide 3x2",
        "slide 2x3 goal spiral",
        "slide easy goal blank-first",
        "slide 4x4 par 10",
        "slide 5x5 par 8",
        "lights 7",
        "lights 3x3 par 4 goal off",
        "lights 4x4 par 3",
        "lights single 5",
    ] {
        for _ in 0..3 {
            let request = Request::parse(words, Shape::LIGHTS).unwrap();
            let deal = Budget::unlimited(|budget| request.deal(dice.seed(), budget)).unwrap();
            for method in Method::all() {
                let mut search = Search::new(method, deal.board, Order::default(), 200_000);
                search.finish(|_| true);
                let Some(solution) = search.solution() else {
                    assert!(
                        !method.algorithm.finds_shortest() && deal.board.solvable_boards() > 2e5,
                        "{method} {words}"
                    );
                    continue;
                };
                let end = solution.moves.iter().fold(deal.board, |board, &mv| board.after(mv).unwrap());
                assert!(end.is_solved(), "{method} {}", deal.board);
                assert!(
                    !solution.optimal || Some(solution.moves.len() as u32) == deal.par,
                    "{method} {}",
                    deal.board
                );
            }
        }
    }
}

#[test]
fn no_estimate_is_too_high_on_any_eight_puzzle() {
    for goal in ["123/456/78_", "123/8_4/765@spiral"] {
        let goal: Board = goal.parse().unwrap();
        let problems: Vec<_> = Heuristic::iter()
            .map(|heuristic| Tiles::<Packed>::new(goal, Some(heuristic), Order::default()))
            .collect();
        let mut tree = tree::Tree::new(&problems[0]);
        let mut id = 0;
        while (id as usize) < tree.len() {
            let node = tree.node(id);
            let estimates: Vec<u32> = problems.iter().map(|problem| problem.estimate(node.state)).collect();
            assert!(estimates.is_sorted() && estimates[2] <= node.g, "{}", problems[0].board(node.state));
            for (index, &mv) in problems[0].moves(node.state).iter().enumerate() {
                let child = problems[0].after(node.state, mv);
                for (problem, &estimate) in problems.iter().zip(&estimates) {
                    assert!(problem.estimate(child).abs_diff(estimate) <= 1);
                    let successor = problem.successors(node.state, estimate).nth(index);
                    assert!(successor == Some((child, problem.estimate(child))));
                }
                tree.reach(&problems[0], node::Node { state: child, parent: id, g: node.g + 1 }, MAX_BOARDS);
            }
            id += 1;
        }
        assert_eq!(tree.len(), 181_440);
    }
}

#[test]
fn the_estimates_have_their_textbook_values() {
    let h = |kind: &str, board: &str| {
        Search::new(kind.parse().unwrap(), board.parse().unwrap(), Order::default(), 1).report().h
    };
    assert_eq!(
        [h("astar-misplaced", "724/5_6/831@blank-first"), h("astar", "724/5_6/831@blank-first")],
        [8, 18]
    );
    assert_eq!([h("astar-manhattan", "321/546/78_"), h("astar-conflicts", "321/546/78_")], [6, 12]);
    assert_eq!(
        [h("astar", "lights:0000001"), h("astar", "lights:000/000/011"), h("bfs", "lights:000")],
        [2, 2, 0]
    );
}

#[test]
fn stepping_changes_nothing_and_each_step_is_one_expansion() {
    for method in Method::all() {
        let mut stepped = Search::new(method, "31/52/4_".parse().unwrap(), Order::default(), MAX_BOARDS);
        for step in 1.. {
            stepped.advance(1);
            if stepped.report().is_done() {
                break;
            }
            assert_eq!(stepped.report().expanded, step, "{method}");
        }
        let whole = run(&method.to_string(), "31/52/4_", "udlr");
        assert_eq!((counts(&stepped), stepped.solution()), (counts(&whole), whole.solution()));
        assert!(whole.solution().is_some());
    }
}

#[test]
fn a_search_that_cannot_finish_says_why() {
    let dead_end = run("bfs", "123/456/87_", "udlr");
    assert_eq!((dead_end.report().expanded, dead_end.report().ending), (181_440, Some(SearchEnd::Exhausted)));
    assert_eq!(run("ida*", "123/456/87_", "udlr").report().ending, Some(SearchEnd::Endless));
    let mut small =
        Search::new("bfs".parse().unwrap(), "867/254/3_1".parse().unwrap(), Order::default(), 100);
    small.finish(|_| true);
    assert!(small.report().verdict().unwrap().contains("room for 100") && small.solution().is_none());
    assert!("uudl".parse::<Order>().is_err());
    assert_eq!("Up, Left, Right, Down".parse::<Order>(), "ulrd".parse());
}

#[test]
fn the_first_board_that_waits_is_the_one_that_is_expanded_next() {
    for code in ["slide:7,2,4/5,0,6/8,3,1", "lights:0010110"] {
        let start: Board = code.parse().unwrap();
        for method in Method::all().into_iter().filter_map(|method| method.on(start.shape().kind).ok()) {
            let mut search = Search::new(method, start, Order::default(), MAX_BOARDS);
            while search.report().expanded < 300 && !search.report().is_done() {
                let (before, next) = (search.report().expanded, search.detail().next);
                search.advance(1);
                let report = search.report();
                if report.expanded > before && !report.is_done() {
                    assert_eq!(
                        (next[0].board, next[0].g, next[0].h),
                        (report.board, report.g, report.h),
                        "{method}"
                    );
                }
            }
        }
    }
}

proptest::proptest! {
    #![proptest_config(crate::testing::seeded(100))]

    #[test]
    fn both_queues_keep_one_order(steps in proptest::collection::vec((0..3, 0..4_u32, 0..4_u32), 60)) {
        use queue::{BucketQueue, HeapQueue, Queue, Queued};
        let (mut buckets, mut heap) = (BucketQueue::default(), HeapQueue::default());
        for (board, (action, f, g)) in (0..).zip(steps) {
            if action == 0 {
                assert!(buckets.pop() == heap.pop());
            } else {
                buckets.push(Queued { board, f, g });
                heap.push(Queued { board, f, g });
            }
            assert!(buckets.len() == heap.len() && buckets.in_order().eq(heap.in_order()));
        }
    }
}
