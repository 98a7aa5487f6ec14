//! What every reader needs: files, meshes, and a way to say what is not supported.

use crate::error::{Place, Result, quoted};
use crate::limits::MAX_XML_BYTES;
use crate::model::has_extension;
use crate::xml::{self, Element};
use crate::{ModelError, Options};
use scruff_geom::limits::MAX_FILE_BYTES;
use scruff_world::{D3, Geometry};
use std::collections::HashMap;
use std::path::{Path, PathBuf};

/// A robot has many meshes, and every piece of each costs contacts, so they are cut more coarsely than a lone one.
const TOLERANCE: f32 = 0.05;

/// What a mesh file is made into.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum MeshUse {
    Surface,
    Solid,
    Hull,
}

pub(crate) struct Loader<'a> {
    pub options: &'a Options,
    pub notes: Vec<String>,
    pub files: Vec<(PathBuf, u32)>,
    meshes: HashMap<(PathBuf, MeshUse), Geometry<D3>>,
    xml_bytes: usize,
}

impl<'a> Loader<'a> {
    pub fn new(options: &'a Options) -> Self {
        Self { options, notes: Vec::new(), files: Vec::new(), meshes: HashMap::new(), xml_bytes: 0 }
    }

    /// Refuses the model, unless its user has asked to go on without such things.
    pub fn unsupported(&mut self, place: Place, feature: impl Into<String>) -> Result<()> {
        let error = ModelError::Unsupported { place, feature: feature.into() };
        if !self.options.skip_unsupported {
            return Err(error);
        }
        self.notes.push(format!("{error}, and is left out"));
        Ok(())
    }

    /// Only a plain file is read, since a pipe or a device may never end.
    pub fn read(&mut self, file: &Path, limit: usize) -> Result<Vec<u8>> {
        if self.options.files.is_special(file) {
            return Err(Place::file(file).invalid("this is not a plain file"));
        }
        let read = self.options.files.read(file, limit);
        let bytes = read.map_err(|source| ModelError::Read { file: file.to_owned(), source })?.ok_or_else(|| {
            Place::file(file).invalid(format!("the file is too large: the limit is {} MiB", limit >> 20))
        })?;
        if bytes.starts_with(b"version https://git-lfs") {
            return Err(Place::file(file).invalid("this is a Git LFS pointer: fetch the file with `git lfs pull`"));
        }
        self.files.push((file.to_owned(), crc32fast::hash(&bytes)));
        Ok(bytes)
    }

    /// The first of `tried` that is there.
    pub fn find(&self, name: &str, place: Place, tried: impl IntoIterator<Item = PathBuf>) -> Result<PathBuf> {
        let mut tried = Vec::from_iter(tried);
        tried.dedup();
        match tried.iter().position(|path| self.options.files.exists(path)) {
            Some(index) => Ok(tried.swap_remove(index)),
            None => Err(ModelError::Missing { place, name: name.to_owned(), tried }),
        }
    }

    pub fn xml(&mut self, file: &Path) -> Result<Element> {
        let bytes = self.read(file, MAX_XML_BYTES)?;
        self.xml_bytes += bytes.len();
        if self.xml_bytes > MAX_XML_BYTES {
            return Err(
                Place::file(file).invalid(format!("with this, there are over {} MiB of XML", MAX_XML_BYTES >> 20))
            );
        }
        xml::parse(&bytes, file)
    }

    /// An OBJ, STL or DAE file, before any scaling.
    pub fn mesh(&mut self, file: &Path, wanted: MeshUse) -> Result<Geometry<D3>> {
        if let Some(mesh) = self.meshes.get(&(file.to_owned(), wanted)) {
            return Ok(mesh.clone());
        }
        let mesh = match wanted {
            MeshUse::Surface => self.surface(file)?,
            MeshUse::Solid => {
                self.mesh(file, MeshUse::Surface)?.decomposed_within(self.options.tolerance.unwrap_or(TOLERANCE))
            }
            MeshUse::Hull => {
                let mut points = Vec::new();
                self.mesh(file, MeshUse::Surface)?.triangles(|corners| points.extend(corners));
                Geometry::convex(points)
            }
        };
        let mesh = mesh.map_err(|error| Place::file(file).invalid(error))?;
        Ok(self.meshes.entry((file.to_owned(), wanted)).or_insert(mesh).clone())
    }

    fn surface(&mut self, file: &Path) -> Result<std::result::Result<Geometry<D3>, scruff_world::GeometryError>> {
        if !has_extension(file, &["dae"]) {
            let bytes = self.read(file, MAX_FILE_BYTES)?;
            return Ok(if has_extension(file, &["obj"]) {
                Geometry::from_obj(&bytes)
            } else {
                Geometry::from_stl(&bytes)
            });
        }
        let bytes = self.read(file, MAX_XML_BYTES)?;
        // Our own pass names the line of a fault, and bounds the depth.
        xml::parse(&bytes, file)?;
        let scene =
            mesh_loader::collada::from_slice(bytes.trim_ascii()).map_err(|error| Place::file(file).invalid(error))?;
        let mesh = mesh_loader::Mesh::merge(scene.meshes);
        Ok(Geometry::mesh(mesh.vertices, mesh.faces))
    }

    /// Whether a mesh's name ends as one of a format that is read. If not, it is unsupported.
    pub fn reads_mesh(&mut self, name: &str, place: Place) -> Result<bool> {
        if has_extension(Path::new(name), &["obj", "stl", "dae"]) {
            return Ok(true);
        }
        self.unsupported(place, format!("the mesh {}, which is not OBJ, STL or DAE,", quoted(name))).map(|()| false)
    }
}

/// A path from a file that may have been written on Windows. One to another machine is refused.
pub(crate) fn local_path(name: &str, place: &Place) -> Result<PathBuf> {
    let path = name.trim().replace('\\', "/");
    if path.contains("://") || path.starts_with("//") {
        return Err(place
            .clone()
            .invalid(format!("{} is a network address, and only local files are read", quoted(name))));
    }
    Ok(path.into())
}
