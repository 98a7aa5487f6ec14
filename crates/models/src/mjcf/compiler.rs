//! The settings by which the rest of a file is read, and the frames that depend on them.

use super::defaults::Layered;
use crate::error::{Result, quoted};
use crate::loader::Loader;
use crate::pose::{Frame, Rotation, Vector, between, frame, of_axes, turn};
use crate::xml::Element;
use nalgebra::Quaternion;

pub(super) struct Compiler {
    /// In radians.
    pub angle_unit: f64,
    /// The axis of each Euler angle, and whether it turns with the frame.
    euler_axes: [(usize, bool); 3],
    pub mesh_folder: String,
    pub strips_paths: bool,
    /// Whether geoms give a body its mass; `None` if they do where it has no `<inertial>`.
    pub weighs_geoms: Option<bool>,
    pub weighed_groups: [f64; 2],
    pub total_mass: Option<f64>,
    /// The least mass and the least moment of inertia of a body.
    pub least: [f64; 2],
}

impl Compiler {
    pub fn read(root: &Element, loader: &mut Loader<'_>) -> Result<Self> {
        let compiler = Layered::of_all(root, "compiler");
        if compiler.word("coordinate", &["local", "global"])? == "global" {
            loader.unsupported(compiler.own.place(), "`coordinate=\"global\"`")?;
        }
        let sequence = compiler.get("eulerseq").unwrap_or("xyz");
        let axis = |letter: char| Some(("xyz".find(letter.to_ascii_lowercase())?, letter.is_lowercase()));
        let euler_axes = sequence.chars().map(axis).collect::<Option<Vec<_>>>().and_then(|axes| axes.try_into().ok());
        let unknown =
            || compiler.own.invalid(format!("`eulerseq` is {}, and should be three of xyzXYZ", quoted(sequence)));
        Ok(Self {
            angle_unit: if compiler.word("angle", &["degree", "radian"])? == "degree" {
                1f64.to_radians()
            } else {
                1.0
            },
            euler_axes: euler_axes.ok_or_else(unknown)?,
            mesh_folder: compiler.get("meshdir").or(compiler.get("assetdir")).unwrap_or_default().to_owned(),
            strips_paths: compiler.word("strippath", &["false", "true"])? == "true",
            weighs_geoms: compiler.word("inertiafromgeom", &["auto", "true", "false"])?.parse().ok(),
            weighed_groups: compiler.exactly("inertiagrouprange", [0.0, 5.0])?,
            total_mass: Some(compiler.number("settotalmass", 0.0)?).filter(|&mass| mass > 0.0),
            least: [compiler.amount("boundmass", 0.0)?, compiler.amount("boundinertia", 0.0)?],
        })
    }

    /// An element's `pos`, and its orientation in whichever way that is given.
    pub fn frame(&self, element: &Layered<'_>) -> Result<Frame> {
        let rotation = match element.nearest(&["quat", "axisangle", "euler", "xyaxes", "zaxis"]) {
            None => Rotation::identity(),
            Some((layer, name @ "quat")) => quaternion(layer, name)?,
            Some((layer, name @ "axisangle")) => {
                let [x, y, z, angle] = layer.numbers(name, [0.0; 4])?;
                turn(layer.direction(name, [x, y, z])?, angle * self.angle_unit)
            }
            Some((layer, name @ "euler")) => {
                let angles = self.euler_axes.into_iter().zip(layer.numbers(name, [0.0; 3])?);
                angles.fold(Rotation::identity(), |so_far, ((axis, is_carried), angle)| {
                    let next = turn(Vector::ith(axis, 1.0), angle * self.angle_unit);
                    if is_carried { so_far * next } else { next * so_far }
                })
            }
            Some((layer, name @ "xyaxes")) => {
                let axes = layer.numbers(name, [0.0; 6])?;
                let x = layer.direction(name, Vector::from_row_slice(&axes[..3]))?;
                let z = layer.direction(name, x.cross(&Vector::from_row_slice(&axes[3..])))?;
                of_axes([x, z.cross(&x), z])
            }
            Some((layer, name)) => between(Vector::z(), layer.direction(name, layer.numbers(name, [0.0; 3])?)?),
        };
        Ok(frame(element.exactly("pos", [0.0; 3])?.into(), rotation))
    }
}

/// It is written with w first.
pub(super) fn quaternion(element: &Element, name: &str) -> Result<Rotation> {
    let [w, x, y, z] = element.numbers(name, [1.0, 0.0, 0.0, 0.0])?;
    Rotation::try_new(Quaternion::new(w, x, y, z), 1e-12)
        .ok_or_else(|| element.invalid(format!("`{name}` must not be zero")))
}
