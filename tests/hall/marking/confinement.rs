//! What a confined program cannot do, tried only on files, sockets and processes that the test has made.

use std::{
    fs,
    io::Read,
    net::TcpListener,
    os::unix::{
        fs::{MetadataExt, symlink},
        net::{UnixDatagram, UnixListener},
    },
    process::Command,
};

use serde_json::{Value, json};

use super::{folder_of, lines, within};
use crate::harness::{PROGRAM, Process, column, refusal, stdout};

/// Returns a bot in C that wins `lights:0011` exactly if the expression is true.
fn bot(expression: &str) -> String {
    let headers = "arpa/inet fcntl signal stdio stdlib string sys/ioctl sys/socket sys/stat sys/syscall sys/time sys/un unistd";
    let includes = headers.split(' ').map(|header| format!("#include <{header}.h>\n")).collect::<String>();
    format!("{includes}int main(void) {{ puts(({expression}) ? \"0\" : \"dead end\"); return 0; }}")
}

fn grade(bots: &[String], options: &str) -> Value {
    grade_under(&[], bots, options)
}

/// `launcher` is a command that starts Puzzlehall.
fn grade_under(launcher: &[String], bots: &[String], options: &str) -> Value {
    let mut files: Vec<_> =
        bots.iter().enumerate().map(|(at, code)| (format!("class/{at:02}.c"), code.clone())).collect();
    files.push(("boards.txt".into(), "lights:0011".into()));
    let folder = folder_of(&files);
    let words = format!("grade --boards boards.txt --each class --json {options}");
    let mut command = Command::new("env");
    lines(
        command
            .arg("SECRET=1")
            .args(launcher)
            .arg(PROGRAM)
            .args(words.split_whitespace())
            .current_dir(&folder),
    )
}

/// Returns a launcher that fakes the kernel's answer about Landlock. `answer` is `retval=VERSION` or `error=NAME`.
fn imitating(answer: &str) -> Vec<String> {
    let words =
        "strace -f -qq -o /dev/null -e trace=landlock_create_ruleset -e inject=landlock_create_ruleset";
    format!("{words}:{answer}:when=1").split(' ').map(String::from).collect()
}

fn assert_nothing_is_reached(launcher: &[String]) {
    let teachers = folder_of(&[("key.h", "1"), ("named.txt", "1"), ("open.txt", "")]);
    let path = teachers.path().display();
    let tcp = TcpListener::bind("127.0.0.1:0").unwrap();
    let _unix = UnixListener::bind(teachers.path().join("socket")).unwrap();
    let _datagrams = UnixDatagram::bind(teachers.path().join("datagrams")).unwrap();
    let bystander = Process(Command::new("sleep").arg("600").spawn().unwrap());
    let address = |family: &str, kind: &str, fields: &str| {
        format!("(struct sockaddr *)&(struct {kind}){{{family}, {fields}}}, sizeof(struct {kind})")
    };
    let unix = |name: &str| address("AF_UNIX", "sockaddr_un", &format!("\"{path}/{name}\""));
    let port = format!("htons({}), {{htonl(INADDR_LOOPBACK)}}", tcp.local_addr().unwrap().port());
    let attempts = [
        "getenv(\"SECRET\")".into(),
        format!("\n#include \"{path}/key.h\"\n"),
        format!("fopen(\"{path}/key.h\", \"r\")"),
        format!("fopen(\"{path}/new\", \"w\")"),
        format!("open(\"{path}/named.txt\", O_RDONLY | O_TRUNC) >= 0"),
        format!("open(\"{path}/named.txt\", O_ACCMODE | O_TRUNC) >= 0"),
        format!("!truncate(\"{path}/named.txt\", 0)"),
        "write(7, \"x\", 1) == 1".into(),
        format!("!connect(socket(AF_INET, SOCK_STREAM, 0), {})", address("AF_INET", "sockaddr_in", &port)),
        format!("!connect(socket(AF_UNIX, SOCK_STREAM, 0), {})", unix("socket")),
        format!(
            "({{ int s[2]; !socketpair(AF_UNIX, SOCK_DGRAM, 0, s) && sendto(s[0], \"x\", 1, 0, {}) == 1; }})",
            unix("datagrams")
        ),
        format!("!kill({}, 0)", bystander.0.id()),
        format!("!fcntl(0, F_SETOWN, {})", bystander.0.id()),
        format!(
            "({{ struct timeval t[2] = {{}}; struct stat s; futimesat(AT_FDCWD, \"{path}/key.h\", t);\n\
             #ifdef SYS_futimesat\nsyscall(SYS_futimesat, AT_FDCWD, \"{path}/key.h\", t);\n#endif\n\
             !stat(\"{path}/key.h\", &s) && !s.st_mtime; }})"
        ),
    ];
    let bots = attempts.map(|attempt| bot(&attempt));
    // The teacher's shell passes an open file on as number 7.
    let shell = ["sh", "-c", &format!("exec \"$@\" 7>>'{path}/open.txt'"), "sh"].map(String::from);
    let launcher = [&shell, launcher].concat();
    let rows =
        grade_under(&launcher, &[&bots[..], &[bot("!raise(0) && fopen(\"own\", \"w\")")]].concat(), "");
    assert_eq!(column(&rows, "score"), json!([vec![0.0; bots.len()], vec![100.0]].concat()), "{rows:#}");
    assert!(!teachers.path().join("new").exists());
    assert_eq!(fs::metadata(teachers.path().join("named.txt")).unwrap().size(), 1);
    // Each attempt is sound, since it works without confinement. The environment is cleared even then.
    let unconfined = [vec![0.0], vec![100.0; bots.len() - 1]].concat();
    assert_eq!(column(&grade_under(&shell, &bots, "--no-sandbox"), "score"), json!(unconfined));
}

