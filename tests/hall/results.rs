use std::fs;

use serde_json::json;

use crate::harness::{TestServer, column, eventually, export, exported, program, refusal, serving};

#[test]
fn results_outlive_a_kill_and_no_number_is_used_twice() {
    let data = tempfile::tempdir().unwrap();
    let server = TestServer::run(&mut serving(data.path()));
    let mut zoe = server.client(&["name Zoë", "play lights 12 hard"]);
    let won = zoe.win();
    eventually(|| export(data.path(), "").contains("Zoë"));
    let (unsaved_game, unsaved_race) =
        (zoe.ok("play")["game"]["id"].clone(), zoe.ok("race lights")["race"]["id"].clone());
    drop(server);

    let server = TestServer::run(&mut serving(data.path()));
    let mut other = server.client(&[]);
    assert_eq!(column(&other.ok("history ZOË")["games"], "start"), json!([won["start"]]));
    assert_eq!(column(&other.ok("top lights 12 hard")["games"], "id"), json!([won["id"]]));
    assert_eq!([&other.ok("top lights 12 easy")["total"], &other.ok("history")["total"]], [0, 0]);
    assert!(other.ok("play")["game"]["id"].as_u64() > unsaved_game.as_u64());
    assert!(other.ok("race lights")["race"]["id"].as_u64() > unsaved_race.as_u64());
}

#[test]
fn a_new_name_finds_the_games_played_under_the_old_one() {
    let server = TestServer::start();
    let _anna = server.client(&["play lights:000", "1", "name Anna"]);
    assert_eq!(server.client(&[]).ok("history anna")["total"], 1);
}

#[test]
#[cfg_attr(windows, ignore = "needs signals and sh")]
fn a_clean_shutdown_stores_the_games_and_races_still_in_play() {
    let data = tempfile::tempdir().unwrap();
    let mut server = TestServer::run(&mut serving(data.path()));
    let _players = [&["name moved", "play lights:000000", "0"][..], &["name still", "play"]]
        .map(|lines| server.client(lines));
    let _host = server.client(&["compare slide:8,6,7/2,5,4/3,0,1 speed 0.001"]);
    server.stop("TERM");
    let csv = export(data.path(), "");
    assert!(
        csv.starts_with(
            "\u{feff}id,seat,player,bot,start,status,moves,par,seconds,assisted,race,finished_at"
        )
    );
    assert!(
        csv.lines().count() == 2 && csv.contains("\r\n1,1,moved,false,lights:000000,abandoned,1,2,"),
        "{csv}"
    );
    assert_eq!(column(&exported(data.path(), "--race 1"), "place"), json!([1, 1, 1]));
    assert_eq!(TestServer::run(&mut serving(data.path())).client(&[]).ok("play")["game"]["id"], 6);
}

#[test]
fn a_version_1_file_opens_whole() {
    let data = tempfile::tempdir().unwrap();
    fs::write(data.path().join("results.sqlite"), include_bytes!("../data/results-v1.sqlite")).unwrap();
    // An export migrates its file, and the server must meet the old format too.
    let for_export = tempfile::tempdir().unwrap();
    fs::copy(data.path().join("results.sqlite"), for_export.path().join("results.sqlite")).unwrap();
    let without_a_server = exported(for_export.path(), "");
    assert_eq!(
        column(&exported(for_export.path(), "--people --all"), "player"),
        json!(["Zoë", "Zoë", "Zoë", "Zoë"])
    );
    let server = TestServer::run(&mut serving(data.path()));
    let games = exported(data.path(), "--since 2026-12-25 --until 2026-12-25");
    assert_eq!([&games, &exported(data.path(), "--until 2026-12-24")], [&without_a_server, &json!([])]);
    #[cfg(unix)]
    for file in fs::read_dir(data.path()).unwrap().map(Result::unwrap) {
        assert_eq!(
            std::os::unix::fs::PermissionsExt::mode(&file.metadata().unwrap().permissions()) & 0o77,
            0,
            "{file:?}"
        );
    }
    assert_eq!(column(&games, "player"), json!(["Zoë", "Zoë", "Zoë", "Zoë", "solver-1"]));
    assert_eq!(column(&games, "status"), json!(["solved", "abandoned", "solved", "solved", "solved"]));
    assert_eq!(column(&exported(data.path(), "--race 1"), "player"), json!(["Zoë", "solver-1"]));
    assert_eq!(exported(data.path(), "--since 2026-12-26"), json!([]));
    let mut reader = server.client(&[]);
    assert_eq!(column(&reader.ok("top")["games"], "id"), json!([3]));
    for stored in reader.ok("history zoë")["games"].as_array().unwrap() {
        reader.ok(&format!("replay {}", stored["id"]));
        reader.ok("speed max");
        let last = &reader
            .push(|push| push["game"]["id"] == stored["id"] && push["game"]["status"] != "playing")["game"];
        assert_eq!([&last["current"], &last["moves"]], [&stored["current"], &stored["moves"]]);
    }
}

