//! A term with the real program: a class list, two sections, a restart and the report.

use std::{fs, path::Path, process::Command};

use serde_json::{Value, json};

use crate::harness::{KEY, TestServer, column, eventually, export, program, refusal, serving, stdout};

const CANVAS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/class-lists/canvas.csv");

fn on(data: &Path, words: &str) -> Command {
    let mut command = program(words);
    command.arg("--data").arg(data);
    command
}

fn sheet(command: &mut Command) -> Value {
    let output = command.args(["--format", "json"]).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    serde_json::from_slice(&output.stdout).unwrap()
}

fn logins(roster: &Value) -> Vec<String> {
    column(roster, "code")
        .as_array()
        .unwrap()
        .iter()
        .map(|code| format!("login {}", code.as_str().unwrap()))
        .collect()
}

#[test]
fn two_sections_and_a_restart_make_one_report() {
    let data = tempfile::tempdir().unwrap();
    let data = data.path();
    let mut server = TestServer::run(serving(data).args(["--teacher-key", KEY]).env("RUST_LOG", "trace"));
    let roster = sheet(on(data, "roster").arg(CANVAS));
    assert_eq!(column(&roster, "player"), json!(["Zoë-OBrien", "Sam-Lee", "Sam-Lee-2", "明-李"]));
    let logins = logins(&roster);

    server.teacher().ok("assign lights:000 + lights:000000 as Lab 1");
    let _tuesday = [
        server.client(&[&logins[0], "play", "1", "play", "1"]),
        server.client(&["play", "hint", "1", &logins[1]]),
        server.client(&["name visitor", "play", "0 0 1"]),
    ];
    server.shut_down();
    let log = server.log();
    let mut server = TestServer::on(data);
    server.client(&[&logins[0], "4"]);
    server.shut_down();

    let server = TestServer::run(serving(data).args(["--teacher-key", KEY, "--fresh"]));
    let mut teacher = server.teacher();
    teacher.ok("assign lab 1");
    server.client(&[&logins[2], "play", "1", "play", "2", "history"]);
    assert_eq!(teacher.ok("progress")["counts"]["solved"], 1);
    let report = sheet(&mut on(data, "report Lab 1"));
    for (field, expected) in [
        ("id", json!(["7101", "7102", "7103", "7104", ""])),
        ("solved", json!([2, 1, 1, 0, 1])),
        ("at_par", json!([2, 0, 1, 0, 0])),
        ("assisted", json!([0, 1, 0, 0, 0])),
        ("moves_1", json!([1, 1, 1, null, 3])),
        ("par_2", json!([2, 2, 2, 2, 2])),
    ] {
        assert_eq!(column(&report, field), expected, "{field}");
    }
    assert!(report[0]["days"][0].is_string() && report[3]["days"] == json!([]));
    assert_eq!(column(&sheet(&mut on(data, "report --section thursday")), "Lab 1"), json!([1, 0]));
    assert_eq!(sheet(on(data, "roster").arg(CANVAS)), roster);

    let public = [log, report.to_string(), export(data, "--all")].concat();
    assert!(logins.iter().all(|login| !public.contains(&login["login ".len()..])));
}

#[test]
fn a_list_that_is_refused_changes_nothing() {
    let data = tempfile::tempdir().unwrap();
    let output = on(data.path(), "roster").arg(CANVAS).output().unwrap();
    assert!(String::from_utf8_lossy(&output.stderr).contains("\"Student\" for the name, \"ID\" for the id"));
    let file = data.path().join("late.csv");
    fs::write(&file, "name,id\nAda,1\nBob,1\n").unwrap();
    assert!(refusal(on(data.path(), "roster").arg(&file)).contains("late.csv, line 3: the id"));
    assert_eq!(stdout(&on(data.path(), "roster").output().unwrap()), stdout(&output));
}

