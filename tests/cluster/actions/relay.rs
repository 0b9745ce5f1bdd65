//! Runs the program through a relay on loopback, which can cause a fault at any one of its requests.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::process::{Child, Stdio};
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::thread;

use serde_json::{Value, json};

use rig::{Cluster, Output, Port, binary};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fault {
    /// The program is killed before a write reaches the server.
    KilledBefore,
    /// It is killed once the server has made a write.
    KilledAfter,
    /// One request gets a server error.
    Error,
    /// From one request on, all are refused.
    Refused,
    /// The server makes a write, and its answer is lost.
    AnswerLost,
}

pub const FAULTS: [Fault; 5] =
    [Fault::KilledBefore, Fault::KilledAfter, Fault::Error, Fault::Refused, Fault::AnswerLost];

pub enum Trouble<'a> {
    None,
    /// At the request with this number. Only [`Fault::Error`] and [`Fault::Refused`] count reads too.
    Fault(Fault, usize),
    /// Called before the write with this number.
    Meddle(&'a (dyn Fn() + Sync), usize),
    /// SIGINT before the write with this number.
    CtrlC(usize),
}

pub struct Relay<'a> {
    cluster: &'a Cluster,
    port: Port,
    listener: TcpListener,
    /// The user's home, where actions are saved.
    home: String,
}

#[derive(Default)]
struct Counts {
    requests: usize,
    /// Writes that got a conflict are not counted, so a number means the same step regardless of the controllers.
    writes: usize,
    has_struck: bool,
}

struct Request {
    method: String,
    path: String,
    content_type: String,
    body: Option<Value>,
}

impl Request {
    fn is_write(&self) -> bool {
        let is_dry = self.path.contains("dryRun") || self.body.as_ref().is_some_and(|body| !body["dryRun"].is_null());
        self.method != "GET" && !is_dry
    }
}

impl<'a> Relay<'a> {
    pub fn new(cluster: &'a Cluster) -> Self {
        let port = Port::reserve();
        let config = json!({
            "current-context": "relay",
            "contexts": [{"name": "relay", "context": {"cluster": "relay"}}],
            "clusters": [{"name": "relay", "cluster": {"server": format!("http://{port}")}}],
        });
        let home = format!("home-{}", port.number());
        cluster.scratch().write(&format!("{home}/.kube/config"), config.to_string());
        Self {
            cluster,
            listener: TcpListener::bind(port.address()).unwrap(),
            home: cluster.scratch().path(&home),
            port,
        }
    }

    pub fn saved_actions(&self) -> usize {
        std::fs::read_dir(format!("{}/.local/state/storage-gate/actions", self.home)).map_or(0, Iterator::count)
    }

    /// The output, and whether the program got as far as the trouble.
    pub fn run(&self, args: &[&str], trouble: Trouble<'_>) -> (Output, bool) {
        let mut command = self.cluster.scratch().command(binary());
        command.env("HOME", &self.home).args(args).stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = command.spawn().unwrap();
        let (mut stdout, mut stderr) = (child.stdout.take().unwrap(), child.stderr.take().unwrap());
        let (child, counts, has_ended) = (Mutex::new(child), Mutex::default(), AtomicBool::new(false));
        let (mut out, mut errors) = (String::new(), String::new());
        thread::scope(|scope| {
            scope.spawn(|| {
                for stream in self.listener.incoming().flatten().take_while(|_| !has_ended.load(SeqCst)) {
                    scope.spawn(|| self.serve(stream, &trouble, &counts, &child));
                }
            });
            stdout.read_to_string(&mut out).unwrap();
            stderr.read_to_string(&mut errors).unwrap();
            has_ended.store(true, SeqCst);
            // Wakes the listener.
            TcpStream::connect(self.port.address()).unwrap();
        });
        let code = child.into_inner().unwrap().wait().unwrap().code();
        (Output { command: args.join(" "), code, stdout: out, stderr: errors }, counts.into_inner().unwrap().has_struck)
    }

