use std::{fs, io::Write, process::Stdio};

use puzzlehall::puzzle::Board;
use serde_json::{Value, json};

use crate::harness::{PROGRAM, column, json_lines, program, refusal, stdout};

fn run(words: &str) -> Value {
    let output = program(words).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    json_lines(&output).into()
}

#[test]
fn solve_answers_each_board_in_order_and_every_solution_replays() {
    let mut solving = program("solve --json --time-limit 0.2")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let boards = "\u{feff}3\r\n 0 1 3\r\n 4 2 5\r\n 7 8 6\r\n\r\n[0, 1, 1, 1, 1]\nslide 10x10 seed a\nslide 10x10 par 12 seed a\n\
                  slide:0,12,9,13/15,11,10,14/3,7,2,5/4,8,6,1";
    solving.stdin.take().unwrap().write_all(boards.as_bytes()).unwrap();
    let answers: Value = json_lines(&solving.wait_with_output().unwrap()).into();
    assert_eq!(column(&answers, "solvable"), json!([true, false, true, true, true]));
    assert_eq!(column(&answers, "optimal"), json!([true, false, false, true, false]));
    assert_eq!(answers[0]["solution"], json!(["right", "down", "right", "down"]));
    for answer in answers.as_array().unwrap() {
        let start: Board = answer["start"].as_str().unwrap().parse().unwrap();
        let step = |board: Board, word: &Value| {
            board.after(board.parse_move(word.as_str().unwrap()).unwrap()).unwrap()
        };
        assert_eq!(
            answer["solvable"],
            answer["solution"].as_array().unwrap().iter().fold(start, step).is_solved()
        );
    }
}

#[test]
fn solve_draws_the_steps_and_names_a_bad_line() {
    let drawn = stdout(&program("solve --steps lights 0 0 0 0 0 0").output().unwrap());
    assert!(
        drawn.contains("takes 2 moves, the fewest possible") && drawn.contains("1. 1\n[1, 1, 1, 0, 0, 0]"),
        "{drawn}"
    );
    assert_eq!(column(&run("solve --json [0, 1, 0, 1]"), "start"), json!(["lights:0101"]));
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, "lights:01\n3\n1 2 3\n4 5\n").unwrap();
    assert!(
        refusal(program("solve --file").arg(file.path()))
            .contains(&format!("{}, line 4", file.path().display()))
    );
}

#[test]
fn solve_states_its_goal_and_points_a_dead_end_to_another() {
    let said = |words: &str| stdout(&program(words).output().unwrap());
    let book = said("solve 724/5_6/831 --goal blank-first");
    assert!(
        book.contains("takes 26 moves") && book.contains("Goal: blank-first (0,1,2/3,4,5/6,7,8)"),
        "{book}"
    );
    let classic = said("solve --explain 283/164/7_5");
    assert!(
        classic.contains("Goal: blank-last") && classic.contains("can be solved with goal spiral"),
        "{classic}"
    );
    assert!(classic.contains("11 inversions"), "{classic}");
    let mixed = run("solve --json --goal spiral 283/164/7_5 413/725/8_6@blank-last lights:00");
    assert_eq!(
        column(&mixed, "goal"),
        json!([[[1, 2, 3], [8, 0, 4], [7, 6, 5]], [[1, 2, 3], [4, 5, 6], [7, 8, 0]], [[1, 1]]])
    );
    assert!(refusal(&mut program("solve --goal off 413/725/8_6")).contains("for Lights-On"));
}

#[test]
fn solve_counts_traces_and_stops_searches() {
    let lines = run("solve --json --search bfs,astar --max-boards 200 413/725/8_6 867/254/3_1");
    assert_eq!(column(&lines, "search"), json!(["bfs", "astar-manhattan", "bfs", "astar-manhattan"]));
    assert_eq!([&lines[0]["expanded"], &lines[0]["generated"], &lines[1]["generated"]], [88, 244, 20]);
    assert!(lines[2]["solution"].is_null() && lines[2]["stopped"].as_str().unwrap().contains("room for 200"));
    assert!(run("solve --json --search iddfs --time-limit 0 867/254/3_1")[0]["solution"].is_null());
    let traced = run("solve --json --trace --search astar 283/164/7_5@spiral");
    assert_eq!(
        [column(&traced[0]["trace"], "g"), column(&traced[0]["trace"], "f")],
        [json!([0, 1, 2, 3, 4]), json!([5, 5, 5, 5, 5])]
    );
    let table = stdout(&program("solve --trace --search astar 283/164/7_5@spiral").output().unwrap());
    assert!(
        table.contains("2    1    4    5  2,8,3/1,0,4/7,6,5") && table.contains("astar-manhattan  5 "),
        "{table}"
    );
}

/// The board is instance 1 of Korf (1985), whose count of generated boards includes the start.
#[test]
#[ignore = "takes half a minute"]
fn idastar_generates_korfs_number_of_boards_for_his_first_instance() {
    let board = "14,13,15,7/11,12,9,5/6,0,2,1/4,8,10,3@blank-first";
    assert_eq!(
        run(&format!("solve --json --search idastar --order ulrd --time-limit 600 {board}"))[0]["generated"],
        276_361_932
    );
}

