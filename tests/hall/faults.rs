//! Tests of disks that fail, other programs that use the database, and terminals that close.

use std::{fs, path::Path, process::Command};

use rusqlite::Connection;
use serde_json::json;

use crate::harness::{KEY, PROGRAM, TestServer, eventually, exported, program, refusal, serving};

fn with_old_results() -> (tempfile::TempDir, Connection) {
    let data = tempfile::tempdir().unwrap();
    let file = data.path().join("results.sqlite");
    fs::write(&file, include_bytes!("../data/results-v1.sqlite")).unwrap();
    (data, Connection::open(file).unwrap())
}

fn stored(data: &Path) -> usize {
    exported(data, "").as_array().unwrap().len()
}

fn format_of(database: &Connection) -> u32 {
    database.query_row("PRAGMA user_version", [], |row| row.get(0)).unwrap()
}

fn download(server: &TestServer, what: &str) -> String {
    server.get(server.teacher().ok(&format!("download {what}"))["download"].as_str().unwrap(), "")
}

fn win(server: &TestServer, games: usize) {
    server.client(&["play lights:000", "1"].repeat(games));
}

#[test]
fn results_wait_for_a_reader_that_was_there_at_the_start() {
    let (data, reader) = with_old_results();
    reader.execute_batch("BEGIN; SELECT count(*) FROM games").unwrap();
    let server = TestServer::on(data.path());
    win(&server, 30);
    assert_eq!(download(&server, "").matches(",solved,").count(), 4 + 30);
    assert_eq!(format_of(&reader), 1);
    drop(reader);
    eventually(|| server.metric("store_failing") == 0);
    assert_eq!(stored(data.path()), 5 + 30);
}

#[test]
fn an_older_file_is_migrated_in_place_if_it_can_be_and_otherwise_read_through_a_copy() {
    let (data, other) = with_old_results();
    other.execute_batch("BEGIN; SELECT count(*) FROM games").unwrap();
    let through_a_copy = exported(data.path(), "");
    other.execute_batch("COMMIT").unwrap();
    assert_eq!(format_of(&other), 1);
    assert_eq!(exported(data.path(), ""), through_a_copy);
    assert_eq!((format_of(&other), stored(data.path())), (4, 5));
}

#[test]
fn while_the_disk_fails_lists_say_so_reports_are_refused_and_the_download_has_every_game_once() {
    let data = tempfile::tempdir().unwrap();
    let server = TestServer::on(data.path());
    let mut grace = server.client(&["name Grace", "play lights:000", "1", "play lights:000000", "1"]);
    assert_eq!(grace.ok("history")["message"], json!(null));
    let editor = Connection::open(data.path().join("results.sqlite")).unwrap();
    editor.execute_batch("BEGIN IMMEDIATE").unwrap();
    let unsaved = grace.ok("4")["game"]["id"].clone();
    grace.ok("play lights:000000");
    grace.ok("0");

    let history = grace.ok("history");
    assert_eq!(history["total"], 1);
    for list in [history, grace.ok("top"), grace.ask(&format!("replay {unsaved}"))] {
        assert!(list["message"].as_str().unwrap().contains("not saved yet"), "{list}");
    }
    let games = download(&server, "all");
    assert_eq!(
        [",Grace,", ",solved,", ",playing,"].map(|cell| games.matches(cell).count()),
        [3, 2, 1],
        "{games}"
    );
    let report = download(&server, "report");
    assert!(report.starts_with("HTTP/1.1 503") && report.contains("database is locked"), "{report}");
    assert!(refusal(program("report --data").arg(data.path())).contains("would be missing"));

    drop(editor);
    eventually(|| server.metric("store_failing") == 0);
    let history = grace.ok("history");
    assert_eq!([&history["total"], &history["message"]], [&json!(2), &json!(null)]);
    assert!(download(&server, "report").starts_with("HTTP/1.1 200"));
    assert!(program("report --data").arg(data.path()).output().unwrap().status.success());
}

