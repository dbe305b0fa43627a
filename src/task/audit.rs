//! Plants faults in a case that passes, and lists those that it does not notice.

use serde::{Deserialize, Serialize};

use super::{Setup, SuiteTask, Tags};
use crate::base::problem::Result;
use crate::judge::audit::{self, AuditScore};
use crate::judge::{Judge, JudgeOptions, Purpose};
use crate::results::CaseResult;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct AuditRequest {
    pub tags: Tags,
}

impl SuiteTask for AuditRequest {
    type Detail = AuditScore;

    const HONOURS_SKIP: bool = true;
    const BATCHES_CASES: bool = false;

    fn judge_options(&self, setup: &Setup) -> JudgeOptions {
        JudgeOptions {
            bug: setup.bug,
            ..JudgeOptions::new(Purpose::Study)
        }
    }

    fn perform(
        &self,
        judge: &mut Judge<'_>,
        _: &Setup,
        result: &mut CaseResult,
    ) -> Result<AuditScore> {
        audit::audit(judge, result)
    }

    fn tags(&self) -> Option<&Tags> {
        Some(&self.tags)
    }
}
