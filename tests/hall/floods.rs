//! The limits that only a real server has, flooded from a second loopback address. Linux has one without any setup.

use std::net::SocketAddr;

use socket2::{Domain, Socket, Type};

use crate::harness::{TestServer, Wire, column, eventually};

fn from_elsewhere(server: &TestServer) -> Wire {
    let socket = Socket::new(Domain::IPV4, Type::STREAM, None).unwrap();
    socket.bind(&SocketAddr::from(([127, 0, 0, 2], 0)).into()).unwrap();
    socket.connect(&server.address.into()).unwrap();
    let mut wire = Wire::over(socket.into());
    wire.ok("json");
    wire
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs a second loopback address")]
fn the_teacher_gets_into_a_full_hall_and_clears_it_with_one_command() {
    let server = TestServer::with(&[("MAX_CONNECTIONS", "100")]);
    let mut ada = server.client(&["play lights:000000"]);
    let mut flood: Vec<Wire> = (0..99).map(|_| from_elsewhere(&server)).collect();
    flood[98].ok("name pest");
    let mut teacher = server.teacher();
    for _ in 0..2 {
        teacher.ok("kick pest all");
    }
    assert_eq!(teacher.ok("who all")["total"], 2);
    assert_eq!(ada.win()["status"], "solved");
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs a second loopback address")]
fn the_teacher_and_the_class_get_searches_while_a_flood_waits_for_its_own() {
    let server = TestServer::with_search_tables();
    let mut flood: Vec<Wire> = (0..200).map(|_| from_elsewhere(&server)).collect();
    for wire in &mut flood {
        wire.ok("play slide:0,12,9,13/15,11,10,14/3,7,2,5/4,8,6,1");
        wire.send("solve\n");
    }
    server.teacher().ok("assign slide 4x4 par 30");
    assert_eq!(server.client(&["play"]).ok("solve")["optimal"], true);
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs a second loopback address")]
fn a_flood_of_games_erases_none_of_the_classs_wins_and_the_teacher_is_told() {
    let server = TestServer::with(&[("MAX_STORED_GAMES", "100")]);
    let mut teacher = server.teacher();
    let mut ada = server
        .client(&["name ada"].into_iter().chain(["play lights:000", "1"].repeat(10)).collect::<Vec<_>>());
    for round in 0..4 {
        let mut wire = from_elsewhere(&server);
        for line in ["play lights:000", ["0", "1"][round % 2]].repeat(150) {
            wire.ok(line);
        }
    }
    teacher.push(|push| push["kind"] == "pruning");
    ada.ok("play lights:000");
    ada.ok("1");
    assert_eq!(column(&ada.ok("history")["games"], "status"), serde_json::json!(["solved"; 11].to_vec()));
    eventually(|| server.log().contains("people's results are being deleted"));
}
