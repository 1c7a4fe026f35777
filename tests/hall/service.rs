use std::net::TcpListener;

use crate::harness::{TestServer, eventually, program, refusal, stdout};

#[test]
fn start_up_says_how_to_join_and_a_flag_beats_a_variable_beats_the_file() {
    let folder = tempfile::tempdir().unwrap();
    let file = "listen = 0\nweb = \"off\"\ndata = \"kept\"\nbots = 1\nmax_connections = 1\n";
    std::fs::write(folder.path().join("hall.toml"), file).unwrap();
    let mut command = program("--bots 3 --config");
    command
        .arg(folder.path().join("hall.toml"))
        .env("PUZZLEHALL_BOTS", "2")
        .env("PUZZLEHALL_MAX_CONNECTIONS", "2");
    let server = TestServer::run(&mut command);
    assert!(server.printed.contains(&format!("telnet localhost {}", server.address.port())));
    assert!(server.printed.contains("Only this computer") && server.web.is_none());
    assert!(folder.path().join("kept/teacher-key").exists());

    let [mut first, _second] = [(); 2].map(|()| server.client(&[]));
    eventually(|| first.ok("games")["total"] == 3);
    assert!(server.connect().rest().contains("The hall is full."));
}

#[test]
fn a_wrong_call_exits_2_and_names_the_cause() {
    let taken = TcpListener::bind("127.0.0.1:0").unwrap();
    let taken = taken.local_addr().unwrap();
    for (words, cause) in [
        (
            format!("serve --data off --web off --listen {taken}"),
            "in use. Is Puzzlehall running already? Stop it, or try --listen",
        ),
        (format!("--data off --listen 0 --web {taken}"), "try --web"),
        ("serve --listen nowhere".into(), "--listen: expected an address"),
        ("serve --config missing.toml".into(), "cannot read missing.toml"),
        ("bot slide 4".into(), "slide 4x4"),
        ("bot --speed 0".into(), "Speed is max"),
        ("experiment lights 9..3".into(), "from short to long"),
        ("export --data missing".into(), "no results in missing"),
        ("export --since 01/02/2026".into(), "year first"),
    ] {
        let message = refusal(&mut program(&words));
        assert!(message.contains(cause), "{words}: {message}");
    }
}

#[test]
fn a_taken_default_web_port_is_only_a_warning() {
    // If this fails, something else holds the port, which serves as well.
    let _holder = TcpListener::bind("127.0.0.1:2324");
    let server = TestServer::run(&mut program("--data off --listen 127.0.0.1:0"));
    server.client(&["play"]);
    eventually(|| server.log().contains("there will be no web page"));
}

#[test]
#[cfg_attr(windows, ignore = "needs signals and sh")]
fn a_signal_says_goodbye_to_everyone_and_waits_for_no_search_or_stalled_reader() {
    for signal in ["INT", "TERM"] {
        let mut server = TestServer::with(&[("BOTS", "2")]);
        let (mut person, mut stalled) = (server.terminal(), server.terminal());
        stalled.send("help all\n".repeat(3000));
        let mut searching = server.client(&["play slide:0,12,9,13/15,11,10,14/3,7,2,5/4,8,6,1"]);
        searching.send("ping\nsolve\n");
        searching.reply();
        assert!(server.stop(signal).success());
        assert!(person.rest().contains("shutting down. Goodbye."));
        searching.push(|push| push["reason"] == "shutdown");
    }
}

#[test]
fn an_address_is_limited_only_if_the_config_says_so() {
    let server = TestServer::with(&[("MAX_PER_ADDRESS", "2")]);
    let [first, _second] = [(); 2].map(|()| server.terminal());
    assert!(server.connect().rest().contains("full"));
    drop(first);
    eventually(|| server.connect().until(".").contains("Welcome"));
}

#[test]
fn completions_know_the_subcommands() {
    for shell in ["bash", "zsh", "fish", "powershell"] {
        assert!(stdout(&program(&format!("completions {shell}")).output().unwrap()).contains("experiment"));
    }
}
