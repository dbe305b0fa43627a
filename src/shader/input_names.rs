//! Which attribute a shader's input asks for, where its name makes that plain.

/// The words that name each attribute.
const NAMES: [(&str, &[&str]); 4] = [
    ("position", &["position", "positions", "pos"]),
    ("color", &["color", "colors", "colour", "colours", "col", "tint"]),
    ("uv", &["uv", "uvs", "tex", "texture", "texcoord", "texcoords", "texco"]),
    ("normal", &["normal", "normals"]),
];

/// Words that say nothing of what an input holds. Lower-case names run them into the next word.
const FILLERS: [&str; 20] = [
    "a", "f", "i", "o", "v", "fs", "vs", "in", "out", "our", "attr", "attrib", "frag", "vert", "vtx", "vertex",
    "world", "ws", "input", "0",
];

/// With one of these, the input is not the vertex's own attribute, or not in the space that it has.
const DOUBTS: [&str; 15] = [
    "camera", "clip", "eye", "inst", "instance", "light", "ndc", "prev", "previous", "screen", "shadow", "lightmap",
    "tangent", "view", "second",
];

/// `given` lists the mesh's and the instances' attributes. `None` when in doubt.
pub(super) fn attribute(name: &str, given: &[&str]) -> Option<String> {
    if given.contains(&name) {
        return Some(name.to_owned());
    }
    let mut words = words(name);
    words.retain(|word| !FILLERS.contains(&word.as_str()));
    if words.iter().any(|word| DOUBTS.contains(&word.as_str())) {
        return None;
    }
    if let [.., before, last] = &words[..]
        && standard(before) == Some("uv")
        && matches!(last.as_str(), "coord" | "coords" | "coordinate" | "coordinates")
    {
        words.pop();
    }
    // The last word says what it is: `base_color` is a colour, and `color_index` is not.
    let attribute = standard(words.last()?)?;
    let is_plain = words.iter().filter_map(|word| standard(word)).all(|other| other == attribute);
    is_plain.then(|| attribute.to_owned())
}

fn standard(word: &str) -> Option<&'static str> {
    let named = |word: &str| NAMES.iter().find(|(_, names)| names.contains(&word)).map(|(attribute, _)| *attribute);
    named(word).or_else(|| FILLERS.iter().find_map(|filler| named(word.strip_prefix(filler)?)))
}

/// In lower case, split at underscores, capitals and digits: `inUVCoord0` is `in uv coord 0`.
fn words(name: &str) -> Vec<String> {
    let mut words = Vec::new();
    for part in name.split('_') {
        let letters: Vec<char> = part.chars().collect();
        let mut start = 0;
        for end in 1..=letters.len() {
            if end == letters.len() || starts_a_word(letters[end - 1], letters[end], &letters[end + 1..]) {
                words.push(letters[start..end].iter().collect::<String>().to_lowercase());
                start = end;
            }
        }
    }
    words
}

fn starts_a_word(before: char, letter: char, rest: &[char]) -> bool {
    if before.is_numeric() != letter.is_numeric() {
        return true;
    }
    // A lone `s` after capitals is their plural, as in `UVs`.
    let ends_capitals = rest.first().is_some_and(|next| next.is_lowercase()) && rest != ['s'];
    letter.is_uppercase() && (before.is_lowercase() || ends_capitals)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn whole_words_decide() {
        let expected = [
            ("position", &["vertexPosition", "aPos", "in_position", "world_pos", "FragPos", "vertex_pos"][..]),
            ("color", &["vertexColor", "vcolor", "v_vColour", "base_color", "COLOR0", "tint", "vertexcolor"]),
            ("uv", &["uv", "vUV", "inUVs", "TexCoords", "vTextureCoord", "texcoord0", "vertexTexCoord", "tex_coords"]),
            ("normal", &["vertexNormal", "a_normal", "normalWS", "fragNormal"]),
        ];
        for (attribute_name, names) in expected {
            for name in names {
                assert_eq!(attribute(name, &[]).as_deref(), Some(attribute_name), "{name}");
            }
        }
    }

    #[test]
    fn a_doubtful_name_is_not_guessed() {
        let names =
            ["vertex", "vertex_id", "tex_index", "texColor", "column", "exposure", "uv1", "light_pos", "curvature", ""];
        for name in names {
            assert_eq!(attribute(name, &[]), None, "{name}");
        }
        assert_eq!(attribute("uv1", &["uv1"]).as_deref(), Some("uv1"));
    }
}
