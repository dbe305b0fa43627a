//! The operators that stand between two operands, and how tightly each binds.

use super::typed::{Number, Yields};

/// How tightly an operator binds, from the weakest.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) enum Strength {
    Or,
    And,
    Comparison,
    Sum,
    Product,
    /// `-`, `+` and `!` before an operand.
    Prefix,
    Power,
}

impl Strength {
    pub(super) const WEAKEST: Self = Self::Or;

    /// The weakest operator that still belongs to the right operand of one of this strength.
    pub(super) fn of_right_operand(self) -> Self {
        match self {
            Self::Or => Self::And,
            Self::And => Self::Comparison,
            Self::Comparison => Self::Sum,
            Self::Sum => Self::Product,
            Self::Product | Self::Prefix => Self::Prefix,
            // Powers alone group to the right.
            Self::Power => Self::Power,
        }
    }
}

pub(super) struct Operator {
    pub token: &'static str,
    pub strength: Strength,
    yields: Yields,
    compute: fn(f64, f64) -> f64,
}

/// A token comes before any shorter one that it starts with.
const OPERATORS: &[Operator] = &[
    logical("||", Strength::Or, |a, b| f64::from(a != 0.0 || b != 0.0)),
    logical("&&", Strength::And, |a, b| f64::from(a != 0.0 && b != 0.0)),
    logical("==", Strength::Comparison, |a, b| f64::from(a == b)),
    logical("!=", Strength::Comparison, |a, b| f64::from(a != b)),
    logical("<=", Strength::Comparison, |a, b| f64::from(a <= b)),
    logical(">=", Strength::Comparison, |a, b| f64::from(a >= b)),
    logical("<", Strength::Comparison, |a, b| f64::from(a < b)),
    logical(">", Strength::Comparison, |a, b| f64::from(a > b)),
    arithmetic("**", Strength::Power, f64::powf),
    arithmetic("^", Strength::Power, f64::powf),
    arithmetic("+", Strength::Sum, |a, b| a + b),
    arithmetic("-", Strength::Sum, |a, b| a - b),
    arithmetic("*", Strength::Product, |a, b| a * b),
    arithmetic("/", Strength::Product, |a, b| a / b),
    arithmetic("%", Strength::Product, |a, b| a % b),
];

/// An operator that gives 0 or 1.
const fn logical(
    token: &'static str,
    strength: Strength,
    compute: fn(f64, f64) -> f64,
) -> Operator {
    Operator {
        token,
        strength,
        yields: Yields::Whole,
        compute,
    }
}

const fn arithmetic(
    token: &'static str,
    strength: Strength,
    compute: fn(f64, f64) -> f64,
) -> Operator {
    Operator {
        token,
        strength,
        yields: Yields::Same,
        compute,
    }
}

impl Operator {
    pub(super) fn at_start_of(text: &str) -> Option<&'static Self> {
        let text = text.trim_start();
        OPERATORS
            .iter()
            .find(|operator| text.starts_with(operator.token))
    }

    pub(super) fn apply(&self, left: Number, right: Number) -> Number {
        let value = (self.compute)(left.value, right.value);
        self.yields.number(value, &[left, right])
    }
}
