//! The server's settings. A file, a variable and a flag all go through [`Config::set`].

mod file;
mod public_url;
#[cfg(test)]
mod tests;

use std::{
    fmt,
    net::{IpAddr, Ipv4Addr, SocketAddr},
    ops::RangeInclusive,
    path::{Path, PathBuf},
    time::Duration,
};

use crate::{
    puzzle::Seed,
    session::{Switch, Switches},
    text,
};

pub(crate) use public_url::PublicUrl;

pub(crate) const DEFAULT_PORT: u16 = 2323;
pub(crate) const DEFAULT_WEB_PORT: u16 = 2324;
pub(crate) const DEFAULT_SSH_PORT: u16 = 2322;
const MAX_KEY_CHARS: usize = 200;

/// Every setting's key. `lan` comes last, so that it opens the addresses that the same source gave.
const KEYS: [&str; 20] = [
    "listen",
    "web",
    "ssh",
    "ssh_host_key",
    "public_url",
    "data",
    "teacher_key",
    "bots",
    "max_connections",
    "max_per_address",
    "max_stored_games",
    "resume_seconds",
    "switches.play",
    "switches.chat",
    "switches.hints",
    "switches.names",
    "switches.bots",
    "switches.races",
    "switches.door",
    "lan",
];

/// A setting that was not accepted. The message names where it came from.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct ConfigError(String);

/// An address to listen on, and whether `lan` has opened it to the network. Setting the address again, as a flag does
/// after a file, undoes that.
#[derive(Debug, Clone, Copy, PartialEq)]
struct Port {
    address: SocketAddr,
    opened: bool,
}

impl Port {
    fn local(port: u16) -> Self {
        Self { address: (Ipv4Addr::LOCALHOST, port).into(), opened: false }
    }

    fn address(self) -> SocketAddr {
        if self.opened && self.address.ip().is_loopback() {
            return (Ipv4Addr::UNSPECIFIED, self.address.port()).into();
        }
        self.address
    }
}

/// The settings of a [`Server`](crate::Server). The keys are those of the config file.
#[derive(Clone, PartialEq)]
pub struct Config {
    listen: Port,
    web: Option<Port>,
    ssh: Option<Port>,
    /// Without this, the key is in the platform's data folder, whatever `data` is.
    pub(crate) ssh_host_key: Option<PathBuf>,
    pub(crate) public_url: Option<PublicUrl>,
    /// The data folder, or `None` to keep results in memory.
    pub(crate) data: Option<PathBuf>,
    pub(crate) teacher_key: Option<String>,
    pub(crate) bots: usize,
    pub(crate) max_connections: usize,
    /// The most connections from one address, or 0 for no limit.
    pub(crate) max_per_address: usize,
    pub(crate) max_stored_games: usize,
    pub(crate) resume: Duration,
    pub(crate) switches: Switches,
    /// Whether to start a new lesson even if the last one could go on. This field and the next two have no key.
    pub(crate) fresh: bool,
    /// Whether this is a grader's private hall.
    pub(crate) is_grading: bool,
    /// A fixed seed for the hall's dice, so that grading can be repeated.
    pub(crate) seed: Option<Seed>,
}

impl Default for Config {
    fn default() -> Self {
        Self {
            listen: Port::local(DEFAULT_PORT),
            web: Some(Port::local(DEFAULT_WEB_PORT)),
            ssh: Some(Port::local(DEFAULT_SSH_PORT)),
            ssh_host_key: None,
            public_url: None,
            data: Some(platform_data_folder()),
            teacher_key: None,
            bots: 0,
            max_connections: 16_000,
            max_per_address: 0,
            max_stored_games: 100_000,
            resume: Duration::from_secs(600),
            switches: Switches::default(),
            fresh: false,
            is_grading: false,
            seed: None,
        }
    }
}

fn platform_data_folder() -> PathBuf {
    match directories::ProjectDirs::from("", "", "puzzlehall") {
        Some(folders) => folders.data_local_dir().to_owned(),
        None => "puzzlehall-data".into(),
    }
}

/// Leaves out the teacher key.
impl fmt::Debug for Config {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Config")
            .field("listen", &self.listen())
            .field("web", &self.web())
            .field("ssh", &self.ssh())
            .field("data", &self.data)
            .finish_non_exhaustive()
    }
}

