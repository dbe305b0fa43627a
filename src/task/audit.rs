//! Plants faults in a case that passes, and lists those that it does not notice.

use serde::{Deserialize, Serialize};

use super::{Setup, SuiteTask, Tags};
use crate::base::problem::Result;
use crate::judge::audit::{self, Audited};
use crate::judge::{Judge, Purpose};
use crate::results::CaseResult;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct AuditRequest {
    pub tags: Tags,
}

impl SuiteTask for AuditRequest {
    type Detail = Audited;

    const PURPOSE: Purpose = Purpose::Study;
    const HONOURS_SKIP: bool = true;
    const BATCHES_CASES: bool = false;

    fn perform(
        &self,
        judge: &mut Judge<'_>,
        _: &Setup,
        result: &mut CaseResult,
    ) -> Result<Audited> {
        audit::audit(judge, result)
    }

    fn tags(&self) -> Option<&Tags> {
        Some(&self.tags)
    }
}
