//! A test has no flags, so the environment chooses its adapter, its variant and whether it blesses.

use crate::base::problem::{Problem, Result, problem};
use crate::case::adapter::AdapterChoice;
use crate::case::suite::{Suite, SuiteFlags, Variant};
use crate::golden::accept::Terms;
use crate::input::deserialize::names_of;
use crate::task::Setup;

pub(super) struct Environment {
    pub setup: Setup,
    /// The terms, if frames are to be blessed.
    pub blessing: Option<Terms>,
}

/// Gives a suite the variant that the environment names.
pub(super) fn with_variant(suite: Suite) -> Result<Suite> {
    suite.with_flags(SuiteFlags {
        variant: Variant::from_environment()?,
        ..SuiteFlags::default()
    })
}

impl Environment {
    pub(super) fn read() -> Result<Self> {
        let adapter = adapter()?;
        let blessing = if is_blessing()? {
            Some(Terms {
                adapter,
                ..Terms::default()
            })
        } else {
            None
        };
        Ok(Self {
            setup: Setup {
                adapter,
                ..Setup::default()
            },
            blessing,
        })
    }
}

fn adapter() -> Result<Option<AdapterChoice>> {
    let name = std::env::var("RENDERCHECK_ADAPTER").unwrap_or_default();
    if name.is_empty() || name == "0" {
        return Ok(None);
    }
    match AdapterChoice::named(&name) {
        Some(adapter) => Ok(Some(adapter)),
        None => Err(Problem::unknown(
            "adapter",
            &name,
            names_of::<AdapterChoice>(),
        )),
    }
}

/// Only a clear yes blesses.
fn is_blessing() -> Result<bool> {
    let value = std::env::var_os("RENDERCHECK_BLESS").unwrap_or_default();
    let value = value.to_string_lossy().trim().to_lowercase();
    match value.as_str() {
        "1" | "true" | "yes" | "y" | "on" => Ok(true),
        "" | "0" | "false" | "no" | "n" | "off" => Ok(false),
        _ => Err(
            problem!("RENDERCHECK_BLESS is `{value}`, which is neither yes nor no")
                .help("set it to 1 or 0"),
        ),
    }
}