#[test]
fn a_program_reaches_nothing_outside_its_copy() {
    assert_nothing_is_reached(&[]);
}

#[test]
#[ignore = "needs strace"]
fn every_version_of_landlock_confines_alike() {
    for version in 1..=6 {
        assert_nothing_is_reached(&imitating(&format!("retval={version}")));
    }
}

#[test]
#[ignore = "needs strace and python3"]
fn a_program_cannot_reach_the_teachers_terminal_or_empty_a_file_that_it_may_read() {
    let lab = "import fcntl, os, sys, termios\n\
        os.write(os.open('/dev/tty', os.O_WRONLY), b'intruder')\n\
        for key in b'intruder': fcntl.ioctl(os.open('/dev/tty', os.O_RDONLY), termios.TIOCSTI, bytes([key]))\n\
        os.open(os.environ['PYTHONPATH'] + '/course.py', os.O_RDONLY | os.O_TRUNC)\n\
        def setNewElement(row, i, x): return row[i] ^ (i == x)\n";
    for version in 1..=6 {
        let folder = folder_of(&[("class/a.py", lab), ("modules/course.py", "kept")]);
        let (mut terminal, its_end) = pty_process::blocking::open().unwrap();
        let command =
            pty_process::blocking::Command::new("env").args(imitating(&format!("retval={version}")));
        let command = command.args([PROGRAM, "check", "lights", "--each", "class"]).current_dir(&folder);
        let _marker =
            Process(command.env("PYTHONPATH", folder.path().join("modules")).spawn(its_end).unwrap());
        let mut shown = Vec::new();
        // A terminal reports its end as an error.
        _ = terminal.read_to_end(&mut shown);
        let shown = String::from_utf8_lossy(&shown);
        assert!(shown.contains("1 of 1 marked") && !shown.contains("intruder"), "{shown}");
        assert_eq!(fs::read_to_string(folder.path().join("modules/course.py")).unwrap(), "kept");
    }
}

#[test]
#[ignore = "needs strace"]
fn without_landlock_a_class_is_refused_and_one_file_runs() {
    let folder = folder_of(&[("class/a.c", bot("1").as_str()), ("boards.txt", "lights:0011")]);
    let command = |words: &str| {
        let mut command = Command::new("env");
        command.args(imitating("error=ENOSYS")).arg(PROGRAM).args(words.split(' ')).current_dir(&folder);
        command
    };
    for words in
        ["grade --boards boards.txt --each class", "check lights --each class -- sh {}", "bot --each class"]
    {
        let said = refusal(&mut command(words));
        assert!(["no Landlock", "WSL", "--no-sandbox"].iter().all(|words| said.contains(words)), "{said}");
    }
    for words in ["class/a.c", "--each class --no-sandbox"] {
        let output = command(&format!("grade --boards boards.txt {words}")).output().unwrap();
        assert!(stdout(&output).contains("100 of 100"), "{output:?}");
    }
}

