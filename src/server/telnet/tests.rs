use proptest::prelude::*;

use super::*;
use crate::{protocol::MAX_LINE_BYTES, puzzle::Direction, testing::seeded, text, view::Key};

fn decode(codec: &mut TelnetCodec, pieces: &[&[u8]]) -> Vec<Input> {
    let mut inputs = Vec::new();
    for piece in pieces {
        let mut bytes = BytesMut::from(*piece);
        inputs.extend(
            std::iter::from_fn(|| codec.decode(&mut bytes).unwrap()).filter(|input| *input != Input::Edited),
        );
    }
    inputs
}

fn inputs(bytes: &[u8]) -> Vec<Input> {
    decode(&mut TelnetCodec::default(), &[bytes])
}

fn line(text: &str) -> Input {
    Input::Line(text.into())
}

fn asked_for_keys(agreed: bool) -> TelnetCodec {
    let mut codec = TelnetCodec::default();
    decode(&mut codec, &[b"screen\r\n"]);
    codec.request_key_mode().unwrap();
    if agreed {
        decode(&mut codec, &[b"\xff\xfd\x01"]);
    }
    codec
}

fn meaning(inputs: &[Input], typed: &str) -> String {
    let show = |text: &str| {
        let named = Direction::ALL
            .iter()
            .fold(text.to_owned(), |text, way| text.replace(way.mark(), &format!("<{}>", way.name())));
        text::clean(&named)
    };
    let describe = |input: &Input| match input {
        Input::Line(text) => format!("line \"{}\"", show(text)),
        Input::Key(Key::Arrow(direction)) => direction.name().into(),
        Input::Answer(bytes) => bytes.iter().fold("answer ".into(), |hex, byte| format!("{hex}{byte:02x}")),
        Input::Window(cols, rows) => format!("window {cols}x{rows}"),
        Input::KeysAtOnce(true) => "keys".into(),
        Input::TimingMark => "timing mark".into(),
        other => format!("{other:?}").to_lowercase(),
    };
    let unfinished =
        Some(show(typed)).filter(|typed| !typed.is_empty()).map(|typed| format!("typed \"{typed}\""));
    let parts: Vec<String> = inputs.iter().map(describe).chain(unfinished).collect();
    if parts.is_empty() { "nothing".into() } else { parts.join(", ") }
}

#[test]
fn what_real_clients_send_means_the_same_wherever_it_is_split() {
    let captures: Vec<Vec<&str>> = include_str!("../../../tests/data/client-bytes.tsv")
        .lines()
        .skip(3)
        .map(|row| row.split('\t').collect())
        .collect();
    assert!(captures.len() > 60);
    for capture in captures {
        let [server, action, hex, clients, expected] = capture[..] else { panic!("{capture:?}") };
        let bytes: Vec<u8> =
            (0..hex.len()).step_by(2).map(|at| u8::from_str_radix(&hex[at..at + 2], 16).unwrap()).collect();
        for split in 0..=bytes.len() {
            let agreed = action != "connect" && clients.contains("telnet");
            let mut codec = if server == "silent" { TelnetCodec::default() } else { asked_for_keys(agreed) };
            let inputs = decode(&mut codec, &[&bytes[..split], &bytes[split..]]);
            assert_eq!(meaning(&inputs, &codec.typed()), expected, "{server} {action} {hex} at {split}");
        }
    }
}

#[test]
fn an_endless_line_is_refused_once_and_the_next_is_read() {
    let longest = "a".repeat(MAX_LINE_BYTES);
    assert_eq!(inputs(format!("{longest}\r\n").as_bytes()), [line(&longest)]);
    assert_eq!(inputs(format!("{longest}a\r\nping\n").as_bytes()), [Input::TooLong, line("ping")]);
    assert_eq!(inputs(format!("{}\nping\n", longest.repeat(100)).as_bytes()), [Input::TooLong, line("ping")]);
}

