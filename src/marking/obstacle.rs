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

/// Its text names only the cause, so that a class can be grouped by it.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Obstacle {
    /// With the names of the files that there are.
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
    /// With the interpreter that lacks it.
    #[error("this Python has no {}", package(.module).map_or(.module.as_str(), |package| package.2))]
    NoPythonModule { module: String, python: String },
    #[error("this Node.js has no {0}")]
    NoNodeModule(String),
    #[error("it cannot be started")]
    CannotStart(String),
    #[error("it was still running after {0} s")]
    TooSlow(u64),
}

fn package(module: &str) -> Option<(&str, &str, &str)> {
    PACKAGES.into_iter().find(|package| package.0 == module)
}

impl Obstacle {
    /// From the report of a crash, if that was for want of a module.
    pub fn of_crash(crash: &str, python: &str) -> Option<Self> {
        let named = |words: &str| Some(crash.split_once(words)?.1.split(['\'', '.']).next()?.to_owned());
        if let Some(module) = named("No module named '") {
            return Some(Self::NoPythonModule { module, python: python.into() });
        }
        let module = named("Cannot find module '").or_else(|| named("Cannot find package '"))?;
        if module.is_empty() || module.starts_with('/') { None } else { Some(Self::NoNodeModule(module)) }
    }

    /// What to do about it. It is the same for everyone who has this cause.
    pub fn remedy(&self) -> String {
        match self {
            Self::NoProgram(_) => "Ask for a file in Python, Java, C, C++ or JavaScript.".into(),
            Self::CannotUnpack(_) => "Unpack it by hand, and mark the program in it.".into(),
            Self::DoesNotCompile(_) => "Mend the error and mark it again, or mark it by reading.".into(),
            Self::Python2 => "Convert it to Python 3 and mark it again, or mark it by reading.".into(),
            Self::NoLanguage(Language::Python) => "Install it, or name it with --python PATH.".into(),
            Self::NoLanguage(_) => "Install it, and mark again.".into(),
            Self::NoPythonModule { module, python } => match package(module) {
                Some((_, name, _)) if python.contains(' ') => {
                    format!("Install it with: \"{python}\" -m pip install {name}")
                }
                Some((_, name, _)) => format!("Install it with: {python} -m pip install {name}"),
                None => "Put that module beside the program and mark it again, or mark it by reading.".into(),
            },
            Self::NoNodeModule(_) => "Mark it by reading.".into(),
            Self::CannotStart(_) | Self::TooSlow(_) => "Run it by hand to see why.".into(),
        }
    }

    /// The cause, what is particular to this submission, and the remedy.
    pub fn feedback(&self) -> String {
        let detail = match self {
            Self::NoProgram(files) if !files.is_empty() => format!("It has only {}.\n", files.join(", ")),
            Self::CannotUnpack(detail) | Self::DoesNotCompile(detail) | Self::CannotStart(detail) => {
                format!("{detail}\n")
            }
            Self::NoProgram(_)
            | Self::Python2
            | Self::TooSlow(_)
            | Self::NoLanguage(_)
            | Self::NoPythonModule { .. }
            | Self::NoNodeModule(_) => String::new(),
        };
        format!("Not marked: {self}.\n{detail}{}", self.remedy())
    }
}
