//! Whole classes, as each course system downloads them.

use std::fs;

use serde_json::{Value, json};

use super::{folder_of, lab, lines, planted, within, zip_of};
use crate::harness::{column, refusal, stdout};

type Files<'a> = [(&'a str, &'a [u8])];

fn right() -> Vec<u8> {
    lab("lights.c").into()
}

/// Returns a Lights-On in C that accepts a negative index, and so scores 80.
fn unguarded() -> Vec<u8> {
    planted(&lab("lights.c"), "x < 0 || ", "").into()
}

/// Marks the files as a class. Returns each row's student, id, whether it was late, its score or status, and the end of
/// its file's name.
fn marked(files: &Files) -> Vec<String> {
    let folder = folder_of(&[("class.zip", zip_of(files))]);
    let rows = lines(&mut within(&folder, "check lights --each class.zip --json"));
    let row = |row: &Value| {
        let score = if row["status"] == "marked" { &row["score"] } else { &row["status"] };
        let file = row["submission"].as_str().unwrap().rsplit(['/', '_', ' ']).next().unwrap();
        format!("{}|{}|{}|{score}|{file}", row["student"], row["id"], row["late"])
            .replace('"', "")
            .replace("null", "")
    };
    rows.as_array().unwrap().iter().map(row).collect()
}

#[test]
#[cfg_attr(windows, ignore = "needs gcc")]
fn canvas() {
    let project = zip_of(&[
        ("Lab 2/src/game.c", right()),
        ("Lab 2/hello.c", "int main(void) { return 0; }".into()),
        ("__MACOSX/Lab 2/src/._game.c", vec![0]),
        ("Lab 2/cmake-build-debug/CMakeFiles/id.c", unguarded()),
    ]);
    let files: &Files = &[
        ("obrienzoe_7101_88213_project.zip", &project),
        ("obrienzoe_7101_88214_report.pdf", b"%PDF"),
        ("leesam_LATE_7102_88200_lab.c", &right()),
        ("leesam_LATE_7102_88220_lab-1.c", &unguarded()),
        ("leesam_7103_text.html", b"<p>Sorry"),
        (".DS_Store", b""),
    ];
    let expected = [
        "leesam|7102|true|80.0|lab-1.c",
        "leesam|7103|false|not-marked|text.html",
        "obrienzoe|7101|false|100.0|game.c",
    ];
    assert_eq!(marked(files), expected);
}

#[test]
#[cfg_attr(windows, ignore = "needs gcc")]
fn moodle() {
    let files: &Files = &[
        ("Zoe\u{308} O'Brien_5512_assignsubmission_file_/lab.c", &right()),
        ("Zoe\u{308} O'Brien_5512_assignsubmission_onlinetext_/onlinetext.html", b""),
        ("Sam Lee_5513_assignsubmission_file_lab.c", &unguarded()),
        ("Sam Lee_5514_assignsubmission_file/screenshot.png", b""),
    ];
    assert_eq!(
        marked(files),
        ["Sam Lee|5513||80.0|lab.c", "Sam Lee|5514||not-marked|file", "Zoë O'Brien|5512||100.0|lab.c"]
    );
}

#[test]
#[cfg_attr(windows, ignore = "needs gcc")]
fn brightspace() {
    let files: &Files = &[
        ("310-4411 - Zoë O'Brien - Oct 9, 2025 922 PM/old.c", &right()),
        ("310-4411 - Zoë O'Brien - Oct 10, 2025 1022 AM/new.c", &unguarded()),
        ("310-4411 - Zoë O'Brien - Oct 11, 2025 100 AM/report.pdf", b""),
        ("311-4411 - Sam Lee - Oct 10, 2025 1022 AM - lab.c", &right()),
        ("312-4411 - Al Poe - Oct 10, 2025 1022 AM - draft.c", &unguarded()),
        ("312-4411 - Al Poe - Oct 11, 2025 1022 AM - lab.c.txt", &right()),
        ("index.html", b""),
    ];
    assert_eq!(
        marked(files),
        ["Al Poe|312||not-marked|lab.c.txt", "Sam Lee|311||100.0|lab.c", "Zoë O'Brien|310||80.0|new.c"]
    );
}

