//! Geoms: their forms, masses, friction and filters.

use super::bodies::{Member, tagged};
use super::compiler::quaternion;
use super::defaults::{Layered, MAIN};
use super::medium::MEDIUM_LAYER;
use super::{Reader, named, within};
use crate::error::Result;
use crate::loader::{MeshUse, local_path};
use crate::mass::{Mass, WATER};
use crate::plan::Part;
use crate::pose::{Frame, Rotation, Vector, between, frame, y_to_z};
use crate::xml::Element;
use scruff_world::{BodyType, Combine, D3, Geometry, InteractionFilter, Material};
use std::collections::HashMap;
use std::path::Path;

const TYPES: [&str; 9] = ["sphere", "capsule", "cylinder", "box", "ellipsoid", "plane", "mesh", "hfield", "sdf"];

/// Each `<mesh>` by its name, which is its file's unless it has one.
pub(super) fn meshes(root: &Element) -> HashMap<&str, &Element> {
    fn name(mesh: &Element) -> Option<&str> {
        mesh.get("name").or_else(|| Path::new(mesh.get("file")?.rsplit('\\').next()?).file_stem()?.to_str())
    }
    within(root, "asset").filter(|asset| asset.tag == "mesh").filter_map(|mesh| Some((name(mesh)?, mesh))).collect()
}

/// Its `contype` and `conaffinity`, to 31 bits each.
fn bits(geom: &Layered<'_>) -> Result<[u64; 2]> {
    let bits = |name| geom.number(name, 1.0).map(|bits| bits as i64 as u64 & 0x7fff_ffff);
    Ok([bits("contype")?, bits("conaffinity")?])
}

/// Two geoms collide if either's type meets the other's affinity. The engine asks that each one's group meet the
/// other's mask, so the group holds both halves, and the mask holds them swapped. The lowest layer is that of shapes
/// from elsewhere, which count as geoms with the defaults.
fn filter([kind, affinity]: [u64; 2]) -> InteractionFilter {
    let (group, mask) = (kind << 1 | affinity << 32, affinity << 1 | kind << 32 | (kind | affinity) & 1);
    InteractionFilter::default().collision(group, mask).fluid(1 | MEDIUM_LAYER, u64::MAX)
}

