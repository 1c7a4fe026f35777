use serde_json::{Value, json};

use crate::harness::{KEY, TestServer, Wire, program, stdout};

const ROUTES: [&str; 13] = [
    "GET signed-in",
    "GET live",
    "GET students",
    "GET results",
    "POST sign-out",
    "POST phone-link",
    "POST act",
    "POST preview",
    "POST enrolment",
    "POST class-list",
    "POST file",
    "POST gradebook-preview",
    "POST gradebook",
];

/// Makes an HTTP request, and returns the response's status and body.
fn request(server: &TestServer, route: &str, headers: &str, body: &[u8]) -> (u16, String) {
    let (method, path) = route.split_once(' ').unwrap();
    let address = server.web.unwrap();
    let mut wire = Wire::connect(address);
    let length = body.len();
    wire.send(format!(
        "{method} /desk/api/{path} HTTP/1.0\r\nHost: {address}\r\nContent-Type: application/json\r\n\
         Content-Length: {length}\r\n{headers}\r\n"
    ));
    wire.send(body);
    let response = wire.rest();
    (response[9..12].parse().unwrap(), response.split_once("\r\n\r\n").unwrap().1.into())
}

struct Desk<'a> {
    server: &'a TestServer,
    authorization: String,
}

impl<'a> Desk<'a> {
    fn sign_in(server: &'a TestServer) -> Self {
        let (_, body) = request(server, "POST sign-in", "", json!({"key": KEY}).to_string().as_bytes());
        let token = serde_json::from_str::<Value>(&body).unwrap()["secret"].clone();
        Self { server, authorization: format!("Authorization: Bearer {}\r\n", token.as_str().unwrap()) }
    }

    fn send(&self, route: &str, body: &[u8]) -> String {
        let (status, body) = request(self.server, route, &self.authorization, body);
        assert_eq!(status, 200, "{route}: {body}");
        body
    }

    fn post(&self, path: &str, body: Value) -> String {
        self.send(&format!("POST {path}"), body.to_string().as_bytes())
    }

    fn upload(&self, path: &str, options: Value, file: &[u8]) -> String {
        let options: String = form_urlencoded::byte_serialize(options.to_string().as_bytes()).collect();
        self.send(&format!("POST {path}?options={options}"), file)
    }

    fn list(&self, file: &[u8], apply: bool, columns: Value) -> Value {
        let options = json!({"apply": apply, "columns": columns, "section": "", "drop_missing": false, "rename": false});
        serde_json::from_str(&self.upload("class-list", options, file)).unwrap()
    }
}

