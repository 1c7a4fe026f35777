use super::*;

fn load(source: &[u8]) -> Result<Config, String> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("hall.toml");
    std::fs::write(&path, source).unwrap();
    Config::load(&path).map_err(|error| error.0.replace(&path.display().to_string(), "hall.toml"))
}

#[test]
fn the_default_file_states_every_key_at_its_default() {
    let source = include_str!("../../../config/default.toml");
    assert_eq!(load(source.as_bytes()), Ok(Config::default()));
    for key in KEYS {
        assert!(source.contains(&format!("{} = ", key.trim_start_matches("switches."))), "{key}");
    }
}

#[test]
fn the_classroom_file_opens_the_hall_and_starts_quiet() {
    let config = load(include_bytes!("../../../config/classroom.toml")).unwrap();
    assert_eq!((config.listen().to_string(), config.bots), ("0.0.0.0:2323".into(), 3));
    assert!(!config.switches.is_on(Switch::Chat) && config.switches.is_on(Switch::Bots));
}

#[test]
fn a_file_reads_the_same_however_it_was_typed() {
    let clean = load(b"listen = \"127.0.0.1:99\"\nmax_connections = 1500\n[switches]\nchat = false\n");
    let messy = load(b"\xef\xbb\xbfListen = 99\r\nMAX-CONNECTIONS = 1_500\r\n[Switches]\r\nchat = \" Off \"");
    assert_eq!(clean.unwrap(), messy.unwrap());
}

#[test]
fn a_bad_file_is_named_with_its_line_and_key() {
    for (source, expected) in [
        ("bots = 1\nlisen = 5", "hall.toml, line 2: lisen: unknown setting. Did you mean listen?"),
        ("\n\nbots = \"many\"", "hall.toml, line 3: bots: expected a whole number"),
        ("max_connections = -1", "hall.toml, line 1: max_connections: expected a whole number"),
        ("listen = [1]", "hall.toml, line 1: listen: expected text"),
        ("lan = true\nweb = off", "hall.toml, line 2: web: "),
        ("[switches]\nchat = 7", "hall.toml, line 2: switches.chat: expected true or false"),
        ("[switches]\nlan = true", "hall.toml, line 2: switches.lan: this is no switch"),
        ("teacher_key = \"hunter2", "hall.toml, line 1: teacher_key: "),
    ] {
        let error = load(source.as_bytes()).unwrap_err();
        assert!(error.starts_with(expected) && !error.contains("hunter2"), "{error}");
    }
}

#[test]
fn a_stronger_source_wins_also_over_lan() {
    let mut config = load(b"lan = true\nlisten = 1000\nbots = 1").unwrap();
    assert_eq!(config.listen().to_string(), "0.0.0.0:1000");
    config.apply_variables(|name| (name == "PUZZLEHALL_LISTEN").then(|| "localhost:2000".into())).unwrap();
    assert_eq!((config.listen().to_string(), config.bots), ("127.0.0.1:2000".into(), 1));
    let error = config
        .apply_variables(|name| (name == "PUZZLEHALL_SWITCHES_CHAT").then(|| "maybe".into()))
        .unwrap_err();
    assert!(error.0.starts_with("PUZZLEHALL_SWITCHES_CHAT: expected"));
}