    fn serve(
        &self,
        stream: TcpStream,
        trouble: &Trouble<'_>,
        counts: &Mutex<Counts>,
        child: &Mutex<Child>,
    ) -> Option<()> {
        stream.set_nodelay(true).ok()?;
        let mut stream = BufReader::new(stream);
        loop {
            let request = read(&mut stream)?;
            let fault = strike(&request, trouble, &mut counts.lock().unwrap(), child);
            let status =
                |code: u16| (code, json!({"kind": "Status", "code": code, "message": "said the relay"}).to_string());
            let kill = || child.lock().unwrap().kill().ok();
            let (code, text) = match fault {
                Some(Fault::KilledBefore) => return kill(),
                Some(Fault::Error) => status(500),
                // A 404 that does not name the object must not count as proof that the object is missing.
                Some(Fault::Refused) => status(if request.path.contains('?') { 400 } else { 404 }),
                // The program must work without watches, because a user may not have permission to watch.
                _ if request.path.contains("watch=true") => status(403),
                _ => {
                    let reply = self.cluster.api().send(
                        &request.method,
                        &request.path,
                        &request.content_type,
                        request.body.as_ref(),
                    );
                    (reply.status, reply.text)
                }
            };
            if request.is_write() && code == 409 {
                counts.lock().unwrap().writes -= 1;
            }
            match fault {
                Some(Fault::KilledAfter) => return kill(),
                Some(Fault::AnswerLost) => return None,
                _ => {}
            }
            let head = format!(
                "HTTP/1.1 {code} -\r\nContent-Type: application/json\r\nContent-Length: {}\r\n\r\n",
                text.len()
            );
            stream.get_mut().write_all((head + &text).as_bytes()).ok()?;
        }
    }
}

fn strike(request: &Request, trouble: &Trouble<'_>, counts: &mut Counts, child: &Mutex<Child>) -> Option<Fault> {
    let is_write = request.is_write();
    if is_write && request.method == "DELETE" {
        let preconditions = &request.body.as_ref().unwrap()["preconditions"];
        assert!(preconditions["uid"].is_string() && preconditions["resourceVersion"].is_string(), "{preconditions}");
    }
    // `doctor` only lists until it has a diagnosis, and an action starts by getting its subject.
    let is_one_object = !request.path.contains('?') && request.path.matches('/').count() >= 4;
    if counts.requests == 0 && !is_one_object {
        return None;
    }
    let (number, write) = (counts.requests, is_write.then_some(counts.writes));
    counts.requests += 1;
    counts.writes += usize::from(is_write);
    let fault = match *trouble {
        Trouble::Fault(Fault::Refused, at) if number >= at => Some(Fault::Refused),
        Trouble::Fault(Fault::Error, at) if number == at => Some(Fault::Error),
        Trouble::Fault(Fault::Refused | Fault::Error, _) => return None,
        _ if counts.has_struck => return None,
        Trouble::Fault(fault, at) if write == Some(at) => Some(fault),
        Trouble::Meddle(meddle, at) if write == Some(at) => {
            meddle();
            None
        }
        Trouble::CtrlC(at) if write == Some(at) => {
            let id = child.lock().unwrap().id().to_string();
            assert!(std::process::Command::new("sh").args(["-c", "kill -INT $0", &id]).status().unwrap().success());
            None
        }
        _ => return None,
    };
    counts.has_struck = true;
    fault
}

fn read(stream: &mut BufReader<TcpStream>) -> Option<Request> {
    let mut lines = stream.by_ref().lines().map_while(Result::ok).take_while(|line| !line.is_empty());
    let first = lines.next()?;
    let headers: Vec<_> = lines.collect();
    let header = |name: &str| headers.iter().find_map(|line| line.strip_prefix(name)).unwrap_or_default();
    let mut body = vec![0; header("content-length: ").parse().unwrap_or(0)];
    stream.read_exact(&mut body).ok()?;
    let mut words = first.split(' ').map(String::from);
    let (method, path) = (words.next()?, words.next()?.trim_end_matches('?').to_owned());
    Some(Request {
        method,
        path,
        content_type: header("content-type: ").into(),
        body: serde_json::from_slice(&body).ok(),
    })
}
