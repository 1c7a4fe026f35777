//! What `check`, `grade` and `bot` share in taking students' files as they were handed in.

use std::{
    ffi::OsString,
    path::{Path, PathBuf},
};

use anyhow::{Result, bail};

use crate::{
    files::{Encoding, EncodingHint},
    marking::{
        Builder,
        download::{Class, Programs, Submission},
        run::{ClassCommand, Tools, confine},
    },
    text,
};

const LEFT_OUT_SHOWN: usize = 10;

#[derive(clap::Args, Clone)]
pub struct BuildOptions {
    /// The interpreter for Python files [default: the one on the path]
    #[arg(long, value_name = "PATH", conflicts_with = "program")]
    python: Option<PathBuf>,
    /// Do not confine programs, so that they can use your files and the network
    #[arg(long)]
    pub no_sandbox: bool,
    /// The encoding of the names in a zip, if they are not Unicode, such as cp852 [default: a guess]
    #[arg(long, value_name = "NAME")]
    encoding: Option<Encoding>,
}

impl BuildOptions {
    /// One submission that the user names is confined where that can be done, and otherwise runs as it would by hand.
    pub async fn builder_for_one(&self, submission: &Path) -> Result<Builder> {
        let tools = Tools::new(self.python.as_deref(), submission).await?;
        Ok(Builder { tools, is_confined: !self.no_sandbox && confine::check().is_ok(), command: None })
    }

    /// Reads a class, whose programs run confined or not at all. `command` has the words after `--`.
    pub async fn class(&self, path: &Path, command: &[OsString]) -> Result<(Vec<Submission>, Builder)> {
        if !self.no_sandbox
            && let Err(reason) = confine::check()
        {
            bail!(
                "the students' programs cannot be confined here ({reason:#}), so nothing was run. Use a Linux machine, or WSL 2 \
                 on Windows. With --no-sandbox they run anyway, and can then read and change your files and each other's."
            );
        }
        let programs = if command.is_empty() { Programs::InKnownLanguages } else { Programs::InAnyLanguage };
        let class = self.read_class(path, programs)?;
        let tools = Tools::new(self.python.as_deref(), path).await?;
        let command = if command.is_empty() { None } else { Some(ClassCommand::new(command, &tools).await?) };
        Ok((class, Builder { tools, is_confined: !self.no_sandbox, command }))
    }

    fn read_class(&self, path: &Path, programs: Programs) -> Result<Vec<Submission>> {
        let hint = EncodingHint { chosen: self.encoding, locale: None };
        let Class { submissions, left_out, encoding_note, .. } = Class::read(path, &hint, programs)?;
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
