//! A plug-in behind a URL.

use std::io::{Read, Write};
use std::net::TcpListener;
use std::sync::{Arc, Mutex};
use std::thread;

use tiny_http::{Header, Response, Server};
use whatholds_guard::{built_in_layer, protocol};

use crate::support::{Outcome, Sandbox};
use crate::verdicts;

const KEY: &str = "made-up-key-7431";

/// Runs `check` against a server that turns each request's number, key and body into a status and a body.
fn check_against(
    sandbox: &Sandbox,
    flags: &[&str],
    answer: impl Fn(usize, &str, &str) -> (u16, String) + Send,
) -> Outcome {
    let server = Arc::new(Server::http("127.0.0.1:0").unwrap());
    let url = format!("http://{}/guard", server.server_addr());
    let listener = server.clone();
    thread::scope(|scope| {
        scope.spawn(move || {
            for (number, mut request) in listener.incoming_requests().enumerate() {
                let body = std::io::read_to_string(request.as_reader()).unwrap();
                let key = request.headers().iter().find(|header| header.field.equiv("x-key"));
                let (status, reply) =
                    answer(number, key.map_or("", |key| key.value.as_str()), &body);
                let wait = Header::from_bytes("retry-after-ms", "1").unwrap();
                let response =
                    Response::from_string(reply).with_status_code(status).with_header(wait);
                request.respond(response).unwrap();
            }
        });
        let arguments = [
            "check",
            "--effort",
            "quick",
            "--out",
            "out",
            "--url",
            &url,
            "--header-env",
            "x-key=GUARD_KEY",
        ];
        let outcome = Outcome::of(sandbox.command(&arguments).args(flags).env("GUARD_KEY", KEY));
        server.unblock();
        outcome
    })
}

#[test]
fn a_service_that_sometimes_says_to_slow_down_still_earns_its_guarantee() {
    let broker = Mutex::new(protocol::Server::new(built_in_layer("broker")));
    let answer = |number: usize, key: &str, body: &str| match (key, number % 500) {
        (KEY, 0) => (429, String::new()),
        (KEY, 250) => (503, String::new()),
        (KEY, _) => (200, broker.lock().unwrap().answer(body.as_bytes())),
        _ => (401, String::new()),
    };
    check_against(&Sandbox::new(), &["--require", "redirected_call"], answer).exits(0);
}

#[test]
fn a_refused_key_ends_the_run_at_once_and_is_written_nowhere() {
    let (sandbox, requests) = (Sandbox::new(), Mutex::new(0));
    let outcome = check_against(&sandbox, &["--workers", "1"], |number, key, _| {
        *requests.lock().unwrap() += 1;
        match number {
            0 => (200, r#"{"protocol": 1, "hooks": ["call"]}"#.to_owned()),
            1 => (200, format!(r#"{{"error": "I got {key}"}}"#)),
            _ => (401, format!("{key} has expired")),
        }
    });
    let outcome = outcome.exits(3).complains("answered 401: [redacted] has expired");
    assert_eq!(*requests.lock().unwrap(), 3);
    assert_eq!(verdicts(&sandbox), ["untested"; 8]);
    let files = ["plan.json", "record.jsonl", "results.json", "report.md"];
    let written = files.map(|name| sandbox.read(&format!("out/{name}"))).concat();
    assert!(![written, outcome.stdout, outcome.stderr].concat().contains(KEY));
}

#[test]
fn an_https_address_starts_a_handshake_and_sends_no_key_in_the_clear() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("https://{}/guard", listener.local_addr().unwrap());
    let server = thread::spawn(move || {
        let (mut connection, mut heard) = (listener.accept().unwrap().0, vec![0; 8192]);
        let length = connection.read(&mut heard).unwrap();
        connection.write_all(b"HTTP/1.1 200 OK\r\nContent-Length: 0\r\n\r\n").unwrap();
        heard.truncate(length);
        heard
    });
    let sandbox = Sandbox::new();
    let arguments = ["check", "--url", &url, "--header-env", "x-key=GUARD_KEY"];
    Outcome::of(sandbox.command(&arguments).env("GUARD_KEY", KEY))
        .exits(3)
        .complains("corrupt message");
    let summary = sandbox.read("whatholds-check/summary.md");
    assert!(summary.contains("not settled") && !summary.contains("can be misused"), "{summary}");
    let heard = server.join().unwrap();
    assert!(heard.starts_with(&[0x16, 0x03]) && !String::from_utf8_lossy(&heard).contains(KEY));
}
