//! Draws a 3D world: shaded faces from the back to the front, with shadows on the ground.

use super::Picture;
use super::camera::Camera;
use super::order::{Layer, painting_order, turn};
use super::solids::Solid;
use super::svg::{Color, Path, Pixels};
use crate::meshes::Form;
use crate::moment::{Role, lifted};
use crate::palette::GLASS;
use scruff_geom::Geometry;
use scruff_geom::face::{self, Plane};
use scruff_math::prelude::*;
use scruff_math::{Aabb, D2, D3, Vec3};
use scruff_world::BodyType;
use std::collections::BTreeMap;
use std::fmt;

/// Toward the light, in the eye's frame.
const LIGHT: [f32; 3] = [-0.42, 0.76, 0.496];
/// The least area that is worth casting shadows on (px²).
const LEAST_GROUND: f32 = 2500.0;

#[derive(Clone)]
struct Face {
    corners: Vec<Vec3>,
    /// On the side that is seen.
    normal: Vec3,
}

/// Faces of one solid that never hide each other: all of a convex one's, or else a single face.
struct Part<'a> {
    solid: &'a Solid<'a>,
    opacity: f32,
    faces: Vec<Face>,
    /// A fluid's surface has cut it.
    is_cut: bool,
}

pub(super) fn draw(
    out: &mut fmt::Formatter<'_>,
    picture: &Picture,
    solids: &[Solid<'_>],
    camera: &Camera,
) -> fmt::Result {
    let mut parts = parts_of(solids, camera);
    for fluid in solids.iter().filter(|solid| solid.role == Role::Fluid && solid.is_convex()) {
        cut_at_surface(&mut parts, fluid, picture.moment.up, 0.1 / camera.scale);
    }
    let project = |face: &Face| face.corners.iter().map(|&corner| camera.project(corner)).collect();
    let layer =
        |part: &Part<'_>| Layer { faces: part.faces.iter().map(project).collect(), opaque: part.opacity == 1.0 };
    let layers: Vec<_> = parts.iter().map(layer).collect();

    write!(
        out,
        r##"<radialGradient id="ball" cx=".36" cy=".26" r=".78"><stop stop-color="#fff" stop-opacity=".4"/>"##
    )?;
    write!(out, r##"<stop offset=".35" stop-color="#fff" stop-opacity="0"/>"##)?;
    write!(out, r#"<stop offset=".35" stop-color="{0}" stop-opacity="0"/>"#, Color::SHADE)?;
    writeln!(out, r#"<stop offset="1" stop-color="{0}" stop-opacity=".62"/></radialGradient>"#, Color::SHADE)?;
    let light = camera.rotation.rotate(scruff_math::Vector(LIGHT));
    for index in painting_order(&layers, camera.size) {
        let (part, faces) = (&parts[index], &layers[index].faces);
        let opacity = if part.opacity < 1.0 { format!(r#" opacity="{}""#, part.opacity) } else { String::new() };
        picture.open_group(out, part.solid.body, format_args!("{opacity}"))?;
        if part.solid.mesh.form == Form::Ball {
            draw_ball(out, part, faces, camera, index)?;
        } else {
            draw_faces(out, part, faces, light)?;
        }
        if part.solid.body_type != BodyType::Dynamic && part.opacity == 1.0 {
            part.faces.iter().try_for_each(|face| draw_shadows(out, face, solids, camera, light))?;
        }
        writeln!(out, "</g>")?;
    }
    Ok(())
}

fn parts_of<'a>(solids: &'a [Solid<'a>], camera: &Camera) -> Vec<Part<'a>> {
    let eye = camera.toward_eye();
    let dynamic: Vec<_> = solids.iter().filter(|solid| solid.body_type == BodyType::Dynamic).collect();
    let samples: Vec<_> = dynamic.iter().step_by(dynamic.len() / 64 + 1).map(|solid| solid.pose.position).collect();
    let mut parts = Vec::new();
    for solid in solids {
        let faces = faces_of(solid);
        let is_wall =
            solid.body_type != BodyType::Dynamic && solid.role == Role::Solid && solid.mesh.form != Form::Plane;
        // Terrain always hides a few bodies, and should not fade for that.
        let tolerated = if solid.mesh.form == Form::Surface { 0.6 } else { 0.2 };
        let opacity = if is_wall && hidden_share(&faces, &samples, eye) > tolerated { GLASS } else { solid.opacity() };
        let faces = faces.into_iter().filter_map(|face| match face.normal.dot(eye) {
            facing if facing > 1e-4 => Some(face),
            _ => (solid.mesh.form == Form::Surface).then(|| Face { normal: -face.normal, ..face }),
        });
        let part = |faces| Part { solid, opacity, faces, is_cut: false };
        if solid.is_convex() && (opacity == 1.0 || solid.mesh.form != Form::Faceted) {
            parts.push(part(faces.collect()));
        } else {
            parts.extend(faces.map(|face| part(vec![face])));
        }
    }
    parts.retain(|part| !part.faces.is_empty());
    parts
}

/// The share of the `samples` that these faces hide.
fn hidden_share(faces: &[Face], samples: &[Vec3], eye: Vec3) -> f32 {
    let covers = |Face { corners, normal }: &Face, point: Vec3| {
        let distance = normal.dot(corners[0] - point) / normal.dot(eye);
        let crossing = point + eye * distance;
        distance > 0.0 && sides(corners).all(|(from, to)| (to - from).cross(crossing - from).dot(*normal) >= 0.0)
    };
    samples.iter().filter(|&&point| faces.iter().any(|face| covers(face, point))).count() as f32
        / samples.len().max(1) as f32
}

/// Joins each fan of triangles that lies in one plane.
fn faces_of(solid: &Solid<'_>) -> Vec<Face> {
    let points: Vec<_> = solid.mesh.points().map(|point| point.times(solid.scale)).collect();
    let (mut faces, mut fan) = (Vec::<Face>::new(), None);
    for &triangle in &solid.mesh.triangles {
        let corners @ [a, b, c] = triangle.map(|corner| points[corner as usize]);
        let normal = solid.pose.rotation.rotate((b - a).cross(c - a).normalized_or(Vec3::zero()));
        let corners = corners.map(|corner| solid.pose.transform(corner));
        match faces.last_mut() {
            Some(face) if fan == Some([triangle[0], triangle[1]]) && face.normal.dot(normal) > 0.9999 => {
                face.corners.push(corners[2]);
            }
            _ => faces.push(Face { corners: corners.into(), normal }),
        }
        fan = Some([triangle[0], triangle[2]]);
    }
    faces
}

/// Splits what reaches through a fluid's top, so that the fluid can be painted between the halves.
fn cut_at_surface(parts: &mut Vec<Part<'_>>, fluid: &Solid<'_>, up: Vec3, margin: f32) {
    let top = faces_of(fluid).into_iter().max_by(|a, b| a.normal.dot(up).total_cmp(&b.normal.dot(up)));
    let Some(top) = top else { return };
    let height = |point: Vec3| top.normal.dot(point - top.corners[0]);
    let (bounds, mut uppers) = (Aabb::<D3>::of_points(top.corners.iter().copied()).grown(margin), Vec::new());
    for part in parts.iter_mut().filter(|part| part.opacity == 1.0) {
        let corners = || part.faces.iter().flat_map(|face| face.corners.iter().copied());
        let reaches = |side: f32| corners().any(|corner| side * height(corner) > margin);
        if reaches(1.0) && reaches(-1.0) && bounds.overlaps(&Aabb::of_points(corners())) {
            let [upper, lower] = [1.0, -1.0].map(|side| {
                let half = [Plane::new(top.normal * -side, -side * top.normal.dot(top.corners[0]))];
                let cut = |face: &Face| Face { corners: clipped(&face.corners, &half), ..*face };
                part.faces.iter().map(cut).filter(|face| face.corners.len() > 2).collect()
            });
            (part.faces, part.is_cut) = (lower, true);
            uppers.push(Part { faces: upper, ..*part });
        }
    }
    parts.append(&mut uppers);
}

fn draw_ball(
    out: &mut fmt::Formatter<'_>,
    part: &Part<'_>,
    faces: &[Vec<Vec3>],
    camera: &Camera,
    index: usize,
) -> fmt::Result {
    let center = camera.project(part.solid.pose.position);
    let [x, y, radius] = [center[0], center[1], part.solid.scale[0] * camera.scale].map(Pixels::of);
    let mut circle = format!(r#"<circle cx="{x}" cy="{y}" r="{radius}""#);
    if part.is_cut {
        let mut path = Path::default();
        faces.iter().for_each(|face| path.ring(face));
        write!(out, r#"<clipPath id="cut{index}"><path d="{path}"/></clipPath>"#)?;
        circle += &format!(r#" clip-path="url(#cut{index})""#);
    }
    write!(out, r#"{circle} fill="{}"/>{circle} fill="url(#ball)"/>"#, part.solid.color)
}

/// One path for each shade. A stroke hides the seams between faces, and on a flat-sided solid shows its edges.
fn draw_faces(out: &mut fmt::Formatter<'_>, part: &Part<'_>, faces: &[Vec<Vec3>], light: Vec3) -> fmt::Result {
    let Solid { body_type, role, mesh, .. } = *part.solid;
    let gloom = match mesh.form {
        _ if body_type != BodyType::Static || role != Role::Solid => 0.0,
        Form::Plane => 0.5,
        _ => 0.2,
    };
    let has_edges = matches!(mesh.form, Form::Faceted | Form::Surface) && !part.is_cut;
    let mut paths = BTreeMap::<Color, Path>::new();
    for (face, corners) in part.faces.iter().zip(faces) {
        let shade = (20.0 * (0.85 - face.normal.dot(light)).clamped(0.0, 1.3)).round() / 20.0;
        let color = part.solid.color.mixed(Color::SHADE, 0.48 * shade + gloom);
        paths.entry(color).or_default().ring(corners);
    }
    for (fill, path) in paths {
        let stroke = if has_edges { fill.mixed(Color::SHADE, 0.25) } else { fill };
        write!(out, r#"<path d="{path}" fill="{fill}" stroke="{stroke}" stroke-width=".6"/>"#)?;
    }
    Ok(())
}

/// What the convex solids above a large face cast on it.
fn draw_shadows(
    out: &mut fmt::Formatter<'_>,
    face: &Face,
    solids: &[Solid<'_>],
    camera: &Camera,
    light: Vec3,
) -> fmt::Result {
    let ground = outline(face.corners.iter().map(|&corner| camera.project(corner)));
    let area = 0.5 * sides(&ground).map(|(from, to)| turn(ground[0], from, to)).sum::<f32>();
    let slope = face.normal.dot(light);
    if area < LEAST_GROUND || slope < 0.5 {
        return Ok(());
    }
    let height = |point: Vec3| face.normal.dot(point - face.corners[0]);
    let cast = |point: Vec3| camera.project(point - light * (height(point).at_least(0.0) / slope));
    let edge = |(from, to): (Vec3, Vec3)| {
        let outward = (to - from).cross(Vec3::axis(2));
        Plane::new(outward, outward.dot(from))
    };
    let (edges, mut path) = (sides(&ground).map(edge).collect::<Vec<_>>(), Path::default());
    for solid in solids.iter().filter(|solid| solid.role == Role::Solid && solid.is_convex()) {
        let distance = height(solid.pose.position) / slope;
        let (center, reach) =
            (camera.project(solid.pose.position - light * distance), solid.reach * camera.scale / slope);
        let may_reach = sides(&ground).all(|(from, to)| turn(from, to, center) >= -reach * (to - from).length());
        if may_reach && solid.mesh.form != Form::Plane && distance > 0.0 {
            path.ring(&clipped(&outline(solid.points().map(cast)), &edges));
        }
    }
    if path.is_empty() { Ok(()) } else { write!(out, r#"<path d="{path}" fill="{}" opacity=".3"/>"#, Color::SHADE) }
}

fn sides(corners: &[Vec3]) -> impl Iterator<Item = (Vec3, Vec3)> {
    corners.iter().copied().zip(corners.iter().copied().cycle().skip(1))
}

/// What is left of a convex polygon within `planes`.
fn clipped(corners: &[Vec3], planes: &[Plane]) -> Vec<Vec3> {
    face::convex(planes, corners).and_then(|left| left.pieces().next().map(Vec::from)).unwrap_or_default()
}

/// The convex hull of the points' x and y, anticlockwise. It is empty if they lie in a line.
fn outline(points: impl Iterator<Item = Vec3>) -> Vec<Vec3> {
    let mut corners = Vec::new();
    if let Ok(hull) = Geometry::<D2>::convex(points.map(|point| [point[0], point[1]])) {
        hull.outline(|from, _| corners.push(lifted(from)));
    }
    corners
}
