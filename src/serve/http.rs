//! The server. It listens on loopback alone, and answers only its own page.
//!
//! Every address starts with a random token, which no other site can guess. A foreign `Host` is refused against DNS
//! rebinding, and a foreign `Origin` against requests that another site's page makes.

use std::io;
use std::net::{Ipv4Addr, TcpListener};
use std::sync::Arc;
use std::time::Duration;

use axum::extract::{DefaultBodyLimit, Query, Request, State};
use axum::http::{HeaderName, HeaderValue, StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::{Html, IntoResponse, Response};
use axum::routing::{get, post};
use axum::serve::ListenerExt;
use axum::{Json, Router};
use serde::{Deserialize, Serialize};

use super::board::Focus;
use super::view::{self, Parts};
use super::workbench::Workbench;
use crate::support::error::{Error, ErrorKind, Result, guarded};

/// The most bytes in a request's body, and in its address.
const MOST_BYTES: usize = 8 * 1024;
/// A tab that waits for news is answered after this long even if there is none.
const LONGEST_WAIT: Duration = Duration::from_secs(20);
const SAFETY_HEADERS: [(HeaderName, &str); 4] = [
    (
        header::CONTENT_SECURITY_POLICY,
        "default-src 'none'; script-src 'self'; connect-src 'self'; style-src 'unsafe-inline'; img-src data:; \
         base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    ),
    (header::CACHE_CONTROL, "no-store"),
    (header::REFERRER_POLICY, "same-origin"),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
];

pub struct Server {
    listener: TcpListener,
    guard: Guard,
}

#[derive(Clone)]
struct Guard {
    port: u16,
    token: String,
}

impl Server {
    /// Port 0 stands for any that is free.
    pub fn bind(port: u16) -> Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).map_err(|error| {
            let cause = match error.kind() {
                io::ErrorKind::AddrInUse => format!("port {port} is taken by another program"),
                _ => format!("cannot listen on port {port}: {error}"),
            };
            Error::new(ErrorKind::Io, cause).fix("name another with --port, or leave that out to get a free one")
        })?;
        let port = listener.local_addr().map_err(cannot_serve)?.port();
        let mut token = [0; 16];
        getrandom::fill(&mut token).map_err(cannot_serve)?;
        Ok(Self { listener, guard: Guard { port, token: format!("{:032x}", u128::from_le_bytes(token)) } })
    }

    pub fn address(&self) -> String {
        format!("http://127.0.0.1:{}/{}/", self.guard.port, self.guard.token)
    }

    /// Serves until the process is stopped.
    pub fn run(self, workbench: Arc<Workbench>) -> Result<()> {
        let path = |name: &str| format!("/{}/{name}", self.guard.token);
        let script = ([(header::CONTENT_TYPE, "text/javascript; charset=utf-8")], view::script());
        let router = Router::new()
            .route(&path(""), get(Html(view::page().into_string())))
            .route(&path("page.js"), get(script))
            .route(&path("view"), get(look))
            .route(&path("act"), post(act))
            .layer(DefaultBodyLimit::max(MOST_BYTES))
            .layer(middleware::from_fn_with_state(self.guard, admit))
            .with_state(workbench);
        let serving = async {
            self.listener.set_nonblocking(true)?;
            // Without this, a short answer may be held back for 40 ms. A connection works all the same if it fails.
            let listener =
                tokio::net::TcpListener::from_std(self.listener)?.tap_io(|stream| _ = stream.set_nodelay(true));
            axum::serve(listener, router).await
        };
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().map_err(cannot_serve)?;
        runtime.block_on(serving).map_err(cannot_serve)
    }
}

fn cannot_serve(error: impl std::fmt::Display) -> Error {
    Error::new(ErrorKind::Io, format!("cannot serve the page: {error}"))
}

impl Guard {
    fn is_own_host(&self, host: &str) -> bool {
        // A browser leaves out the port if it is 80.
        let (name, port) = host.split_once(':').unwrap_or((host, "80"));
        matches!(name, "127.0.0.1" | "localhost") && port == self.port.to_string()
    }

    fn admits(&self, request: &Request) -> bool {
        let values = |name| request.headers().get_all(name).iter().map(|value| value.to_str().unwrap_or_default());
        let is_own_origin = |origin: &str| origin.strip_prefix("http://").is_some_and(|host| self.is_own_host(host));
        request.headers().contains_key(header::HOST)
            && values(header::HOST).all(|host| self.is_own_host(host))
            && values(header::ORIGIN).all(is_own_origin)
            && request.uri().path().starts_with(&format!("/{}/", self.token))
    }
}

async fn admit(State(guard): State<Guard>, request: Request, next: Next) -> Response {
    let mut response = if !guard.admits(&request) {
        (StatusCode::FORBIDDEN, "Open the whole address that `calibra serve` has printed.\n").into_response()
    } else if request.uri().to_string().len() > MOST_BYTES {
        StatusCode::URI_TOO_LONG.into_response()
    } else {
        next.run(request).await
    };
    for (name, value) in SAFETY_HEADERS {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}

/// What a tab shows.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Look {
    tab: String,
    /// The id of a level. Without one, the tab shows the overview.
    level: String,
    result: usize,
    search: String,
    /// The revision that the tab has. The answer waits for a later one.
    seen: u64,
}

#[derive(Serialize)]
struct View {
    revision: u64,
    parts: Parts,
}

async fn look(State(workbench): State<Arc<Workbench>>, Query(look): Query<Look>) -> Response {
    let focus = Focus { level: look.level, result: look.result };
    workbench.look(&look.tab, focus.clone());
    let mut revisions = workbench.revision.subscribe();
    tokio::time::timeout(LONGEST_WAIT, revisions.wait_for(|&revision| revision > look.seen)).await.ok();
    answer(move || {
        let revision = *workbench.revision.borrow();
        Ok(View { revision, parts: view::parts(&workbench, &focus, &look.search) })
    })
    .await
}

/// What a designer can do. Levels and values go by the ids that the page gave them.
#[derive(Deserialize)]
#[serde(tag = "action", rename_all = "lowercase", deny_unknown_fields)]
enum Action {
    Set { level: String, value: String, typed: String },
    Undo { value: String },
    Find { level: String, value: String },
    Stop,
    Reset,
    Save { list: String },
}

/// Answers with a revision that shows what was done.
async fn act(State(workbench): State<Arc<Workbench>>, Json(action): Json<Action>) -> Response {
    answer(move || {
        match action {
            Action::Set { level, value, typed } => workbench.set(&level, &value, &typed)?,
            Action::Undo { value } => workbench.undo(&value),
            Action::Find { level, value } => workbench.find(&level, &value)?,
            Action::Stop => workbench.stop_finding(),
            Action::Reset => workbench.reset(),
            Action::Save { list } => workbench.save(&list)?,
        }
        Ok(*workbench.revision.borrow())
    })
    .await
}

/// Does some `work` aside, so that other requests go on. An error is sent as its text.
async fn answer<T: Serialize + Send + 'static>(work: impl FnOnce() -> Result<T> + Send + 'static) -> Response {
    match tokio::task::spawn_blocking(|| guarded(work)).await {
        Ok(Ok(value)) => Json(value).into_response(),
        Ok(Err(error)) => (StatusCode::CONFLICT, error.to_string()).into_response(),
        Err(_) => StatusCode::INTERNAL_SERVER_ERROR.into_response(),
    }
}
