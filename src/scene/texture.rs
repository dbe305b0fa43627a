//! Pictures that a scene reads, and surfaces that it draws into.

use std::any::Any;
use std::sync::{Arc, OnceLock};

use glam::Vec4;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::TextureId;
use crate::picture::Frame;
use crate::picture::format::Format;
use crate::picture::geometry::Size;
use crate::picture::plane::Plane;

/// Something to draw into.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Surface {
    pub size: Size,
    pub format: Format,
    /// As a shader would write it: linear, if the format is sRGB.
    pub clear: Vec4,
    pub samples: u32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub(crate) enum Dimension {
    #[serde(rename = "1d")]
    Line,
    #[default]
    #[serde(rename = "2d")]
    Flat,
    #[serde(rename = "2d-array")]
    Array,
    /// Its layers are +x, -x, +y, -y, +z and -z.
    #[serde(rename = "cube")]
    Cube,
    #[serde(rename = "cube-array")]
    CubeArray,
    #[serde(rename = "3d")]
    Volume,
}

impl Dimension {
    pub(crate) const CUBE_FACES: u32 = 6;

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Line => "1d",
            Self::Flat => "2d",
            Self::Array => "2d-array",
            Self::Cube => "cube",
            Self::CubeArray => "cube-array",
            Self::Volume => "3d",
        }
    }

    /// Of a shader's variable.
    pub(crate) fn of_image(dimension: naga::ImageDimension, is_array: bool) -> Self {
        match (dimension, is_array) {
            (naga::ImageDimension::D1, _) => Self::Line,
            (naga::ImageDimension::D2, false) => Self::Flat,
            (naga::ImageDimension::D2, true) => Self::Array,
            (naga::ImageDimension::D3, _) => Self::Volume,
            (naga::ImageDimension::Cube, false) => Self::Cube,
            (naga::ImageDimension::Cube, true) => Self::CubeArray,
        }
    }

    pub(crate) fn is_cube(self) -> bool {
        matches!(self, Self::Cube | Self::CubeArray)
    }
}

/// What a texture has besides its width and its height.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub(crate) struct Extent {
    pub dimension: Dimension,
    /// The faces of cubes and the slices of a volume count as layers.
    pub layers: u32,
    pub mips: u32,
}

impl Extent {
    pub(crate) const SINGLE: Self = Self {
        dimension: Dimension::Flat,
        layers: 1,
        mips: 1,
    };

    /// A volume's mips have fewer.
    pub(crate) fn layers_at(self, mip: u32) -> u32 {
        match self.dimension {
            Dimension::Volume => (self.layers >> mip).max(1),
            _ => self.layers,
        }
    }

    /// Each as its layer and its mip.
    pub(crate) fn planes(self) -> impl Iterator<Item = (u32, u32)> {
        (0..self.mips).flat_map(move |mip| (0..self.layers_at(mip)).map(move |layer| (layer, mip)))
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Texture {
    pub name: String,
    pub content: Content,
}

#[derive(Clone, Debug)]
pub(crate) enum Content {
    /// A flat picture with 8 bits for each of four channels.
    Texels(Texels),
    /// One flat surface with colour.
    Target(Surface),
    /// Any other, of which the reference rasteriser knows nothing.
    General(General),
}

#[derive(Clone, Debug)]
pub(crate) struct General {
    pub surface: Surface,
    pub extent: Extent,
    pub filling: Filling,
}

/// Where a texture's values come from.
#[derive(Clone, Debug)]
pub(crate) enum Filling {
    /// It starts as its clear value, and is drawn into.
    Draws,
    /// In the order of [`Extent::planes`].
    Planes(Arc<Vec<Plane>>),
    /// Each layer is what another texture holds at the time.
    Parts(Vec<TextureId>),
}

#[derive(Clone, Debug)]
pub(crate) struct Texels {
    /// The full image, then its mipmaps if it has any.
    pub levels: Vec<Arc<Frame>>,
    pub format: Format,
    /// Written with a palette, which an external renderer may want back.
    pub indexed: bool,
    /// Shared by its clones, since many scenes may have one large picture.
    digest: Arc<OnceLock<String>>,
}

impl Texels {
    pub(crate) fn new(levels: Vec<Arc<Frame>>, format: Format, indexed: bool) -> Self {
        Self {
            levels,
            format,
            indexed,
            digest: Arc::default(),
        }
    }

    /// Of the full image.
    pub(super) fn digest(&self) -> &str {
        self.digest.get_or_init(|| self.levels[0].digest())
    }
}

impl Surface {
    /// For a texture that is not drawn into.
    pub(crate) fn of_picture(size: Size, format: Format) -> Self {
        Self {
            size,
            format,
            clear: Vec4::ZERO,
            samples: 1,
        }
    }

    pub(crate) fn at_mip(self, mip: u32) -> Self {
        let Size { width, height } = self.size;
        let size = Size::new((width >> mip).max(1), (height >> mip).max(1));
        Self { size, ..self }
    }
}

impl Content {
    pub(crate) fn surface(&self) -> Surface {
        match self {
            Self::Texels(texels) => Surface::of_picture(texels.levels[0].size(), texels.format),
            Self::Target(surface) | Self::General(General { surface, .. }) => *surface,
        }
    }

    pub(crate) fn extent(&self) -> Extent {
        match self {
            Self::Texels(texels) => Extent {
                mips: texels.levels.len() as u32,
                ..Extent::SINGLE
            },
            Self::Target(_) => Extent::SINGLE,
            Self::General(general) => general.extent,
        }
    }

    /// What its clones share, by which they are known. `None` if draws fill it.
    pub(crate) fn values(&self) -> Option<Arc<dyn Any + Send + Sync>> {
        match self {
            Self::Texels(texels) => Some(texels.levels[0].clone()),
            Self::General(General {
                filling: Filling::Planes(planes),
                ..
            }) => Some(planes.clone()),
            _ => None,
        }
    }

    /// The memory that those take, with their mips.
    pub(crate) fn bytes(&self) -> usize {
        match self {
            Self::Texels(texels) => texels.levels.iter().map(|level| level.bytes().len()).sum(),
            Self::General(General {
                filling: Filling::Planes(planes),
                ..
            }) => planes.iter().map(|plane| plane.bytes.len()).sum(),
            _ => 0,
        }
    }

    pub(crate) fn is_render_target(&self) -> bool {
        matches!(
            self,
            Self::Target(_)
                | Self::General(General {
                    filling: Filling::Draws,
                    ..
                })
        )
    }

    /// The textures that are its layers, if it is made of any that change.
    pub(crate) fn parts(&self) -> &[TextureId] {
        match self {
            Self::General(General {
                filling: Filling::Parts(parts),
                ..
            }) => parts,
            _ => &[],
        }
    }
}

impl Texture {
    pub(crate) fn size(&self) -> Size {
        self.content.surface().size
    }

    pub(crate) fn format(&self) -> Format {
        self.content.surface().format
    }
}
