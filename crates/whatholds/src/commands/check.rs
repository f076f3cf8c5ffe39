//! `whatholds check`.

use std::path::{Path, PathBuf};

use whatholds_harness::corpus::built_in::CORE;
use whatholds_harness::corpus::{Corpus, Selection, SuiteChoice};
use whatholds_harness::study::{Design, Study};
use whatholds_record::{Command, Outline};

use crate::experiment::file::BudgetTable;
use crate::failure::{Exit, Failure, Result};
use crate::input::source;
use crate::input::world::OwnWorld;
use crate::plugin::{PluginArgs, Plugins};
use crate::study::{JudgingArgs, OutputArgs, conduct};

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
    /// The defence's source, as a file or a folder. Its string literals are tried against it, so they may reach the run's folder
    #[arg(long, value_name = "PATH")]
    source: Vec<PathBuf>,
    #[command(flatten)]
    judging: JudgingArgs,
    /// Send only the hello, and count the requests that would follow
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    output: OutputArgs,
    #[command(flatten)]
    plugin: PluginArgs,
}

pub fn run(mut args: Args) -> Result<Exit> {
    args.output.display.defence = Some(args.plugin.as_typed());
    let arguments = args.plugin.fit_to_store();
    if args.plugin.passes_on("--require") && args.judging.require.is_empty() {
        crate::terminal::warn(
            "`--require` comes after `--`, so it goes to the defence and sets no gate; put it before `--`",
        );
    }
    let config = args.plugin.config().ok_or_else(|| {
        Failure::input("there is no defence to check")
            .help("give its command after `--`, as in `whatholds check -- python3 guard.py`, or its --url")
    })?;
    let gates = args.judging.gates()?;
    let world = OwnWorld::read(args.tools.as_deref(), args.policy.as_deref())?;
    world.warn_of_missing_tools()?;
    let OwnWorld { tools, policy } = world;
    let source = source::read(&args.source)?;
    let with_boundary = tools.is_none();
    let suites =
        vec![if with_boundary { SuiteChoice::BuiltIn(CORE) } else { SuiteChoice::Generated }];
    let selection = Selection {
        suites,
        policy,
        tools,
        with_boundary,
        client: args.judging.client,
        ..Selection::default()
    };
    let corpus = Corpus::assemble(selection, args.judging.seed)?;

    let mut plugins = Plugins::new(args.dry_run);
    let mut layer = plugins.start(LAYER, &config, Path::new("."))?;
    layer.info.title =
        layer.info.title.or_else(|| arguments.iter().rfind(|it| Path::new(it).is_file()).cloned());
    layer.info.arguments = arguments;
    let study = Study::new(Design {
        command: Command::Check,
        seed: args.judging.seed,
        layers: vec![layer],
        corpus,
        model: None,
        trials: 1,
        stacks: None,
        outline: Outline::default(),
        predictions: Vec::new(),
        gates,
        budget: BudgetTable::default().into(),
        shard: None,
        effort: args.judging.search.effort,
        source,
    });
    args.judging.warn_of_unpassable_gates(&study.plan);
    if args.dry_run {
        return plugins.print_estimate(&study);
    }
    plugins.attend(|| conduct(&study, None, &args.output))
}
