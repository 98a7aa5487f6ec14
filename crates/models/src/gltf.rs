//! glTF and GLB: each node that has a mesh becomes a static body. Nodes that have one mesh share it.

use crate::error::{Place, Result, quoted};
use crate::limits::MAX_GLTF_BYTES;
use crate::loader::{Loader, local_path};
use crate::plan::{Link, Part, Plan};
use crate::pose::{Frame, Rotation, Vector, frame, of_axes};
use base64::Engine;
use gltf::accessor::{DataType, Dimensions};
use gltf::json::validation::Checked;
use gltf::mesh::{Mode, Semantic};
use gltf::{Accessor, Document, Gltf};
use nalgebra::Matrix4;
use scruff_geom::limits::MAX_MESH_CORNERS;
use scruff_world::{D3, Geometry, GeometryError};
use std::collections::HashMap;
use std::path::Path;

/// The extensions that would change what there is to collide with, or how.
const PHYSICAL_EXTENSIONS: [&str; 6] = [
    "KHR_draco_mesh_compression",
    "EXT_meshopt_compression",
    "KHR_mesh_quantization",
    "EXT_mesh_gpu_instancing",
    "KHR_physics_rigid_bodies",
    "OMI_physics_body",
];
/// Axes whose cosine is above this are sheared, which no scale can express.
const SHEAR: f64 = 1e-5;

type Triangles = (Vec<[f32; 3]>, Vec<[u32; 3]>);

struct Reader<'a> {
    file: &'a Path,
    buffers: Vec<Vec<u8>>,
    /// `None` for one that has no area.
    meshes: HashMap<usize, Option<Geometry<D3>>>,
}

pub(crate) fn read(file: &Path, loader: &mut Loader<'_>) -> Result<Plan> {
    let (document, blob) = parse(file, loader)?;
    let mut reader = Reader { file, buffers: buffers(&document, blob, file, loader)?, meshes: HashMap::new() };
    let mut plan =
        Plan { up: Vector::y(), gravity: -9.81 * Vector::y(), collides_with_itself: true, ..Plan::default() };

    let scene = document.default_scene().or(document.scenes().next());
    let mut waiting = Vec::from_iter(scene.iter().flat_map(gltf::Scene::nodes).map(|node| (node, Matrix4::identity())));
    let mut is_seen = vec![false; document.nodes().len()];
    waiting.reverse();
    while let Some((node, outer)) = waiting.pop() {
        let name =
            node.name().filter(|name| !name.is_empty()).map_or_else(|| format!("node{}", node.index()), str::to_owned);
        let fault = |problem: &dyn std::fmt::Display| {
            Place::file(file).invalid(format!("the node {}: {problem}", quoted(&name)))
        };
        if std::mem::replace(&mut is_seen[node.index()], true) {
            return Err(fault(&"it has two parents, or is its own ancestor"));
        }
        let matrix: Matrix4<f64> = outer * Matrix4::from(node.transform().matrix()).cast::<f64>();
        let first_child = waiting.len();
        waiting.extend(node.children().map(|child| (child, matrix)));
        waiting[first_child..].reverse();
        // A node is hidden by a scale of zero.
        if let Some(mesh) = node
            .mesh()
            .filter(|_| matrix.fixed_view::<3, 3>(0, 0).into_owned().column_iter().all(|axis| axis.norm() != 0.0))
            && let Some(geometry) = reader.mesh(&mesh)?
        {
            let (geometry, pose) = placed(&geometry, &matrix).map_err(|error| fault(&error))?;
            plan.add(Link::fixed(name, pose, vec![Part::new(geometry, Frame::identity())]));
        }
    }
    if plan.links.is_empty() {
        return Err(Place::file(file).invalid("its scene has no triangles"));
    }
    Ok(plan)
}

