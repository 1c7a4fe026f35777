//! A client of the JSON protocol.

use std::{collections::VecDeque, io, time::Duration};

use futures::StreamExt;
use tokio::{
    io::AsyncWriteExt,
    net::{TcpStream, ToSocketAddrs},
    time::timeout,
};
use tokio_util::codec::{FramedRead, LinesCodec};

use crate::protocol::{Answer, Failure, Message};

const MAX_MESSAGE_BYTES: usize = 1 << 20;
const MAX_PUSHES_KEPT: usize = 256;
const CONNECT_TIME: Duration = Duration::from_secs(15);
const REPLY_TIME: Duration = Duration::from_secs(60);

/// Why a command has no answer.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ClientError {
    /// The server refused the command. The connection goes on.
    #[error(transparent)]
    Refused(Box<Failure>),
    /// The server closed the connection, with these last words.
    #[error("{0}")]
    Closed(String),
    /// The connection failed, timed out, or does not lead to a Puzzlehall.
    #[error(transparent)]
    Io(#[from] io::Error),
}

/// One connection in JSON mode.
#[derive(Debug)]
pub struct Client {
    lines: FramedRead<TcpStream, LinesCodec>,
    pub(crate) pushes: VecDeque<Message>,
    name: String,
    token: String,
    /// The server gave this reason in its `bye`.
    pub(crate) farewell: Option<String>,
}

impl Client {
    /// Connects as a person would.
    pub async fn connect(address: impl ToSocketAddrs) -> Result<Self, ClientError> {
        with_timeout(CONNECT_TIME, Self::open(address, "json")).await
    }

    /// Connects, and is marked as a bot.
    pub async fn connect_as_bot(address: impl ToSocketAddrs) -> Result<Self, ClientError> {
        with_timeout(CONNECT_TIME, Self::open(address, "json bot")).await
    }

    async fn open(address: impl ToSocketAddrs, greeting: &str) -> Result<Self, ClientError> {
        let stream = TcpStream::connect(address).await?;
        stream.set_nodelay(true)?;
        let lines = FramedRead::new(stream, LinesCodec::new_with_max_length(MAX_MESSAGE_BYTES));
        let mut client = Self {
            lines,
            pushes: VecDeque::new(),
            name: String::new(),
            token: String::new(),
            farewell: None,
        };
        client.send(greeting).await?;
        loop {
            if let Message::Hello { name, token, .. } = client.receive().await? {
                return Ok(Self { name, token, ..client });
            }
        }
    }

    /// Returns the name that others see, as last heard from the server.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Returns the token that `resume` takes after a lost connection.
    pub fn token(&self) -> &str {
        &self.token
    }

    /// Sends one line and waits for its answer. Pushes that come meanwhile are kept, the newest 256 of them.
    ///
    /// If the future is dropped, its answer would be taken for the next command's.
    pub async fn command(&mut self, line: &str) -> Result<Answer, ClientError> {
        if line.trim().is_empty() || line.contains(['\r', '\n']) {
            return Err(io::Error::new(
                io::ErrorKind::InvalidInput,
                "a command is one line, and not an empty one",
            )
            .into());
        }
        with_timeout(REPLY_TIME, async {
            self.send(line).await?;
            loop {
                match self.receive().await? {
                    Message::Ok(answer) => return Ok(*answer),
                    Message::Hello { .. } => return Ok(Answer::default()),
                    Message::Error(failure) => return Err(ClientError::Refused(failure)),
                    push => {
                        self.pushes.drain(..usize::from(self.pushes.len() >= MAX_PUSHES_KEPT));
                        self.pushes.push_back(push);
                    }
                }
            }
        })
        .await
    }

    /// Waits, for as long as it takes, for the next pushed message. Dropping the future loses nothing.
    pub async fn next_push(&mut self) -> Result<Message, ClientError> {
        match self.pushes.pop_front() {
            Some(push) => Ok(push),
            None => self.receive().await,
        }
    }

    async fn send(&mut self, line: &str) -> io::Result<()> {
        self.lines.get_mut().write_all(format!("{line}\n").as_bytes()).await
    }

    /// Reads the next message. Plain text, which is the welcome or the reason for being turned away, is skipped.
    async fn receive(&mut self) -> Result<Message, ClientError> {
        let mut last_words = "the server closed the connection".to_owned();
        while let Some(line) = self.lines.next().await.transpose().map_err(io::Error::other)? {
            if !line.starts_with('{') {
                last_words = crate::text::clean(&line);
                continue;
            }
            let message = serde_json::from_str(&line).map_err(io::Error::other)?;
            match &message {
                Message::Bye { reason, text } => {
                    self.farewell = Some(reason.clone());
                    return Err(ClientError::Closed(text.clone()));
                }
                Message::Notice { name, .. } => self.name.clone_from(name),
                Message::Ok(answer) => {
                    if let Some(name) = &answer.name {
                        self.name.clone_from(name);
                    }
                    if let Some(token) = &answer.token {
                        self.token.clone_from(token);
                    }
                }
                _ => {}
            }
            return Ok(message);
        }
        Err(ClientError::Closed(last_words))
    }
}

async fn with_timeout<T>(
    limit: Duration,
    work: impl Future<Output = Result<T, ClientError>>,
) -> Result<T, ClientError> {
    timeout(limit, work)
        .await
        .map_err(|_| io::Error::new(io::ErrorKind::TimedOut, "the server did not answer"))?
}
