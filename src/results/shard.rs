//! One of several runs that share a suite between them.

use std::collections::BTreeMap;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Shard {
    /// From 1.
    pub index: u32,
    pub count: u32,
}

impl Shard {
    /// By the name alone, so that adding a case moves no other.
    pub(crate) fn holds(self, name: &str) -> bool {
        let hash = blake3::hash(name.as_bytes());
        let (words, _) = hash.as_bytes().as_chunks();
        let place = u64::from_le_bytes(words[0]) % u64::from(self.count);
        place == u64::from(self.index - 1)
    }
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        const HELP: &str = "write it as I/N, with I from 1 to N";
        let (index, count) = text.split_once('/').ok_or(HELP)?;
        let index = index.trim().parse().or(Err(HELP))?;
        let count = count.trim().parse().or(Err(HELP))?;
        if !(1..=count).contains(&index) {
            return Err(HELP);
        }
        Ok(Self { index, count })
    }
}

/// What a shard was run on, which all the shards of one run have in common.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Provenance {
    /// The flags that change what is drawn or checked.
    pub flags: String,
    /// The git commit, if there is one.
    pub commit: Option<String>,
    /// One digest of the configuration, and of the cases and goldens of every shard.
    pub sources: String,
    /// The digest of each other file that this shard read, by its path from the suite root.
    pub inputs: BTreeMap<String, String>,
}