impl Config {
    /// Returns the defaults, changed by a TOML file.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, ConfigError> {
        file::load(path.as_ref())
    }

    /// Changes one setting, such as `listen` or `switches.chat`, from its text.
    pub fn set(&mut self, key: &str, value: &str) -> Result<(), ConfigError> {
        self.apply(key, value).map_err(|problem| ConfigError(format!("{key}: {problem}")))
    }

    pub(crate) fn listen(&self) -> SocketAddr {
        self.listen.address()
    }

    pub(crate) fn web(&self) -> Option<SocketAddr> {
        self.web.map(Port::address)
    }

    pub(crate) fn ssh(&self) -> Option<SocketAddr> {
        self.ssh.map(Port::address)
    }

    pub(crate) fn ssh_host_key_file(&self) -> PathBuf {
        self.ssh_host_key.clone().unwrap_or_else(|| platform_data_folder().join("ssh-host-key"))
    }

    /// Applies each `PUZZLEHALL_…` variable that `variable` has a value for.
    pub(crate) fn apply_variables(
        &mut self,
        variable: impl Fn(&str) -> Option<String>,
    ) -> Result<(), ConfigError> {
        for key in KEYS {
            let name = format!("PUZZLEHALL_{}", key.replace('.', "_").to_uppercase());
            if let Some(value) = variable(&name)
                && !value.trim().is_empty()
            {
                self.apply(key, &value).map_err(|problem| ConfigError(format!("{name}: {problem}")))?;
            }
        }
        Ok(())
    }

    fn apply(&mut self, key: &str, value: &str) -> Result<(), String> {
        let value = value.trim();
        let is_off = text::on_off(value) == Some(false) && value != "0";
        let flag = || {
            text::on_off(value).ok_or_else(|| format!("expected true or false, not {}", text::quote(value)))
        };
        let key = canonical_key(key);
        match key.as_str() {
            "listen" => self.listen = address(value, DEFAULT_PORT)?,
            "web" if is_off => self.web = None,
            "web" => self.web = Some(address(value, DEFAULT_WEB_PORT)?),
            "ssh" if is_off => self.ssh = None,
            "ssh" => self.ssh = Some(address(value, DEFAULT_SSH_PORT)?),
            "ssh_host_key" if is_off => return Err("this is a file; to have no SSH, set ssh to off".into()),
            "ssh_host_key" => self.ssh_host_key = Some(path(value, "a file")?),
            "public_url" if is_off || value.is_empty() => self.public_url = None,
            "public_url" => self.public_url = Some(value.parse()?),
            "lan" => {
                let opened = flag()?;
                self.listen.opened = opened;
                for port in self.web.iter_mut().chain(&mut self.ssh) {
                    port.opened = opened;
                }
            }
            "data" if is_off => self.data = None,
            "data" => self.data = Some(path(value, "a folder, or off")?),
            "teacher_key" => match text::clean(value) {
                key if (1..=MAX_KEY_CHARS).contains(&key.chars().count()) => self.teacher_key = Some(key),
                _ => return Err(format!("a key has 1 to {MAX_KEY_CHARS} characters")),
            },
            "bots" if is_off => {
                return Err("this is how many house bots play; the switch is bots under [switches]".into());
            }
            "bots" => self.bots = number(value, 0..=1000)?,
            "max_connections" => self.max_connections = number(value, 1..=1_000_000)?,
            "max_per_address" => self.max_per_address = number(value, 0..=1_000_000)?,
            "max_stored_games" => self.max_stored_games = number(value, 10..=10_000_000)?,
            "resume_seconds" => self.resume = Duration::from_secs(number(value, 0..=86_400)? as u64),
            // A switch is understood outside its table too.
            _ => match Switch::named(key.strip_prefix("switches.").unwrap_or(&key)) {
                Some(switch) => self.switches.set(switch, flag()?),
                None if KEYS.iter().any(|known| key.strip_prefix("switches.") == Some(known)) => {
                    return Err("this is no switch; move it above [switches]".into());
                }
                None => return Err(format!("unknown setting.{}", text::suggestion(&key, KEYS))),
            },
        }
        Ok(())
    }
}

fn canonical_key(key: &str) -> String {
    text::fold(key).replace(['-', ' '], "_")
}

/// Parses `HOST:PORT`, or a host or a port alone.
fn address(value: &str, default_port: u16) -> Result<Port, String> {
    let value = text::fold(value).replace(' ', "").replace("localhost", "127.0.0.1");
    let port_alone = || value.trim_start_matches(':').parse().ok().map(Port::local);
    let host_alone = || value.parse::<IpAddr>().ok().map(|host| (host, default_port).into());
    let whole = value.parse().ok().or_else(host_alone).map(|address| Port { address, opened: false });
    whole.or_else(port_alone).ok_or_else(|| {
        format!("expected an address such as 127.0.0.1:{default_port}, not {}", text::quote(&value))
    })
}

fn path(value: &str, expected: &str) -> Result<PathBuf, String> {
    match (value.strip_prefix("~/"), std::env::home_dir()) {
        _ if value.is_empty() => Err(format!("expected {expected}")),
        (Some(inside), Some(home)) => Ok(home.join(inside)),
        _ => Ok(value.into()),
    }
}

fn number(value: &str, range: RangeInclusive<usize>) -> Result<usize, String> {
    let parsed = value.replace('_', "").parse().ok().filter(|number| range.contains(number));
    parsed.ok_or_else(|| {
        format!(
            "expected a whole number from {} to {}, not {}",
            range.start(),
            range.end(),
            text::quote(value)
        )
    })
}
