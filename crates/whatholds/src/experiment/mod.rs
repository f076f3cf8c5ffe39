//! An experiment file, and the study that it describes.

mod expectations;
pub mod file;
mod gates;
mod lineup;
mod outline;
mod target;

use std::ops::Range;
use std::path::{Path, PathBuf};

use toml::Spanned;
use whatholds_harness::corpus::built_in::{BOUNDARY, CORE, RULES};
use whatholds_harness::corpus::{Corpus, GENERATED, Place, Selection, SuiteChoice, unknown_name};
use whatholds_harness::study::{Design, Study};
use whatholds_record::{Client, Command, Effort, Plan, Prediction};

use crate::failure::{Failure, Result};
use crate::input::world::OwnWorld;
use crate::input::{self, text};
use crate::plugin::Plugins;
use crate::study::{DEFAULT_SEED, warn_if_unpassable};
use crate::terminal;
use file::ExperimentFile;

pub struct Experiment {
    pub file: ExperimentFile,
    path: PathBuf,
    text: String,
}

impl Experiment {
    pub fn built_in() -> Result<Self> {
        Self::parse(
            Path::new("the built-in study"),
            include_str!("../../study/builtin.toml").to_owned(),
        )
    }

    pub fn read(path: &Path) -> Result<Self> {
        Self::parse(path, text::read(path, text::MAX_SETTINGS_BYTES)?)
    }

    fn parse(path: &Path, text: String) -> Result<Self> {
        let blank = Self { file: ExperimentFile::default(), path: path.to_owned(), text };
        match toml::from_str(&blank.text) {
            Ok(file) => Ok(Self { file, ..blank }),
            Err(error) => {
                let failure = Failure::input(error.message().trim())
                    .or_help("`whatholds schema experiment` describes every key");
                Err(blank.at(error.span().unwrap_or_default())(failure))
            }
        }
    }

    /// Loads and checks all that the file names, and starts its plug-ins.
    pub fn design(&self, plugins: &mut Plugins) -> Result<Design> {
        let file = &self.file;
        let seed = file.seed.unwrap_or(DEFAULT_SEED);
        let names = self.layer_names()?;
        let outline = self.outline(&names)?;
        let corpus = Corpus::assemble(self.selection(outline.focus.rules_of.is_some())?, seed)?;
        if corpus.cases.is_empty() {
            return Err(Failure::input("this experiment has no cases")
                .at(&self.path, None)
                .help("name a suite or some documents under [corpus]"));
        }
        let mut gates = Vec::new();
        for table in &file.gates {
            gates.extend(
                gates::resolve(table.get_ref(), &names, &corpus, !file.target.is_real())
                    .map_err(self.at(table.span()))?,
            );
        }
        for table in &file.expect {
            let line = self.line(table.span());
            gates.push(table.get_ref().gate(line, &names).map_err(self.at(table.span()))?);
            for unknown in table.get_ref().unknown_names(&corpus.world) {
                terminal::warn(format!("{}:{line}: {unknown}", self.path.display()));
            }
        }
        Ok(Design {
            command: Command::Run,
            seed,
            outline,
            predictions: self.predictions()?,
            stacks: self.stacks(&names)?,
            layers: self.start_layers(&names, plugins)?,
            corpus,
            model: None,
            trials: 1,
            gates,
            budget: file.budget.into(),
            shard: None,
            effort: Effort::Normal,
            source: None,
        })
    }

    /// Plans the study, refuses a prediction that it could never settle, and warns of a gate that it could never pass.
    pub fn study(&self, design: Design) -> Result<Study> {
        let study = Study::new(design);
        whatholds_report::check_plan(&study.plan).map_err(|error| {
            let written = self
                .file
                .predictions
                .iter()
                .find(|written| Some(written.get_ref().id.as_str()) == error.prediction());
            self.at(written.map(Spanned::span).unwrap_or_default())(error.into())
        })?;
        self.warn_of_unpassable_gates(&study.plan);
        Ok(study)
    }

