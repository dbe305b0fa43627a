//! The attributes that every vertex has, whether or not its shape states them.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum StandardAttribute {
    Position,
    Color,
    Uv,
    Normal,
}

impl StandardAttribute {
    pub(super) const ALL: [Self; 4] = [Self::Position, Self::Color, Self::Uv, Self::Normal];

    /// `None` for an attribute of the user's own.
    pub(super) fn named(name: &str) -> Option<Self> {
        Self::ALL
            .into_iter()
            .find(|attribute| attribute.name() == name)
    }

    /// As a case writes it.
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Position => "position",
            Self::Color => "color",
            Self::Uv => "uv",
            Self::Normal => "normal",
        }
    }
}