impl<'a> Reader<'a, '_> {
    /// Whether any geom in `element` that collides has friction.
    pub(super) fn any_friction(&self, element: &'a Element, class: &'a str) -> Result<bool> {
        if element.tag == "geom" {
            let geom = self.classes.resolve(element, class)?;
            return Ok(bits(&geom)? != [0; 2] && geom.number("condim", 3.0)? > 1.0);
        }
        let mut inner = element.children.iter().filter(|child| child.tag != "default");
        inner.try_fold(false, |any, child| {
            Ok(any || self.any_friction(child, element.get("childclass").unwrap_or(class))?)
        })
    }

    /// Gives their mass, if it is `wanted`.
    pub(super) fn add_geoms(&mut self, link: usize, members: &[Member<'a>], wanted: bool) -> Result<Mass> {
        let mut masses = Vec::new();
        for member in tagged(members, "geom") {
            let geom = self.classes.resolve(member.element, member.class)?;
            let ([first, last], density) = (self.compiler.weighed_groups, geom.amount("density", WATER)?);
            let mass = geom.get("mass").map(|_| geom.amount("mass", 0.0)).transpose()?;
            let weighs =
                wanted && mass.unwrap_or(density) > 0.0 && (first..=last).contains(&geom.number("group", 0.0)?);
            let (bits, kind) = (bits(&geom)?, geom.word("type", &TYPES)?);
            // Such a mesh is only there to be seen.
            if kind == "mesh" && bits == [0; 2] && !weighs {
                continue;
            }
            let Some((geometry, pose)) = self.form(&geom, kind, link, MeshUse::Hull)? else { continue };
            let part = Part::new(geometry, member.within * pose);
            if weighs {
                let solid = if kind == "mesh" { self.form(&geom, kind, link, MeshUse::Solid)? } else { None };
                let own = solid.map_or_else(|| Mass::of(&part), |(solid, _)| Mass::of(&Part::new(solid, part.pose)));
                masses.push(mass.map_or(own.times(density), |mass| own.weighing(mass)));
            }
            let (material, name) = (self.material(&geom)?, geom.own.get("name").map(str::to_owned));
            let filter = filter(if self.is_disabled("contact") { [0; 2] } else { bits });
            self.plan.links[link].parts.push(Part {
                name,
                filter,
                ..part.dressed(|shape| shape.material(material).filter(filter))
            });
        }
        Ok(Mass::sum(masses))
    }

    /// A pair takes the greater friction and the greater `condim`, so a geom without friction keeps its coefficient for
    /// those that have some.
    fn material(&self, geom: &Layered<'_>) -> Result<Material> {
        let [sliding, _, rolling] = geom.numbers("friction", [1.0, 0.005, 0.0001])?;
        let sliding = if self.has_friction { geom.own.not_negative("friction", sliding)? } else { 0.0 };
        let [radius, ..] = geom.numbers("size", [0.0; 3])?;
        let rolls = geom.number("condim", 3.0)? == 6.0 && radius > 0.0 && geom.get("type") != Some("plane");
        let material = Material::new().friction(sliding as f32).friction_combine(Combine::Max);
        Ok(material.rolling_resistance(if rolls { (rolling / radius) as f32 } else { 0.0 }))
    }

    /// With its pose. `None` if it is left out.
    fn form(
        &mut self,
        geom: &Layered<'a>,
        kind: &str,
        link: usize,
        mesh_use: MeshUse,
    ) -> Result<Option<(Geometry<D3>, Frame)>> {
        let (mut size, mut pose) = (geom.numbers("size", [0.0; 3])?, self.compiler.frame(geom)?);
        if geom.get("fromto").is_some() {
            let ends = geom.exactly("fromto", [0.0; 6])?;
            let (from, to) = (Vector::from_row_slice(&ends[..3]), Vector::from_row_slice(&ends[3..]));
            pose = frame(0.5 * (from + to), between(Vector::z(), geom.own.direction("fromto", from - to)?));
            let half = 0.5 * (to - from).norm();
            size = if matches!(kind, "box" | "ellipsoid") { [size[0], size[0], half] } else { [size[0], half, 0.0] };
        }
        let (size, along_z) = (size.map(|size| size as f32), pose * y_to_z());
        let lacking = match kind {
            "hfield" | "sdf" => Some(format!("a geom of type `{kind}`")),
            _ if kind != "mesh" && geom.get("mesh").is_some() => Some("fitting a geom to a mesh".to_owned()),
            _ if geom.get("fluidshape").is_some_and(|shape| shape != "none") => Some("`fluidshape`".to_owned()),
            _ if geom.get("shellinertia") == Some("true") => Some("`shellinertia`".to_owned()),
            _ => None,
        };
        if let Some(feature) = lacking {
            return self.loader.unsupported(geom.own.place(), feature).map(|()| None);
        }
        let (geometry, pose) = match kind {
            "sphere" => (Geometry::ball(size[0]), pose),
            "capsule" => (Geometry::capsule(size[1], size[0]), along_z),
            "cylinder" => (Geometry::cylinder(size[1], size[0]), along_z),
            "box" => (Geometry::cuboid(size), pose),
            "ellipsoid" => (Geometry::ellipsoid(size), pose),
            "plane" if self.plan.links[link].body_type == BodyType::Dynamic => {
                return Err(geom.own.invalid("a plane cannot be on a body that moves"));
            }
            "plane" => (Geometry::half_space([0.0, 0.0, 1.0]), pose),
            _ => return Ok(self.mesh(geom, mesh_use)?.map(|(mesh, own)| (mesh, pose * own))),
        };
        Ok(Some((geometry.map_err(|error| geom.own.invalid(error))?, pose)))
    }

    fn mesh(&mut self, geom: &Layered<'a>, mesh_use: MeshUse) -> Result<Option<(Geometry<D3>, Frame)>> {
        let name = geom.get("mesh").ok_or_else(|| geom.own.invalid("this <geom> needs `mesh`"))?;
        let mesh = self.classes.resolve(named(&self.meshes, "mesh", name, geom.own)?, MAIN)?;
        let (own, place) = (mesh.own, mesh.own.place());
        let geometry = if let Some(name) = own.get("file") {
            if !self.loader.reads_mesh(name, place.clone())? {
                return Ok(None);
            }
            let mut path = local_path(name, &place)?;
            if self.compiler.strips_paths {
                path = path.file_name().unwrap_or_default().into();
            }
            let inner = local_path(&self.compiler.mesh_folder, &place)?.join(&path);
            let file = self.loader.find(name, place, [self.root.folder().join(inner), own.folder().join(path)])?;
            self.loader.mesh(&file, if mesh.get("inertia") == Some("convex") { MeshUse::Hull } else { mesh_use })?
        } else {
            let mut numbers = vec![0.0; own.required("vertex")?.split_whitespace().count().next_multiple_of(3)];
            own.read_numbers("vertex", numbers.len(), &mut numbers)?;
            Geometry::convex(numbers.as_chunks::<3>().0.iter().map(|point| point.map(|at| at as f32)))
                .map_err(|error| own.invalid(error))?
        };
        // The vertices are moved and turned back by the reference frame, and then scaled.
        let scale = mesh.exactly("scale", [1.0; 3])?;
        let (back, shift) = (quaternion(own, "refquat")?.inverse(), -Vector::from(own.numbers("refpos", [0.0; 3])?));
        if back != Rotation::identity() && scale != [scale[0]; 3] {
            return self.loader.unsupported(own.place(), "an uneven `scale` with `refquat`").map(|()| None);
        }
        let scaled = geometry.scaled(scale.map(|factor| factor as f32)).map_err(|error| own.invalid(error))?;
        Ok(Some((scaled, frame((back * shift).component_mul(&Vector::from(scale)), back))))
    }
}
