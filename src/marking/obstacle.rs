//! What keeps a submission from being marked at all.

use super::Language;

/// Modules that a lab may rightly use, by the names that `pip` and people know. Any other name may be a typo or the
/// course's own file, and installing a stranger's package of that name would be dangerous.
const PACKAGES: [(&str, &str, &str); 6] = [
    ("numpy", "numpy", "NumPy"),
    ("scipy", "scipy", "SciPy"),
    ("pandas", "pandas", "pandas"),
    ("matplotlib", "matplotlib", "Matplotlib"),
    ("colorama", "colorama", "colorama"),
    ("termcolor", "termcolor", "termcolor"),
];

/// The subcommand that confines a program starts its report with this if the program never ran.
pub const NEVER_STARTED: &str = "the program was never started";
/// A crash with one of these in its report was caused by confinement or by this computer, and not by the student.
const REFUSALS: [&str; 9] = [
    "Permission denied",
    "PermissionError",
    "AccessDeniedException",
    "EACCES",
    "Operation not permitted",
    "Function not implemented",
    "ENOSYS",
    "No space left on device",
    "Too many open files in system",
];
const CONVERT_PYTHON_2: &str = "To convert it, run 2to3 -w FILE. With Python 3.13 or later, install fissix with pip, \
    and run python -m fissix -w FILE.";

/// A reason why a submission cannot be marked. Its text names only the cause, so that a class can be grouped by it.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Obstacle {
    /// The submission has only the files with these names.
    #[error("there is no program in it")]
    NoProgram(Vec<String>),
    #[error("it cannot be unpacked")]
    CannotUnpack(String),
    #[error("it does not compile")]
    DoesNotCompile(String),
    #[error("it is Python 2")]
    Python2,
    #[error("this computer has no {}", .0.tool())]
    NoLanguage(Language),
    /// The interpreter `python` lacks a module that the program imports.
    #[error("{}", missing_module(.module))]
    NoPythonModule { module: String, python: String },
    #[error("it imports {0}, which is neither among its files nor installed")]
    NoNodeModule(String),
    #[error("it cannot be started")]
    CannotStart(String),
    #[error("it was still running after {0} s")]
    TooSlow(u64),
    /// Confinement or this computer refused the program something. The text is the crash report.
    #[error("it needs something that is refused during marking")]
    Refused(String),
    #[error("this computer lets no program run from its temporary folder")]
    NoExec,
    #[error("it has no file {0}")]
    NoSuchFile(String),
    #[error("it never connected to the hall")]
    NeverConnected(String),
    /// The command after `--` failed for everyone. The text is the crash report, which is for the teacher alone.
    #[error("the command failed in the same way for everyone")]
    BadCommand(String),
    #[error("it has several attempts, and their dates cannot be read")]
    UndatedAttempts,
}

fn package(module: &str) -> Option<(&str, &str, &str)> {
    PACKAGES.into_iter().find(|package| package.0 == module)
}

/// Describes a failed import. The computer is blamed only for a well-known package, since other names may be typos.
fn missing_module(module: &str) -> String {
    match package(module) {
        Some((.., title)) => format!("this Python has no {title}"),
        None => format!("it imports {module}, which is neither among its files nor installed"),
    }
}

impl Obstacle {
    /// Returns the obstacle that a crash report shows, if the crash was no fault of the student's.
    pub fn of_crash(crash: &str, python: &str) -> Option<Self> {
        if crash.contains(NEVER_STARTED) {
            return Some(Self::CannotStart(crash.into()));
        }
        if REFUSALS.iter().any(|refusal| crash.contains(refusal)) {
            return Some(Self::Refused(crash.into()));
        }
        let named = |words: &str| Some(crash.split_once(words)?.1.split(['\'', '.']).next()?.to_owned());
        if let Some(module) = named("No module named '") {
            return Some(Self::NoPythonModule { module, python: python.into() });
        }
        let module = named("Cannot find module '").or_else(|| named("Cannot find package '"))?;
        if module.is_empty() || module.starts_with('/') { None } else { Some(Self::NoNodeModule(module)) }
    }

    /// Tells the teacher what to do. It is the same for everyone who has this cause.
    pub fn remedy(&self) -> String {
        match self {
            Self::NoProgram(_) => "Ask for a file in Python, Java, C, C++ or JavaScript.".into(),
            Self::CannotUnpack(_) => "Unpack it by hand, and mark the program in it.".into(),
            Self::DoesNotCompile(_) => "Mend the error and mark it again, or mark it by reading.".into(),
            Self::Python2 => {
                "Convert it with 2to3 or fissix and mark it again, or mark it by reading.".into()
            }
            Self::NoLanguage(Language::Python) => "Install it, or name it with --python PATH.".into(),
            Self::NoLanguage(_) => "Install it, and mark again.".into(),
            Self::NoPythonModule { module, python } => match package(module) {
                Some((_, name, _)) if python.contains(' ') => {
                    format!("Install it with: \"{python}\" -m pip install {name}")
                }
                Some((_, name, _)) => format!("Install it with: {python} -m pip install {name}"),
                None => "Mend the name if it is mistyped, or put that module beside the program, and mark it again."
                    .into(),
            },
            Self::NoNodeModule(_) => "Mark it by reading.".into(),
            Self::CannotStart(_) | Self::TooSlow(_) => "Run it by hand to see why.".into(),
            Self::Refused(_) => {
                "A confined program has no network, no shared memory for multiprocessing, and no \
                files but its own. Read it, and if it is harmless, mark it alone with --no-sandbox."
                    .into()
            }
            Self::NoExec => "Set TMPDIR to a folder that is not mounted noexec, and mark again.".into(),
            Self::NoSuchFile(_) => "Rename the student's file, and mark it again.".into(),
            Self::NeverConnected(_) => "If it reads boards and prints moves, add --stdio.".into(),
            Self::BadCommand(crash) => format!("Look at the command: {crash}"),
            Self::UndatedAttempts => {
                "Delete all but the newest attempt from the download, and mark again.".into()
            }
        }
    }

    /// Tells the student the cause, with what is particular to their submission.
    pub fn feedback(&self) -> String {
        let detail = match self {
            Self::NoProgram(files) if !files.is_empty() => format!("It has only {}.", files.join(", ")),
            Self::CannotUnpack(detail)
            | Self::DoesNotCompile(detail)
            | Self::CannotStart(detail)
            | Self::Refused(detail)
            | Self::NeverConnected(detail) => detail.clone(),
            Self::Python2 => CONVERT_PYTHON_2.into(),
            Self::NoProgram(_)
            | Self::TooSlow(_)
            | Self::NoLanguage(_)
            | Self::NoPythonModule { .. }
            | Self::NoNodeModule(_)
            | Self::NoExec
            | Self::NoSuchFile(_)
            | Self::BadCommand(_)
            | Self::UndatedAttempts => String::new(),
        };
        format!("Not marked: {self}.\n{detail}").trim_end().into()
    }
}
