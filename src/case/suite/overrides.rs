//! `[[override]]`: settings for the cases whose names fit a pattern.

use schemars::JsonSchema;
use serde::Deserialize;

use super::Patterns;
use super::discover::CaseFile;
use crate::base::problem::{Location, Result, require};
use crate::case::values::Literal;
use crate::case::{GoldenMode, ToleranceKeys};

/// Settings for the cases that match. Later entries win, and a case's own keys win over all.
#[derive(Debug, Deserialize, JsonSchema)]
pub(crate) struct Override {
    /// The names of the cases, as in "text/*".
    #[serde(rename = "match")]
    pub patterns: Patterns,
    /// How their frames are held against their goldens.
    pub golden: Option<GoldenMode>,
    /// What the golden comparison lets pass. A key that is left out stays as it is.
    #[serde(default)]
    pub tolerance: ToleranceKeys,
    /// Why they are known to fail. If one passes, the run fails.
    pub xfail: Option<Literal>,
    /// Why they are not run.
    pub skip: Option<Literal>,
    #[serde(skip)]
    pub location: Option<Location>,
}

impl Override {
    /// A permutation also answers to the name of its file.
    pub(crate) fn applies_to(&self, case: &CaseFile) -> bool {
        let mut names = [case.name.as_str(), case.name_of_file()].into_iter();
        names.any(|name| self.patterns.matches_case(name, &case.path))
    }

    pub(super) fn validate(&self) -> Result<()> {
        // Another entry, or the case, may be what makes it perceptual.
        let mode = self.golden.unwrap_or(GoldenMode::Perceptual);
        self.tolerance
            .validate(mode)
            .map_err(|problem| problem.key("tolerance"))?;
        check_reasons(self.skip.as_ref(), self.xfail.as_ref())?;

        let has_reason = self.skip.is_some() || self.xfail.is_some();
        require!(
            has_reason || self.golden.is_some() || !self.tolerance.is_empty(),
            "match",
            "this [[override]] sets nothing; give it `golden`, `tolerance`, `xfail` or `skip`"
        );
        Ok(())
    }
}

pub(in crate::case) fn check_reasons(
    skip: Option<&Literal>,
    xfail: Option<&Literal>,
) -> Result<()> {
    require!(!skip.is_some_and(is_blank), "skip", "`skip` needs a reason");
    require!(
        !xfail.is_some_and(is_blank),
        "xfail",
        "`xfail` needs a reason"
    );
    Ok(())
}

fn is_blank(text: &Literal) -> bool {
    text.0.trim().is_empty()
}
