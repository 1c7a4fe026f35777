//! The words after `--`, as a way to run each submission of a class in its scratch copy.

use std::{
    ffi::OsString,
    fs,
    path::{Path, PathBuf},
    sync::Arc,
};

use anyhow::{Result, bail};

use super::{Program, Scratch, Tools, program::Workspace, tools::Tool};
use crate::{marking::Obstacle, text};

const PLACEHOLDER: &str = "{}";

pub struct ClassCommand {
    words: Vec<OsString>,
    tool: Arc<Tool>,
}

impl ClassCommand {
    /// Fails if the command cannot be started, since every mark would then be lost to a typo.
    pub async fn new(words: &[OsString], tools: &Tools) -> Result<Self> {
        if !words.iter().any(has_placeholder) {
            bail!(
                "with --each, put {{}} where each submission's path goes, as in: -- python3 {{}}. In PowerShell, write '{{}}'."
            );
        }
        let mut words = words.to_vec();
        let mut named = Vec::new();
        for place in 1..words.len() {
            let follows_a_flag = words[place - 1].to_string_lossy().starts_with('-');
            if let Some(word) = words[place].to_str() {
                words[place] = with_whole_paths(word, follows_a_flag, tools, &mut named).into();
            }
        }
        let launcher = Some(Path::new(&words[0])).filter(|_| !has_placeholder(&words[0]));
        let tool = tools.for_command(launcher, named).await?;
        if launcher.is_some() {
            words[0] = tool.program.clone().into();
        }
        Ok(Self { words, tool: Arc::new(tool) })
    }

    /// Returns whether `{}` must stand for a folder, as in `{}/bot.rb`.
    pub fn needs_a_folder(&self) -> bool {
        self.words.iter().any(|word| path_below_placeholder(word).is_some())
    }

    /// Gives the command for one `target` in a scratch copy. The error is an [`Obstacle`] if the student's file is
    /// missing.
    pub fn on(&self, target: &Path, scratch: Arc<Scratch>) -> Result<Program> {
        for below in self.words.iter().filter_map(path_below_placeholder) {
            if !target.join(&below).exists() {
                return Err(Obstacle::NoSuchFile(text::printable(&below.to_string_lossy(), 100)).into());
            }
        }
        let fill = |word: &OsString| match word.to_str() {
            Some(text) => {
                text.split(PLACEHOLDER).map(OsString::from).collect::<Vec<_>>().join(target.as_os_str())
            }
            None => word.clone(),
        };
        let name = PathBuf::from(fill(&self.words[0]));
        if has_placeholder(&self.words[0]) {
            scratch.make_executable(&name)?;
        }
        let workspace =
            Workspace { folder: scratch.files(), scratch, tool: self.tool.clone(), is_built: false };
        Ok(workspace.program(&name).with(self.words[1..].iter().map(fill)))
    }
}

fn has_placeholder(word: &OsString) -> bool {
    word.to_string_lossy().contains(PLACEHOLDER)
}

/// Gives `bot.rb` for `{}/bot.rb`.
fn path_below_placeholder(word: &OsString) -> Option<PathBuf> {
    let below = word.to_str()?.strip_prefix(PLACEHOLDER)?.strip_prefix(std::path::is_separator)?;
    Some(below.split([':', ';']).next()?.into())
}

/// The command runs in another folder, so each of the teacher's files that a word names gets its whole path, and is
/// added to `named`. A word may have several, as `--path=a.jar:b.jar` does.
fn with_whole_paths(word: &str, follows_a_flag: bool, tools: &Tools, named: &mut Vec<PathBuf>) -> String {
    let is_a_separator = |c: char| c == '=' || c == if cfg!(windows) { ';' } else { ':' };
    let pieces: Vec<&str> =
        if Path::new(word).exists() { vec![word] } else { word.split_inclusive(is_a_separator).collect() };
    let mut whole = String::new();
    for piece in pieces {
        let name = piece.trim_end_matches(is_a_separator);
        // A bare word such as the `run` of `go run` is no path, even if a folder has that name.
        let may_be_a_folder = follows_a_flag || name != word || name.contains(std::path::is_separator);
        let is_named =
            fs::metadata(name).is_ok_and(|found| found.is_file() || (found.is_dir() && may_be_a_folder));
        match std::path::absolute(name) {
            Ok(path) if is_named && tools.is_harmless(&path) => {
                whole += &path.to_string_lossy();
                whole += &piece[name.len()..];
                named.push(path);
            }
            Ok(_) | Err(_) => whole += piece,
        }
    }
    whole
}
