//! A stand-in for the web page: a WebSocket that sends lines and receives JSON.

use std::net::SocketAddr;

use futures::{SinkExt, StreamExt};
use serde_json::Value;
use tokio::net::TcpStream;
use tokio_tungstenite::{WebSocketStream, client_async_with_config};
use tungstenite::{ClientRequestBuilder, Message, protocol::WebSocketConfig};

pub struct Browser(WebSocketStream<TcpStream>);

impl Browser {
    pub async fn open(web: SocketAddr, path: &str, protocols: &[&str]) -> Self {
        let mut request = ClientRequestBuilder::new(format!("ws://{web}{path}").parse().unwrap());
        for &protocol in protocols {
            request = request.with_sub_protocol(protocol);
        }
        let stream = TcpStream::connect(web).await.unwrap();
        stream.set_nodelay(true).unwrap();
        let config = WebSocketConfig::default().read_buffer_size(4096);
        Self(client_async_with_config(request, stream, Some(config)).await.unwrap().0)
    }

    /// Sends a line and returns the reply, which may be a refusal. Pushes are skipped.
    pub async fn ask(&mut self, line: &str) -> Value {
        self.0.send(Message::text(line)).await.unwrap();
        loop {
            let message = self.0.next().await.unwrap().unwrap();
            let text = message.to_text().unwrap();
            if text.starts_with(r#"{"type":"ok""#) || text.starts_with(r#"{"type":"error""#) {
                return serde_json::from_str(text).unwrap();
            }
        }
    }

    pub async fn command(&mut self, line: &str) -> Value {
        let reply = self.ask(line).await;
        assert_eq!(reply["type"], "ok", "{line}: {reply}");
        reply
    }

    /// Reads whatever comes, until the connection ends.
    pub async fn listen(&mut self) {
        while let Some(Ok(_)) = self.0.next().await {}
    }
}
