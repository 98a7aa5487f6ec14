//! Draws a 2D world.

use super::camera::Camera;
use super::solids::Solid;
use super::svg::{Color, Path, Pixels};
use super::{BACKGROUND, Picture};
use crate::meshes::Form;
use crate::moment::Role;
use scruff_math::Vec3;
use scruff_math::prelude::*;
use scruff_world::BodyType;
use std::fmt;

pub(super) fn draw(
    out: &mut fmt::Formatter<'_>,
    picture: &Picture,
    solids: &[Solid<'_>],
    camera: &Camera,
) -> fmt::Result {
    let mut solids: Vec<_> = solids.iter().collect();
    solids.sort_by_key(|solid| (solid.role != Role::Solid, solid.body_type != BodyType::Static));
    for solid in solids {
        let points: Vec<_> = solid.points().map(|point| camera.project(point)).collect();
        if camera.shows(&points) {
            open_group(out, picture, solid, camera)?;
            draw_solid(out, solid, &points, camera)?;
            writeln!(out, "</g>")?;
        }
    }
    Ok(())
}

fn open_group(out: &mut fmt::Formatter<'_>, picture: &Picture, solid: &Solid<'_>, camera: &Camera) -> fmt::Result {
    let size = solid.reach * camera.scale;
    let (color, width) = (solid.color, Pixels::of((size / 8.0).clamped(0.2, 1.5)));
    let (fill, stroke) = match solid.body_type {
        _ if solid.role != Role::Solid => (color, color),
        BodyType::Static => (color.mixed(BACKGROUND, 0.6), color),
        _ => (color, color.mixed(Color::SHADE, 0.5)),
    };
    let opacity =
        if solid.role == Role::Solid { String::new() } else { format!(r#" fill-opacity="{}""#, solid.opacity()) };
    picture.open_group(
        out,
        solid.body,
        format_args!(r#" fill="{fill}" stroke="{stroke}" stroke-width="{width}"{opacity}"#),
    )
}

fn draw_solid(out: &mut fmt::Formatter<'_>, solid: &Solid<'_>, points: &[Vec3], camera: &Camera) -> fmt::Result {
    let (mut path, lines) = (Path::default(), &solid.mesh.lines);
    match solid.mesh.form {
        Form::Surface => {
            lines.iter().for_each(|ends| path.line(&ends.map(|end| points[end as usize])));
            return path.stroke(out, solid.color, 2.5);
        }
        Form::Ball => {
            let center = camera.project(solid.pose.position);
            let [x, y, radius] = [center[0], center[1], solid.scale[0] * camera.scale].map(Pixels::of);
            write!(out, r#"<circle cx="{x}" cy="{y}" r="{radius}"/>"#)?;
            path.line(&[center, points[0]]);
        }
        _ => path.ring(&lines.iter().map(|&[from, _]| points[from as usize]).collect::<Vec<_>>()),
    }
    write!(out, r#"<path d="{path}"/>"#)
}
