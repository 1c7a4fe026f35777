//! Puts the parts together: starts a server, and stops it.

use std::{io, net::SocketAddr, path::PathBuf, sync::Arc, time::Duration};

use rand::RngExt;
use russh::keys::PrivateKey;
use tokio::{net::TcpListener, sync::oneshot, time::timeout};

use crate::{
    bot::strategy::Strategy,
    game::RoomId,
    hall::{Directions, Hall, Settings, actions::house_bots, saving},
    puzzle::Dice,
    server::{
        self, Shared, Worker,
        config::{Config, DEFAULT_SSH_PORT, DEFAULT_WEB_PORT},
        listener,
        ssh::{self, SshPort, host_key},
    },
    store::{self, Lost, Store},
    web,
};

const GOODBYE_TIME: Duration = Duration::from_millis(800);
/// How long a stopping server waits for the store, which gives up sooner unless the disk does not answer at all.
const SAVE_TIME: Duration = store::LAST_TRIES.saturating_add(Duration::from_secs(3));
/// The file descriptors that the database, the listeners and the runtime need.
const OWN_FILES: usize = 30;
const FILES_FOR_A_PAGE_LOAD: usize = 2;

/// The reason why a server did not start, and what to try.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct StartError(String);

/// A running hall. Dropping it stops it too, but without waiting for results to reach the disk.
pub struct Server {
    pub(crate) shared: Arc<Shared>,
    address: SocketAddr,
    pub(crate) ssh: Option<SshPort>,
    pub(crate) site: Option<web::Site>,
    /// The file that holds the teacher key, unless the settings gave the key.
    pub(crate) key_file: Option<PathBuf>,
    pub(crate) restored: Option<Restored>,
}

/// The size of the lesson that a server carried on with.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Restored {
    pub members: usize,
    pub games: usize,
}

impl Server {
    /// Starts a server, and returns once it accepts connections. The caller must be inside a tokio runtime.
    pub async fn start(config: Config) -> Result<Self, StartError> {
        let (terminals, address) = bind(config.listen(), "--listen")?;
        let web = match config.web().map(|address| (address, bind(address, "--web"))) {
            Some((address, Err(error))) if address.port() == DEFAULT_WEB_PORT => {
                tracing::warn!("there will be no web page: {error}");
                None
            }
            other => other.map(|(_, bound)| bound).transpose()?,
        };
        let ssh = open_ssh(&config)?;
        let ssh_port = ssh.as_ref().map(|(_, port, _)| port.clone());
        let (store, saved) = Store::open(config.data.as_deref(), config.max_stored_games, config.fresh)
            .map_err(|error| StartError(error.to_string()))?;
        let worker =
            Worker::start().map_err(|error| StartError(format!("cannot start a thread: {error}")))?;

        let mut dice = Dice::new(config.seed.unwrap_or_else(|| rand::rng().random()));
        let from_folder =
            config.data.as_deref().filter(|_| config.teacher_key.is_none()).and_then(|folder| {
                let key = store::teacher_key(folder, &mut dice);
                key.inspect_err(|error| {
                    tracing::error!("nobody can be the teacher without --teacher-key: {error}")
                })
                .ok()
            });
        let (kept_key, key_file) = from_folder.unzip();
        let (max_connections, max_page_loads) = fit_file_limit(config.max_connections, web.is_some());
        let teacher_key = config.teacher_key.or(kept_key);
        let sign_ins =
            Arc::new(web::SignIns::load(config.data.as_deref(), teacher_key.as_deref().unwrap_or("")));
        let web = web.map(|(socket, web)| {
            (
                socket,
                web::Addresses {
                    terminals: address,
                    web,
                    ssh: ssh_port.clone(),
                    public_url: config.public_url,
                },
            )
        });
        let host_of = |bound: SocketAddr| web::reachable_at(bound).first().copied().unwrap_or(bound.ip());
        let reachable_ssh =
            ssh_port.as_ref().filter(|ssh| !ssh.address.ip().is_loopback() || address.ip().is_loopback());
        let directions = Arc::new(Directions {
            host_and_port: format!("{} {}", host_of(address), address.port()),
            ssh_command: reachable_ssh.map(|ssh| ssh.command(&host_of(ssh.address).to_string())),
            page_url: web.as_ref().map(|(_, addresses)| addresses.page_url()),
        });
        let settings = Settings {
            directions: directions.clone(),
            max_connections,
            hold: config.resume,
            teacher_key,
            switches: config.switches,
            is_grading: config.is_grading,
        };
        let lesson = saved.lesson.as_ref();
        let restored =
            lesson.map(|lesson| Restored { members: lesson.members.len(), games: lesson.games.len() });
        let hall = Hall::new(settings, saved, dice);
        let shared = Shared::new(hall, store, worker, config.max_per_address, directions.page_url.clone());

        shared.with_hall(|hall| {
            for strategy in Strategy::CLASSIC.into_iter().cycle().take(config.bots) {
                house_bots::add_resident(&mut hall.room(RoomId::MAIN), strategy);
            }
        });
        shared.tasks.spawn(shared.clone().tick());
        shared.tasks.spawn(server::drop_vanished(shared.clone()));
        shared.tasks.spawn(server::accept_terminals(shared.clone(), terminals));
        if let Some((socket, _, host_key)) = ssh {
            shared.tasks.spawn(ssh::accept(shared.clone(), socket, host_key));
        }
        let site = web.map(|(socket, addresses)| {
            let site = web::Site { shared: shared.clone(), addresses, sign_ins };
            shared.tasks.spawn(web::serve(site.clone(), socket, max_page_loads));
            site
        });
        Ok(Self { shared, address, ssh: ssh_port, site, key_file, restored })
    }