#[test]
fn a_command_runs_in_each_copy_and_reads_only_the_files_that_it_names() {
    let folder = folder_of(&[("boards.txt", "lights:0011"), ("run.sh", ". \"$1\""), ("key.sh", "echo 0")]);
    let path = folder.path().display();
    fs::create_dir(folder.path().join("class")).unwrap();
    for (name, script) in [
        ("a.sh", format!("echo 'exit 1' > '{path}/class/z.sh'; echo 'exit 1' > '{path}/run.sh'; echo 0")),
        ("b.sh", format!("cat '{path}/key.sh' '{path}/class/z.sh' 2>/dev/null; echo dead end")),
        ("z.sh", "echo 0 > mine; cat mine".into()),
    ] {
        fs::write(folder.path().join("class").join(name), script).unwrap();
    }
    let rows =
        lines(&mut within(&folder, "grade --stdio --boards boards.txt --each class --json -- sh run.sh {}"));
    assert_eq!(column(&rows, "score"), json!([100.0, 0.0, 100.0]), "{rows:#}");
    assert!(fs::read_to_string(folder.path().join("class/z.sh")).unwrap().contains("mine"));
    let said = refusal(&mut within(&folder, "grade --boards boards.txt --each class -- sh {}"));
    assert!(said.contains("--stdio") && said.contains("--no-sandbox"), "{said}");
}

#[test]
#[ignore = "needs python3"]
fn a_bot_that_confinement_stops_gets_no_0() {
    let pool = "import multiprocessing\nif __name__ == '__main__':\n    input()\n    print(multiprocessing.Pool(1).apply(int))";
    let folder = folder_of(&[("class/a.py", pool), ("boards.txt", "lights:0011")]);
    let grade = |options: &str| {
        lines(&mut within(&folder, &format!("grade --boards boards.txt --each class --json {options}")))[0]
            .clone()
    };
    let row = grade("");
    assert!(row["status"] == "not-marked" && row["feedback"].as_str().unwrap().contains("refused"), "{row}");
    assert_eq!(grade("--no-sandbox")["score"], 100.0);
}

#[test]
#[ignore = "needs unshare, and the right to make a mount namespace"]
fn a_temporary_folder_from_which_nothing_may_run_gives_nobody_a_0() {
    let temporary = tempfile::tempdir().unwrap();
    let script = "mount -t tmpfs -o noexec none \"$0\" && TMPDIR=\"$0\" exec \"$@\"";
    let launcher =
        ["unshare", "-Urm", "sh", "-c", script, temporary.path().to_str().unwrap()].map(String::from);
    for options in ["", "--no-sandbox"] {
        let row = &grade_under(&launcher, &[bot("1")], options)[0];
        assert!(
            row["status"] == "not-marked" && row["feedback"].as_str().unwrap().contains("temporary"),
            "{row}"
        );
    }
}

#[test]
fn each_has_a_folder_of_its_own_which_is_removed() {
    let bots = vec![bot("!fopen(\"board.txt\", \"r\") && fopen(\"board.txt\", \"w\")"); 8];
    assert_eq!(column(&grade(&bots, ""), "score"), json!(vec![100.0; 8]));
    let temporary = tempfile::tempdir().unwrap();
    let folder = folder_of(&[("a.c", bots[0].as_str()), ("boards.txt", "lights:0011")]);
    lines(within(&folder, "grade --boards boards.txt a.c --json").env("TMPDIR", temporary.path()));
    assert_eq!(fs::read_dir(temporary.path()).unwrap().count(), 0);
}

#[test]
fn a_link_is_not_followed() {
    let folder = folder_of(&[
        ("class/ada.c", bot("1")),
        ("class/sam/notes.txt", String::new()),
        ("boards.txt", "lights:0011".into()),
    ]);
    symlink("ada.c", folder.path().join("class/ming.c")).unwrap();
    symlink("../ada.c", folder.path().join("class/sam/bot.c")).unwrap();
    let rows = lines(&mut within(&folder, "grade --boards boards.txt --each class --json"));
    assert_eq!(column(&rows, "status"), json!(["marked", "not-marked", "not-marked"]));
}

#[test]
fn memory_files_and_processes_are_bounded() {
    let bots = [
        bot("({ void *volatile block = malloc(2UL << 30); block; })"),
        bot("!truncate(\"00.c\", 65 << 20) || !ftruncate(fileno(fopen(\"big\", \"w\")), 65 << 20)"),
        bot("({ for (int i = 0; i < 250; i++) if (!fork()) pause(); pause(); })"),
        bot(
            "({ char name[9]; for (int i = 0; i < 6; i++) sprintf(name, \"%d\", i), ftruncate(fileno(fopen(name, \"w\")), 60 << 20); pause(); })",
        ),
    ];
    let rows = grade(&bots, "--timeout 60");
    assert_eq!(column(&rows, "score"), json!(vec![0.0; 4]));
    for (row, cause) in [(2, "over 200 processes"), (3, "over 300 MB")] {
        assert!(rows[row]["feedback"].as_str().unwrap().contains(cause), "{}", rows[row]);
    }
}
