//! The flags by which a subcommand finds the server's data folder.

use std::path::PathBuf;

use anyhow::{Context, Result};

#[derive(clap::Args)]
pub struct DataFolder {
    /// The server's data folder [default: the one that serve would use]
    #[arg(long, value_name = "DIR", value_hint = clap::ValueHint::DirPath)]
    data: Option<String>,
    /// The server's config file, if that names the folder
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
}

impl DataFolder {
    pub fn find(self) -> Result<PathBuf> {
        let config = super::serve::Arguments::for_data(self.config, self.data).into_config()?;
        config.data.context("data is off, so no results are stored")
    }
}
