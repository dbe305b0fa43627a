//! Draws a frame again and again, to see whether it varies.

use super::{CaseFrame, FrameSource};
use crate::base::problem::Result;
use crate::picture::Frame;
use crate::picture::difference::Difference;
use crate::results::{Check, CheckKind, Verdict};

pub(super) fn check(
    frames: &mut FrameSource<'_>,
    first: &CaseFrame,
    repeats: u32,
) -> Result<Check> {
    let mut differences = Vec::new();
    for _ in 0..repeats {
        let again = frames.get(&first.spec)?.frame;
        if again != first.frame {
            differences.push(what_differs(&again, &first.frame));
        }
    }
    let times = repeats + 1;
    let whole = first.frame.rect();
    let verdict = match differences.first() {
        None => Verdict::pass(format!("the same frame {times} times"), whole),
        Some(what) => {
            let count = differences.len();
            Verdict::fail(
                format!("flaky: {count} of {times} drawings differ from the first, one in {what}"),
                whole,
            )
        }
    };
    Ok(Check::new(CheckKind::Repeat, verdict))
}

fn what_differs(again: &Frame, first: &Frame) -> String {
    if again.size() != first.size() {
        return "its size".to_owned();
    }
    Difference::between(again, first).summary()
}
