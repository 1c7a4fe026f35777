//! A real process, stopped or killed in the middle of a lesson.

use serde_json::json;

use crate::harness::{TestServer, column, eventually, export, exported, serving};

#[test]
fn a_lesson_goes_on_after_a_kill_or_a_stop() {
    for is_killed in [true, false] {
        let data = tempfile::tempdir().unwrap();
        let mut server = TestServer::on(data.path());
        assert!(!server.printed.contains("restored"));
        let mut teacher = server.teacher();
        teacher.ok("assign lights:000000");
        let mut class: Vec<_> =
            (0..30).map(|seat| server.client(&[&format!("name s{seat}"), "play", "1"])).collect();
        let resumptions: Vec<String> = class.iter_mut().map(|student| student.resumption()).collect();
        for line in ["mute s1", "set hints off", "set door off", "rename s2 Sam"] {
            teacher.ok(line);
        }
        class[0].ok("4");
        if is_killed {
            // The win shows that all before it is saved. The new name would not, since an earlier save may write it.
            eventually(|| export(data.path(), "").contains(",solved,"));
            server.kill();
        } else {
            server.shut_down();
        }

        // On Windows, a second teacher has come to shut it down.
        let players = 31 + u8::from(cfg!(windows) && !is_killed);
        let server = TestServer::on(data.path());
        assert!(
            server.printed.contains(&format!("\nrestored the lesson: {players} players and 29 games")),
            "{}",
            server.printed
        );
        assert_eq!(server.client(&[]).ask("play")["code"], "forbidden");
        let mut class: Vec<_> = resumptions.iter().map(|line| server.client(&[line])).collect();
        for (student, line) in [(1, "say hi"), (2, "name rude"), (3, "hint")] {
            assert_eq!(class[student].ask(line)["code"], "forbidden", "{line}");
        }
        assert_eq!(class[2].ok("4")["game"]["player"], "Sam");
        let counts = &server.teacher().ok("progress")["counts"];
        assert_eq!([&counts["solved"], &counts["playing"]], [2, 28]);
        eventually(|| column(&exported(data.path(), ""), "player") == json!(["s0", "Sam"]));
        assert_eq!(exported(data.path(), "--all").as_array().unwrap().len(), 30);
    }
}

#[test]
fn fresh_starts_a_new_lesson_and_keeps_the_results() {
    let data = tempfile::tempdir().unwrap();
    let server = TestServer::on(data.path());
    server.teacher().ok("set chat off");
    let mut ada = server.client(&["play lights:000000", "1"]);
    let resumption = ada.resumption();
    eventually(|| export(data.path(), "--all").contains(",playing,1,"));
    drop(server);

    let server = TestServer::run(serving(data.path()).arg("--fresh"));
    assert!(!server.printed.contains("restored"));
    assert_eq!(server.client(&["say hi"]).ask(&resumption)["code"], "not-found");
    let file = data.path().join("marks.csv");
    assert_eq!(export(data.path(), &format!("--output {}", file.display())), "");
    assert!(std::fs::read_to_string(file).unwrap().contains(",abandoned,1,"));
}