#[test]
fn an_experiment_gives_the_textbooks_table_by_par_and_a_chart() {
    let folder = tempfile::tempdir().unwrap();
    let chart = folder.path().join("chart.svg");
    let output = program("experiment --json --seed a --strategy bfs,astar slide par 6..12 --plot")
        .arg(&chart)
        .output()
        .unwrap();
    let rows = json_lines(&output);
    assert_eq!((rows.len(), &rows[12]["par"], &rows[12]["mean_moves"]), (14, &json!(12), &json!(12.0)));
    for (row, generated, branching) in [(0, 128.0, 2.01), (12, 2672.0, 1.80)] {
        assert!(
            (rows[row]["mean_generated"].as_f64().unwrap() / generated - 1.0).abs() < 0.15,
            "{}",
            rows[row]
        );
        assert!((rows[row]["branching"].as_f64().unwrap() - branching).abs() < 0.05, "{}", rows[row]);
    }
    assert!(fs::read_to_string(&chart).unwrap().contains("astar-manhattan"));
    assert!(program("experiment --games 20 lights 5 --plot").arg(&chart).output().unwrap().status.success());
    assert!(fs::read_to_string(&chart).unwrap().contains("random"));
}

#[test]
fn an_experiment_repeats_for_a_seed_and_agrees_with_the_theory() {
    let words = "experiment --json --strategy random,greedy,solver --games 4000 lights 6 --seed";
    let rows = run(&format!("{words} monday"));
    assert_eq!(rows, run(&format!("{words} MONDAY")));
    assert_ne!(rows[0]["mean_moves"], run(&format!("{words} tuesday"))[0]["mean_moves"]);
    let figure = |row: usize, name: &str| rows[row][name].as_f64().unwrap();
    assert!((figure(0, "mean_moves") - figure(0, "expected_moves")).abs() < 2.0 * figure(0, "ci95"));
    assert!(figure(1, "mean_moves") < figure(0, "mean_moves") && rows[1]["expected_moves"].is_null());
    assert_eq!(figure(2, "mean_moves"), figure(0, "mean_par"));
}

#[test]
fn dead_ends_and_capped_games_are_counted_apart() {
    let rows = run("experiment --json --games 400 --seed a --max-moves 50 lights 3..8 any");
    assert_eq!(column(&rows, "dead_end_share"), json!([0.0, 0.0, 0.5, 0.0, 0.0, 0.5]));
    for row in rows.as_array().unwrap() {
        let [solved, dead_ends, capped] =
            ["solved", "dead_ends", "capped"].map(|name| row[name].as_f64().unwrap());
        assert!(solved + dead_ends + capped == 400.0 && row["mean_moves"].as_f64().unwrap() <= 50.0);
        assert!((dead_ends / 400.0 - row["dead_end_share"].as_f64().unwrap()).abs() < 0.1);
    }
    let report =
        stdout(&program("experiment --games 50 --strategy solver lights 3..14 any").output().unwrap());
    assert!(report.contains("The exact share is 16.7%"), "{report}");
}

fn grade(boards: &str, options: &str, student: &[&str]) -> (Value, String) {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("boards.txt"), boards).unwrap();
    let mut command = program(&format!("grade --boards boards.txt --csv marks.csv --json {options} --"));
    let output = command.args(student).current_dir(&folder).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    (json_lines(&output).into(), fs::read_to_string(folder.path().join("marks.csv")).unwrap())
}

#[test]
fn a_program_is_graded_on_the_assigned_board_whatever_it_asks_for() {
    let (marks, csv) = grade(
        "slide:4,1,3/7,2,5/8,0,6\nlights:000000",
        "--timeout 60",
        &[PROGRAM, "bot", "--strategy", "solver", "--speed", "max", "lights:011"],
    );
    assert_eq!(
        [column(&marks, "outcome"), column(&marks, "moves"), column(&marks, "par")],
        [json!(["solved", "solved"]), json!([7, 2]), json!([7, 2])]
    );
    assert!(csv.contains("lights:000000,solved,2,2,0"));
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs /proc")]
fn a_program_that_cheats_crashes_hangs_or_floods_is_stopped_and_reported() {
    let graded =
        |options, script: &str| grade("lights:000000", options, &["bash", "-c", script]).0[0].clone();
    let talk = "exec 3<>/dev/tcp/${PUZZLEHALL_CONNECT/://}; printf 'play\\n9\\n0\\nundo\\nx\\nsolve\\nbot takeover solver\\nquit\\n' >&3; ! grep -q Solution <&3";
    let cheat = graded("--timeout 60", talk);
    assert_eq!(
        [&cheat["outcome"], &cheat["moves"], &cheat["illegal_moves"]],
        [&json!("unsolved"), &json!(1), &json!(2)]
    );
    // A program that never connects is not marked at all.
    let graded = |options, script: &str| {
        graded(options, &format!("exec 3<>/dev/tcp/${{PUZZLEHALL_CONNECT/://}}; read -u 3; {script}"))
    };
    let crash = graded("--timeout 60", "echo oops >&2; exit 3");
    assert_eq!([&crash["outcome"], &crash["note"]], ["crashed", "exit status: 3; oops"]);
    assert!(graded("--timeout 60", "yes")["note"].as_str().unwrap().contains("printing"));

    let id_file = tempfile::NamedTempFile::new().unwrap();
    let hang =
        graded("--timeout 2", &format!("tail -f /dev/null & echo $! > {}; wait", id_file.path().display()));
    assert_eq!(hang["outcome"], "timeout");
    let child =
        format!("/proc/{}/cmdline", fs::read_to_string(&id_file).unwrap().trim().parse::<u32>().unwrap());
    crate::harness::eventually(|| fs::read(&child).unwrap_or_default().is_empty());
}
