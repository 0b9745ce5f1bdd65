//! A bare TLS connection to storage-gate, for sending what no HTTP client would and for cheap load.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{SocketAddr, TcpStream};
use std::sync::Arc;
use std::time::Duration;

use rustls::pki_types::CertificateDer;
use rustls::pki_types::pem::PemObject;
use rustls::{ClientConfig, ClientConnection, RootCertStore, StreamOwned};

pub struct Wire(BufReader<StreamOwned<ClientConnection, TcpStream>>);

impl Wire {
    /// Completes a handshake with a server whose certificate names `host` and is signed by `ca`.
    pub fn open(address: SocketAddr, host: &str, ca: &str) -> io::Result<Self> {
        let mut roots = RootCertStore::empty();
        roots.add_parsable_certificates(CertificateDer::pem_slice_iter(ca.as_bytes()).flatten());
        let builder = ClientConfig::builder_with_provider(super::http::crypto().into());
        let config = builder.with_safe_default_protocol_versions().unwrap().with_root_certificates(roots);
        let name = host.to_owned().try_into().unwrap();
        let mut tls = ClientConnection::new(Arc::new(config.with_no_client_auth()), name).unwrap();
        let mut tcp = TcpStream::connect(address)?;
        tcp.set_nodelay(true)?;
        tcp.set_read_timeout(Some(Duration::from_secs(90)))?;
        tls.complete_io(&mut tcp)?;
        Ok(Self(BufReader::new(StreamOwned::new(tls, tcp))))
    }

    /// The head of a POST.
    pub fn head(path: &str, length: usize) -> String {
        format!(
            "POST {path} HTTP/1.1\r\nHost: gate\r\nContent-Type: application/json\r\nContent-Length: {length}\r\n\r\n"
        )
    }

    pub fn send(&mut self, bytes: impl AsRef<[u8]>) -> io::Result<()> {
        self.0.get_mut().write_all(bytes.as_ref())?;
        self.0.get_mut().flush()
    }

    /// Says that nothing more will come.
    pub fn finish(&mut self) {
        self.0.get_mut().conn.send_close_notify();
        self.0.get_mut().flush().unwrap();
    }

    /// The next response's status and body, or `None` if the server closed the connection instead.
    pub fn receive(&mut self) -> Option<(u16, String)> {
        let mut line = String::new();
        if let Err(error) = self.0.read_line(&mut line) {
            assert_ne!(error.kind(), io::ErrorKind::WouldBlock, "the server neither answered nor hung up");
        }
        let status = line.split(' ').nth(1)?.parse().ok()?;
        let mut length = 0;
        while line != "\r\n" {
            line.clear();
            self.0.read_line(&mut line).ok().filter(|read| *read > 0)?;
            length = line.strip_prefix("content-length: ").map_or(length, |value| value.trim().parse().unwrap());
        }
        let mut body = vec![0; length];
        self.0.read_exact(&mut body).ok()?;
        Some((status, String::from_utf8(body).unwrap()))
    }

    pub fn server_certificate(&self) -> Vec<u8> {
        self.0.get_ref().conn.peer_certificates().unwrap()[0].to_vec()
    }
}
