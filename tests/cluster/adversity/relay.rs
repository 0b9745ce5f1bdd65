//! The network between storage-gate and the API server, with a switch that makes it drop all traffic.

use std::io::{Read, Write};
use std::net::{Shutdown, SocketAddr, TcpListener, TcpStream};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, Mutex};
use std::thread;

use rig::Port;

pub struct Relay {
    pub port: Port,
    shared: Arc<Shared>,
}

#[derive(Default)]
struct Shared {
    /// The connections numbered below this drop all traffic.
    silent_below: AtomicUsize,
    stopping: AtomicBool,
    clients: Mutex<Vec<TcpStream>>,
}

impl Relay {
    pub fn to(server: SocketAddr) -> Self {
        let (port, shared) = (Port::reserve(), Arc::new(Shared::default()));
        let (listener, state) = (TcpListener::bind(port.address()).unwrap(), Arc::clone(&shared));
        thread::spawn(move || {
            for client in listener.incoming().flatten().take_while(|_| !state.stopping.load(SeqCst)) {
                let Ok(server) = TcpStream::connect(server) else { continue };
                let mut clients = state.clients.lock().unwrap();
                let number = clients.len();
                clients.push(client.try_clone().unwrap());
                for (from, to) in [(client.try_clone().unwrap(), server.try_clone().unwrap()), (server, client)] {
                    let state = Arc::clone(&state);
                    thread::spawn(move || pipe(from, to, || number < state.silent_below.load(SeqCst)));
                }
            }
        });
        Self { port, shared }
    }

    /// The connections stay open but deliver nothing, so a watch does not notice. New connections work.
    pub fn silence_open_connections(&self) {
        self.shared.silent_below.store(self.shared.clients.lock().unwrap().len(), SeqCst);
    }

    pub fn silence_everything(&self) {
        self.shared.silent_below.store(usize::MAX, SeqCst);
    }
}

impl Drop for Relay {
    fn drop(&mut self) {
        self.shared.stopping.store(true, SeqCst);
        for client in self.shared.clients.lock().unwrap().iter() {
            let _ = client.shutdown(Shutdown::Both);
        }
        // Wakes the acceptor.
        let _ = TcpStream::connect(self.port.address());
    }
}

fn pipe(mut from: TcpStream, mut to: TcpStream, is_silent: impl Fn() -> bool) {
    let mut buffer = [0; 16_384];
    while let Ok(read @ 1..) = from.read(&mut buffer) {
        if !is_silent() && to.write_all(&buffer[..read]).is_err() {
            break;
        }
    }
    if !is_silent() {
        let _ = to.shutdown(Shutdown::Both);
    }
}