#[test]
#[cfg_attr(windows, ignore = "needs gcc")]
fn blackboard() {
    let files: &Files = &[
        ("Lab_5_20067930_attempt_2025-10-10-10-22-05.txt", b""),
        ("Lab_5_20067930_attempt_2025-10-10-10-22-05_old.c", &right()),
        ("Lab_5_20067930_attempt_2025-10-11-09-00-00_new.c", &unguarded()),
        ("Lab_5_zob_attempt_2025-10-10-10-22-05.txt", b""),
    ];
    assert_eq!(
        marked(files),
        ["20067930|20067930||80.0|new.c", "zob|zob||not-marked|2025-10-10-10-22-05.txt"]
    );
}

#[test]
#[cfg_attr(windows, ignore = "needs gcc")]
fn gradescope() {
    let metadata = "submission_901:\n  :submitters:\n  - :name: Zoë O'Brien\n    :sid: '0041'\n  - :name: Sam Lee\n    :sid: '0042'\n";
    let files: &Files =
        &[("export/submission_901/lab.c", &right()), ("export/submission_metadata.yml", metadata.as_bytes())];
    assert_eq!(marked(files), ["Sam Lee|0042||100.0|lab.c", "Zoë O'Brien|0041||100.0|lab.c"]);
}

#[test]
#[cfg_attr(windows, ignore = "needs gcc")]
fn a_plain_folder() {
    let files: &Files = &[
        ("class/ada.c", &right()),
        ("class/ada-report.pdf", b""),
        ("class/Sam Lee/a.c", &unguarded()),
        ("class/ming.docx", b""),
        ("class/marks.csv", b""),
    ];
    assert_eq!(marked(files), ["ada|||100.0|ada.c", "ming|||not-marked|ming.docx", "Sam Lee|||80.0|a.c"]);
}

#[test]
#[cfg_attr(windows, ignore = "needs gcc")]
fn an_archive_past_a_limit_costs_only_its_own_row_and_nothing_lands_outside() {
    let outside = tempfile::TempDir::with_prefix("outside").unwrap();
    let nested = (0..4).fold(right(), |inner, _| zip_of(&[("inner.zip", inner)]));
    let many: Vec<_> = (0..5001).map(|number| (format!("{number}.txt"), "")).collect();
    let escaping = [
        format!("{}{}/a.c", "../".repeat(20), outside.path().display()),
        format!("{}/b.c", outside.path().display()),
    ];
    let folder = folder_of(&[
        ("a.zip", zip_of(&[("zeros", vec![0; 101 << 20])])),
        ("b.zip", zip_of(&many)),
        ("c.zip", nested),
        ("d.zip", b"PK, cut short".into()),
        ("e.zip", zip_of(&escaping.map(|name| (name, right())))),
    ]);
    let rows = lines(&mut within(&folder, "check lights --each . --json"));
    for (row, cause) in
        ["over 100 MB", "over 5,000 files", "over 3 deep", "is cut short", "every check passed"]
            .iter()
            .enumerate()
    {
        assert!(rows[row]["feedback"].as_str().unwrap().contains(cause), "{}", rows[row]);
    }
    assert_eq!(fs::read_dir(outside.path()).unwrap().count(), 0);
}

