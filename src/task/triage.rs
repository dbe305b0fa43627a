//! Checks a case and writes a bug report on it, whether or not it fails.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::{Setup, SuiteTask};
use crate::base::problem::Result;
use crate::judge::evidence::{Explanation, NamedPanels};
use crate::judge::{Judge, Purpose};
use crate::report::{failure, ticket};
use crate::results::{CaseResult, Evidence};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct TriageRequest {
    /// The folder for the triptych and the Markdown.
    pub out: PathBuf,
    pub panels: NamedPanels,
}

impl SuiteTask for TriageRequest {
    type Detail = ();

    const PURPOSE: Purpose = Purpose::Study;
    const HONOURS_SKIP: bool = false;
    const BATCHES_CASES: bool = false;

    fn perform(&self, judge: &mut Judge<'_>, _: &Setup, result: &mut CaseResult) -> Result<()> {
        let case = judge.case;
        let judgement = judge.judge(result)?;
        let explanation =
            Explanation::of_judgement(&mut judge.frames, &judgement, &self.panels, result)?;
        let triptych = failure::draw_triptych(&explanation, &case.name, &result.checks);
        let Explanation {
            panels, diagnosis, ..
        } = &explanation;
        let files = ticket::write(
            &self.out,
            &case.name,
            &triptych,
            panels,
            diagnosis,
            &panels.ranking(),
        )?;
        let evidence = Evidence {
            triptych: files[0].clone(),
            files,
            ..explanation.summary(case)
        };
        result.evidence = Some(Box::new(evidence));
        Ok(())
    }
}
