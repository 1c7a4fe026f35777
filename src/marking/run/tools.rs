//! Finds this computer's interpreters and compilers, and the folders that each must be able to read.

use std::{
    env,
    ffi::OsString,
    fs,
    path::{Path, PathBuf},
    process::Stdio,
    sync::Arc,
    time::Duration,
};

use anyhow::{Context, Result};
use serde::Deserialize;
use strum::EnumCount;
use tokio::{process::Command, sync::OnceCell, time::timeout};

use crate::marking::{Language, Obstacle};

const TIME_TO_ANSWER: Duration = Duration::from_secs(30);
/// Where a system keeps its programs, below each of [`PREFIXES`].
const SYSTEM_FOLDERS: [&str; 7] = ["bin", "lib", "lib32", "lib64", "libexec", "include", "share"];
const PREFIXES: [&str; 3] = ["/", "/usr", "/usr/local"];
const STORES: [&str; 2] = ["/nix/store", "/home/linuxbrew/.linuxbrew"];
/// The start of the names of what the languages need in `/etc`.
const SETTINGS: [&str; 9] = [
    "ld.so",
    "ld-musl",
    "alternatives",
    "localtime",
    "java",
    "python",
    "passwd",
    "nsswitch",
    "crypto-policies",
];
const OPENSSL_SETTINGS: [&str; 2] = ["/etc/ssl/openssl.cnf", "/etc/pki/tls/openssl.cnf"];

/// A version manager's shim needs its user's home, so each language is asked where it really is.
const ASK_PYTHON: &str = "import sys
assert sys.version_info >= (3, 8)
sys.path.remove('') if '' in sys.path else None
import json, site
print(json.dumps({'program': sys.executable, 'prefixes': [sys.prefix, sys.base_prefix], \
'path': sys.path, 'user_base': site.getuserbase()}))";

#[derive(Deserialize)]
struct PythonPlaces {
    program: PathBuf,
    prefixes: Vec<PathBuf>,
    path: Vec<PathBuf>,
    user_base: PathBuf,
}

#[derive(Debug)]
pub struct Tool {
    /// The interpreter or the compiler.
    pub program: PathBuf,
    pub readable: Vec<PathBuf>,
    pub variables: Vec<(&'static str, OsString)>,
}

/// This computer's interpreters and compilers. Each language is looked for once, when it is first needed.
pub struct Tools {
    named_python: Option<PathBuf>,
    /// No folder that holds one of these is made readable.
    private: Vec<PathBuf>,
    /// The path of the students' work, in which no file that a command names is made readable.
    submissions: PathBuf,
    found: [OnceCell<Option<Arc<Tool>>>; Language::COUNT],
}

impl Tools {
    /// Fails if `named_python` is no usable Python, since every mark would then be lost to a typo.
    pub async fn new(named_python: Option<&Path>, submissions: &Path) -> Result<Self> {
        let private =
            [Some(submissions.into()), env::current_dir().ok(), env::home_dir(), Some(env::temp_dir())];
        let private = private.iter().flatten().filter_map(|path| fs::canonicalize(path).ok()).collect();
        let submissions = fs::canonicalize(submissions)?;
        let tools = Self {
            named_python: named_python.map(PathBuf::from),
            private,
            submissions,
            found: Default::default(),
        };
        if let Some(python) = named_python {
            let problem = || format!("--python: {} is no {}", python.display(), Language::Python.tool());
            tools.of(Language::Python).await.ok().with_context(problem)?;
        }
        Ok(tools)
    }

    pub async fn of(&self, language: Language) -> Result<Arc<Tool>, Obstacle> {
        let found = self.found[language as usize].get_or_init(|| self.find(language)).await;
        found.clone().ok_or(Obstacle::NoLanguage(language))
    }

    async fn find(&self, language: Language) -> Option<Arc<Tool>> {
        let commands = match &self.named_python {
            Some(python) if language == Language::Python => vec![python.clone()],
            Some(_) | None => language.commands().iter().map(PathBuf::from).collect(),
        };
        for command in commands.iter().filter_map(|command| which::which(command).ok()) {
            let tool = match language {
                Language::Python => python(&command).await,
                Language::Java => java(&command).await,
                Language::C | Language::Cpp => compiler(&command),
                Language::JavaScript => node(&command).await,
            };
            if let Some(mut tool) = tool {
                tool.readable = self.without_private_paths(tool.readable.into_iter().chain(system_paths()));
                return Some(Arc::new(tool));
            }
        }
        None
    }

    /// Gives what a command after `--` needs: its `launcher`, unless that is the submission, and the files that it
    /// names.
    pub async fn for_command(&self, launcher: Option<&Path>, named: Vec<PathBuf>) -> Result<Tool> {
        let mut tool = Tool { program: PathBuf::new(), readable: Vec::new(), variables: Vec::new() };
        if let Some(launcher) = launcher {
            let found =
                which::which(launcher).ok().with_context(|| format!("cannot run {}", launcher.display()))?;
            let found = std::path::absolute(found)?;
            let name = launcher.file_stem().unwrap_or_default().to_string_lossy();
            let known = match name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.') {
                "python" | "pypy" => python(&found).await,
                "node" | "nodejs" => node(&found).await,
                _ => None,
            };
            tool = known.unwrap_or_else(|| any_program(found));
        }
        tool.readable =
            self.without_private_paths(tool.readable.into_iter().chain(named).chain(system_paths()));
        Ok(tool)
    }