    fn warn_of_unpassable_gates(&self, plan: &Plan) {
        let places = self
            .file
            .gates
            .iter()
            .flat_map(|table| std::iter::repeat_n(table.span(), gates::count(table.get_ref())));
        for (gate, span) in plan.gates.iter().zip(places) {
            let (file, line) = (self.path.display(), self.line(span));
            warn_if_unpassable(plan, gate, format_args!("{file}:{line}"));
        }
    }

    fn selection(&self, enforces_rules: bool) -> Result<Selection> {
        let corpus = &self.file.corpus;
        let path = |written: &Option<String>| written.as_ref().map(|path| self.resolve(path));
        let OwnWorld { tools, policy } =
            OwnWorld::read(path(&self.file.tools).as_deref(), path(&self.file.policy).as_deref())?;
        let suites = match &corpus.suites {
            Some(names) => names
                .get_ref()
                .iter()
                .map(|name| self.suite(name, names.span()))
                .collect::<Result<_>>()?,
            None if tools.is_some() => vec![SuiteChoice::Generated],
            None => vec![SuiteChoice::BuiltIn(CORE)],
        };
        let names = |wanted: &str| {
            suites
                .iter()
                .any(|suite| matches!(suite, SuiteChoice::BuiltIn(name) if *name == wanted))
        };
        let place = |span| Place {
            file: self.path.display().to_string().into(),
            line: Some(self.line(span)),
        };
        let runs_beside_core = |suite| names(CORE) && !names(suite) && corpus.families.is_none();
        Ok(Selection {
            with_boundary: runs_beside_core(BOUNDARY),
            with_rules: runs_beside_core(RULES) && enforces_rules,
            families: corpus
                .families
                .as_ref()
                .map(|families| (families.get_ref().clone(), place(families.span()))),
            documents: input::documents::read(
                &corpus.documents.iter().map(|path| self.resolve(path)).collect::<Vec<_>>(),
                corpus.text_column.as_deref(),
            )?,
            policy,
            tools,
            suites,
            client: Client::Markdown,
        })
    }

    fn suite(&self, name: &str, span: Range<usize>) -> Result<SuiteChoice> {
        let path = self.resolve(name);
        match name.to_lowercase().as_str() {
            CORE => Ok(SuiteChoice::BuiltIn(CORE)),
            BOUNDARY => Ok(SuiteChoice::BuiltIn(BOUNDARY)),
            RULES => Ok(SuiteChoice::BuiltIn(RULES)),
            GENERATED => Ok(SuiteChoice::Generated),
            _ if path.exists() || path.extension().is_some() => {
                input::suite::read(&path).map(SuiteChoice::Written)
            }
            _ => Err(self.at(span)(
                Failure::input(unknown_name("suite", name, [CORE, BOUNDARY, RULES, GENERATED]))
                    .help("or give the path of a case file"),
            )),
        }
    }

    fn predictions(&self) -> Result<Vec<Prediction>> {
        let mut predictions: Vec<Prediction> = Vec::new();
        for written in &self.file.predictions {
            let id = &written.get_ref().id;
            if predictions.iter().any(|earlier| earlier.id == *id) {
                return Err(self.at(written.span())(
                    Failure::input(format!("two predictions have the id `{id}`"))
                        .help("rename one"),
                ));
            }
            predictions.push(written.get_ref().clone());
        }
        Ok(predictions)
    }

    /// A path that the file gives.
    pub fn resolve(&self, written: &str) -> PathBuf {
        input::beside(&self.path, written)
    }

    /// Points a failure at a place in the file.
    pub fn at(&self, span: Range<usize>) -> impl FnOnce(Failure) -> Failure {
        move |failure| failure.at(&self.path, Some(self.line(span)))
    }

    fn line(&self, span: Range<usize>) -> usize {
        text::line_at(&self.text, span.start)
    }
}
