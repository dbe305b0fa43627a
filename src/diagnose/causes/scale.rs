//! The frame is slightly too large or too small, as when a projection spans width − 1.

use glam::DVec2;

use crate::base::words::rounded;
use crate::diagnose::Finding;
use crate::diagnose::cause::Cause;
use crate::diagnose::filter::Filter;
use crate::diagnose::pair::{FramePair, Proposal};
use crate::diagnose::warp::{self, Fit, Warp};

pub(super) fn propose(pair: &FramePair<'_>) -> Option<Proposal> {
    let (whole, size) = (pair.image.rect(), pair.image.size().as_vec2().as_dvec2());
    let (rough, fine) = (Fit::new(pair, whole, 400), Fit::new(pair, whole, 1600));
    let ranges = [-1.0, 1.0, -2.0, 2.0, -4.0, 4.0]
        .into_iter()
        .flat_map(|off| [DVec2::ONE, DVec2::X, DVec2::Y].map(|axes| size / (size + axes * off)));
    let scales = ranges
        .chain([0.5, 0.8, 0.9, 0.95, 0.98, 1.02, 1.05, 1.1, 1.25, 1.5, 2.0].map(DVec2::splat))
        .filter(|scale| scale.min_element() > 0.0 && scale.is_finite());
    let anchors = [DVec2::ZERO, DVec2::Y, DVec2::splat(0.5)].map(|anchor| anchor * size);
    let usual: Vec<Warp> = scales
        .flat_map(|scale| {
            anchors.into_iter().flat_map(move |anchor| {
                [Filter::Linear, Filter::Nearest].map(|filter| Warp {
                    scale,
                    shift: anchor * (1.0 - scale),
                    filter,
                })
            })
        })
        .collect();
    let (still, likely) = (
        fine.loss(Warp::moving(DVec2::ZERO)),
        rough.best(usual.into_iter(), 8),
    );
    let mut best = *fine.best(likely.iter().copied(), 1).first()?;
    if fine.loss(best) > 0.02 * still {
        let refiltered = likely
            .iter()
            .flat_map(|&warp| Filter::RARER.map(|filter| Warp { filter, ..warp }));
        best = fine.clearly_better(rough.best(refiltered, 1)[0], best);
    }
    if fine.loss(best) > 0.8 * still {
        return None;
    }
    let refined = (fine.loss(best) > 0.05 * still).then(|| {
        rough.refine(
            Warp {
                filter: if best.snaps() {
                    Filter::Linear
                } else {
                    best.filter
                },
                ..best
            },
            0.5,
            warp::stretched(whole.size()),
        )
    });
    let warp = refined.map_or(best, |refined| fine.clearly_better(refined, best));
    let growth = (warp.scale - 1.0) * size;
    if growth.abs().max_element() < 0.4 || fine.loss(warp) > 0.4 * still {
        return None;
    }
    let spelt =
        |axis: usize, letter: &str| match rounded(size[axis] / warp.scale[axis] - size[axis], 2) {
            0.0 => "1".to_owned(),
            off if off.fract() == 0.0 && off.abs() <= 4.0 => {
                format!(
                    "{letter}/({letter} {} {})",
                    if off < 0.0 { '−' } else { '+' },
                    off.abs()
                )
            }
            _ => rounded(warp.scale[axis], 4).to_string(),
        };
    let cause = Cause::Scale {
        sx: rounded(warp.scale.x, 6),
        sy: rounded(warp.scale.y, 6),
        dx: rounded(warp.shift.x, 2),
        dy: rounded(warp.shift.y, 2),
    };
    let advice = [
        "a projection or viewport whose range is off by one, or a size in points where pixels belong",
        "make the projection span exactly 0 to width and 0 to height",
    ];
    let [near, far] = [warp.shift, warp.shift + growth]
        .map(|error| crate::base::words::signed_pair(error.x, error.y));
    let finding = Finding::new(
        cause,
        format!(
            "scaled by {} across and {} down",
            spelt(0, "W"),
            spelt(1, "H")
        ),
        advice,
    );
    Some(Proposal {
        finding: finding.with(
            format!(
                "the error grows from {near} px at the top left to {far} px at the bottom right"
            ),
            None,
        ),
        predicted: warp.predict(pair, None),
    })
}