#[test]
fn bad_bytes_never_swallow_a_line_end() {
    for bad in [
        &b"\xff"[..],
        b"\xff\xfe",
        b"\xff\xfa",
        b"\xff\xfax\xff",
        b"\xc3",
        b"\x1b",
        b"\x1b[1;",
        b"\x1b]0;title",
    ] {
        let inputs = inputs(&[b"say ", bad, b"\nping\n"].concat());
        assert!(
            matches!(&inputs[..], [Input::Line(_), ping] if *ping == line("ping")),
            "{bad:x?}: {inputs:?}"
        );
    }
    let endless_subnegotiation = [&b"\xff\xfa\x1f"[..], &[0; 1000], b"\nping\n"].concat();
    assert_eq!(inputs(&endless_subnegotiation).last(), Some(&line("ping")));
}

#[test]
fn escape_sequences_are_dropped_whole_and_erasing_takes_whole_characters() {
    assert_eq!(
        inputs(b"a\x1b[31;1mb\x1b]0;x\x07c\x1b(Bd\x1bOPe\x1b[200~\x1b[[Af\x1b[[E\n"),
        [line("abcdef")]
    );
    assert_eq!(inputs("x日\x08😀\x7fy\n".as_bytes()), [line("xy")]);
    assert_eq!(inputs(b"one two \x17three\nab\x15cd\xff\xf7\n"), [line("one three"), line("c")]);
}

#[test]
fn other_protocols_are_recognised_by_their_opening() {
    let long_request = format!("POST /{} HTTP/1.1\r\n", "a".repeat(5000));
    for opening in [
        &b"GET / HTTP/1.1\r\n"[..],
        b"PROPFIND / HTTP/1.1\r\n",
        long_request.as_bytes(),
        b"SSH-2.0-x\r\n",
        b"\x16\x03\x01",
    ] {
        assert_eq!(inputs(opening).first(), Some(&Input::Foreign));
    }
    assert_eq!(inputs(b"say I like HTTP/1.1\n"), [line("say I like HTTP/1.1")]);
}

#[test]
fn netcat_is_never_negotiated_with_and_refusals_do_not_loop() {
    let mut netcat = TelnetCodec::default();
    decode(&mut netcat, &[b"screen\n"]);
    assert_eq!((netcat.request_key_mode(), netcat.request_line_mode()), (None, vec![]));
    let only_asks_for_binary = [Input::Answer(b"\xff\xfd\0".into())];
    assert_eq!(inputs(b"\xff\xfc\x63\xff\xfe\x63\xff\xfe\x01\xff\xfc\0"), only_asks_for_binary);
    assert_eq!(inputs(b"\xff\xfa\x1f\0\0\0\0\xff\xf0"), [Input::Window(80, 24)]);
}

#[test]
fn a_window_size_is_read_whether_or_not_its_255_is_doubled() {
    for (size, cols, rows) in [
        (&b"\0\x50\0\xff"[..], 80, 255),
        (b"\0\x50\0\xff\xff", 80, 255),
        (b"\0\xff\0\x18", 255, 24),
        (b"\0\xff\xff\0\x18", 255, 24),
        (b"\0\xff\0\xff", 255, 255),
        (b"\0\xf0\0\x0d", 240, 13),
    ] {
        let bytes = [b"\xff\xfa\x1f", size, b"\xff\xf0ping\n"].concat();
        assert_eq!(inputs(&bytes), [Input::Window(cols, rows), line("ping")], "{size:x?}");
    }
    assert_eq!(inputs(b"\xff\xfa\x1f\0\x50\0\x18ping\n"), [line("ping")]);
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn any_bytes_decode_alike_whole_or_one_by_one(
        bytes in prop::collection::vec(prop_oneof![any::<u8>(), prop::sample::select(&b"\xff\xfa\xf0\xfd\x01\x1f\x1b[A\r\n\0"[..])], 0..80),
        keys: bool,
    ) {
        let singly: Vec<&[u8]> = bytes.chunks(1).collect();
        prop_assert_eq!(decode(&mut asked_for_keys(keys), &[&bytes]), decode(&mut asked_for_keys(keys), &singly));
    }
}