#[test]
fn a_server_does_not_start_on_a_database_that_it_cannot_read() {
    let data = tempfile::tempdir().unwrap();
    let file = data.path().join("results.sqlite");
    // Nobody can read a folder as a file, not even root.
    fs::create_dir(&file).unwrap();
    let message = refusal(&mut serving(data.path()));
    for part in ["results.sqlite cannot be read", "unable to open", "another --data folder"] {
        assert!(message.contains(part), "{message}");
    }
    assert!(file.is_dir());
}

#[test]
#[cfg_attr(windows, ignore = "needs signals and sh")]
fn a_server_starts_on_a_full_disk_and_serves_what_is_saved() {
    for journal_mode in ["DELETE", "WAL"] {
        let (data, editor) = with_old_results();
        editor.execute_batch(&format!("PRAGMA journal_mode = {journal_mode}")).unwrap();
        drop(editor);
        let mut shell = Command::new("sh");
        shell.args(["-c", "ulimit -f 8 && exec \"$@\"", "sh", PROGRAM]);
        let server =
            TestServer::run(shell.args(serving(data.path()).get_args()).args(["--teacher-key", KEY]));
        assert!(server.printed.contains("RESULTS ARE NOT BEING SAVED"), "{journal_mode}");
        win(&server, 1);
        assert_eq!(server.client(&[]).ok("history zoë")["total"], 4, "{journal_mode}");
        assert_eq!(download(&server, "").matches(",solved,").count(), 4 + 1, "{journal_mode}");
    }
}

#[test]
fn a_journal_that_a_killed_program_left_is_rolled_back() {
    let (data, editor) = with_old_results();
    editor.execute_batch("PRAGMA synchronous = OFF; BEGIN; DELETE FROM games").unwrap();
    editor.cache_flush().unwrap();
    let [for_export, for_server] = [(); 2].map(|()| {
        let left = tempfile::tempdir().unwrap();
        for file in ["results.sqlite", "results.sqlite-journal"] {
            fs::copy(data.path().join(file), left.path().join(file)).unwrap();
        }
        left
    });
    assert_eq!(stored(for_export.path()), 5);
    let mut server = TestServer::on(for_server.path());
    win(&server, 1);
    server.shut_down();
    assert_eq!(stored(for_server.path()), 6);
}

#[test]
#[cfg_attr(windows, ignore = "needs signals and sh")]
fn a_stop_waits_out_a_lock() {
    let data = tempfile::tempdir().unwrap();
    let mut server = TestServer::on(data.path());
    let editor = Connection::open(data.path().join("results.sqlite")).unwrap();
    editor.execute_batch("BEGIN IMMEDIATE").unwrap();
    win(&server, 50);
    server.signal("TERM");
    eventually(|| server.log().contains("cannot save yet"));
    drop(editor);
    assert!(server.process.0.wait().unwrap().success());
    assert_eq!(stored(data.path()), 50);
}

#[test]
#[cfg_attr(windows, ignore = "needs signals and sh")]
fn a_hang_up_stops_a_redirected_server_but_not_one_under_nohup() {
    let data = tempfile::tempdir().unwrap();
    let mut server = TestServer::on(data.path());
    let mut person = server.terminal();
    assert!(server.stop("HUP").success());
    assert!(person.rest().contains("shutting down. Goodbye."));

    let server = TestServer::run(Command::new("nohup").arg(PROGRAM).args(serving(data.path()).get_args()));
    server.signal("HUP");
    win(&server, 1);
    eventually(|| stored(data.path()) == 1);
    server.client(&["ping"]);
}

#[test]
fn forget_erases_nothing_while_another_program_has_the_database_open() {
    let data = tempfile::tempdir().unwrap();
    let mut server = TestServer::on(data.path());
    server.client(&["name Grace", "play lights:000", "1"]);
    server.shut_down();
    let file = data.path().join("results.sqlite");
    let reader = Connection::open(&file).unwrap();
    reader.execute_batch("PRAGMA journal_mode = WAL; SELECT count(*) FROM games").unwrap();
    let mut forget = program("forget Grace --data");
    assert!(refusal(forget.arg(data.path())).contains("nothing was erased"));
    assert_eq!(stored(data.path()), 1);
    drop(reader);
    assert!(forget.output().unwrap().status.success());
    assert!(!fs::read(file).unwrap().windows(5).any(|bytes| bytes == b"Grace"));
}
