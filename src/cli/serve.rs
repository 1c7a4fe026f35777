//! `puzzlehall serve`.

use std::{
    io::{self, IsTerminal},
    net::{IpAddr, Ipv4Addr, SocketAddr},
    path::PathBuf,
    process::ExitCode,
};

use anyhow::{Result, anyhow};
use tracing_appender::non_blocking::{NonBlockingBuilder, WorkerGuard};
use tracing_subscriber::{
    filter::{LevelFilter, Targets},
    prelude::*,
};

use crate::{
    server::config::Config,
    service::{Restored, Server},
    text::{self, Page},
    web::reachable_at,
};

#[derive(clap::Args, Default)]
pub struct Arguments {
    /// Where telnet and netcat connect [default: 127.0.0.1:2323]
    #[arg(long, value_name = "ADDR")]
    listen: Option<String>,
    /// Open the ports to the network, and print the addresses to give the class
    #[arg(long)]
    lan: bool,
    /// Where the web page is served [default: 127.0.0.1:2324]
    #[arg(long, value_name = "ADDR|off")]
    web: Option<String>,
    /// The address on which the hall listens for SSH [default: 127.0.0.1:2322]
    #[arg(long, value_name = "ADDR|off")]
    ssh: Option<String>,
    /// The address by which browsers reach the page through a proxy, such as https://cs.example.edu/hall/
    #[arg(long, value_name = "URL")]
    #[allow(rustdoc::bare_urls, reason = "this is the text of --help")]
    public_url: Option<String>,
    /// A TOML file of settings. Flags beat PUZZLEHALL_* variables, which beat the file
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// The folder for results and the teacher key [default: the platform's data folder]
    #[arg(long, value_name = "DIR", value_hint = clap::ValueHint::DirPath)]
    data: Option<String>,
    /// Use this teacher key instead of the one in the data folder
    #[arg(long, value_name = "KEY")]
    teacher_key: Option<String>,
    /// Keep this many house bots playing
    #[arg(long, value_name = "N")]
    bots: Option<String>,
    /// The most connections at once [default: 16000]
    #[arg(long, value_name = "N")]
    max_connections: Option<String>,
    /// Start a new lesson, even if the last one was running within the hour
    #[arg(long)]
    fresh: bool,
    /// Open the teacher's desk in the browser, signed in
    #[arg(long)]
    open: bool,
}

impl Arguments {
    /// Returns just the arguments that are needed to find the data folder that a server would use.
    pub fn for_data(config: Option<PathBuf>, data: Option<String>) -> Self {
        Self { config, data, ..Self::default() }
    }

    pub fn into_config(self) -> Result<Config> {
        let file = self.config.or_else(|| {
            std::env::var_os("PUZZLEHALL_CONFIG").filter(|path| !path.is_empty()).map(PathBuf::from)
        });
        let mut config = match file {
            Some(path) => Config::load(path)?,
            None => Config::default(),
        };
        config.apply_variables(|name| std::env::var(name).ok())?;
        let flags = [
            ("listen", self.listen),
            ("web", self.web),
            ("ssh", self.ssh),
            ("public-url", self.public_url),
            ("data", self.data),
            ("teacher-key", self.teacher_key),
            ("bots", self.bots),
            ("max-connections", self.max_connections),
        ];
        for (flag, value) in flags {
            if let Some(value) = value {
                config.set(flag, &value).map_err(|error| anyhow!("--{error}"))?;
            }
        }
        if self.lan {
            config.set("lan", "on")?;
        }
        config.fresh = self.fresh;
        Ok(config)
    }
}

pub async fn run(arguments: Arguments) -> Result<ExitCode> {
    let opens_desk = arguments.open;
    let config = arguments.into_config()?;
    let _logging = start_logging();
    super::signals::survive_file_size_limit()?;
    // Starting may wait for a lock, and until it is done a signal can simply end the process.
    let server = Server::start(config.clone()).await?;
    let interrupted = super::interrupted()?;
    // A closed standard output is no reason to stop serving.
    _ = super::print(&startup_banner(&server, &config));
    if opens_desk {
        open_desk(&server);
    }
    interrupted.await;
    tracing::info!("shutting down");
    if let Err(lost) = server.stop().await {
        super::complain(&lost.to_string());
        return Ok(ExitCode::FAILURE);
    }
    Ok(ExitCode::SUCCESS)
}

