//! naga_oil's preprocessor: `#ifdef` and its family, `#define` and `#{NAME}`.

use super::conditions::holds;
use crate::base::problem::{Result, problem};
use crate::input::params::in_identifier;
use crate::shader::request::Defines;
use crate::shader::text::{self, SourceLine};

#[derive(Clone, Copy, PartialEq)]
enum Branch {
    Taken,
    /// None of its chain has been taken yet.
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
        let is_active = self.open.iter().all(|(branch, _)| *branch == Branch::Taken);
        let (word, rest) = text::directive(&line.text);
        match word {
            "ifdef" | "ifndef" | "if" => self.open.push((self.branch(word, rest)?, line.clone())),
            "elif" => self.go_on(word, self.branch("if", rest)?)?,
            "else" => {
                let (test, operand) = first_word(rest);
                self.go_on(word, self.branch(test, operand)?)?;
            }
            "endif" => {
                self.open
                    .pop()
                    .ok_or_else(|| problem!("`#endif` has no `#if` before it"))?;
            }
            "define" if is_active => {
                let (name, value) = first_word(rest);
                let value = if value.is_empty() { "true" } else { value };
                self.defines.insert(name.to_owned(), value.to_owned());
            }
            "define_import_path" => {}
            _ if is_active => {
                line.text = self.substituted(&line.text)?;
                return Ok(true);
            }
            _ => {}
        }
        Ok(false)
    }

    /// To the next branch of the innermost chain.
    fn go_on(&mut self, directive: &str, next: Branch) -> Result<()> {
        let Some((branch, _)) = self.open.last_mut() else {
            return Err(problem!("`#{directive}` has no `#if` before it"));
        };
        *branch = if *branch == Branch::Waiting {
            next
        } else {
            Branch::Done
        };
        Ok(())
    }

    fn branch(&self, test: &str, operand: &str) -> Result<Branch> {
        let is_taken = match test {
            "ifdef" => self.defines.contains_key(operand),
            "ifndef" => !self.defines.contains_key(operand),
            "if" => holds(operand, self.defines)?,
            _ => true,
        };
        Ok(if is_taken {
            Branch::Taken
        } else {
            Branch::Waiting
        })
    }

    /// Fills in `#{NAME}` and `#NAME`.
    fn substituted(&self, line: &str) -> Result<String> {
        let mut parts = line.split('#');
        let mut text = parts.next().unwrap_or_default().to_owned();
        for part in parts {
            let braced = part.strip_prefix('{').and_then(|part| part.split_once('}'));
            let bare_length = part
                .find(|letter| !in_identifier(letter))
                .unwrap_or(part.len());
            let (name, rest) = braced.unwrap_or(part.split_at(bare_length));

            match self.defines.get(name) {
                Some(value) => text.extend([value, rest]),
                None if braced.is_some() => {
                    return Err(problem!("`{name}` is not defined")
                        .help(format!("add `defines.{name} = …` to the draw")));
                }
                None => text.extend(["#", part]),
            }
        }
        Ok(text)
    }

    pub(super) fn finish(self) -> Result<()> {
        match self.open.last() {
            Some((_, line)) => Err(line.blame(problem!("this `#if` has no `#endif`"))),
            None => Ok(()),
        }
    }
}

fn first_word(text: &str) -> (&str, &str) {
    match text.split_once(char::is_whitespace) {
        Some((word, rest)) => (word, rest.trim()),
        None => (text, ""),
    }
}
