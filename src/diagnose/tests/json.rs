//! Findings survive being stored.

use crate::diagnose::Finding;
use crate::diagnose::cause::{Cause, HexColor};

/// Every shape that version 0.1.0 gives a cause.
const RELEASED: &[&str] = &[
    r#""cause":"alpha","kind":"fringe","rect":[1,2,3,4]"#,
    r#""cause":"alpha","kind":"premultiplied""#,
    r#""cause":"alpha","kind":"unpremultiplied","rect":[1,2,3,4]"#,
    r##""cause":"bleed","kind":"atlas","texture":"a","texel":[5,6],"color":"#ff00ff","rect":[1,2,3,4]"##,
    r##""cause":"bleed","kind":"wrap","texture":"a","texel":null,"color":"#ff00ff80","rect":[1,2,3,4]"##,
    r#""cause":"channel-swap","order":"bgra""#,
    r#""cause":"channel-swap","order":"argb","rect":[1,2,3,4]"#,
    r##""cause":"cracks","kind":"specks","pixels":7,"first":[1,2],"color":"#000000","rect":[1,2,3,4]"##,
    r#""cause":"cracks","kind":"corner","pixels":1,"first":[1,2],"rect":[1,2,1,1]"#,
    r#""cause":"double-blend","alpha":0.5,"rect":[1,2,3,4]"#,
    r#""cause":"edge-ties","doubled_columns":[3,9],"doubled_rows":[],"dropped_columns":[],"dropped_rows":[4]"#,
    r#""cause":"flip","axis":"x""#,
    r#""cause":"flip","axis":"y""#,
    r#""cause":"flip","axis":"xy","rect":[1,2,3,4]"#,
    r#""cause":"offset","dx":-0.5,"dy":0.0"#,
    r#""cause":"offset","dx":3.0,"dy":0.125,"rect":[1,2,3,4]"#,
    r#""cause":"rounding","max_difference":2,"pixels":40"#,
    r#""cause":"scale","sx":1.015873,"sy":1.0,"dx":0.0,"dy":-0.25"#,
    r##""cause":"seam","axis":"column","at":8,"from":0,"to":63,"width":1,"all":[8],"period":null,"color":"#101010""##,
    r##""cause":"seam","axis":"row","at":8,"from":0,"to":63,"width":2,"all":[8,16,24],"period":8.0,"color":"#101010","shows_through":"#000000""##,
    r##""cause":"seam","axis":"row","at":8,"from":0,"to":63,"width":1,"all":[8],"period":null,"shows_through":"#ffffff""##,
    r##""cause":"seam","axis":"column","color":"#101010","at":24,"from":0,"to":191,"width":3"##,
    r#""cause":"shader-noise","pixels":576"#,
    r#""cause":"source-offset","texture":"a","read":[0,1],"expected":[0,4],"error_texels":-96,"rect_width_as_stride":true,"rect":[1,2,3,4]"#,
    r#""cause":"srgb","kind":"encoded-twice""#,
    r#""cause":"srgb","kind":"not-encoded","gamma":2.0,"rect":[1,2,3,4]"#,
    r#""cause":"stride","extra_pixels":-3,"padding_256":false"#,
    r#""cause":"unexplained""#,
    r#""cause":"unexplained","rect":[1,2,3,4],"pixels":12"#,
];

const REST: &str = r#""explained":1.0,"summary":"s","evidence":"e","usually":"u","experiment":"x","area":[0,0,8,8]"#;

/// The cause of a finding with these members, which must be written again whole.
fn round_trip(members: &str) -> Cause {
    let json = format!("{{{members},{REST}}}");
    let finding: Finding = serde_json::from_str(&json).unwrap();
    let written: serde_json::Value = serde_json::from_str(&json).unwrap();
    assert_eq!(serde_json::to_value(&finding).unwrap(), written);
    assert_eq!(finding.cause.name(), written["cause"]);
    finding.cause
}

#[test]
fn every_released_cause_is_known_and_is_written_again_unchanged() {
    for members in RELEASED {
        let cause = round_trip(members);
        assert!(!matches!(cause, Cause::Unknown(_)), "{members}");
    }
}

#[test]
fn what_a_later_version_adds_is_written_again_unchanged() {
    let later = [
        r#""cause":"moire","z":1,"a":2.0,"none":null,"nested":{"b":[-1,0.5],"a":"t"}"#,
        r#""cause":"moire""#,
        r#""cause":"added","what":"a dot""#,
        r#""cause":"offset","dx":0.5,"dy":0.0,"confidence":0.9"#,
        r#""cause":"srgb","kind":"decoded-twice""#,
        r#""cause":"seam","axis":"row","at":8,"from":0,"to":63,"width":1,"slant":2"#,
    ];
    for members in later {
        let cause = round_trip(members);
        assert!(matches!(cause, Cause::Unknown(_)), "{members}");
    }
}

#[test]
fn a_finding_without_a_cause_is_refused() {
    let error = serde_json::from_str::<Finding>(&format!("{{{REST}}}")).unwrap_err();
    assert!(error.to_string().starts_with("missing field `cause`"));
}

#[test]
fn every_level_of_a_colour_survives_its_text() {
    for level in 0..=u8::MAX {
        let color = HexColor([level; 4]);
        assert_eq!(HexColor::try_from(String::from(color)), Ok(color));
    }
}

#[test]
fn a_cause_repeats_another_only_along_the_same_axis() {
    let mirrored = round_trip(r#""cause":"flip","axis":"x""#);
    let part_mirrored = round_trip(r#""cause":"flip","axis":"x","rect":[1,2,3,4]"#);
    let upside_down = round_trip(r#""cause":"flip","axis":"y""#);

    assert!(mirrored.repeats(&part_mirrored));
    assert!(!mirrored.repeats(&upside_down));
    assert!(mirrored.has_name_of(&upside_down));
}
