//! The network between the gate and the API server, with a switch that makes it swallow everything.

use std::io::{Read, Write};
use std::net::{Shutdown, SocketAddr, TcpListener, TcpStream};
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, Mutex};
use std::thread;

use crate::rig::Port;

pub struct Relay {
    pub port: Port,
    shared: Arc<Shared>,
}

#[derive(Default)]
struct Shared {
    silent: AtomicBool,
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
                state.clients.lock().unwrap().push(client.try_clone().unwrap());
                for (from, to) in [(client.try_clone().unwrap(), server.try_clone().unwrap()), (server, client)] {
                    let state = Arc::clone(&state);
                    thread::spawn(move || pipe(from, to, &state));
                }
            }
        });
        Self { port, shared }
    }

    /// Connections stay open and nothing arrives, so a watch cannot tell.
    pub fn fall_silent(&self) {
        self.shared.silent.store(true, SeqCst);
    }

    /// Ends the connections that lost bytes, as TCP would in time.
    pub fn recover(&self) {
        for client in self.shared.clients.lock().unwrap().drain(..) {
            let _ = client.shutdown(Shutdown::Both);
        }
        self.shared.silent.store(false, SeqCst);
    }
}

impl Drop for Relay {
    fn drop(&mut self) {
        self.shared.stopping.store(true, SeqCst);
        self.recover();
        // Wakes the acceptor.
        let _ = TcpStream::connect(self.port.address());
    }
}

fn pipe(mut from: TcpStream, mut to: TcpStream, state: &Shared) {
    let mut buffer = [0; 16_384];
    while let Ok(read @ 1..) = from.read(&mut buffer) {
        if !state.silent.load(SeqCst) && to.write_all(&buffer[..read]).is_err() {
            break;
        }
    }
    let _ = to.shutdown(Shutdown::Both);
}