#[test]
#[cfg_attr(windows, ignore = "needs gcc")]
fn the_sheet_the_summary_and_the_pages() {
    let hostile = planted(&lab("slide.c"), "Puzzle:", "<script>alert(1)</script>");
    let class = zip_of(&[
        ("obrienzoe_7101_88213_lab.c", hostile.as_str()),
        ("leesam_LATE_7102_88220_lab.c", "int main(void) { oops }"),
        ("=cmd_7103_88230_lab.c", "int main(void) { oops }"),
    ]);
    let folder = folder_of(&[("class.zip", class)]);
    let read = |name: &str| fs::read_to_string(folder.path().join(name)).unwrap();
    let output =
        within(&folder, "check slide --each class.zip --csv marks.csv --feedback pages").output().unwrap();
    assert!(
        stdout(&output).contains("1 of 3 marked, with a mean of 80.0.\n2 not marked: it does not compile."),
        "{output:?}"
    );
    let sheet = read("marks.csv");
    for part in [
        "student,submission,score,out_of,feedback,id,status,late,solved,left,right,up,down,illegal,format,style\r\n'=cmd,",
        "leesam,leesam_LATE_7102_88220_lab.c,,85,",
        ",7102,not-marked,true,,,,,,,,\r\n",
        ",7101,marked,false,25,10,10,10,10,10,5,\r\n",
    ] {
        assert!(sheet.contains(part), "{sheet}");
    }
    for page in [read("pages/obrienzoe_7101_88213_feedback.html"), read("pages/index.html")] {
        assert!(page.contains("80 of 85") && page.contains("&lt;script&gt;") && !page.contains("<script"));
    }
    assert!(read("pages/leesam_LATE_7102_88220_feedback.html").contains("Not marked yet"));

    for (words, cause) in [
        ("--each class.zip --python pyhton3", "--python: pyhton3 is no Python"),
        ("--each class.zip -- pyhton3 {}", "cannot run pyhton3"),
        ("class.zip", "is the work of 3 students: put --each before it"),
        ("--each marks.csv", "it is no zip"),
        ("--each class.zip --points lefft=5", "Did you mean left?"),
    ] {
        assert!(
            refusal(&mut within(&folder, &format!("check slide --csv marks.csv {words}"))).contains(cause),
            "{words}"
        );
        assert_eq!(read("marks.csv"), sheet);
    }

    let edited = sheet.replace("10,5,\r\n", "10,5,12\r\n");
    fs::write(folder.path().join("marks.csv"), &edited).unwrap();
    fs::write(folder.path().join("pages/gone_1_2_feedback.html"), "").unwrap();
    let output =
        within(&folder, "check slide --each class.zip --csv marks.csv --feedback pages").output().unwrap();
    assert_eq!([read("marks.csv"), read("marks.edited-1.csv")], [sheet, edited]);
    assert!(stdout(&output).contains("1 older page, such as gone_1_2_feedback.html"));
}

#[test]
#[cfg_attr(windows, ignore = "needs sh")]
fn a_command_after_the_dashes_gets_one_row_for_each_student() {
    let class = zip_of(&[
        ("a_1_2_x.sh", "exit 1"),
        ("a_1_3_bot.sh", "echo 0"),
        ("a_1_4_report.pdf", ""),
        ("b_2_5_report.pdf", ""),
        ("Lab_5_77_attempt_2025-10-10-10-22-05_z.sh", ""),
    ]);
    let folder = folder_of(&[("class.zip", class), ("boards.txt", "lights:0011".into())]);
    let grade = "grade --stdio --boards boards.txt --each class.zip --json --csv marks.csv -- sh";
    let rows = lines(&mut within(&folder, &format!("{grade} {{}}")));
    assert_eq!(
        [column(&rows, "student"), column(&rows, "score")],
        [json!(["77", "a", "b"]), json!([0.0, 100.0, 0.0])]
    );
    assert_eq!(column(&rows, "status"), json!(["marked", "marked", "not-marked"]));
    let rows = lines(&mut within(&folder, &format!("{grade} {{}}/bot.sh")));
    assert_eq!(column(&rows, "status"), json!(["not-marked", "marked", "not-marked"]));
    let sheet = fs::read_to_string(folder.path().join("marks.csv")).unwrap();
    assert!(sheet.contains("z.sh,,100,Not marked: it has no file bot.sh"), "{sheet}");
}

#[test]
fn marking_again_keeps_any_sheet_that_differs() {
    let folder = folder_of(&[("class/ada.pdf", "")]);
    let read = |name: &str| fs::read_to_string(folder.path().join(name)).ok();
    let mark = || within(&folder, "check lights --each class --csv marks.csv").output().unwrap();
    mark();
    let sheet = read("marks.csv").unwrap();
    mark();
    assert_eq!(read("marks.edited-1.csv"), None);
    for (number, edited) in (1..).zip([planted(&sheet, "Not", "Now"), format!("{sheet}sam,,80\r\n")]) {
        fs::write(folder.path().join("marks.csv"), &edited).unwrap();
        let copy = format!("marks.edited-{number}.csv");
        assert!(String::from_utf8_lossy(&mark().stderr).contains(&copy));
        assert_eq!([read("marks.csv"), read(&copy)], [Some(sheet.clone()), Some(edited)]);
    }
}