fn open_desk(server: &Server) {
    let Some(site) = &server.site else {
        return tracing::warn!("there is no web port, and so no desk to open");
    };
    let link = site.desk_link();
    // A browser that was not running may not return until it is closed. Its error has the link in it, so it is not
    // shown.
    std::thread::spawn(move || {
        if open::that(link).is_err() {
            tracing::warn!("no browser could be started, so open the desk yourself");
        }
    });
}

/// Logs go through their own thread and a bounded queue, so that a paused terminal cannot stop the hall.
fn start_logging() -> WorkerGuard {
    // `anstream` turns colours into console calls on old Windows, which would otherwise show the escape codes.
    let (writer, guard) =
        NonBlockingBuilder::default().buffered_lines_limit(4096).lossy(true).finish(anstream::stderr());
    let asked = std::env::var("RUST_LOG").ok().and_then(|levels| levels.parse().ok());
    let filter = asked.unwrap_or_else(|| Targets::new().with_default(LevelFilter::INFO));
    let lines = tracing_subscriber::fmt::layer().with_target(false).with_ansi(io::stderr().is_terminal());
    tracing_subscriber::registry().with(filter).with(lines.with_writer(writer)).init();
    guard
}

fn host_name(host: IpAddr) -> String {
    if host == Ipv4Addr::LOCALHOST { "localhost".into() } else { host.to_string() }
}

fn startup_banner(server: &Server, config: &Config) -> Page {
    let mut page = Page::default();
    let address = server.address();
    page.line(format!("listening on {address}"));
    let mut pages = Vec::new();
    if let Some(web) = server.web_address() {
        pages.extend(
            reachable_at(web).into_iter().map(|host| format!("http://{}", SocketAddr::new(host, web.port()))),
        );
    }
    if let Some(first) = pages.first() {
        page.line(format!("web on {first}"));
        if let Some(public_url) = &config.public_url {
            pages = vec![public_url.to_string()];
        }
    }
    if let Some(ssh) = server.ssh_address() {
        page.line(format!("ssh on {ssh}"));
    }
    if let Some(Restored { members, games }) = server.restored {
        let members = text::count(members as u64, "player");
        let games = text::count(games as u64, "game");
        page.line(format!("restored the lesson: {members} and {games}. For a new one, start with --fresh."));
    }
    page.blank();
    let hosts = reachable_at(address);
    let mut ways: Vec<[String; 2]> = Vec::new();
    for (index, host) in hosts.iter().enumerate() {
        let name = host_name(*host);
        ways.push([
            if index == 0 { "To play" } else { "or on another network" }.into(),
            format!("telnet {name} {}", address.port()),
        ]);
        ways.push([String::new(), format!("nc {name} {}", address.port())]);
    }
    if let Some(ssh) = &server.ssh {
        for host in reachable_at(ssh.address) {
            ways.push(["With SSH".into(), ssh.command(&host_name(host))]);
        }
    }
    for url in &pages {
        ways.push(["In a browser".into(), url.clone()]);
    }
    if let Some(url) = pages.first() {
        ways.push(["On the projector".into(), format!("{}/wall", url.trim_end_matches('/'))]);
    }
    page.table(&ways.into_iter().map(Vec::from).collect::<Vec<_>>());
    page.blank();
    match (address.ip().is_loopback(), &config.public_url) {
        (true, None) => page.line("Only this computer can connect. To let a class in, add --lan."),
        (true, Some(_)) => {
            page.line("Only this computer can use telnet. For the class, add --listen 0.0.0.0.")
        }
        (false, _) => {}
    }
    if let Some(ssh) = &server.ssh {
        page.line(format!("The SSH host key is {}", ssh.fingerprint));
    }
    match (&server.key_file, &config.teacher_key) {
        (Some(file), _) => page.line(format!("The teacher key is in {}", file.display())),
        (None, Some(_)) => page.line("The teacher key is the one that you set."),
        (None, None) => page.line("There is no teacher key. To have one, add --teacher-key."),
    }
    if let Some(fault) = server.shared.store.fault() {
        page.line(format!("RESULTS ARE NOT BEING SAVED: {fault}. They wait, and the server keeps trying."));
    }
    page.line("Ctrl-C stops the server.");
    if let (Some(site), Some(url)) = (&server.site, pages.first()) {
        page.blank();
        page.line(format!("The teacher's desk is at {}/desk", url.trim_end_matches('/')));
        // The sign-in link is a secret, and any output but a terminal may be a log.
        if io::stdout().is_terminal() {
            page.line("This link signs you in there. It works once, for two minutes, on this computer:");
            page.line(format!("  {}", site.desk_link()));
        }
    }
    page
}
