//! A URDF link's mass and collision shapes.

use super::origin;
use crate::error::Result;
use crate::loader::{Loader, MeshUse, local_path};
use crate::mass::Mass;
use crate::plan::Part;
use crate::pose::{Frame, Vector, frame, y_to_z};
use crate::xml::Element;
use nalgebra::Matrix3;
use scruff_world::{BodyType, D3, Geometry, Material};
use std::path::{Path, PathBuf};

pub(super) fn mass(link: &Element) -> Result<Mass> {
    let Some(inertial) = link.child("inertial") else { return Ok(Mass::default()) };
    let mass = inertial.child("mass").map_or(Ok(0.0), |mass| mass.amount("value", 0.0))?;
    let entry = |name| inertial.child("inertia").map_or(Ok(0.0), |inertia| inertia.number(name, 0.0));
    let [xx, xy, xz, yy, yz, zz] =
        [entry("ixx")?, entry("ixy")?, entry("ixz")?, entry("iyy")?, entry("iyz")?, entry("izz")?];
    Ok(Mass::at(&origin(inertial)?, mass, Matrix3::new(xx, xy, xz, xy, yy, yz, xz, yz, zz)))
}

pub(super) fn parts(link: &Element, body_type: BodyType, loader: &mut Loader<'_>) -> Result<Vec<Part>> {
    let (material, mut parts) = (material(link)?, Vec::new());
    for collision in link.all("collision") {
        let geometry = collision.required_child("geometry")?;
        let form = geometry.children.first().ok_or_else(|| geometry.invalid("this <geometry> is empty"))?;
        if let Some((geometry, turn)) = shape(form, body_type, loader)? {
            let name = collision.get("name").map(str::to_owned);
            parts.push(Part {
                name,
                ..Part::new(geometry, origin(collision)? * turn).dressed(|shape| shape.material(material))
            });
        }
    }
    Ok(parts)
}

/// From the `<contact>` that Bullet's files have.
fn material(link: &Element) -> Result<Material> {
    let (plain, contact) = (Material::new(), link.child("contact"));
    let value = |tag, default: f32| match contact.and_then(|contact| contact.child(tag)) {
        Some(element) => element.amount("value", default.into()).map(|value| value as f32),
        None => Ok(default),
    };
    Ok(plain.friction(value("lateral_friction", plain.friction)?).restitution(value("restitution", 0.0)?))
}

/// With its pose in the collision's frame. `None` if it is left out.
fn shape(form: &Element, body_type: BodyType, loader: &mut Loader<'_>) -> Result<Option<(Geometry<D3>, Frame)>> {
    let size = |name| form.required(name).and_then(|_| form.amount(name, 0.0)).map(|size| size as f32);
    let (mut sizes, mut pose) = (vec![], Frame::identity());
    let geometry = match &*form.tag {
        "sphere" => {
            sizes.push(size("radius")?);
            Geometry::ball(sizes[0])
        }
        "box" => {
            sizes.extend(
                form.required("size").and_then(|_| form.numbers("size", [0.0; 3]))?.map(|size| 0.5 * size as f32),
            );
            Geometry::cuboid([sizes[0], sizes[1], sizes[2]])
        }
        "cylinder" | "capsule" => {
            let (half_height, radius) = (0.5 * size("length")?, size("radius")?);
            (sizes, pose) = (vec![radius], frame(Vector::zeros(), y_to_z()));
            sizes.extend((form.tag == "cylinder").then_some(half_height));
            if form.tag == "cylinder" {
                Geometry::cylinder(half_height, radius)
            } else {
                Geometry::capsule(half_height, radius)
            }
        }
        "plane" if body_type == BodyType::Static => {
            Geometry::half_space(form.numbers("normal", [0.0, 0.0, 1.0])?.map(|n| n as f32))
        }
        "mesh" => {
            let name = form.required("filename")?;
            if !loader.reads_mesh(name, form.place())? {
                return Ok(None);
            }
            let (file, scale) = (mesh_file(name, form, loader)?, scale(form)?);
            loader
                .mesh(&file, if body_type == BodyType::Static { MeshUse::Surface } else { MeshUse::Solid })?
                .scaled(scale)
        }
        tag => return loader.unsupported(form.place(), format!("a <{tag}> as this link's geometry")).map(|()| None),
    };
    if sizes.contains(&0.0) {
        loader.notes.push(format!("{}: a <{}> of no size is left out", form.place(), form.tag));
        return Ok(None);
    }
    Ok(Some((geometry.map_err(|error| form.invalid(error))?, pose)))
}

/// One factor stands for all three.
fn scale(mesh: &Element) -> Result<[f32; 3]> {
    let scale = mesh.number("scale", 1.0).map(|factor| [factor; 3]).or_else(|_| mesh.numbers("scale", [1.0; 3]))?;
    Ok(scale.map(|factor| factor as f32))
}

/// A package is a folder of its name in one of `packages` or above the file. Failing that, it is one of those folders
/// under another name, as after a download.
fn mesh_file(name: &str, mesh: &Element, loader: &Loader<'_>) -> Result<PathBuf> {
    let (place, folder) = (mesh.place(), mesh.folder());
    let Some(inner) = ["package://", "model://"].into_iter().find_map(|scheme| name.trim().strip_prefix(scheme)) else {
        let path = local_path(name.trim().strip_prefix("file://").unwrap_or(name), &place)?;
        // Bullet's files name meshes from the folder above too.
        return loader.find(name, place, [folder.join(&path), folder.join("..").join(&path)]);
    };
    let path = local_path(inner.trim_start_matches('/'), &place)?;
    let within: PathBuf = path.iter().skip(1).collect();
    let whole = loader.options.files.real_path(&mesh.file);
    let tries = |roots: &[&Path]| {
        [&path, &within].map(|path| Vec::from_iter(roots.iter().map(|root| root.join(path)))).concat()
    };
    let (given, above) = (
        Vec::from_iter(loader.options.packages.iter().map(PathBuf::as_path)),
        Vec::from_iter(whole.ancestors().skip(1)),
    );
    loader.find(name, place, [tries(&given), tries(&above)].concat())
}