#[test]
fn forget_leaves_no_trace_of_one_person() {
    let data = tempfile::tempdir().unwrap();
    let data = data.path();
    let logins = logins(&sheet(on(data, "roster").arg(CANVAS)));
    let mut server = TestServer::on(data);
    server.teacher().ok("assign lights:000 as Lab");
    let _class = [&logins[0], &logins[1], "name Grace", "name Kept"]
        .map(|who| server.client(&[who, "play", "1", "compare", "stop", "play", "0"]));
    server.client(&["play", "1", "name Adeline", "quit"]);
    server.client(&["name ADELINE", "play", "1"]);
    assert!(refusal(&mut on(data, "forget 7101")).contains("Stop it first"));
    server.shut_down();

    assert!(refusal(&mut on(data, "forget sam lee")).contains("7102, 7103"));
    assert!(refusal(&mut on(data, "forget nobody")).contains("nothing is stored"));
    for (who, went) in [
        ("zoë o'brien", "2 games"),
        ("7102", "Lee, Sam"),
        ("GRACE", "1 assignment record"),
        ("adeline", "2 guests"),
    ] {
        assert!(stdout(&on(data, &format!("forget {who}")).output().unwrap()).contains(went), "{who}");
    }
    let files = fs::read_dir(data).unwrap().flat_map(|file| fs::read(file.unwrap().path()).unwrap());
    let everything = String::from_utf8_lossy(&files.collect::<Vec<_>>()).to_lowercase();
    for trace in ["brien", "7101", "7102", "grace", "adeline", &logins[0]["login ".len()..]] {
        assert!(!everything.contains(trace), "{trace}");
    }
    let _server = TestServer::on(data);
    assert_eq!(column(&sheet(&mut on(data, "report")), "player"), json!(["Sam-Lee-2", "明-李", "Kept"]));
}

#[test]
fn three_sections_meet_at_once_across_a_kill() {
    let data = tempfile::tempdir().unwrap();
    let data = data.path();
    let list = data.join("class.csv");
    let rows: String =
        (0..30).map(|number| format!("{number},Student {number},Group {}\n", number % 3)).collect();
    fs::write(&list, format!("id,name,section\n{rows}")).unwrap();
    let logins = logins(&sheet(on(data, "roster").arg(&list)));
    let mut server = TestServer::on(data);
    let mut teachers = [0, 1, 2].map(|number| {
        let mut teacher = server.teacher();
        teacher.ok(&format!("room Group {number}"));
        teacher.ok(["assign lights:000000 as Lab 1", "assign lab 1", "assign lights:0000 as Lab 2"][number]);
        teacher
    });
    let mut class: Vec<_> = logins.iter().map(|login| server.client(&[login, "play", "0"])).collect();
    teachers[0].ok("set play off");
    teachers[1].ok("project progress");
    for line in ["race slide host-only", "gather", "start"] {
        teachers[2].ok(line);
    }
    class[2].push(|push| push["type"] == "board");
    assert_eq!(class[0].ask("1")["code"], "forbidden");
    class[1].win();
    eventually(|| sheet(&mut on(data, "report"))[1]["Lab 1"] == 1);
    server.kill();

    let server = TestServer::on(data);
    let mut class: Vec<_> = logins.iter().map(|login| server.client(&[login])).collect();
    assert_eq!(class[3].ask("1")["code"], "forbidden");
    assert_eq!(class[4].ok("look")["room"], "Group 1");
    class[4].win();
    class[5].push(|push| push["kind"] == "race-cut-off");
    class[5].ok("play");
    class[5].win();
    let mut teacher = server.teacher();
    for (room, counts) in [("0", [0, 10]), ("1", [2, 8]), ("2", [1, 9])] {
        teacher.ok(&format!("room group {room}"));
        let progress = teacher.ok("progress");
        assert_eq!([&progress["counts"]["solved"], &progress["counts"]["playing"]], counts);
    }
    eventually(|| {
        let report = sheet(&mut on(data, "report"));
        let solved = |title: &str| (0..30).filter(|&row| report[row][title] == 1).collect::<Vec<usize>>();
        solved("Lab 1") == [1, 4] && solved("Lab 2") == [5]
    });
    assert!(server.get("/join.json?room=Group+1", "").contains("/?room=Group+1\""));
    let mut terminal = server.terminal();
    terminal.send(format!("teacher {KEY}\r\ndownload report\r\n"));
    terminal.until("  http://127.0.0.1:");
}

#[test]
fn a_list_says_who_is_missing_and_drops_them_only_when_asked() {
    let data = tempfile::tempdir().unwrap();
    let data = data.path();
    let first = sheet(on(data, "roster").arg(CANVAS));
    let file = data.join("later.csv");
    fs::write(&file, "id,name\n7101,Cy Other\n").unwrap();
    let refused = refusal(on(data, "roster").arg(&file));
    assert!(refused.contains("Cy Other") && refused.contains("O'Brien, Zoë"), "{refused}");
    fs::write(&file, "id,name\n7101,Zoë O'Brien\n").unwrap();
    let output = on(data, "roster --section Tuesday").arg(&file).output().unwrap();
    assert!(
        String::from_utf8_lossy(&output.stderr).contains("No longer on the list, and kept: Lee, Sam (7102).")
    );
    fs::write(data.join("wrong.csv"), "id,name,section\n7101,Zoë O'Brien,Tuesday\n").unwrap();
    let refused = refusal(on(data, "roster --section Thursday --drop-missing").arg(data.join("wrong.csv")));
    assert!(refused.contains("nobody in the section"), "{refused}");
    let ids = column(&sheet(on(data, "roster --section Tuesday --drop-missing").arg(&file)), "id");
    assert_eq!(ids, json!(["7101", "7103", "7104"]));
    for command in ["roster --all", "report --all"] {
        assert_eq!(column(&sheet(&mut on(data, command)), "dropped"), json!([false, true, false, false]));
    }
    assert_eq!(sheet(on(data, "roster").arg(CANVAS)), first);
}

