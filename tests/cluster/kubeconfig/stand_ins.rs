//! Small servers on loopback.

use std::io::{self, Read, Write};
use std::net::{Shutdown, SocketAddr, TcpListener, TcpStream};
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::Duration;

use rustls::{ServerConfig, ServerConnection, StreamOwned};

use rig::{Port, crypto};

/// Handles each connection on a thread of its own, and keeps what the handler notes.
pub struct Listener {
    pub port: Port,
    seen: Arc<Seen>,
    stopping: Arc<AtomicBool>,
}

#[derive(Default)]
pub struct Seen(Mutex<Vec<String>>);

impl Seen {
    pub fn push(&self, note: String) {
        self.0.lock().unwrap().push(note);
    }
}

impl Listener {
    pub fn start(handle: impl Fn(TcpStream, &Seen) + Send + Sync + 'static) -> Self {
        let this = Self { port: Port::reserve(), seen: Arc::default(), stopping: Arc::default() };
        let listener = TcpListener::bind(this.port.address()).unwrap();
        let (shared, stopping) = (Arc::new((handle, Arc::clone(&this.seen))), Arc::clone(&this.stopping));
        thread::spawn(move || {
            for client in listener.incoming().flatten().take_while(|_| !stopping.load(SeqCst)) {
                let shared = Arc::clone(&shared);
                thread::spawn(move || shared.0(client, &shared.1));
            }
        });
        this
    }

    pub fn take_seen(&self) -> Vec<String> {
        std::mem::take(&mut self.seen.0.lock().unwrap())
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        self.stopping.store(true, SeqCst);
        // Wakes the acceptor.
        let _ = TcpStream::connect(self.port.address());
    }
}

/// An HTTP request up to its body.
pub fn read_head(client: &mut impl Read) -> String {
    let (mut head, mut byte) = (Vec::new(), [0]);
    while !head.ends_with(b"\r\n\r\n") && client.read_exact(&mut byte).is_ok() {
        head.extend(byte);
    }
    String::from_utf8_lossy(&head).into_owned()
}

pub fn header<'a>(head: &'a str, name: &str) -> Option<&'a str> {
    let mut fields = head.lines().filter_map(|line| line.split_once(": "));
    fields.find(|(key, _)| key.eq_ignore_ascii_case(name)).map(|(_, value)| value)
}

pub fn read_bytes(client: &mut impl Read, count: usize) -> Vec<u8> {
    let mut bytes = vec![0; count];
    client.read_exact(&mut bytes).unwrap();
    bytes
}

/// Always connects to `server`, and records the address that the client asked for and its credentials.
pub fn http_proxy(server: SocketAddr) -> Listener {
    Listener::start(move |mut client, seen| {
        let head = read_head(&mut client);
        let target = head.strip_prefix("CONNECT ").and_then(|rest| rest.split(' ').next()).unwrap_or_default();
        seen.push(format!("{target} {}", header(&head, "proxy-authorization").unwrap_or("anonymous")));
        client.write_all(b"HTTP/1.1 200 OK\r\n\r\n").unwrap();
        relay(client, server);
    })
}

/// As [`http_proxy`]. It wants a host name, and no password.
pub fn socks_proxy(server: SocketAddr) -> Listener {
    fn counted(client: &mut TcpStream, skipped: usize) -> String {
        let length = read_bytes(client, skipped + 1)[skipped];
        String::from_utf8(read_bytes(client, length.into())).unwrap()
    }
    Listener::start(move |mut client, seen| {
        counted(&mut client, 1);
        client.write_all(&[5, 0]).unwrap();
        let host = counted(&mut client, 4);
        let port = u16::from_be_bytes(read_bytes(&mut client, 2).try_into().unwrap());
        seen.push(format!("{host}:{port}"));
        client.write_all(&[5, 0, 0, 1, 0, 0, 0, 0, 0, 0]).unwrap();
        relay(client, server);
    })
}

/// Takes TLS off connections to `server`. Also gives its self-signed certificate, as PEM.
pub fn tls_front(server: SocketAddr) -> (Listener, String) {
    let pair = rcgen::generate_simple_self_signed(["localhost".to_owned()]).unwrap();
    let config = ServerConfig::builder_with_provider(crypto().into()).with_safe_default_protocol_versions().unwrap();
    let config = config.with_no_client_auth().with_single_cert(vec![pair.cert.der().clone()], pair.signing_key.into());
    let config = Arc::new(config.unwrap());
    let listener = Listener::start(move |client, _| {
        // One TLS stream cannot be shared by two threads, so the directions take turns.
        let mut server = TcpStream::connect(server).unwrap();
        for stream in [&client, &server] {
            stream.set_read_timeout(Some(Duration::from_millis(2))).unwrap();
        }
        let mut client = StreamOwned::new(ServerConnection::new(Arc::clone(&config)).unwrap(), client);
        while pass_on(&mut client, &mut server) && pass_on(&mut server, &mut client) {}
    });
    (listener, pair.cert.pem())
}

/// Whether both are still open.
fn pass_on(from: &mut impl Read, to: &mut impl Write) -> bool {
    let mut buffer = [0; 16_384];
    match from.read(&mut buffer) {
        Ok(read) => read > 0 && to.write_all(&buffer[..read]).is_ok(),
        Err(error) => error.kind() == io::ErrorKind::WouldBlock,
    }
}

fn relay(client: TcpStream, server: SocketAddr) {
    let server = TcpStream::connect(server).unwrap();
    thread::scope(|scope| {
        for (mut from, mut to) in [(&client, &server), (&server, &client)] {
            scope.spawn(move || {
                let _ = io::copy(&mut from, &mut to);
                let _ = to.shutdown(Shutdown::Both);
            });
        }
    });
}
