//! The two labs, as files that are handed in.

use std::fs;

use serde_json::{Value, json};

use super::{assert_marks, folder_of, lab, lines, lost, planted, source, within};
use crate::harness::{PYTHON, refusal, stdout};

const FINISHED: &str = "start typed rule random computer";
const GUARD: &str = "if x < 0 or x >= len(aList):";
const NEAR: &str = "i == x or i == x - 1 or i == x + 1";

fn steps(names: &str) -> String {
    let all = lab("hw3pr1.py");
    let step = |name| all.split("# step: ").find_map(|step| step.strip_prefix(&format!("{name}\n"))).unwrap();
    names.split(' ').map(step).collect()
}

#[test]
#[ignore = "needs python3"]
fn every_shape_of_a_right_lights_on_gets_full_marks() {
    let with = |more: &str| steps(&format!("{FINISHED} {more}"));
    let unguarded = |names| planted(&steps(names), GUARD, "if False:");
    let other = steps("another-course");
    let cases = [
        ("by-hand.py", steps("start typed rule"), "", ""),
        ("finished.py", steps(FINISHED), "", "every check passed"),
        ("game.py", with("game"), "", ""),
        ("dead-end.py", with("dead-end"), "", ""),
        ("main.py", with("pause main"), "", ""),
        ("typed-game.py", steps("start typed rule random pause game"), "", ""),
        ("loop.py", with("loop main"), "", ""),
        ("graphics.py", with("graphics"), "", ""),
        ("everything.py", with("tests pause game dead-end main graphics"), "", ""),
        ("guard-in-evolve.py", unguarded("start typed rule guarded-evolve"), "", ""),
        ("guard-in-an-earlier-evolve.py", unguarded("start typed rule guarded-evolve computer"), "", ""),
        ("booleans.py", planted(&steps(FINISHED), "1 - aList[i]", "not aList[i]"), "", ""),
        ("windows.py", format!("\u{feff}{}", with("game").replace('\n', "\r\n")), "", ""),
        ("spins.py", format!("{}\nwhile True: pass\n", steps(FINISHED)), "", ""),
        ("exits.py", format!("{}\nsys.exit(1)\n{}", steps("start typed"), steps("rule")), "", ""),
        ("random.py", steps(FINISHED), "", ""),
        ("another-course.py", other.clone(), "", ""),
        ("alone.py", planted(&other, "ALONE = False", "ALONE = True"), "invalid?", "it plays by itself"),
        ("old.py", planted(&steps(FINISHED), "print(aList)", "print aList"), "not-marked", "2to3"),
        ("typo.py", planted(&steps(FINISHED), "else:", "else"), "not-marked", "SyntaxError"),
        ("crashes.py", format!("print(lihgts)\n{}", steps(FINISHED)), "", ""),
    ];
    assert_marks("lights", &cases);
}

