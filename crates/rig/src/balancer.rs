//! Stands in for kube-proxy: new connections go to ready replicas in turn, old ones stay put.

use std::io;
use std::net::{Shutdown, SocketAddr, TcpListener, TcpStream};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, Weak};
use std::thread::{self, JoinHandle};

use super::{Http, Port, Replica};

#[derive(Clone)]
struct Backend {
    webhook: SocketAddr,
    /// Weak, since a dropped replica's port may go to another test.
    health: Weak<Port>,
}

#[derive(Default)]
struct Shared {
    backends: Mutex<Vec<Backend>>,
    stopping: AtomicBool,
}

pub struct Balancer {
    port: Arc<Port>,
    shared: Arc<Shared>,
    acceptor: Option<JoinHandle<()>>,
}

impl Balancer {
    pub fn start(port: Arc<Port>) -> Self {
        let listener = TcpListener::bind(port.address()).unwrap();
        let shared = Arc::new(Shared::default());
        let acceptor = thread::spawn({
            let shared = Arc::clone(&shared);
            move || accept(&listener, &shared)
        });
        Self { port, shared, acceptor: Some(acceptor) }
    }

    pub fn add(&self, replica: &Replica) {
        let backend = Backend { webhook: replica.webhook.address(), health: Arc::downgrade(&replica.health) };
        self.shared.backends.lock().unwrap().push(backend);
    }
}

impl Drop for Balancer {
    fn drop(&mut self) {
        self.shared.stopping.store(true, Ordering::SeqCst);
        // Wakes the acceptor.
        if TcpStream::connect(self.port.address()).is_ok() {
            let _ = self.acceptor.take().map(JoinHandle::join);
        }
    }
}

fn accept(listener: &TcpListener, shared: &Shared) {
    let http = Http::plain();
    for (turn, client) in listener.incoming().flatten().enumerate() {
        if shared.stopping.load(Ordering::SeqCst) {
            return;
        }
        let mut backends = shared.backends.lock().unwrap().clone();
        let first = turn.checked_rem(backends.len()).unwrap_or(0);
        backends.rotate_left(first);
        let http = http.clone();
        thread::spawn(move || {
            let ready = backends.iter().find(|backend| {
                let health = backend.health.upgrade();
                health.is_some_and(|health| http.get(&format!("http://{health}/readyz")).success())
            });
            // With no ready replica the connection closes, and the call fails as it would in a cluster.
            if let Some(Ok(server)) = ready.map(|backend| TcpStream::connect(backend.webhook)) {
                thread::scope(|scope| {
                    scope.spawn(|| pipe(&client, &server));
                    pipe(&server, &client);
                });
            }
        });
    }
}

fn pipe(mut from: &TcpStream, mut to: &TcpStream) {
    let _ = to.set_nodelay(true);
    let _ = io::copy(&mut from, &mut to);
    let _ = to.shutdown(Shutdown::Write);
}
