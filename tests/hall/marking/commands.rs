//! `check`, `grade` and contests, with a command after `--`.

use std::{
    fs,
    path::Path,
    process::{Command, Stdio},
};

use serde_json::{Value, json};

use super::{UNCONFINED_ELSEWHERE, folder_of, lab, lines, lost, source, within};
use crate::harness::{PYTHON, Process, TestServer, column, program, refusal, stdout};

fn compile(file: &str, folder: &Path) -> String {
    let built = folder.join("built.exe").display().to_string();
    assert!(
        Command::new(if cfg!(windows) { "gcc" } else { "cc" })
            .args([&source(file), "-o", &built])
            .status()
            .unwrap()
            .success()
    );
    built
}

#[test]
#[cfg_attr(windows, ignore = "needs gcc")]
fn one_fault_in_a_c_program_costs_one_line() {
    let folder = tempfile::tempdir().unwrap();
    let built = compile("tests/data/labs/slide.c", folder.path());
    for (fault, expected) in [
        ("", ""),
        ("wraps", "illegal 0"),
        ("wording", "format 5"),
        ("top-row", "solved 0"),
        ("no-up", "up 0, down?, illegal?"),
    ] {
        let result = lines(program("check slide --json --").args([&built, fault]))[0].clone();
        assert_eq!(lost(&result), expected, "{fault}: {result:#}");
    }
    let results = folder.path().join("results.json");
    let output =
        program("check slide --gradescope").arg(&results).args(["--", &built, "wraps"]).output().unwrap();
    for part in ["illegal     0/10  Typed:", "left, on this board", "Expected:", "Came:", "Score: 75 of 85"] {
        assert!(stdout(&output).contains(part), "{}", stdout(&output));
    }
    let results: Value = serde_json::from_slice(&fs::read(results).unwrap()).unwrap();
    assert_eq!([&results["score"], &results["tests"][5]["status"]], [&json!(75.0), &json!("failed")]);
}

#[test]
#[cfg_attr(windows, ignore = "needs sh")]
fn nothing_is_guessed_of_a_program_that_shows_no_board() {
    for (lab, script, cause) in [
        ("slide", "echo oops >&2; exit 1", "oops"),
        ("lights", "yes", "without end"),
        ("slide", "tail -f /dev/null", "hung"),
    ] {
        let result =
            lines(program(&format!("check {lab} --timeout 0.5 --json -- sh -c")).arg(script))[0].clone();
        assert!(
            result["checks"].as_array().unwrap().iter().all(|check| check["points"].is_null()),
            "{result:#}"
        );
        assert!(result["feedback"].as_str().unwrap().contains(cause), "{result:#}");
    }
    let folder = folder_of(&[("a.py", "")]);
    assert!(refusal(&mut within(&folder, "check slide --each . -- python3 lab.py")).contains("put {}"));
}

#[test]
#[ignore = "needs python3"]
fn one_fault_in_a_python_eight_puzzle_costs_one_line() {
    for (fault, expected) in [
        ("", ""),
        ("ignores-blank", "solved 0"),
        ("last-row", "solved 0"),
        ("never-wins", "solved 0, illegal?, format?"),
        ("no-left", "left 0, illegal?"),
        ("short-right", "right 0, illegal?"),
        ("case", "left 0"),
        ("swapped", "up 0, down 0, illegal?"),
        ("wraps", "illegal 0"),
        ("off-the-end", "illegal 0"),
        ("else-down", "illegal 0"),
        ("counts", "illegal 0"),
        ("bare", "format 5"),
        ("prompt", "format 5"),
        ("no-empty-line", "format 5"),
        ("bare prompt", "format 0"),
    ] {
        let mut check = program(&format!("check slide --json -- {PYTHON}"));
        let result = lines(check.arg(source("tests/data/labs/slide.py")).args(fault.split(' ')))[0].clone();
        assert_eq!(lost(&result), expected, "{fault}: {result:#}");
    }
}

#[test]
#[ignore = "needs python3"]
fn one_fault_in_lights_on_costs_one_line() {
    for (fault, expected) in [
        ("", ""),
        ("pauses", ""),
        ("not-itself", "toggle 0"),
        ("only-on", "toggle 0"),
        ("no-left", "neighbours 0"),
        ("wraps", "edges 0"),
        ("off-the-end", "edges 0"),
        ("any-index", "invalid 0"),
        ("early", "stops 0"),
        ("any", "stops 0"),
        ("endless", "stops 0"),
    ] {
        let mut check = program(&format!("check lights --json -- {PYTHON}"));
        check
            .args([source("examples/run_lights.py"), source("tests/data/labs/lights.py")])
            .env("FAULT", fault);
        let result = lines(&mut check)[0].clone();
        assert_eq!(lost(&result), expected, "{fault}: {result:#}");
    }
}

fn grading(folder: &Path, options: &str) -> Command {
    fs::write(folder.join("boards.txt"), "lights:000000\nlights:01111\nlights:00111\n").unwrap();
    within(folder, &format!("grade --stdio --boards boards.txt --json {options} --"))
}