#[test]
fn attempts_whose_dates_cannot_be_read_are_left_to_a_person() {
    let class = zip_of(&[
        ("310-4411 - Zoë O'Brien - 30 Sep 2025 0922/a.c", ""),
        ("310-4411 - Zoë O'Brien - 1 Okt 2025 0922/a.c", ""),
        ("311-4411 - Sam Lee - 1 Okt 2025 0922/a.pdf", ""),
    ]);
    let folder = folder_of(&[("class.zip", class)]);
    let rows = lines(&mut within(&folder, "check lights --each class.zip --json --feedback pages"));
    let feedback = [
        "Not marked: there is no program in it.\nIt has only a.pdf.",
        "Not marked: it has several attempts, and their dates cannot be read.",
    ];
    assert_eq!(column(&rows, "feedback"), json!(feedback));
    for page in fs::read_dir(folder.path().join("pages")).unwrap().map(|page| page.unwrap().path()) {
        let is_for_staff = fs::read_to_string(&page).unwrap().contains("mark again");
        assert_eq!(is_for_staff, page.ends_with("index.html"), "{page:?}");
    }
}

#[test]
fn the_names_in_a_zip_from_windows_are_decoded() {
    let mut class = zip_of(&[("S#ren Roy_1_assignsubmission_file/a.pdf", "")]);
    for at in (1..class.len()).filter(|&at| class[at - 1..].starts_with(b"S#ren")).collect::<Vec<_>>() {
        class[at] = 0x9b;
    }
    let folder = folder_of(&[("class.zip", class)]);
    let output = within(&folder, "check lights --each class.zip --encoding cp850").output().unwrap();
    assert!(stdout(&output).contains("Søren Roy"), "{output:?}");
    assert!(String::from_utf8_lossy(&output.stderr).contains("read as cp850, which gives \"Søren Roy\""));
}

#[test]
#[ignore = "needs python3"]
fn a_python_class_goes_from_its_zip_to_the_gradebook_and_leaves_nothing_behind() {
    let right = lab("hw3pr1.py").split("# step: guarded-evolve").next().unwrap().to_owned();
    let class = zip_of(&[
        ("Zoë O'Brien_1_assignsubmission_file/my: lab?.py", format!("{right}\nprint('🙂')").into_bytes()),
        (
            "明 李_2_assignsubmission_file/lab.zip",
            zip_of(&[("lab\\hw3pr1.py", planted(&right, "sum(aList) == len(aList)", "False"))]),
        ),
    ]);
    let folder = folder_of(&[("class.zip", class), ("export.csv", "Name,Lab\nZoe OBrien,\n李 明,\n".into())]);
    let temporary = tempfile::tempdir().unwrap();
    let mut check = within(&folder, "check lights --each class.zip --csv marks.csv --feedback pages --json");
    lines(check.envs(["TMPDIR", "TMP"].map(|name| (name, temporary.path()))));
    let upload = within(&folder, "gradebook marks.csv --into export.csv --column Lab").output().unwrap();
    assert_eq!(stdout(&upload), "Name,Lab\nZoe OBrien,100\n李 明,80\n");
    assert!(folder.path().join("pages/明 李_2_assignsubmission_file_feedback.html").exists());
    assert_eq!(fs::read_dir(temporary.path()).unwrap().count(), 0);
}

#[test]
fn a_program_that_is_handed_in_again_as_text_is_the_newest_attempt() {
    let class = zip_of(&[
        ("310-4411 - Zoë O'Brien - Oct 1, 2025 922 AM/lab.py", ""),
        ("310-4411 - Zoë O'Brien - Oct 2, 2025 922 AM/lab.txt", ""),
    ]);
    let folder = folder_of(&[("class.zip", class)]);
    let rows = lines(&mut within(&folder, "check lights --each class.zip --json"));
    assert_eq!(
        column(&rows, "feedback"),
        json!(["Not marked: there is no program in it.\nIt has only lab.txt."])
    );
}
