//! Listens on the loopback, and lets through only the requests of the page.
//!
//! Other users of the computer lack the token. So do other sites in the browser, and one that points
//! its own name at the loopback has the wrong `Host` too.

use std::io::{self, Read};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::thread;

use tiny_http::{Header, Method, Request, Response};

use super::reply::Reply;
use super::routes::Viewer;
use super::{Inputs, page};
use crate::failure::{Failure, Outcome};

/// The longest body of a request, which holds settings or a list of rows.
const MOST_BYTES: u64 = 1 << 16;

/// The page can load nothing from elsewhere, run no inline script, and be part of no other page.
const HEADERS: [(&str, &str); 5] = [
    (
        "Content-Security-Policy",
        "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    ),
    ("Cross-Origin-Resource-Policy", "same-origin"),
    ("Referrer-Policy", "no-referrer"),
    ("X-Content-Type-Options", "nosniff"),
    ("Cache-Control", "no-store"),
];

pub struct Server {
    http: tiny_http::Server,
    host: String,
    token: String,
}

impl Server {
    /// Starts to listen on a port, or with 0 on any free one.
    pub fn bind(port: u16) -> Outcome<Self> {
        let start = || -> Result<Self, Box<dyn std::error::Error + Send + Sync>> {
            let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
            send_at_once(&listener)?;
            let mut random = [0; 16];
            getrandom::fill(&mut random).map_err(|error| error.to_string())?;
            Ok(Self {
                host: listener.local_addr()?.to_string(),
                token: format!("{:032x}", u128::from_le_bytes(random)),
                http: tiny_http::Server::from_listener(listener, None)?,
            })
        };
        start().map_err(|error| Failure::Fatal(format!("cannot listen on --port {port}: {error}")))
    }

    pub fn address(&self) -> String {
        format!("http://{}/{}/", self.host, self.token)
    }

    /// Answers requests until the process is ended.
    pub fn serve(&self, inputs: Inputs) -> Outcome {
        let viewer = &Viewer::new(inputs);
        thread::scope(|scope| {
            loop {
                let request = self.http.recv();
                let request =
                    request.map_err(|it| Failure::Fatal(format!("cannot serve: {it}")))?;
                // A request that gets no thread is dropped, which answers it with an error.
                let _ = thread::Builder::new().spawn_scoped(scope, || self.answer(viewer, request));
            }
        })
    }

    fn answer(&self, viewer: &Viewer, mut request: Request) {
        let Reply { status, kind, body } = self.reply(viewer, &mut request);
        let mut response =
            Response::from_data(body).with_status_code(status).with_chunked_threshold(usize::MAX);
        for (name, value) in HEADERS.into_iter().chain([("Content-Type", kind)]) {
            if let Ok(header) = Header::from_bytes(name, value) {
                response.add_header(header);
            }
        }
        // A page that has gone needs no answer.
        let _ = request.respond(response);
    }

    fn reply(&self, viewer: &Viewer, request: &mut Request) -> Reply {
        let Some(name) = self.admit(request) else {
            return Reply::error(403, "this needs the address that `isles view` printed");
        };
        match request.method() {
            Method::Get => page::file(&name),
            Method::Post => {
                let mut body = Vec::new();
                match request.as_reader().take(MOST_BYTES + 1).read_to_end(&mut body) {
                    Ok(bytes) if bytes as u64 <= MOST_BYTES => viewer.answer(&name, &body),
                    _ => Reply::error(413, "the request is too long"),
                }
            }
            _ => Reply::error(405, "only GET and POST are answered"),
        }
    }

    /// What follows the token in the address, if the request has that and is meant for this server.
    fn admit(&self, request: &Request) -> Option<String> {
        let values = |name: &'static str| {
            let headers = request.headers().iter().filter(move |header| header.field.equiv(name));
            headers.map(|header| header.value.as_str())
        };
        // A browser leaves out the port that HTTP usually has.
        let is_own = |host: &str| host == self.host || Some(host) == self.host.strip_suffix(":80");
        let is_own_page = |origin: &str| origin.strip_prefix("http://").is_some_and(is_own);
        let is_for_us = values("Host").count() == 1 && values("Host").all(is_own);
        let (token, name) = request.url().strip_prefix('/')?.split_once('/')?;
        (is_for_us && values("Origin").all(is_own_page) && are_equal(token, &self.token))
            .then(|| name.into())
    }
}

/// Compares in a time that does not tell how much of a guess was right.
fn are_equal(guess: &str, token: &str) -> bool {
    let differences =
        guess.bytes().zip(token.bytes()).fold(0, |any, (one, other)| any | (one ^ other));
    guess.len() == token.len() && std::hint::black_box(differences) == 0
}

/// Connections inherit `TCP_NODELAY`, without which the body of an answer waits 40 ms behind its
/// header. Only a stream has the method that sets it.
fn send_at_once(listener: &TcpListener) -> io::Result<()> {
    #[cfg(unix)]
    let socket = std::os::fd::OwnedFd::from(listener.try_clone()?);
    #[cfg(windows)]
    let socket = std::os::windows::io::OwnedSocket::from(listener.try_clone()?);
    TcpStream::from(socket).set_nodelay(true)
}
