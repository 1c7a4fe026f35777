//! What `check`, `grade` and `bot` share in taking students' files as they were handed in.

use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::{
    files::{Encoding, EncodingHint},
    marking::{
        Builder,
        download::{Class, Submission},
        run::{Tools, confine},
    },
    text,
};

pub const SHARED_FOLDER: &str = "with a program after --, all submissions run in this folder and with your rights, so \
    one can change another's mark. Without it, each gets a confined copy of its own.";
const LEFT_OUT_SHOWN: usize = 10;

#[derive(clap::Args, Clone)]
pub struct Building {
    /// The interpreter for Python files [default: the one on the path]
    #[arg(long, value_name = "PATH", conflicts_with = "program")]
    python: Option<PathBuf>,
    /// Do not confine programs to their own folders
    #[arg(long)]
    no_sandbox: bool,
    /// The encoding of the names in a zip, if they are not Unicode, such as cp852 [default: a guess]
    #[arg(long, value_name = "NAME")]
    encoding: Option<Encoding>,
}

impl Building {
    pub async fn builder(&self, submissions: &Path) -> Result<Builder> {
        let tools = Tools::new(self.python.as_deref(), submissions).await?;
        if !self.no_sandbox
            && let Some(shortcoming) = confine::shortcoming()
        {
            super::complain(shortcoming);
        }
        Ok(Builder { tools, is_confined: !self.no_sandbox })
    }

    pub fn read_class(&self, path: &Path) -> Result<Vec<Submission>> {
        let hint = EncodingHint { chosen: self.encoding, locale: None };
        let Class { submissions, left_out, encoding_note, .. } = Class::read(path, &hint)?;
        if let Some(note) = encoding_note {
            super::complain(&format!("{}: {note}", path.display()));
        }
        if !left_out.is_empty() {
            let names: Vec<String> =
                left_out.iter().take(LEFT_OUT_SHOWN).map(|name| text::shorten(name)).collect();
            let more = if left_out.len() > LEFT_OUT_SHOWN { ", and more" } else { "" };
            super::complain(&format!("left out, as no student's program: {}{more}", names.join(", ")));
        }
        Ok(submissions)
    }
}
