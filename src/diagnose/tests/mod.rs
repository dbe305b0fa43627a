mod colors;
mod descriptions;
mod json;
mod lines;
mod moves;
mod pictures;
mod reports;
mod textures;