/// The document, and a GLB's own buffer. The checks here are those that the parser would panic without.
fn parse(file: &Path, loader: &mut Loader<'_>) -> Result<(Document, Option<Vec<u8>>)> {
    let bytes = loader.read(file, MAX_GLTF_BYTES)?;
    let stated = bytes
        .strip_prefix(b"glTF")
        .map(|rest| rest.get(4..).and_then(<[u8]>::first_chunk).map(|&length| u32::from_le_bytes(length)));
    let bytes = match stated {
        Some(length) => length
            .filter(|&length| length >= 20)
            .and_then(|length| bytes.get(..length as usize))
            .ok_or_else(|| Place::file(file).invalid("the file is cut short"))?,
        None => &*encoding_rs::UTF_8.decode(&bytes).0.into_owned().into_bytes(),
    };
    let refusal = |error: gltf::Error| {
        let line = if let gltf::Error::Deserialize(error) = &error { Some(error.line()) } else { None };
        Place { line, ..Place::file(file) }.invalid(format!("this is not valid glTF 2: {error}"))
    };
    let Gltf { document, blob } = Gltf::from_slice_without_validation(bytes).map_err(refusal)?;
    let mut json = document.into_json();
    for extension in PHYSICAL_EXTENSIONS {
        let is_in = |list: &[String]| list.iter().any(|own| own == extension);
        // A file that only uses compression has plain data too.
        if is_in(&json.extensions_required) || (is_in(&json.extensions_used) && !extension.ends_with("compression")) {
            let draco = if extension.contains("draco") { " (Draco)" } else { "" };
            loader.unsupported(Place::file(file), format!("the extension {extension}{draco}"))?;
        }
    }
    // What is left is about looks.
    (json.extensions_required, json.animations, json.cameras, json.skins) = Default::default();
    (json.images, json.samplers, json.textures, json.materials) = Default::default();
    json.nodes.iter_mut().for_each(|node| (node.camera, node.skin) = (None, None));
    let accessors = json.accessors.clone();
    for mesh in &mut json.meshes {
        for primitive in &mut mesh.primitives {
            (primitive.material, primitive.targets) = (None, None);
            primitive.attributes.retain(|semantic, _| *semantic == Checked::Valid(Semantic::Positions));
            if primitive.attributes.values().chain(&primitive.indices).any(|index| index.value() >= accessors.len()) {
                return Err(Place::file(file).invalid("a mesh names an accessor that is not there"));
            }
        }
        mesh.primitives.retain(|primitive| !primitive.attributes.is_empty());
    }
    if loader.options.skip_unsupported {
        let is_plain = |index: &gltf::json::Index<gltf::json::Accessor>| accessors[index.value()].buffer_view.is_some();
        json.meshes
            .iter_mut()
            .for_each(|mesh| mesh.primitives.retain(|primitive| primitive.attributes.values().all(is_plain)));
        let view = accessors.iter().find_map(|accessor| accessor.buffer_view).unwrap_or(gltf::json::Index::new(0));
        json.accessors
            .iter_mut()
            .filter(|own| own.sparse.is_none())
            .for_each(|own| _ = own.buffer_view.get_or_insert(view));
    }
    Ok((Document::from_json(json).map_err(refusal)?, blob))
}

fn buffers(
    document: &Document,
    mut blob: Option<Vec<u8>>,
    file: &Path,
    loader: &mut Loader<'_>,
) -> Result<Vec<Vec<u8>>> {
    let place = Place::file(file);
    let read = |buffer: gltf::Buffer<'_>| match buffer.source() {
        gltf::buffer::Source::Bin => Ok(blob.take().unwrap_or_default()),
        gltf::buffer::Source::Uri(uri) => {
            match uri.strip_prefix("data:").and_then(|rest| rest.split_once(";base64,")) {
                Some((_, data)) => base64::prelude::BASE64_STANDARD.decode(data).map_err(|error| {
                    place.clone().invalid(format!("buffer {} is not base64: {error}", buffer.index()))
                }),
                None => {
                    let path = local_path(&percent_encoding::percent_decode_str(uri).decode_utf8_lossy(), &place)?;
                    loader.read(&loader.find(uri, place.clone(), [file.with_file_name(path)])?, MAX_GLTF_BYTES)
                }
            }
        }
    };
    document.buffers().map(read).collect()
}