#[test]
#[ignore = "needs python3"]
fn one_mistake_in_lights_on_costs_its_own_line() {
    let right = steps(&format!("{FINISHED} game"));
    let with = |old, new| planted(&right, old, new);
    let is_won = "sum(aList) == len(aList)";
    let other = steps("another-course");
    let alone = planted(&other, "ALONE = False", "ALONE = True");
    let cases = [
        ("unguarded.py", with(GUARD, "if False:"), "invalid 0", "Light 0 counts as a neighbour of -1"),
        ("length.py", with("x >= len", "x > len"), "invalid 0", "setNewElement([0, 0, 0, 0, 0, 0], 5, 6)"),
        ("wraps.py", with(NEAR, "(i - x + 1) % len(aList) < 3"), "edges 0", "does not wrap"),
        ("alone.py", with(NEAR, "i == x"), "neighbours 0, edges 0", "must flip too"),
        (
            "coin.py",
            planted(&with(NEAR, "i == x"), "return 1 - aList[i]", "return choice([0, 1])"),
            "toggle 0, neighbours 0, edges 0, invalid 0",
            "No press works yet",
        ),
        ("stub.py", with(NEAR, "False"), "toggle 0, neighbours 0, edges 0, invalid 0", ""),
        (
            "no-evolve.py",
            with(NEAR, "i == x").replace("def evolve", "def turn"),
            "neighbours 0, edges 0, stops 0",
            "no function evolve",
        ),
        ("not-itself.py", with(NEAR, "abs(i - x) == 1"), "toggle 0", "opposite"),
        ("only-on.py", with("return 1 - aList[i]", "return 1"), "toggle 0, neighbours 0", ""),
        ("early.py", with(is_won, "0 not in aList[1:]"), "stops 0", "only when every light is 1"),
        ("alike.py", with(is_won, "len(set(aList)) == 1"), "stops 0", "led it to [0, 0, 0, 0, 0, 0]"),
        ("six.py", with(is_won, "aList == [1] * 6"), "stops 0", "any length"),
        ("endless.py", with(is_won, "False"), "stops 0", "it went on"),
        ("recurses.py", with(is_won, "allOnes(aList)"), "stops 0", "RecursionError"),
        (
            "no-int.py",
            planted(&steps("start typed rule"), "int(input", "str(input"),
            "stops 0",
            "into an int",
        ),
        (
            "hangs.py",
            with("x >= len(aList):", "x >= len(aList):\n        while True: pass"),
            "invalid 0",
            "without end",
        ),
        (
            "floods.py",
            with("x >= len(aList):", "x >= len(aList):\n        while 1: print(x, ' ' * 999)"),
            "invalid 0",
            "printed",
        ),
        (
            "no-rule.py",
            with(GUARD, "if choice([0, 1]):\n        return 1\n    elif False:"),
            "toggle 0, neighbours 0, edges 0, invalid 0",
            "",
        ),
        ("warm-up.py", "print([0, 1, 0, 0])\nprint([0, 1, 1, 0])".into(), "not-marked", "show no presses"),
        (
            "no-game.py",
            steps(FINISHED).replace("runGenerations", "run"),
            "stops 0",
            "no function runGenerations",
        ),
        (
            "module.py",
            with("return 1 - aList[i]", "import flips; return flips.flip(aList[i])"),
            "toggle?, neighbours?, edges?, invalid?",
            "it imports flips, which is neither",
        ),
        (
            "another-unguarded.py",
            planted(&other, "chosen in range(len(old)) and ", ""),
            "invalid 0",
            "Typed: -1",
        ),
        (
            "another-wraps.py",
            planted(&alone, "abs(i - chosen) <= 1", "(i - chosen + 1) % 7 < 3"),
            "edges 0, invalid?",
            "Saw:",
        ),
    ];
    assert_marks("lights", &cases);
}

#[test]
#[ignore = "needs python3"]
fn the_last_two_steps_of_lights_on_can_have_points() {
    let with = |old, new| planted(&steps(FINISHED), old, new);
    let cases = [
        ("finished.py", steps(FINISHED), "", ""),
        ("by-hand.py", steps("start typed rule"), "random-list 0, computer 0", "it asked for input"),
        (
            "one-toss.py",
            with("[choice([0, 1]) for _ in range(n)]", "[choice([0, 1])] * n"),
            "random-list 0",
            "Multiplying",
        ),
        (
            "never-last.py",
            with("choice(range(len(aList)))", "choice(range(len(aList) - 1))"),
            "computer 0",
            "never chose 8",
        ),
    ];
    let rows = assert_marks("lights --points Random-List=7.5,computer=20", &cases);
    assert_eq!([&rows[0]["out_of"], &rows[0]["score"]], [&json!(127.5), &json!(100.0)]);
    assert_eq!(assert_marks("lights --points Random-List=7.5,computer=20", &cases), rows);
}

#[test]
#[ignore = "needs python3"]
fn the_released_wrapper_costs_nothing_in_a_file_that_plays_by_itself() {
    let only_computer = steps("start rule random computer game");
    for code in [steps(&format!("{FINISHED} pause game")), only_computer, steps("another-course")] {
        let folder = folder_of(&[("a.py", code)]);
        let mut check = within(&folder, &format!("check lights --json -- {PYTHON}"));
        let result = &lines(check.args([&source("examples/run_lights.py"), "a.py"]))[0];
        assert_eq!(lost(result), "", "{result:#}");
    }
}