    /// Returns the address for telnet and netcat. If the settings asked for port 0, it has the port that was picked.
    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// Returns the address of the web page, or `None` if there is no page.
    pub fn web_address(&self) -> Option<SocketAddr> {
        self.site.as_ref().map(|site| site.addresses.web)
    }

    /// Returns the address for SSH, or `None` if that is off.
    pub fn ssh_address(&self) -> Option<SocketAddr> {
        self.ssh.as_ref().map(|ssh| ssh.address)
    }

    /// Says goodbye to everyone, and returns once every result is stored. If the disk fails for ten
    /// seconds, it logs how many are lost.
    pub async fn shutdown(self) {
        if let Err(lost) = self.stop().await {
            tracing::error!("{lost}");
        }
    }

    pub(crate) async fn stop(self) -> Result<(), Lost> {
        let saved = self.close();
        _ = timeout(GOODBYE_TIME, self.shared.tasks.wait()).await;
        match timeout(SAVE_TIME, saved).await {
            Ok(Ok(saved)) => saved,
            Ok(Err(_)) | Err(_) => Err(self.shared.store.give_up()),
        }
    }

    fn close(&self) -> oneshot::Receiver<Result<(), Lost>> {
        self.shared.stopping.cancel();
        self.shared.worker.stop();
        self.shared.tasks.close();
        self.shared.with_hall(|hall| {
            saving::close(hall);
            self.shared.store.close(saving::take_changes(hall))
        })
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        if !self.shared.stopping.is_cancelled() {
            drop(self.close());
        }
    }
}

/// Opens the SSH port. If that fails with the default settings, the hall goes on without it.
fn open_ssh(config: &Config) -> Result<Option<(TcpListener, SshPort, PrivateKey)>, StartError> {
    let Some(wanted) = config.ssh() else { return Ok(None) };
    let go_without = |error: StartError, is_default: bool| {
        if !is_default {
            return Err(error);
        }
        tracing::warn!("there will be no SSH: {error}");
        Ok(None)
    };
    let is_default_port = wanted.port() == DEFAULT_SSH_PORT;
    let (socket, address) = match bind(wanted, "--ssh") {
        Ok(bound) => bound,
        Err(error) => return go_without(error, is_default_port),
    };
    match host_key::load_or_make(&config.ssh_host_key_file()) {
        Ok(key) => Ok(Some((socket, SshPort { address, fingerprint: host_key::fingerprint(&key) }, key))),
        Err(problem) => go_without(
            StartError(format!("{problem}. The setting ssh_host_key names the file")),
            is_default_port && config.ssh_host_key.is_none(),
        ),
    }
}

fn bind(address: SocketAddr, flag: &str) -> Result<(TcpListener, SocketAddr), StartError> {
    listener::bind(address).and_then(|socket| socket.local_addr().map(|bound| (socket, bound))).map_err(
        |error| {
            let other = SocketAddr::new(
                address.ip(),
                address.port().max(DEFAULT_SSH_PORT).checked_add(10).unwrap_or(2333),
            );
            StartError(match error.kind() {
                io::ErrorKind::AddrInUse => format!(
                    "port {} is in use. Is Puzzlehall running already? Stop it, or try {flag} {other}",
                    address.port()
                ),
                io::ErrorKind::AddrNotAvailable => format!(
                    "{} is not an address of this computer. To open the hall to the network, try --lan",
                    address.ip()
                ),
                _ => format!("cannot listen on {address}: {error}. Try {flag} {other}"),
            })
        },
    )
}

/// Raises the limit on open files if it can, and returns how many connections and page loads fit in it.
fn fit_file_limit(wanted: usize, web: bool) -> (usize, usize) {
    let page_loads = if web { web::MAX_PAGE_LOADS } else { 0 };
    let needed = wanted + FILES_FOR_A_PAGE_LOAD * page_loads + OWN_FILES;
    // The margin is for connections that are being closed.
    let limit = rlimit::increase_nofile_limit(needed as u64 + 1024).map_or(needed, |limit| limit as usize);
    let page_loads = page_loads.min(limit / 8 / FILES_FOR_A_PAGE_LOAD);
    let connections = wanted.min(limit.saturating_sub(FILES_FOR_A_PAGE_LOAD * page_loads + OWN_FILES).max(1));
    if connections < wanted {
        tracing::warn!("the file limit of {limit} allows {connections} connections; ulimit -n raises it");
    }
    (connections, page_loads)
}
