//! Conditional compilation of WGSL: Bevy's `#ifdef` family and WESL's `@if`.

use std::collections::BTreeMap;

use super::text::{self, SourceLine, Token};
use crate::base::problem::{Result, problem};
use crate::input::expression;
use crate::input::node::{Node, Value};
use crate::input::params::{Params, in_identifier};

pub(crate) type Defines = BTreeMap<String, String>;

/// A name that is not defined counts as false.
fn holds(condition: &str, defines: &Defines) -> Result<bool> {
    let mut params = Params::default();
    for name in condition
        .split(|c| !in_identifier(c))
        .filter(|word| !matches!(*word, "true" | "false"))
    {
        params.set(
            name,
            Node::unplaced(Value::Text(
                defines.get(name).map_or("0", String::as_str).to_owned(),
            )),
        );
    }
    Ok(expression::number(&Node::unplaced(Value::Text(condition.to_owned())), &params)? != 0.0)
}

#[derive(Clone, Copy, PartialEq)]
enum Branch {
    Taken,
    Waiting,
    Done,
}

pub(super) struct Preprocessor<'a> {
    defines: &'a mut Defines,
    open: Vec<(Branch, SourceLine)>,
}

impl<'a> Preprocessor<'a> {
    pub(super) fn new(defines: &'a mut Defines) -> Self {
        Self {
            defines,
            open: Vec::new(),
        }
    }

    /// Whether the line is kept.
    pub(super) fn filter(&mut self, line: &mut SourceLine) -> Result<bool> {
        let active = self.open.iter().all(|(branch, _)| *branch == Branch::Taken);
        let directive = line
            .text
            .trim()
            .strip_prefix('#')
            .unwrap_or_default()
            .trim_start();
        let (word, rest) = first_word(directive);
        match word {
            "ifdef" | "ifndef" | "if" => self.open.push((self.branch(word, rest)?, line.clone())),
            "else" | "elif" => {
                let (test, rest) = if word == "elif" {
                    ("if", rest)
                } else {
                    first_word(rest)
                };
                let next = self.branch(test, rest)?;
                let (branch, _) = self
                    .open
                    .last_mut()
                    .ok_or_else(|| problem!("`#{word}` has no `#if` before it"))?;
                *branch = if *branch == Branch::Waiting {
                    next
                } else {
                    Branch::Done
                };
            }
            "endif" => drop(
                self.open
                    .pop()
                    .ok_or_else(|| problem!("`#endif` has no `#if` before it"))?,
            ),
            "define" if active => {
                let (name, value) = first_word(rest);
                self.defines.insert(
                    name.to_owned(),
                    if value.is_empty() { "true" } else { value }.to_owned(),
                );
            }
            _ if active => return self.substitute(line).map(|()| true),
            _ => {}
        }
        Ok(false)
    }

    fn branch(&self, test: &str, operand: &str) -> Result<Branch> {
        let taken = match test {
            "ifdef" => self.defines.contains_key(operand),
            "ifndef" => !self.defines.contains_key(operand),
            "if" => holds(operand, self.defines)?,
            _ => true,
        };
        Ok(if taken {
            Branch::Taken
        } else {
            Branch::Waiting
        })
    }

    /// Fills in `#{NAME}` and `#NAME`.
    fn substitute(&self, line: &mut SourceLine) -> Result<()> {
        let mut parts = line.text.split('#');
        let mut text = parts.next().unwrap_or_default().to_owned();
        for part in parts {
            let braced = part.strip_prefix('{').and_then(|part| part.split_once('}'));
            let (name, rest) = braced.unwrap_or_else(|| {
                part.split_at(part.find(|c| !in_identifier(c)).unwrap_or(part.len()))
            });
            match self.defines.get(name) {
                Some(value) => text.extend([value, rest]),
                None if braced.is_some() => {
                    return Err(problem!("`{name}` is not defined")
                        .help(format!("add `defines.{name} = …` to the draw")));
                }
                None => text.extend(["#", part]),
            }
        }
        line.text = text;
        Ok(())
    }

    pub(super) fn finish(self) -> Result<()> {
        self.open.last().map_or(Ok(()), |(_, line)| {
            Err(line.blame(problem!("this `#if` has no `#endif`")))
        })
    }
}

fn first_word(text: &str) -> (&str, &str) {
    text.split_once(char::is_whitespace)
        .map_or((text, ""), |(word, rest)| (word, rest.trim()))
}

/// Removes `@if(…)`, `@elif(…)` and `@else`, along with whatever they switch off.
pub(super) fn apply_attributes(lines: &mut [SourceLine], defines: &Defines) -> Result<()> {
    let tokens = text::tokens(lines);
    // Whether a branch of the latest chain was taken, at each depth of braces.
    let (mut at, mut taken) = (0, vec![false]);
    while let [first, second, ..] = &tokens[at..] {
        if first.text != "@" || !matches!(second.text.as_str(), "if" | "elif" | "else") {
            match first.text.as_str() {
                "{" => taken.push(false),
                "}" if taken.len() > 1 => drop(taken.pop()),
                _ => {}
            }
            at += 1;
            continue;
        }
        let mut end = if second.text == "else" {
            at + 2
        } else {
            past_brackets(&tokens, at + 2)
        };
        let condition: String = tokens[at + 2..end]
            .iter()
            .map(|token| token.text.as_str())
            .collect();
        let depth = taken.len() - 1;
        let earlier = second.text != "if" && taken[depth];
        let kept = !earlier
            && (condition.is_empty()
                || holds(&condition, defines)
                    .map_err(|problem| lines[first.line].blame(problem))?);
        taken[depth] = earlier || kept;
        if !kept {
            end = past_item(&tokens, end);
        }
        text::blank(lines, &tokens[at..end]);
        at = end;
    }
    Ok(())
}

fn past_brackets(tokens: &[Token], from: usize) -> usize {
    let mut depth = 0;
    let closes = |token: &Token| {
        depth += i32::from(matches!(&*token.text, "(" | "{" | "["))
            - i32::from(matches!(&*token.text, ")" | "}" | "]"));
        depth <= 0
    };
    tokens[from..]
        .iter()
        .position(closes)
        .map_or(tokens.len(), |last| from + last + 1)
}

/// The end of the declaration, statement, member or parameter that starts at `from`.
fn past_item(tokens: &[Token], mut at: usize) -> usize {
    let text = |index: usize| tokens.get(index).map_or("", |token| token.text.as_str());
    while text(at) == "@" {
        at = if text(at + 2) == "(" {
            past_brackets(tokens, at + 2)
        } else {
            at + 2
        };
    }
    let (is_member, is_import, mut angles) = (text(at + 1) == ":", text(at) == "import", 0);
    loop {
        match text(at) {
            "" | ")" | "}" => return at.min(tokens.len()),
            ";" => return at + 1,
            "," if is_member && angles == 0 => return at + 1,
            "{" if !is_import && text(past_brackets(tokens, at)) != "else" => {
                return past_brackets(tokens, at);
            }
            "(" | "[" | "{" => at = past_brackets(tokens, at) - 1,
            "<" => angles += 1,
            ">" => angles -= 1,
            _ => {}
        }
        at += 1;
    }
}