#[test]
fn a_version_2_file_opens_whole() {
    let data = tempfile::tempdir().unwrap();
    let file = data.path().join("results.sqlite");
    fs::write(&file, include_bytes!("../data/results-v2.sqlite")).unwrap();
    // The lesson is carried on only if its server stopped within the last hour.
    rusqlite::Connection::open(&file)
        .unwrap()
        .execute("UPDATE lesson SET alive_at = unixepoch()", [])
        .unwrap();
    let for_export = tempfile::tempdir().unwrap();
    fs::copy(&file, for_export.path().join("results.sqlite")).unwrap();
    assert_eq!(column(&exported(for_export.path(), ""), "moves"), json!([1, 1, 0, 1]));
    let server = TestServer::on(data.path());
    let mut zoe = server.client(&[]);
    assert_eq!(zoe.ok("login tzx9-w4qd-hr4e")["game"]["current"], "lights:110000");
    assert_eq!(zoe.ask("say hello")["code"], "forbidden");
    let progress = server.teacher().ok("progress Lab 1");
    assert_eq!(column(&progress["players"], "name"), json!(["Zoë-OBrien", "Sam-Lee", "Sam-Lee-2", "明-李"]));
    assert_eq!(
        [&progress["players"][0]["solved"], &progress["players"][0]["assisted"]],
        [&json!(1), &json!(true)]
    );
}

#[test]
fn a_version_3_file_opens_whole() {
    let data = tempfile::tempdir().unwrap();
    let file = data.path().join("results.sqlite");
    fs::write(&file, include_bytes!("../data/results-v3.sqlite")).unwrap();
    rusqlite::Connection::open(&file)
        .unwrap()
        .execute("UPDATE lesson SET alive_at = unixepoch()", [])
        .unwrap();
    let server = TestServer::on(data.path());
    let mut zoe = server.client(&[]);
    let back = zoe.ok("login 9znp-spdg-nt3a");
    assert_eq!([&back["room"], &back["game"]["frozen"]], [&json!("Tuesday"), &json!(true)]);
    assert_eq!(column(&zoe.ok("assignments")["assignments"], "title"), json!(["Lab 1"]));

    let mut teacher = server.teacher();
    let mut guest = server.client(&[]);
    let history = format!("history {}", back["name"].as_str().unwrap());
    let games = teacher.ok(&history)["games"].as_array().unwrap().len();
    assert!(guest.ok(&history)["games"].as_array().unwrap().len() < games, "her assigned games are private");
}

#[test]
fn a_damaged_newer_or_foreign_database_is_refused_and_left_alone() {
    let good = include_bytes!("../data/results-v1.sqlite");
    let patched =
        |offset: usize, bytes: &[u8]| [&good[..offset], bytes, &good[offset + bytes.len()..]].concat();
    for (bytes, cause) in [
        (b"my shopping list".repeat(100), "damaged"),
        (good[..good.len() / 2].to_vec(), "damaged"),
        (patched(4096, &[0xaa; 100]), "damaged"),
        (patched(60, &[0, 0, 0, 99]), "newer Puzzlehall (format 99)"),
        (patched(68, b"Else"), "something else"),
    ] {
        let data = tempfile::tempdir().unwrap();
        let file = data.path().join("results.sqlite");
        fs::write(&file, &bytes).unwrap();
        for message in
            [refusal(&mut serving(data.path())), refusal(program("export --data").arg(data.path()))]
        {
            assert!(message.contains(cause) && message.contains("results.sqlite"), "{message}");
        }
        assert!(fs::read(&file).unwrap() == bytes);
    }
}

#[test]
fn a_second_server_on_the_same_folder_is_refused() {
    let data = tempfile::tempdir().unwrap();
    let _first = TestServer::run(&mut serving(data.path()));
    assert!(refusal(&mut serving(data.path())).contains("another Puzzlehall server"));
}

#[test]
fn a_folder_that_cannot_be_written_is_reported_while_play_goes_on() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let server = TestServer::on(&file.path().join("beneath-a-file"));
    assert!(server.printed.contains("RESULTS ARE NOT BEING SAVED"));
    let history = server.client(&["play lights:000", "1"]).ok("history");
    assert_eq!(history["total"], 0);
    assert!(history["message"].as_str().unwrap().contains("not saved yet"));
    let link = server.teacher().ok("download")["download"].as_str().unwrap().to_owned();
    assert_eq!(server.get(&link, "").matches(",solved,").count(), 1);
}

#[test]
#[cfg_attr(windows, ignore = "needs signals and sh")]
fn a_disk_that_fills_up_is_reported_while_play_goes_on() {
    let mut server = TestServer::limited("-f 800");
    let (mut teacher, mut student) = (server.teacher(), server.client(&[]));
    for _ in 0..150 {
        student.ok("play lights:000000");
        student.ok(&"0 ".repeat(2000));
    }
    teacher.push(|push| push["text"].as_str().is_some_and(|text| text.contains("not being saved")));
    eventually(|| server.log().contains("RESULTS ARE NOT BEING SAVED"));
    assert_eq!(student.win()["status"], "solved");
    let link = teacher.ok("download")["download"].as_str().unwrap().to_owned();
    assert_eq!(server.get(&link, "").matches("lights:000000").count(), 150);

    assert_eq!(server.stop("TERM").code(), Some(1));
    assert!(server.log().contains("results lost"), "{}", server.log());
}
