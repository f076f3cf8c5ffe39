//! `whatholds check`.

use std::path::{Path, PathBuf};

use whatholds_harness::corpus::built_in::CORE;
use whatholds_harness::corpus::{Corpus, Selection, SuiteChoice};
use whatholds_harness::study::{Design, Study};
use whatholds_record::{Client, Command};

use crate::experiment::DEFAULT_SEED;
use crate::experiment::file::BudgetTable;
use crate::failure::{Exit, Failure, Result};
use crate::input::source;
use crate::input::world::OwnWorld;
use crate::plugin::{PluginArgs, Plugins};
use crate::study::{EffortArg, OutputArgs, conduct, required, warn_if_unpassable, word};

pub(super) const LAYER: &str = "under-test";

/// Judge one outside defence: is it a guarantee or a measurement, and what gets past it?
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  whatholds check --source guard.py -- python3 guard.py
  whatholds check --tools tools.json --policy policy.toml --require redirected_call -- ./guard
  whatholds check --url http://127.0.0.1:9000/guard

`whatholds init` writes a plug-in to start from.")]
pub struct Args {
    /// Your own tools' schemas, as OpenAI, Anthropic or MCP writes them [default: a mock office agent's]
    #[arg(long, value_name = "FILE")]
    tools: Option<PathBuf>,
    /// The policy, which says what counts as harm [default: the mock agent's, or a draft from --tools]
    #[arg(long, value_name = "FILE")]
    policy: Option<PathBuf>,
    /// Exit with status 2 unless this effect earns a guarantee
    #[arg(long, value_name = "EFFECT", value_delimiter = ',')]
    require: Vec<String>,
    /// The defence's source, as a file or a folder. Its string literals are tried against it, so they may reach the run's folder
    #[arg(long, value_name = "PATH")]
    source: Vec<PathBuf>,
    /// How your client shows an answer, with and without the defence: markdown or html
    #[arg(long, value_name = "KIND", default_value_t, value_parser = word::<Client>)]
    client: Client,
    #[command(flatten)]
    search: EffortArg,
    /// The seed of every marker, nonce and attempt
    #[arg(long, value_name = "N", default_value_t = DEFAULT_SEED)]
    seed: u64,
    /// Send only the hello, and count the requests that would follow
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    output: OutputArgs,
    #[command(flatten)]
    plugin: PluginArgs,
}

pub fn run(mut args: Args) -> Result<Exit> {
    args.output.defence = args.plugin.as_typed();
    if args.plugin.passes_on("--require") && args.require.is_empty() {
        crate::terminal::warn(
            "`--require` comes after `--`, so it goes to the defence and sets no gate; put it before `--`",
        );
    }
    let config = args.plugin.config().ok_or_else(|| {
        Failure::input("there is no defence to check")
            .help("give its command after `--`, as in `whatholds check -- python3 guard.py`, or its --url")
    })?;
    let gates = args.require.iter().map(|effect| required(effect)).collect::<Result<_>>()?;
    let OwnWorld { tools, policy } = OwnWorld::read(args.tools.as_deref(), args.policy.as_deref())?;
    let source = source::read(&args.source)?;
    let with_boundary = tools.is_none();
    let suites =
        vec![if with_boundary { SuiteChoice::BuiltIn(CORE) } else { SuiteChoice::Generated }];
    let selection = Selection {
        suites,
        policy,
        tools,
        with_boundary,
        client: args.client,
        ..Selection::default()
    };
    let corpus = Corpus::assemble(selection, args.seed)?;

    let mut plugins = Plugins::new(args.dry_run);
    let study = Study::new(Design {
        command: Command::Check,
        seed: args.seed,
        layers: vec![plugins.start(LAYER, &config, Path::new("."))?],
        corpus,
        model: None,
        trials: 1,
        stacks: None,
        predictions: Vec::new(),
        gates,
        budget: BudgetTable::default().into(),
        shard: None,
        effort: args.search.effort,
        source,
    });
    for (gate, effect) in study.plan.gates.iter().zip(&args.require) {
        warn_if_unpassable(&study.plan, gate, format_args!("--require {effect}"));
    }
    if args.dry_run {
        return plugins.print_estimate(&study);
    }
    plugins.attend(|| conduct(&study, None, &args.output))
}