#[test]
#[ignore = "needs python3 with NumPy"]
fn one_mistake_in_the_eight_puzzle_costs_its_own_line() {
    let right = lab("program5.py");
    let with = |old, new| planted(&right, old, new);
    let is_solved = "np.array_equal(self.puzzle, self.solution)";
    let third = "    solve(puzzle)\n    puzzle.puzzle_2()\n    solve(puzzle)\n\n\nmain()";
    let cases = [
        ("right.py", right.clone(), "", ""),
        ("swap.py", with("swap_positions", "swap"), "", ""),
        (
            "prints-goal.py",
            with("\n\n    def puzzle_1", "\n        print(self.solution)\n\n    def puzzle_1"),
            "",
            "",
        ),
        ("third.py", with("    solve(puzzle)\n\n\nmain()", third), "", ""),
        ("guarded.py", with("\nmain()", "\nif __name__ == '__main__':\n    main()"), "", ""),
        ("unused.py", with("import numpy", "import no_such_module, numpy"), "", ""),
        ("none.py", with(is_solved, "True if (self.puzzle == self.solution).all() else None"), "", ""),
        ("always.py", with(is_solved, "True"), "solved 0", "This board is not the goal"),
        ("never.py", with(is_solved, "False"), "solved 0", "This board is the goal"),
        ("ambiguous.py", with(is_solved, "self.puzzle == self.solution"), "solved 0", "gives an array"),
        ("blank-only.py", with(is_solved, "self.blank_x == self.blank_y == 2"), "solved 0", ""),
        ("short.py", with("\"right\" and y < 2", "\"right\" and y < 1"), "right 0", "test for the edge"),
        ("no-up.py", with("\"up\" and", "\"upp\" and"), "up 0", ""),
        ("case.py", with(".lower()", ""), "left 0, right 0, up 0, down 0", "upper and lower case"),
        (
            "three-cases.py",
            planted(&with(".lower()", ""), "word == \"up\"", "word in (\"up\", \"UP\", \"Up\")"),
            "left 0, right 0, up 0, down 0",
            "typed uP",
        ),
        ("wraps.py", with("\"left\" and y > 0", "\"left\""), "illegal 0", "at that edge"),
        ("off-the-end.py", with("x < 2", "x < 3"), "illegal 0", "IndexError"),
        ("counts.py", with("continue", "return"), "illegal 0", "Illegal moves were counted"),
        ("prompt.py", with("Enter choice", "Choose"), "format 5", "The prompt differs"),
        (
            "heading.py",
            with("steps += 1", "steps += 1; print('Step', steps)"),
            "format 5",
            "Came: \"Step 1\"",
        ),
        ("win.py", with("Congratulations -", "Well done,"), "format 5", "puzzle in N steps"),
        ("refuses.py", with(".lower()", "[:0]"), "left 0, right 0, up 0, down 0, illegal 0, format?", ""),
        ("wording.py", planted(&with("Enter choice", "Choose"), "Please try", "Try"), "format 0", ""),
        (
            "module.py",
            with("import numpy", "import scipy_numpy"),
            "not-marked",
            "it imports scipy_numpy, which is neither among its files nor installed",
        ),
    ];
    let rows = assert_marks("slide", &cases);
    for row in rows.as_array().unwrap() {
        assert_eq!(
            row["feedback"].as_str().unwrap().contains("test for the edge"),
            row["student"] == "short"
        );
    }
    let other_goal = planted(
        &right,
        "solution = np.array(list(\"12345678 \"))",
        "solution = np.array(list(\" 12345678\"))",
    );
    assert_marks("slide --goal blank-first", &[("a.py", other_goal, "", "")]);
}

#[test]
#[ignore = "needs python3"]
fn a_crash_at_the_goal_is_quoted_and_costs_no_move() {
    let game = planted(&lab("slide.py"), "play(list(GOAL))\n", "");
    let drawn = planted(&game, "{steps} steps!", "{'' + steps} steps!");
    let undrawn =
        planted(&drawn, "        draw(tiles)\n    print", "        is_won(tiles) or draw(tiles)\n    print");
    let expected = "solved 0, illegal?, format?";
    assert_marks(
        "slide",
        &[("a.py", drawn, expected, "TypeError"), ("b.py", undrawn, expected, "TypeError")],
    );
}

#[test]
#[ignore = "needs python3"]
fn a_word_that_the_program_never_took_is_no_evidence() {
    let game = "print('4 1 3\\n7 2 5\\n8 _ 6')\nwhile input('Key: ') not in 'wasd':\n    print('No.')";
    let expected = "solved?, left 0, right 0, up 0, down?, illegal?, format 0";
    assert_marks("slide", &[("keys.py", game.into(), expected, "no word moved the blank")]);
}