#[test]
fn every_request_needs_a_sign_in_and_is_refused_from_another_site() {
    let server = TestServer::start();
    assert_eq!(request(&server, "POST sign-in", "", br#"{"key": "guess"}"#).0, 403);
    assert_eq!(request(&server, "POST sign-in", "", br#"{"link": "guess"}"#).0, 403);
    let desk = Desk::sign_in(&server);
    let foreign = format!("{}Origin: http://other.example\r\n", desk.authorization);
    for route in ROUTES {
        assert_eq!(request(&server, route, "", b"").0, 401, "{route}");
        assert_eq!(
            request(&server, route, &format!("Authorization: Bearer {KEY}\r\n"), b"").0,
            401,
            "{route}"
        );
        assert_eq!(request(&server, route, &foreign, b"").0, 403, "{route}");
    }
    desk.send("POST sign-out", b"");
    assert_eq!(request(&server, "GET results", &desk.authorization, b"").0, 401);
}

#[test]
fn a_list_changes_nothing_until_it_is_taken_in_and_its_columns_can_be_chosen() {
    let server = TestServer::with(&[("PUZZLEHALL_DATA", "off")]);
    let desk = Desk::sign_in(&server);
    let file = b"007;Ann;Lee\r\n008;Cy;Wu\r\n";
    let unread = desk.list(file, false, Value::Null);
    assert_eq!(unread["headings"], json!(["007", "Ann", "Lee"]));
    assert!(!unread["problem"].as_str().unwrap().contains("--"));
    let columns = json!({"name": ["Ann", "Lee"], "id": "007", "section": "", "no_header": true});
    assert_eq!(desk.list(file, false, columns.clone())["added"], json!(["Ann Lee (007)", "Cy Wu (008)"]));
    assert_eq!(desk.send("GET students", b""), "[]");
    desk.list(file, true, columns);
    let changes = desk.list(b"id,name\n007,Bo Diddley\n", false, Value::Null);
    assert_eq!(changes["strangers"], json!(["Ann Lee (007) becomes Bo Diddley (007)"]));
    assert_eq!(changes["missing"], json!(["Cy Wu (008)"]));
}

#[test]
fn the_files_have_each_students_marks_also_for_an_assignment_without_a_title() {
    let server = TestServer::start();
    let desk = Desk::sign_in(&server);
    let export = include_bytes!("../data/class-lists/canvas.csv");
    desk.list(export, true, Value::Null);
    let receipt = desk.post("act?room=main", json!({"do": "new-code", "who": {"student": 1}}));
    let code = serde_json::from_str::<Value>(&receipt).unwrap()["secret"].as_str().unwrap().to_owned();
    server.teacher().ok("assign lights:000 + lights:000000");
    server.client(&[&format!("login {code}"), "play", "1"]);

    let report = desk.post("file", json!({"file": "report", "section": "Tuesday"}));
    let lines: Vec<&str> = report.lines().collect();
    assert!(lines.len() == 3 && lines[0].ends_with(",Assignment 1") && lines[1].ends_with(",1"), "{report}");
    assert!(desk.post("file", json!({"file": "report", "assignment": 1})).contains("moves_2"));
    let games = desk.post("file", json!({"file": "games"}));
    assert!(games.trim_end().ends_with("7101,\"O'Brien, Zoë\",Tuesday,Assignment 1"), "{games}");
    assert!(desk.post("file", json!({"file": "backup"})).starts_with("SQLite format 3"));
    let slips = desk.post("file", json!({"file": "slips", "student": 1}));
    assert!(
        slips.matches("<article>").count() == 1 && slips.contains(&code) && slips.contains("Do not print")
    );
    let filled = desk.upload("gradebook", json!({"assignment": 1, "out_of": 15}), export);
    assert!(filled.lines().any(|row| row.contains("7101") && row.ends_with(",7.5")), "{filled}");
    let changed = filled
        .lines()
        .zip(String::from_utf8_lossy(export).lines())
        .filter(|(new, old)| new.strip_suffix(',') != Some(old))
        .count();
    assert_eq!(changed, 2, "only the header and one row gain anything: {filled}");
}

#[test]
fn the_shell_and_the_desk_fill_a_gradebook_alike() {
    let folder = tempfile::tempdir().unwrap();
    let run = |words: &str| stdout(&program(words).current_dir(&folder).output().unwrap());
    let server = TestServer::on(&folder.path().join("data"));
    let desk = Desk::sign_in(&server);
    let canvas = include_str!("../data/class-lists/canvas.csv");
    desk.list(canvas.as_bytes(), true, Value::Null);
    let roster: Value = serde_json::from_str(&run("roster --data data --format json")).unwrap();
    let login = |row: usize| format!("login {}", roster[row]["code"].as_str().unwrap());
    server.teacher().ok("assign lights:000 + lights:000000 + 123/456/87_ as Lab 1");
    let _class = [&login(1), &login(3), "name Visitor"].map(|who| server.client(&[who, "play", "1"]));
    desk.post("enrolment", json!({"student": 3, "dropped": true}));
    // Sam Lee 7102 has a mark, and the export has only Sam Lee 7103. Zoë has not started.
    let export = canvas.replace("\"Lee, Sam\",7102,0042,slee,Tuesday,,", "");
    let options = json!({"assignment": 1, "out_of": 10});
    let filled = desk.upload("gradebook", options.clone(), export.as_bytes());
    assert_eq!(filled, export.replace("Thursday,10,", "Thursday,5,"));
    std::fs::write(folder.path().join("export.csv"), &export).unwrap();
    run("report Lab 1 --data data --output lab.csv");
    let mut shell = program("gradebook lab.csv --from solved --out-of 10 --into export.csv --column");
    assert_eq!(stdout(&shell.arg("Lab 1").current_dir(&folder).output().unwrap()), filled);

    let preview: Value =
        serde_json::from_str(&desk.upload("gradebook-preview", options, export.as_bytes())).unwrap();
    assert_eq!(preview["columns"], json!([{"heading": "Lab 1 (4411)", "out_of": 10.0}]));
    assert_eq!(preview["notes"][0], json!({"what": "replaced", "students": ["李, 明 (7104): 10 is now 5"]}));
    assert!(preview["notes"].as_array().unwrap().iter().any(|note| note["students"] == json!(["Visitor"])));
}

#[test]
fn the_browsers_country_guides_the_guess_at_an_encoding() {
    let server = TestServer::start();
    let desk = Desk::sign_in(&server);
    for (text, name) in [
        (json!({"locale": "fr-Latn-FR"}), "Hélène"),
        (json!({"locale": "cs-Latn-CZ"}), "Hélčne"),
        (json!({"locale": "cs-CZ", "encoding": "windows-1252"}), "Hélène"),
    ] {
        let options =
            json!({"apply": false, "section": "", "drop_missing": false, "rename": false, "text": text});
        let changes: Value =
            serde_json::from_str(&desk.upload("class-list", options, b"H\xe9l\xe8ne")).unwrap();
        assert_eq!(changes["added"], json!([name]));
        assert!(changes["encoding_note"].as_str().unwrap().contains(name));
    }
}

/// The browser is a script that only writes down its link.
#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs xdg-open")]
fn the_link_that_is_opened_signs_in_once_and_not_through_a_proxy() {
    use std::{fs, process::Command};

    use crate::harness::{eventually, serving};

    let folder = tempfile::tempdir().unwrap();
    let opener = folder.path().join("xdg-open");
    fs::write(&opener, "#!/bin/sh\necho \"$1\" > \"$0.link\"\n").unwrap();
    assert!(Command::new("chmod").arg("u+x").arg(&opener).status().unwrap().success());
    let server =
        TestServer::run(serving(&folder.path().join("data")).arg("--open").env("PATH", folder.path()));
    let opened = || fs::read_to_string(opener.with_extension("link")).unwrap_or_default();
    eventually(|| opened().ends_with('\n'));
    let opened = opened();
    let (page, link) = opened.trim().split_once("#link=").unwrap();
    assert_eq!(page, format!("http://{}/desk", server.web.unwrap()));
    let sign_in =
        |headers| request(&server, "POST sign-in", headers, json!({"link": link}).to_string().as_bytes()).0;
    assert_eq!([sign_in("X-Forwarded-For: 127.0.0.1\r\n"), sign_in(""), sign_in("")], [403, 200, 403]);
    assert!(!server.log().contains(link));
}

#[test]
fn a_phone_signs_in_once_by_its_link_and_in_the_clear_for_twelve_hours() {
    let data = tempfile::tempdir().unwrap();
    let server = TestServer::on(data.path());
    let desk = Desk::sign_in(&server);
    let link: Value =
        serde_json::from_str(&request(&server, "POST phone-link", &desk.authorization, b"{}").1).unwrap();
    let secret = link["url"].as_str().unwrap().split_once("/desk#phone=").unwrap().1;
    let from_afar = |proof: Value| {
        request(&server, "POST sign-in", "X-Forwarded-For: 10.0.0.7\r\n", proof.to_string().as_bytes()).0
    };
    assert_eq!(
        [json!({"link": secret}), json!({"phone": secret}), json!({"phone": secret})].map(from_afar),
        [403, 200, 403]
    );
    let kept: Value = serde_json::from_slice(&std::fs::read(data.path().join("sign-ins")).unwrap()).unwrap();
    let [phone, own] = [0, 1].map(|index| kept["sign_ins"][index]["until"].as_i64().unwrap());
    assert_eq!((own - phone + 1800) / 3600, 180 * 24 - 12);
    assert!(!server.log().contains(secret) && !server.log().contains(KEY));
}
