//! What can be asked about a case, each with its request and its reply, and the session that answers.

mod audit;
mod blank;
mod bless;
mod inspect;
mod kinds;
mod order;
mod render;
mod replay;
mod run;
mod session;
mod suggest;
mod suite_pass;
mod triage;

pub(crate) use audit::AuditRequest;
pub(crate) use blank::unjudged;
pub(crate) use bless::BlessRequest;
pub(crate) use inspect::InspectRequest;
pub(crate) use kinds::{Answer, CaseTask, Checked, ListedInputs, SuiteTask};
pub(crate) use order::{Order, Setup, Tags};
pub(crate) use render::RenderRequest;
pub(crate) use replay::ReplayRequest;
pub(crate) use run::RunRequest;
pub(crate) use session::{Listener, Session};
pub(crate) use suggest::SuggestRequest;
pub(crate) use suite_pass::check_cases;
pub(crate) use triage::TriageRequest;
