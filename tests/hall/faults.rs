//! Other programs at the database, and terminals that close.

use std::{fs, path::Path};

use rusqlite::Connection;

use crate::harness::{TestServer, eventually, exported, program, refusal};

fn with_old_results() -> (tempfile::TempDir, Connection) {
    let data = tempfile::tempdir().unwrap();
    let file = data.path().join("results.sqlite");
    fs::write(&file, include_bytes!("../data/results-v1.sqlite")).unwrap();
    (data, Connection::open(file).unwrap())
}

fn stored(data: &Path) -> usize {
    exported(data, "").as_array().unwrap().len()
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
    let link = server.teacher().ok("download")["download"].as_str().unwrap().to_owned();
    assert_eq!(server.get(&link, "").matches(",solved,").count(), 4 + 30);
    drop(reader);
    eventually(|| server.metric("store_failing") == 0);
    assert_eq!(stored(data.path()), 5 + 30);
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
    use std::process::Command;

    use crate::harness::{PROGRAM, serving};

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
