//! Carries values between Python and `whatholds-guard`, and decides nothing. `src/whatholds_guard` is its public face.

mod session;
mod values;

use pyo3::prelude::*;
use whatholds_guard::{BuiltIn, Policy, PolicyError, Request};

use session::Session;
use values::{invalid, tools};

/// The policy and the layers.
#[pyclass(frozen)]
struct Guard(whatholds_guard::Guard);

#[pymethods]
impl Guard {
    #[new]
    fn new(policy: &[u8], layers: Option<Vec<String>>) -> PyResult<Self> {
        let (text, _, is_damaged) = encoding_rs::UTF_8.decode(policy);
        if is_damaged {
            return Err(invalid("it is not UTF-8 or UTF-16 text; save it as UTF-8"));
        }
        let layers: Result<Vec<BuiltIn>, PolicyError> = match layers {
            Some(names) => names.iter().map(|name| name.parse()).collect(),
            None => Ok(BuiltIn::STRUCTURAL.into()),
        };
        let policy = Policy::from_toml(&text).map_err(invalid)?;
        Ok(Self(whatholds_guard::Guard::with_built_in(policy, &layers.map_err(invalid)?)))
    }

    fn warnings(&self) -> Vec<String> {
        self.0.policy().warnings()
    }

    fn lists(&self, tool: &str) -> bool {
        self.0.policy().tool(tool).is_some()
    }

    fn unknown_history(&self) -> String {
        serde_json::json!(whatholds_guard::Carryover::of_unknown_history(self.0.policy()))
            .to_string()
    }

    fn session(
        &self,
        nonce: String,
        grants: Vec<String>,
        secrets: Vec<String>,
        offered: &str,
    ) -> PyResult<Session> {
        let request = Request::new(nonce).tools(tools(offered, self.0.policy())?);
        let request = grants.into_iter().fold(request, Request::grant);
        let request = secrets.into_iter().fold(request, Request::secret);
        Ok(Session::new(self.0.session(request), Vec::new()))
    }

    fn resume(&self, python: Python<'_>, saved: &str) -> PyResult<Session> {
        let (session, open) = python.detach(|| self.0.resume(saved)).map_err(invalid)?;
        Ok(Session::new(session, open))
    }
}

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::Guard;
    #[pymodule_export]
    use super::session::{Session, Stream};
}