#[test]
fn a_backup_of_a_running_server_is_one_whole_file() {
    let [data, restored] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    let server = TestServer::on(data.path());
    server.client(&["name Ada", "play lights:000", "1", "history"]);
    assert!(refusal(on(data.path(), "backup").arg(data.path().join("results.sqlite"))).contains("own files"));
    assert!(
        on(data.path(), "backup")
            .arg(restored.path().join("results.sqlite"))
            .output()
            .unwrap()
            .status
            .success()
    );
    assert_eq!(fs::read_dir(restored.path()).unwrap().count(), 1);
    assert_eq!(TestServer::on(restored.path()).client(&[]).ok("history ada")["total"], 1);
}

#[test]
fn a_lesson_of_version_2_keeps_its_pause_its_records_and_its_codes() {
    let data = tempfile::tempdir().unwrap();
    let file = data.path().join("results.sqlite");
    fs::write(&file, include_bytes!("../data/results-v2.sqlite")).unwrap();
    let paused = "UPDATE lesson SET alive_at = unixepoch(), real_time = real_time + 60e6; INSERT INTO switches VALUES ('play', 0)";
    rusqlite::Connection::open(&file).unwrap().execute_batch(paused).unwrap();
    let before = ["roster", "report Lab 1"].map(|command| sheet(&mut on(data.path(), command)));
    assert_eq!([&before[1][0]["solved"], &before[1][0]["finished_at"]], [&json!(1), &json!(null)]);
    let mut server = TestServer::on(data.path());
    server.shut_down();
    assert_eq!(["roster", "report Lab 1"].map(|command| sheet(&mut on(data.path(), command))), before);
    let server = TestServer::on(data.path());
    let mut zoe = server.client(&["resume td65-xrra-7mwu"]);
    let game = zoe.ok("look")["game"].clone();
    assert_eq!([&game["seconds"], &game["frozen"]], [&json!(1.225), &json!(true)]);
    let mut teacher = server.teacher();
    assert_eq!(column(&teacher.ok("assignments")["assignments"], "open"), json!([false]));
    teacher.ok("set play on");
    zoe.win();
    eventually(|| sheet(&mut on(data.path(), "report Lab 1"))[0]["finished_at"].is_string());
}

#[test]
fn a_list_that_a_spreadsheet_has_damaged_has_the_same_students() {
    let data = tempfile::tempdir().unwrap();
    let file = data.path().join("class.csv");
    let take_in = |list: &[u8], options: &str| {
        fs::write(&file, list).unwrap();
        sheet(on(data.path(), &format!("roster {options}")).arg(&file))
    };
    let first = take_in("id,name\n0041,Michał Roy\n001-23-4567,Sam Lee\n007,Ada King\n".as_bytes(), "");
    let damaged = b"id,name\n41,Micha\xb3 Roy\n1234567,Sam Lee\n7.0,Ada King\n";
    assert_eq!(take_in(damaged, "--encoding windows-1250"), first);
    let ids = column(&take_in(b"id,name\n7,Jo Roe\nA41,Sam Lee\n", ""), "id");
    assert_eq!(ids, json!(["0041", "001-23-4567", "007", "7", "A41"]));
}

#[test]
fn a_student_in_two_sections_is_in_each() {
    let data = tempfile::tempdir().unwrap();
    let data = data.path();
    let file = data.join("class.csv");
    fs::write(&file, "name,section\nIda,Lab A and Lecture\nTom,\"Lab AB, Lecture, and Tutorial\"\n").unwrap();
    let first = sheet(on(data, "roster").arg(&file));
    for command in ["roster", "report"] {
        assert_eq!(column(&sheet(on(data, command).args(["--section", "lab a"])), "name"), json!(["Ida"]));
        assert_eq!(
            column(&sheet(on(data, command).args(["--section", "Lecture"])), "name"),
            json!(["Ida", "Tom"])
        );
    }
    fs::write(&file, "Ida\n").unwrap();
    assert_eq!(sheet(on(data, "roster --drop-missing").args(["--section", "Lab A"]).arg(&file)), first);
    let server = TestServer::on(data);
    let mut teacher = server.teacher();
    teacher.ok("room Lab A");
    assert_eq!(server.client(&[&logins(&first)[0]]).ok("play")["room"], "Lab A");
}
