use std::{
    io::{BufRead, BufReader},
    process::Stdio,
};

use serde_json::json;

use crate::harness::{PYTHON, Process, TestServer, column, eventually, json_lines, program, stdout};

#[test]
fn the_random_bot_needs_its_known_mean_on_six_lights() {
    let server = TestServer::start();
    let output = server.bot("--speed max --count 10 --games 210 --json lights 6").output().unwrap();
    let games = json_lines(&output);
    assert!(output.status.success() && games.len() == 2100 && games.iter().all(|game| game["bot"] == true));
    let mean = games.iter().map(|game| game["moves"].as_f64().unwrap()).sum::<f64>() / 2100.0;
    // The standard error is under 1.8.
    assert!((mean - 77.05).abs() < 10.0, "{mean}");
}

#[test]
fn random_play_finishes_an_eight_puzzle_in_the_hall_and_over_tcp() {
    let server = TestServer::start();
    let mut owner = server.client(&["bot speed max slide"]);
    let output = server.bot("--speed max --name Robo slide").output().unwrap();
    assert!(output.status.success() && stdout(&output).starts_with("Robo solved slide:"), "{output:?}");
    owner.push(|push| push["game"]["status"] == "solved");
    eventually(|| server.metric("crews") == 0);
}

#[test]
fn on_a_dead_end_a_bot_stops_unless_it_has_a_move_limit() {
    let server = TestServer::start();
    let stopped = server.bot("lights:01111").output().unwrap();
    assert!(
        stopped.status.code() == Some(1)
            && stdout(&stopped).contains("after 0 moves: lights:01111 is a dead end")
    );
    for strategy in ["random", "greedy", "solver"] {
        let capped = server
            .bot(&format!("--strategy {strategy} --speed max --max-moves 2500 --json lights:01111"))
            .output()
            .unwrap();
        assert_eq!((capped.status.code(), &json_lines(&capped)[0]["moves"]), (Some(1), &json!(2500)));
    }
}

#[test]
fn solver_bots_handle_coins_and_large_boards() {
    let server = TestServer::start();
    for puzzle in ["lights coin 20", "slide 4x4 seed monday", "slide 6x6"] {
        assert!(
            server.bot(&format!("--strategy solver --speed max {puzzle}")).output().unwrap().status.success()
        );
        let mut owner = server.client(&[&format!("bot solver speed max {puzzle}")]);
        owner.push(|push| push["game"]["status"] == "solved");
    }
}

#[test]
fn a_class_gets_fifteen_puzzles_at_once_with_par_following() {
    let server = TestServer::start();
    let mut class: Vec<_> = (0..30).map(|_| server.client(&[])).collect();
    for (number, student) in class.iter_mut().enumerate() {
        assert_eq!(student.ok(&format!("play slide 4x4 seed desk{number}"))["game"]["par"], json!(null));
    }
    for student in &mut class {
        assert!(student.push(|push| push["type"] == "board")["game"]["par"].as_u64().unwrap() > 30);
    }
    let hint = class[0].ok("hint");
    assert_eq!((&hint["remaining"], &hint["optimal"]), (&hint["game"]["par"], &json!(true)));
    assert_eq!(class[1].ok("play slide 4x4 par 40")["game"]["par"], 40);
}

#[test]
fn three_hundred_bots_race_over_real_sockets() {
    let server = TestServer::start();
    let mut host = server.client(&["race slide:4,1,3/7,2,5/8,0,6 host-only fewest"]);
    let mut bots = Process(
        server.bot("--race --count 300 --strategy solver --speed 20").stdout(Stdio::null()).spawn().unwrap(),
    );
    host.push(|push| push["race"]["racers"] == 300);
    host.ok("start");
    let race = &host.push(|push| push["race"]["status"] == "finished")["race"];
    assert_eq!(
        (&race["solved"], column(&race["standings"], "moves")),
        (&json!(300), json!([7; 10].to_vec()))
    );
    assert!(bots.0.wait().unwrap().success());
}

#[test]
fn a_slow_bot_reports_at_once_a_game_that_is_cut_off() {
    let server = TestServer::start();
    let mut teacher = server.teacher();
    for cut in ["end", "kick Rob"] {
        teacher.ok("race slide hard host-only");
        let bot =
            server.bot("--race --speed 0.001 --name Rob --json").stdout(Stdio::piped()).spawn().unwrap();
        teacher.push(|push| push["race"]["racers"] == 1 && push["race"]["status"] == "open");
        teacher.ok("start");
        // Nothing tells the hall that the bot has read its board, so the game is left to get going.
        eventually(|| teacher.ok("games")["games"][0]["seconds"].as_f64() > Some(1.0));
        teacher.ok(cut);
        let output = bot.wait_with_output().unwrap();
        assert_eq!((output.status.code(), &json_lines(&output)[0]["status"]), (Some(1), &json!("abandoned")));
        eventually(|| server.metric("connections") == 1);
    }
}

#[test]
fn a_search_plays_over_tcp_and_in_the_hall() {
    let server = TestServer::start();
    let output = server.bot("--strategy astar --speed max --json slide par 20 goal spiral").output().unwrap();
    assert_eq!(
        [&json_lines(&output)[0]["status"], &json_lines(&output)[0]["moves"]],
        [&json!("solved"), &json!(20)]
    );
    let mut watcher = server.client(&["bot bfs speed max 724/5_6/831@blank-first"]);
    let last = watcher.push(|push| push["game"]["status"] == "solved");
    assert_eq!([&last["game"]["search"]["expanded"], &last["game"]["moves"]], [158_791, 26]);
}

