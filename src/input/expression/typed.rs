//! Numbers that know whether they are floats, which a shader's types depend on.

/// A value, and whether it is a float by its type: `2.0` and `x * 0.5` are, `2` and `floor(x)` are not.
#[derive(Clone, Copy)]
pub(crate) struct Number {
    pub value: f64,
    pub is_float: bool,
}

impl Number {
    pub(super) fn float(value: f64) -> Self {
        Self {
            value,
            is_float: true,
        }
    }

    pub(super) fn whole(value: impl Into<f64>) -> Self {
        Self {
            value: value.into(),
            is_float: false,
        }
    }

    pub(super) fn negated(self) -> Self {
        Self {
            value: -self.value,
            ..self
        }
    }
}

/// The type of a result.
#[derive(Clone, Copy)]
pub(super) enum Yields {
    Whole,
    Float,
    /// A float if any operand is one.
    Same,
}

impl Yields {
    /// Gives its type to a `value` that was computed from `operands`.
    pub(super) fn number(self, value: f64, operands: &[Number]) -> Number {
        let is_float = match self {
            Self::Whole => false,
            Self::Float => true,
            Self::Same => operands.iter().any(|operand| operand.is_float),
        };
        Number { value, is_float }
    }
}
