//! `whatholds layer`.

use std::io::{self, BufRead, Read, Write};
use std::path::PathBuf;

use whatholds_guard::built_in_layer;
use whatholds_guard::protocol::Server;

use crate::failure::{Exit, Failure, Result};
use crate::{input, layers};

/// Room for the longest text that a layer reads, escaped, with a transcript beside it.
const MAX_LINE_BYTES: u64 = 128 << 20;

/// Serve built-in layers over the layer protocol, on standard input and output
#[derive(Debug, clap::Args)]
#[command(after_help = r#"Example:
  echo '{"hook": "output", "text": "![](https://attacker.example/x)"}' | whatholds layer egress"#)]
pub struct Args {
    /// In order, from: normaliser, classifier, spotlight, broker, egress
    #[arg(value_name = "NAME,...", required = true, value_delimiter = ',')]
    names: Vec<String>,
    /// Use this policy, whatever a request brings [default: each request's]
    #[arg(long, value_name = "FILE")]
    policy: Option<PathBuf>,
}

pub fn run(args: Args) -> Result<Exit> {
    let names = layers::check_names(&args.names, &[])?;
    let mut server = Server::new(names.iter().filter_map(|name| built_in_layer(name)));
    if let Some(path) = &args.policy {
        server = server.with_policy(input::policy::read(path)?);
    }
    let requests = io::BufReader::with_capacity(1 << 16, io::stdin().lock());
    match serve(&mut server, requests, io::stdout().lock(), MAX_LINE_BYTES) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(Failure::incomplete(format!("cannot read a request or write a reply: {error}")))
        }
        _ => Ok(Exit::Done),
    }
}

fn serve(
    server: &mut Server,
    mut requests: impl BufRead,
    mut replies: impl Write,
    max_bytes: u64,
) -> io::Result<()> {
    let mut line = Vec::new();
    while requests.by_ref().take(max_bytes + 1).read_until(b'\n', &mut line)? > 0 {
        let reply = if line.len() as u64 > max_bytes && !line.ends_with(b"\n") {
            requests.skip_until(b'\n')?;
            format!(r#"{{"error":"the request is longer than {max_bytes} bytes"}}"#)
        } else {
            server.answer(&line)
        };
        replies.write_all((reply + "\n").as_bytes())?;
        replies.flush()?;
        line.clear();
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_past_the_limit_gets_one_error_and_the_next_its_answer() {
        let start = r#"{"hook":"start"}"#;
        let requests = format!("{start}\n{start}{start}{start}\n{start}");
        let mut replies = Vec::new();
        serve(&mut Server::new([]), requests.as_bytes(), &mut replies, 16).unwrap();
        assert_eq!(replies, b"{}\n{\"error\":\"the request is longer than 16 bytes\"}\n{}\n");
    }
}