#[test]
#[cfg_attr(windows, ignore = "needs gcc and sh")]
fn a_stdio_bot_is_scored_against_par_even_if_it_never_flushes() {
    let folder = tempfile::tempdir().unwrap();
    let built = compile("examples/stdio_bot.c", folder.path());
    let marks = lines(grading(folder.path(), "--max-moves 5000").arg(built));
    assert_eq!(column(&marks, "outcome"), json!(["solved", "unsolved", "solved"]));
    assert!(
        (marks[2]["score"].as_f64().unwrap() * marks[2]["moves"].as_f64().unwrap() - 1.0).abs() < 0.05
            && marks[1]["score"] == 0.0,
        "{marks}"
    );

    let script = r#"read b; case $b in "0 0"*0) echo 9; read again; echo 0 0 1; read next; echo 4;; *) echo Dead End;; esac; exit 7"#;
    let marks = lines(grading(folder.path(), "").args(["sh", "-c", script]));
    assert_eq!(
        [column(&marks, "outcome"), column(&marks, "score")],
        [json!(["solved", "dead-end", "unsolved"]), json!([0.5, 1.0, 0.0])]
    );
    assert_eq!(
        marks[0]["note"],
        "1 illegal move, the first \"9\" on lights:000000: Indexes run from 0 to 5."
    );
    let marks =
        lines(grading(folder.path(), "--goal off").args(["sh", "-c", "echo $PUZZLEHALL_GOAL >&2; exit 1"]));
    assert_eq!(marks[1]["note"], "exit status: 1; 0 0 0 0 0");
}

#[test]
#[ignore = "needs python3 and java"]
fn the_starters_play() {
    let folder = tempfile::tempdir().unwrap();
    for starter in [[PYTHON, "examples/stdio_bot.py"], ["java", "examples/StdioBot.java"]] {
        let marks = lines(
            grading(folder.path(), "--max-moves 5000 --timeout 60").args([starter[0], &source(starter[1])]),
        );
        assert_eq!(column(&marks, "outcome"), json!(["solved", "unsolved", "solved"]), "{marks}");
    }
}

#[test]
#[ignore = "needs python3"]
fn a_class_of_thirty_is_marked_and_then_raced() {
    let folder = tempfile::tempdir().unwrap();
    let class = folder.path().join("class");
    fs::create_dir(&class).unwrap();
    let right = fs::read_to_string(source("tests/data/labs/chaser.py")).unwrap();
    let crashes_once = format!("import os\nif not os.path.exists('ran'): open('ran', 'w'); 1 / 0\n{right}");
    let mut entries = vec![
        ("index.html".to_owned(), ""),
        ("a crash_1_assignsubmission_file_bot.py".into(), &crashes_once),
        ("b flood_2_assignsubmission_file_bot.py".into(), "while True: print('#' * 9999)"),
        ("c hang_3_assignsubmission_file_bot.py".into(), "input(); input()"),
        ("d $(touch pwned) & O'Brien.py".into(), "while True: input(); print('quit')"),
    ];
    entries.extend((10..36).map(|id| (format!("leesam_71{id}_882{id}_bot.py"), right.as_str())));
    for (name, code) in &entries {
        fs::write(class.join(name), code).unwrap();
    }
    let rows = lines(
        grading(folder.path(), "--each class --timeout 3 --max-moves 50 --csv marks.csv")
            .args([PYTHON, "{}"]),
    );
    let scores: Vec<f64> = [66.67, 0.0, 0.0, 0.0].into_iter().chain([100.0; 26]).collect();
    assert_eq!([&column(&rows, "score"), &rows[4]["id"]], [&json!(scores), &json!("7110")]);
    assert!(rows[0]["feedback"].as_str().unwrap().contains("line 2: ZeroDivisionError"), "{}", rows[0]);
    assert!(
        fs::read_to_string(folder.path().join("marks.csv"))
            .unwrap()
            .contains("leesam,leesam_7110_88210_bot.py,100,100,")
    );
    assert!(!folder.path().join("pwned").exists());

    let server = TestServer::start();
    let mut teacher = server.teacher();
    teacher.ok("race lights 9 par 3 host-only rounds 2 pace 10 time 12");
    let mut bots =
        server.bot(&format!("--race --stdio {UNCONFINED_ELSEWHERE} --each class -- {PYTHON} {{}}"));
    let _bots =
        Process(bots.current_dir(&folder).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap());
    teacher.push(|push| push["race"]["racers"] == 30);
    let names = column(&teacher.ok("who")["players"], "name").to_string();
    assert!(
        ["leesam-bot", "leesam-26-bot", "a-crash-bot"].iter().all(|name| names.contains(name)),
        "{names}"
    );
    teacher.ok("start");
    assert_eq!(teacher.push(|push| push["race"]["round"] == 2)["race"]["standings"][9]["solved"], 1);
    let last = teacher.push(|push| push["race"]["status"] == "finished")["race"].clone();
    assert_eq!([&last["solved"], &last["standings"][0]["solved"]], [27, 2]);
    assert!(last["standings"][0]["seconds"].as_f64() >= Some(0.6));
}