    /// Says whether a program may read this without getting at the teacher's other files or a classmate's work.
    pub fn is_harmless(&self, path: &Path) -> bool {
        let Ok(path) = fs::canonicalize(path) else { return false };
        let holds_something_private = self.private.iter().any(|private| private.starts_with(&path));
        !holds_something_private && !path.starts_with(&self.submissions)
    }

    fn without_private_paths(&self, paths: impl Iterator<Item = PathBuf>) -> Vec<PathBuf> {
        let mut paths: Vec<PathBuf> = paths.filter_map(|path| fs::canonicalize(path).ok()).collect();
        paths.retain(|path| !self.private.iter().any(|private| private.starts_with(path)));
        paths.sort_unstable();
        paths.dedup_by(|inner, outer| inner.starts_with(outer));
        paths
    }
}

fn system_paths() -> Vec<PathBuf> {
    let mut paths: Vec<PathBuf> = STORES.iter().chain(&OPENSSL_SETTINGS).map(PathBuf::from).collect();
    for prefix in PREFIXES {
        paths.extend(SYSTEM_FOLDERS.map(|folder| Path::new(prefix).join(folder)));
    }
    paths.extend(entries(Path::new("/etc"), |name| SETTINGS.iter().any(|start| name.starts_with(start))));
    paths
}

fn entries(folder: &Path, is_wanted: impl Fn(&str) -> bool) -> impl Iterator<Item = PathBuf> {
    let all = fs::read_dir(folder).into_iter().flatten().flatten();
    all.filter(move |entry| is_wanted(&entry.file_name().to_string_lossy())).map(|entry| entry.path())
}

/// Lists the programs and libraries of an installation. Its prefix may be a folder such as `~/.local`, which has more.
fn installation(prefix: &Path) -> impl Iterator<Item = PathBuf> {
    entries(prefix, |name| {
        ["bin", "lib", "lib64", "libexec", "include", "pyvenv.cfg"].contains(&name)
            || name.contains("-linux-")
    })
}

/// Runs a command, and returns its standard output and standard error if it succeeds.
async fn output_of(command: &Path, arguments: &[&str]) -> Option<(String, String)> {
    let mut command = Command::new(command);
    command.args(arguments).stdin(Stdio::null()).kill_on_drop(true);
    let output = timeout(TIME_TO_ANSWER, command.output()).await.ok()?.ok()?;
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    if output.status.success() { Some((text(&output.stdout), text(&output.stderr))) } else { None }
}

async fn python(command: &Path) -> Option<Tool> {
    let (answer, _) = output_of(command, &["-c", ASK_PYTHON]).await?;
    let places: PythonPlaces = serde_json::from_str(answer.lines().next_back()?).ok()?;
    let mut variables = vec![
        ("PYTHONUSERBASE", places.user_base.into()),
        ("PYTHONHASHSEED", "0".into()),
        ("PYTHONUTF8", "1".into()),
        ("PYTHONDONTWRITEBYTECODE", "1".into()),
        // NumPy would otherwise start a thread, and set memory aside, for every core.
        ("OPENBLAS_NUM_THREADS", "1".into()),
    ];
    variables.extend(env::var_os("PYTHONPATH").map(|path| ("PYTHONPATH", path)));
    let mut readable = places.path;
    readable.extend(places.prefixes.iter().flat_map(|prefix| installation(prefix)));
    readable.push(places.program.clone());
    Some(Tool { program: places.program, readable, variables })
}

async fn java(command: &Path) -> Option<Tool> {
    let (_, settings) = output_of(command, &["-J-XshowSettings:properties", "-version"]).await?;
    let home = Path::new(settings.lines().find_map(|line| line.trim().strip_prefix("java.home = "))?);
    // Up to Java 8, `java.home` is a folder within the JDK.
    let home = if home.ends_with("jre") { home.parent()? } else { home };
    Some(Tool { program: home.join("bin").join("javac"), readable: vec![home.into()], variables: Vec::new() })
}

/// A program in a `bin` folder may need the rest of its installation.
fn any_program(program: PathBuf) -> Tool {
    let real = fs::canonicalize(&program).unwrap_or_else(|_| program.clone());
    let prefix = real.parent().filter(|folder| folder.ends_with("bin")).and_then(Path::parent);
    let mut readable: Vec<PathBuf> = prefix.into_iter().flat_map(installation).collect();
    if real.ends_with("java") {
        readable.extend(prefix.map(PathBuf::from));
    }
    readable.push(real);
    Tool { program, readable, variables: Vec::new() }
}

fn compiler(command: &Path) -> Option<Tool> {
    let real = fs::canonicalize(command).ok()?;
    // ccache stands in for a compiler by its name, and would keep a cache in the user's home.
    let variables = vec![("CCACHE_DISABLE", "1".into())];
    let readable = installation(real.parent()?.parent()?).collect();
    Some(Tool { program: command.into(), readable, variables })
}

async fn node(command: &Path) -> Option<Tool> {
    let program = PathBuf::from(output_of(command, &["-p", "process.execPath"]).await?.0.trim());
    let readable = installation(program.parent()?.parent()?).chain([program.clone()]).collect();
    Some(Tool { program, readable, variables: Vec::new() })
}