#[test]
fn a_bot_stays_for_every_round_also_one_that_it_does_not_finish() {
    let server = TestServer::start();
    let mut teacher = server.teacher();
    teacher.ok("race lights 9 par 4 host-only rounds 2 pace 20");
    let enter =
        |words: &str| server.bot(&format!("--race --json {words}")).stdout(Stdio::piped()).spawn().unwrap();
    let bots = [enter("--strategy solver --speed max"), enter("--speed max --max-moves 1")];
    teacher.push(|push| push["race"]["racers"] == 2);
    teacher.ok("start");
    let games = bots.map(|bot| column(&json_lines(&bot.wait_with_output().unwrap()).into(), "moves"));
    assert_eq!(games, [json!([4, 4]), json!([1, 1])]);
}

#[test]
fn waiting_bots_do_not_keep_a_hostless_race_open() {
    let server = TestServer::start();
    let mut host = server.client(&["race lights host-only"]);
    let _bots = Process(server.bot("--race --count 3").stdout(Stdio::null()).spawn().unwrap());
    host.push(|push| push["race"]["racers"] == 3);
    host.ok("quit");
    eventually(|| server.metric("races") == 0);
}

#[test]
fn a_program_is_started_before_its_race_and_is_marked_if_it_crashes() {
    let folder = tempfile::tempdir().unwrap();
    let started = folder.path().join("started");
    let server = TestServer::start();
    let mut teacher = server.teacher();
    teacher.ok("race lights 5 host-only");
    let script = "import sys; open(sys.argv[1], 'w').close(); input(); 1 / 0";
    let mut command = server.bot("--race --stdio");
    let _bot = Process(command.args(["--", PYTHON, "-c", script]).arg(&started).spawn().unwrap());
    eventually(|| started.exists());
    teacher.ok("start");
    let standing = teacher.push(|push| push["race"]["status"] == "finished")["race"]["standings"][0].clone();
    assert!(standing["crashed"] == true && standing["score"] == "0 moves, crashed", "{standing}");
}

fn waiting_commands(server: &TestServer) -> [std::process::Command; 2] {
    let mut python = std::process::Command::new(PYTHON);
    python.args(["examples/bot.py", "--wait", "--name", "Robo", "--connect", &server.address.to_string()]);
    [server.bot("--wait --name Robo --speed max"), python]
}

/// Has the bot that the command starts duel twice and race once, with a restart of the server before the race.
fn assert_is_an_opponent(which: usize) {
    let data = tempfile::tempdir().unwrap();
    let mut server = TestServer::on(data.path());
    let command = &mut waiting_commands(&server)[which];
    let mut bot = Process(command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap());
    let mut said = BufReader::new(bot.0.stderr.take().unwrap()).lines().map(Result::unwrap);
    assert!(said.next().unwrap().ends_with("In the hall, type: challenge Robo"));
    let mut ada = server.client(&["name Ada"]);
    for (line, score) in [("challenge Robo lights 3", "Robo 1, Ada 0."), ("again", "Robo 2, Ada 0.")] {
        ada.ok(line);
        ada.push(|push| push["race"]["solved"] == 1);
        ada.ok("leave");
        let result = ada.push(|push| push["race"]["status"] == "finished");
        assert!(result["race"]["state"].as_str().unwrap().ends_with(score), "{result}");
    }
    server.kill();
    let listen = server.address.to_string();
    let server =
        TestServer::run(program("serve --web off --listen").arg(listen).arg("--data").arg(data.path()));
    let mut host = server.client(&[]);
    eventually(|| host.ok("look")["opponents"][0]["name"] == "Robo");
    for line in ["race lights 3 host-only", "add Robo", "start"] {
        host.ok(line);
    }
    assert_eq!(host.push(|push| push["race"]["status"] == "finished")["race"]["solved"], 1);
}

#[test]
fn a_waiting_bot_takes_duels_rematches_and_races_and_comes_back_after_a_restart() {
    assert_is_an_opponent(0);
}

#[test]
#[ignore = "needs python3"]
fn the_example_bot_waits_as_an_opponent_too() {
    assert_is_an_opponent(1);
}

#[test]
fn a_waiting_bot_that_is_kicked_stays_out() {
    let server = TestServer::start();
    let mut teacher = server.teacher();
    let mut bot = Process(server.bot("--wait --name Robo").stderr(Stdio::null()).spawn().unwrap());
    eventually(|| teacher.ok("look")["opponents"][0]["name"] == "Robo");
    teacher.ok("kick Robo");
    assert_eq!(bot.0.wait().unwrap().code(), Some(1));
}

#[test]
fn a_bot_goes_past_an_assigned_board_that_leaves_nothing_to_play() {
    let server = TestServer::start();
    server.teacher().ok("assign 123/456/78_ + lights:01111 + 413/725/8_6");
    let output = server.bot("--strategy solver --speed max --json").output().unwrap();
    assert_eq!(column(&json_lines(&output).into(), "moves"), json!([0, 0, 7]));
    assert!(output.status.success());
}

#[test]
fn a_bot_says_what_it_does_and_joins_the_race_that_it_is_given() {
    let server = TestServer::start();
    let mut wanted = server.client(&["name Kim", "race lights 3 host-only"]);
    let _other = server.client(&["race lights 3 host-only"]);
    let mut command = server.bot("--race-id 1 --speed max --name Robo");
    let bot = command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    wanted.push(|push| push["kind"] == "joined");
    wanted.ok("start");
    let said = String::from_utf8(bot.wait_with_output().unwrap().stderr).unwrap();
    let expected = format!(
        "Robo is connected to {}.\nRobo has joined race 1, and waits for Kim to start it.\n",
        server.address
    );
    assert_eq!(said.replace('\r', ""), expected);
}