#[test]
#[cfg_attr(windows, ignore = "needs gcc and sh")]
fn tosses_are_the_same_each_time_and_a_win_without_a_par_waits_for_a_person() {
    let key = &lines(&mut program("solve slide 6x6 seed a --json"))[0];
    let board = key["start"].as_str().unwrap();
    let moves: Vec<&str> = key["solution"].as_array().unwrap().iter().filter_map(Value::as_str).collect();
    let script = format!("read b; case $b in */*) echo {};; *) echo 0;; esac", moves.join(" "));
    let folder = folder_of(&[("class/a.sh", script), ("boards.txt", format!("{board}\nlights:0011\n"))]);
    let row =
        &lines(&mut within(&folder, "grade --stdio --boards boards.txt --each class --json -- sh {}"))[0];
    assert_eq!(
        [&row["status"], &row["score"], &row["boards"][0]["score"]],
        [&json!("partly-marked"), &json!(50.0), &Value::Null]
    );

    let folder = folder_of(&[
        ("bot.c", fs::read_to_string(source("examples/stdio_bot.c")).unwrap()),
        ("boards.txt", "lights 6 coin seed a".into()),
    ]);
    let grade = || lines(&mut within(&folder, "grade --boards boards.txt bot.c --json"));
    assert_eq!([&grade()[0]["outcome"], &grade()], [&json!("solved"), &grade()]);
}

#[test]
#[ignore = "needs python3"]
fn a_download_of_bots_plays_in_a_hall_without_a_command() {
    let folder = folder_of(&[
        ("ada.py", lab("chaser.py")),
        ("random.py", "import random\n1 / 0".into()),
        ("sam.pdf", String::new()),
    ]);
    let server = TestServer::start();
    let output = server
        .bot(&format!("{UNCONFINED_ELSEWHERE} --each . --speed max lights:000000"))
        .current_dir(&folder)
        .output()
        .unwrap();
    let said = stdout(&output) + &String::from_utf8_lossy(&output.stderr);
    for words in [
        "ada-bot solved",
        "random-bot gave up",
        "line 2: ZeroDivisionError",
        "sam stays out: there is no program",
    ] {
        assert!(said.contains(words), "{said}");
    }
}

#[test]
#[cfg_attr(windows, ignore = "needs sh")]
fn a_bot_that_never_connects_is_not_marked() {
    let folder = folder_of(&[("bot.sh", "read board && echo 0"), ("boards.txt", "lights:0011")]);
    let said = stdout(&within(&folder, "grade --boards boards.txt -- sh bot.sh").output().unwrap());
    assert!(said.starts_with("Not marked: it never connected") && said.contains("add --stdio"), "{said}");
}

#[test]
fn a_command_that_fails_for_everyone_gives_nobody_a_0() {
    let folder = folder_of(&[("class/a.py", ""), ("class/b.py", ""), ("boards.txt", "lights:0011")]);
    let mut grade = within(&folder, "grade --stdio --boards boards.txt --each class --json --");
    let rows = lines(
        grade.arg(std::path::absolute(crate::harness::PROGRAM).unwrap()).args(["--no-such-flag", "{}"]),
    );
    assert_eq!(column(&rows, "status"), json!(["not-marked", "not-marked"]));
    let said = refusal(&mut within(&folder, "check slide --each class -- python -encodedCommand AAAA"));
    assert!(said.contains("In PowerShell, write '{}'"));
}

#[test]
#[ignore = "needs python3"]
fn a_program_may_print_any_text_and_is_stopped_with_all_that_it_started() {
    let waiter = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let child = format!(
        "import socket; s = socket.create_connection(('127.0.0.1', {})); print(flush=True); s.recv(1)",
        waiter.local_addr().unwrap().port()
    );
    let bot = format!(
        "import subprocess, sys\nsubprocess.Popen([sys.executable, '-c', \"{child}\"], stdout=-1).stdout.readline()\nprint('# 🙂')\nprint(0)"
    );
    let folder = folder_of(&[("bot.py", bot.as_str()), ("boards.txt", "lights:0011")]);
    let marks = lines(&mut within(
        &folder,
        &format!("grade --stdio --boards boards.txt --timeout 60 --json -- {PYTHON} bot.py"),
    ));
    assert_eq!(marks[0]["outcome"], "solved", "{marks}");
    let (mut line, _) = waiter.accept().unwrap();
    line.set_read_timeout(Some(crate::harness::PATIENCE)).unwrap();
    let end = std::io::Read::read(&mut line, &mut [0]).map_err(|error| error.kind());
    assert!([Ok(0), Err(std::io::ErrorKind::ConnectionReset)].contains(&end), "{end:?}");
}
