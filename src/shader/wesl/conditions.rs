//! Decides WESL's `@if`, `@elif` and `@else`.
//!
//! wesl 0.4 can leave an item out, but knows neither blocks of items nor conditions on numbers.

use crate::base::problem::{Result, problem};
use crate::input::expression;
use crate::input::node::{Node, Value};
use crate::input::params::{Params, in_identifier};
use crate::shader::request::Defines;
use crate::shader::text::{self, Edit, SourceLine, Token, text_at};

/// Marks an item for wesl to leave out.
pub(super) const LEFT_OUT: &str = "@if(false)";

/// naga refuses deeper brackets, and wesl would run out of stack on far deeper ones.
const MOST_NESTING: usize = 256;

/// A name that is not defined counts as false.
pub(super) fn holds(condition: &str, defines: &Defines) -> Result<bool> {
    let mut params = Params::default();
    for name in condition.split(|letter| !in_identifier(letter)) {
        if !matches!(name, "true" | "false") {
            params.set(
                name,
                text_node(defines.get(name).map_or("0", String::as_str)),
            );
        }
    }
    Ok(expression::number(&text_node(condition), &params)? != 0.0)
}

fn text_node(text: &str) -> Node {
    Node::unplaced(Value::Text(text.to_owned()))
}

/// A chain of branches, as far as it has been read.
#[derive(Clone, Copy, PartialEq)]
enum Chain {
    None,
    Waiting,
    Taken,
}

/// Leaves only [`LEFT_OUT`]. A block that is kept loses its braces, so that what it declares is seen after it.
pub(super) fn decide(lines: &mut [SourceLine], defines: &Defines) -> Result<()> {
    let tokens = text::tokens(lines);
    let mut decider = Decider {
        tokens: &tokens,
        defines,
        chain: Chain::None,
        outer_chains: Vec::new(),
        edits: Vec::new(),
    };

    let mut at = 0;
    while let Some(token) = tokens.get(at) {
        at = decider
            .step(at)
            .map_err(|problem| lines[token.line].blame(problem))?;
    }
    text::edit(lines, decider.edits);
    Ok(())
}

struct Decider<'a> {
    tokens: &'a [Token],
    defines: &'a Defines,
    /// The latest within the innermost brackets.
    chain: Chain,
    outer_chains: Vec<Chain>,
    edits: Vec<Edit<'a>>,
}

impl Decider<'_> {
    /// Gives the place of the next token to look at.
    fn step(&mut self, at: usize) -> Result<usize> {
        match (text_at(self.tokens, at), text_at(self.tokens, at + 1)) {
            ("@", keyword @ ("if" | "elif" | "else")) => return self.attribute(at, keyword),
            ("(" | "{" | "[", _) => {
                if self.outer_chains.len() >= MOST_NESTING {
                    return Err(problem!(
                        "brackets are nested past the limit of {MOST_NESTING}"
                    ));
                }
                self.outer_chains.push(self.chain);
                self.chain = Chain::None;
            }
            (")" | "}" | "]", _) => self.chain = self.outer_chains.pop().unwrap_or(Chain::None),
            _ => {}
        }
        Ok(at + 1)
    }

    fn attribute(&mut self, at: usize, keyword: &str) -> Result<usize> {
        let tokens = self.tokens;
        let end = match keyword {
            "else" => at + 2,
            _ => past_brackets(tokens, at + 2, "(")?,
        };
        let is_kept = self.choose(keyword, &tokens[at + 2..end])?;

        if text_at(tokens, end) != "{" {
            let mark = if is_kept { "" } else { LEFT_OUT };
            self.edits.push((&tokens[at..end], mark.to_owned()));
            return Ok(end);
        }

        let past_block = past_brackets(tokens, end, "{")?;
        if !is_kept {
            self.edits.push((&tokens[at..past_block], String::new()));
            return Ok(past_block);
        }
        self.edits.push((&tokens[at..=end], String::new()));
        self.edits
            .push((&tokens[past_block - 1..past_block], String::new()));
        Ok(end)
    }

    /// Whether this is the branch of its chain that is taken.
    fn choose(&mut self, keyword: &str, condition: &[Token]) -> Result<bool> {
        if keyword == "if" {
            self.chain = Chain::Waiting;
        } else if self.chain == Chain::None {
            return Err(problem!("`@{keyword}` has no `@if` before it"));
        }

        let condition: String = condition.iter().map(|token| token.text.as_str()).collect();
        let is_taken =
            self.chain == Chain::Waiting && (keyword == "else" || holds(&condition, self.defines)?);
        if keyword == "else" {
            self.chain = Chain::None;
        } else if is_taken {
            self.chain = Chain::Taken;
        }
        Ok(is_taken)
    }
}

/// The place after the bracket that closes the one at `from`.
fn past_brackets(tokens: &[Token], from: usize, opening: &str) -> Result<usize> {
    if text_at(tokens, from) != opening {
        return Err(problem!("a `{opening}` is missing here"));
    }

    let mut depth = 0;
    for (place, token) in tokens.iter().enumerate().skip(from) {
        match token.text.as_str() {
            "(" | "{" | "[" => depth += 1,
            ")" | "}" | "]" => depth -= 1,
            _ => {}
        }
        if depth == 0 {
            return Ok(place + 1);
        }
    }
    Err(problem!("this `{opening}` is never closed"))
}