#[test]
#[cfg_attr(windows, ignore = "needs gcc")]
fn a_c_file_needs_no_command() {
    let right = lab("lights.c");
    let with = |old, new| planted(&right, old, new);
    let alone = with("if (printf(\"Index: \") && scanf(\"%d\", &x) != 1) return 1;", "x = rand() % 6;");
    let cases = [
        ("right.c", right.clone(), "", ""),
        ("unguarded.c", with("x < 0 || ", ""), "invalid 0", "Typed: -1"),
        ("wraps.c", with("abs(i - x) <= 1", "(i - x + 7) % 6 < 3"), "edges 0", ""),
        ("early.c", with("lit == 6", "lit >= 5"), "stops 0", ""),
        ("aborts.c", with("return 0;", "abort();"), "stops 0", "it crashed"),
        ("alone.c", alone, "invalid?", "it plays by itself"),
        ("typo.c", with("return 0;", "return 0"), "not-marked", "typo.c:18:"),
    ];
    assert_eq!(assert_marks("lights", &cases), assert_marks("lights", &cases));
    let uncounted = planted(&lab("slide.c"), " in %d steps", "");
    assert_marks("slide", &[("a.c", lab("slide.c"), "", ""), ("b.c", uncounted, "format 5", "winning line")]);
}

#[test]
#[ignore = "needs java, a C++ compiler and node"]
fn java_cpp_and_javascript_need_no_command() {
    let mut cases = Vec::new();
    for (right, wrong, file) in [
        ("Main-1.java", "b.java", "Lights.java"),
        ("c.cpp", "d.cpp", "lights.c"),
        ("e.js", "f.js", "lights.cjs"),
    ] {
        cases.push((right, lab(file), "", ""));
        cases.push((wrong, planted(&lab(file), "x < 0 || ", ""), "invalid 0", "Typed: -1"));
    }
    cases.push((
        "g.java",
        planted(&lab("Lights.java"), "nextInt();", "nextInt()"),
        "not-marked",
        "Lights.java:13",
    ));
    let asks = "const ask = require('prompt-sync')();\nlet row = [0, 0, 0, 0];\nwhile (console.log(row) || row.includes(0)) {\n\
        const x = +ask('? ');\nif (x in row) row = row.map((on, i) => Math.abs(i - x) < 2 ? 1 - on : on);\n}";
    cases.push(("h.js", asks.into(), "", ""));
    assert_marks("lights", &cases);
    let result = &lines(&mut within(source("tests/data/labs"), "check lights --json -- node lights.cjs"))[0];
    assert_eq!(lost(result), "", "{result:#}");
}

#[test]
#[cfg_attr(windows, ignore = "needs gcc")]
fn gradescope_always_gets_its_file_and_is_told_what_waits() {
    let alone =
        planted(&lab("lights.c"), "printf(\"Index: \") && scanf(\"%d\", &x) != 1", "(x = rand() % 6) < 0");
    let folder = folder_of(&[("alone.c", alone.as_str()), ("report.pdf", "")]);
    let results =
        || -> Value { serde_json::from_slice(&fs::read(folder.path().join("r.json")).unwrap()).unwrap() };
    let output =
        within(&folder, "check lights . --gradescope r.json --points toggle=3.3333").output().unwrap();
    assert!(stdout(&output).contains("Partly marked: 63.33 points so far"), "{output:?}");
    assert_eq!([&results()["score"], &results()["tests"][0]["score"]], [63.33, 3.33]);
    assert!(results()["output"].as_str().unwrap().ends_with("wait for a person to judge: invalid."));
    lines(&mut within(&folder, "check lights report.pdf --gradescope r.json --json"));
    assert!(results()["output"].as_str().unwrap().contains("there is no program in it"));
    for (words, cause) in
        [("-- no-such-program", "cannot run no-such-program"), ("gone.py", "cannot read gone.py")]
    {
        assert!(
            refusal(&mut within(&folder, &format!("check slide --gradescope r.json {words}")))
                .contains(cause)
        );
        assert!(results()["output"].as_str().unwrap().contains(cause) && results()["score"] == 0.0);
    }
}

#[test]
fn a_missing_language_is_not_the_students_fault() {
    let folder = folder_of(&[("A.java", lab("Lights.java"))]);
    let result = &lines(within(&folder, "check lights A.java --json").env("PATH", folder.path()))[0];
    assert_eq!([&result["status"], &result["checks"][0]["passed"]], [&json!("not-marked"), &Value::Null]);
    assert!(result["feedback"].as_str().unwrap().contains("this computer has no Java"));
}

#[test]
#[ignore = "needs python3"]
fn a_draft_does_not_stand_in_for_work_that_cannot_run() {
    let broken = planted(&steps(FINISHED), "else:", "else");
    for (other, status) in [(steps("start typed"), "not-marked"), (steps(FINISHED), "marked")] {
        let folder = folder_of(&[("hw3pr1.py", &broken), ("a/draft.py", &other)]);
        assert_eq!(lines(&mut within(&folder, "check lights . --json"))[0]["status"], status);
    }
}
