use serde_json::json;

use crate::harness::{KEY, TestServer, column, eventually, serving};

#[test]
fn every_teacher_command_is_forbidden_to_a_student() {
    let server = TestServer::start();
    let mut victim = server.client(&["name victim", "race lights"]);
    let mut student = server.client(&[]);
    let commands = [
        "announce hi",
        "assign slide",
        "assign off",
        "progress",
        "gather",
        "kick victim",
        "mute victim",
        "unmute victim",
        "rename victim x",
        "set play off",
        "set door off",
        "set",
        "kick",
        "download",
        "start 1",
        "end 1",
        "teacher wrong",
    ];
    for line in commands.iter() {
        assert_eq!(student.ask(line)["code"], "forbidden", "{line}");
    }
    assert_eq!(victim.ok("look")["race"]["status"], "open");
    server.teacher().ok("end 1");
    assert_eq!(victim.ok("look")["place"], "lobby");
}

#[test]
fn the_key_is_made_once_kept_private_and_never_logged() {
    let data = tempfile::tempdir().unwrap();
    let file = data.path().join("teacher-key");
    let mut keys = Vec::new();
    for _ in 0..2 {
        let server = TestServer::run(serving(data.path()).env("RUST_LOG", "trace"));
        let key = std::fs::read_to_string(&file).unwrap().trim().to_owned();
        let mut teacher = server.client(&[]);
        assert_eq!(teacher.ask(&format!("teacher {KEY}"))["code"], "forbidden");
        let token = teacher.ok(&format!("teacher {key}"))["token"].as_str().unwrap().to_owned();
        eventually(|| server.log().contains("is a teacher"));
        assert!(server.printed.contains(file.to_str().unwrap()) && key.len() >= 24);
        assert!([&key, &token, KEY].iter().all(|secret| !(server.log() + &server.printed).contains(secret)));
        keys.push(key);
    }
    assert_eq!(keys[0], keys[1]);
    #[cfg(unix)]
    assert_eq!(
        std::os::unix::fs::PermissionsExt::mode(&file.metadata().unwrap().permissions()) & 0o777,
        0o600
    );
}

#[test]
fn a_racer_whose_socket_drops_resumes_and_wins() {
    let server = TestServer::start();
    let mut teacher = server.teacher();
    let (mut ada, mut bob) = (server.client(&["name ada"]), server.client(&["name bob"]));
    let [ada_token, bob_token] = [ada.resumption(), bob.resumption()];
    for line in ["race lights:000000 host-only", "gather", "start"].iter() {
        _ = teacher.ok(line)
    }
    ada.push(|push| push["type"] == "board");
    ada.ok("1");
    // The connection is reset in the middle of a line, and the half that was sent must not be played.
    ada.send("0");
    socket2::SockRef::from(&ada.stream).set_linger(Some(std::time::Duration::ZERO)).unwrap();
    drop(ada);
    eventually(|| server.metric("held_seats") == 1);

    let mut ada = server.client(&[]);
    let back = ada.ok(&ada_token);
    assert_eq!(
        [&back["name"], &back["game"]["moves"], &back["race"]["status"]],
        [&json!("ada"), &json!(1), &json!("running")]
    );
    ada.ok("4");
    // Bob's old connection still looks alive.
    let mut new_bob = server.client(&[&bob_token]);
    bob.push(|push| push["reason"] == "resumed");
    new_bob.win();
    let race = &teacher.push(|push| push["race"]["status"] == "finished")["race"];
    assert_eq!(column(&race["standings"], "player"), json!(["ada", "bob"]));
}