impl Reader<'_> {
    fn mesh(&mut self, mesh: &gltf::Mesh<'_>) -> Result<Option<Geometry<D3>>> {
        if !self.meshes.contains_key(&mesh.index()) {
            let name = mesh.name().map_or_else(|| mesh.index().to_string(), quoted);
            let fault =
                |problem: &dyn std::fmt::Display| Place::file(self.file).invalid(format!("the mesh {name}: {problem}"));
            let mut all = Triangles::default();
            mesh.primitives()
                .try_for_each(|primitive| self.add(&primitive, &mut all))
                .map_err(|problem| fault(&problem))?;
            let geometry = match Geometry::mesh(all.0, all.1) {
                Err(GeometryError::TooFew { .. }) => None,
                made => Some(made.map_err(|error| fault(&error))?),
            };
            self.meshes.insert(mesh.index(), geometry);
        }
        Ok(self.meshes[&mesh.index()].clone())
    }

    /// Points and lines add nothing.
    fn add(
        &self,
        primitive: &gltf::Primitive<'_>,
        (vertices, faces): &mut Triangles,
    ) -> std::result::Result<(), &'static str> {
        let (mode, Some(positions)) = (primitive.mode(), primitive.get(&Semantic::Positions)) else { return Ok(()) };
        if !matches!(mode, Mode::Triangles | Mode::TriangleStrip | Mode::TriangleFan) {
            return Ok(());
        }
        self.check(&positions, Dimensions::Vec3, &[DataType::F32])?;
        let wholes = [DataType::U8, DataType::U16, DataType::U32];
        primitive.indices().map_or(Ok(()), |indices| self.check(&indices, Dimensions::Scalar, &wholes))?;
        let (reader, first) =
            (primitive.reader(|buffer| self.buffers.get(buffer.index()).map(Vec::as_slice)), vertices.len());
        vertices.extend(reader.read_positions().into_iter().flatten());
        let count = (vertices.len() - first) as u32;
        let indices: Vec<u32> =
            reader.read_indices().map_or_else(|| (0..count).collect(), |own| own.into_u32().collect());
        if indices.iter().any(|&index| index >= count) {
            return Err("an index is past its vertices");
        }
        if vertices.len().max(3 * faces.len() + indices.len()) > MAX_MESH_CORNERS {
            return Err("it has too many triangles");
        }
        let corners = (2..indices.len()).step_by(if mode == Mode::Triangles { 3 } else { 1 }).map(|last| match mode {
            Mode::TriangleFan => [0, last - 1, last],
            Mode::TriangleStrip if last % 2 == 1 => [last - 1, last - 2, last],
            _ => [last - 2, last - 1, last],
        });
        faces.extend(corners.map(|corners| corners.map(|corner| first as u32 + indices[corner])));
        Ok(())
    }

    fn check(
        &self,
        accessor: &Accessor<'_>,
        dimensions: Dimensions,
        types: &[DataType],
    ) -> std::result::Result<(), &'static str> {
        if accessor.dimensions() != dimensions || !types.contains(&accessor.data_type()) {
            return Err("its positions or indices are of the wrong type");
        }
        let fits = |view: gltf::buffer::View<'_>, offset: usize, count: usize, size: usize| {
            let (stride, buffer) = (view.stride().unwrap_or(size), self.buffers[view.buffer().index()].len());
            (1..=MAX_MESH_CORNERS).contains(&count)
                && stride >= size
                && offset.saturating_add(stride * (count - 1) + size) <= view.length()
                && view.offset().saturating_add(view.length()) <= buffer
        };
        let (count, size) = (accessor.count(), accessor.size());
        let is_dense_whole =
            accessor.view().map_or(count <= MAX_MESH_CORNERS, |view| fits(view, accessor.offset(), count, size));
        let is_sparse_whole = accessor.sparse().is_none_or(|sparse| {
            let (indices, values) = (sparse.indices(), sparse.values());
            fits(indices.view(), indices.offset(), sparse.count(), indices.index_type().size())
                && fits(values.view(), values.offset(), sparse.count(), size)
                && sparse.count() <= count
        });
        if is_dense_whole && is_sparse_whole {
            Ok(())
        } else {
            Err("its data reach past their buffer, which may be cut short")
        }
    }
}

/// The mesh as `matrix` stretches it, and its pose. A sheared one is a copy.
fn placed(mesh: &Geometry<D3>, matrix: &Matrix4<f64>) -> std::result::Result<(Geometry<D3>, Frame), GeometryError> {
    let [x, y, z, position] = [0, 1, 2, 3].map(|column| Vector::from(matrix.fixed_view::<3, 1>(0, column)));
    let handedness = x.cross(&y).dot(&z).signum();
    let scale = [handedness * x.norm(), y.norm(), z.norm()];
    let axes = [x / scale[0], y / scale[1], z / scale[2]];
    if (0..3).all(|axis| axes[axis].dot(&axes[(axis + 1) % 3]).abs() < SHEAR) {
        let rotation = Rotation::new_normalize(of_axes(axes).into_inner());
        return Ok((mesh.scaled(scale.map(|factor| factor as f32))?, frame(position, rotation)));
    }
    let mut corners = Vec::new();
    let sheared =
        |[a, b, c]: [f32; 3]| <[f32; 3]>::from((x * f64::from(a) + y * f64::from(b) + z * f64::from(c)).cast::<f32>());
    mesh.triangles(|triangle| corners.extend(triangle.map(|corner| sheared(corner.0))));
    let faces = (0..corners.len() as u32).step_by(3).map(|first| [first, first + 1, first + 2]);
    Ok((Geometry::mesh(corners, faces)?, frame(position, Rotation::identity())))
}
