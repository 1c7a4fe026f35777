//! The languages that run without being told how.

use std::path::Path;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, strum::EnumCount)]
pub enum Language {
    Python,
    Java,
    C,
    Cpp,
    JavaScript,
}

/// Files with these endings are reports, pictures, notes or data.
const DOCUMENTS: &str = "txt md csv tsv xls xlsx ods html htm json yml log pdf doc docx odt rtf pages ppt pptx \
    png jpg jpeg gif heic svg mp4 mov ipynb rar 7z tar gz tgz";

impl Language {
    /// Says whether a file may be a program in some language, which a command after `--` could run.
    pub fn may_be_any(path: &Path) -> bool {
        let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        !DOCUMENTS.split_whitespace().any(|document| document == extension)
    }

    pub fn of(path: &Path) -> Option<Self> {
        match path.extension()?.to_str()?.to_lowercase().as_str() {
            "py" | "pyw" => Some(Self::Python),
            "java" => Some(Self::Java),
            "c" => Some(Self::C),
            "cpp" | "cc" | "cxx" | "c++" => Some(Self::Cpp),
            "js" | "mjs" | "cjs" => Some(Self::JavaScript),
            _ => None,
        }
    }

    /// Names what a teacher has to install for the language.
    pub fn tool(self) -> &'static str {
        match self {
            Self::Python => "Python 3.8 or later",
            Self::Java => "Java compiler (JDK)",
            Self::C => "C compiler",
            Self::Cpp => "C++ compiler",
            Self::JavaScript => "Node.js",
        }
    }

    /// Returns the names that the interpreter or compiler goes by, the likeliest first.
    pub(super) fn commands(self) -> &'static [&'static str] {
        match self {
            // On Windows, `python3` is often only a stub that opens the Store, and a virtual environment has none.
            Self::Python if cfg!(windows) => &["python", "py", "python3"],
            Self::Python => &["python3", "python", "py"],
            Self::Java => &["javac"],
            Self::C => &["cc", "gcc", "clang"],
            Self::Cpp => &["c++", "g++", "clang++"],
            Self::JavaScript => &["node", "nodejs"],
        }
    }
}
