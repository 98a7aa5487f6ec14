use crate::random;
use fastrand::Rng;
use scruff_geom::{Geometry, GeometryError};
use scruff_math::D3;

const CORNERS: [[f32; 3]; 4] = [[-5.0, 0.0, -5.0], [-5.0, 0.0, 5.0], [5.0, 0.0, 5.0], [5.0, 0.0, -5.0]];
const FACES: [[u32; 3]; 2] = [[0, 1, 2], [0, 2, 3]];
const VERTICES: &str = "v -5 0 -5\nv -5 0 5\nv 5 0 5\nv 5 0 -5\n";

#[track_caller]
fn assert_is_floor(read: Result<Geometry<D3>, GeometryError>) {
    assert_eq!(read.unwrap().describe(), Geometry::mesh(CORNERS, FACES).unwrap().describe());
}

#[track_caller]
fn assert_refused(read: Result<Geometry<D3>, GeometryError>, words: &str) {
    let message = read.unwrap_err().to_string();
    assert!(message.contains(words), "{message}");
}

/// The same text as different programs and systems save it.
fn encodings(text: &str) -> Vec<Vec<u8>> {
    let marked = format!("\u{feff}{text}");
    vec![
        text.into(),
        text.replace('\n', "\r\n").into(),
        text.replace('\n', "\r").into(),
        text.trim_end().replace(' ', " \t").into(),
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        marked.into(),
    ]
}

fn binary_stl(header: &str, count: u32) -> Vec<u8> {
    let mut bytes = [format!("{header:80}").as_bytes(), &count.to_le_bytes()].concat();
    for face in FACES {
        let numbers = [[f32::NAN; 3]].into_iter().chain(face.map(|i| CORNERS[i as usize])).flatten();
        bytes.extend(numbers.flat_map(f32::to_le_bytes).chain([0, 0]));
    }
    bytes
}

fn text_stl() -> String {
    let vertex =
        |i: u32| CORNERS[i as usize].iter().fold("  vertex".into(), |line: String, x| format!("{line} {x:e}")) + "\n";
    let facet = |face: [u32; 3]| {
        format!("facet normal nan -1.#IND 0\n outer loop\n{} endloop\nendfacet\n", face.map(vertex).concat())
    };
    format!("solid my facet\n{}endsolid my facet\n", FACES.map(facet).concat())
}

#[test]
fn obj_is_read_as_modelling_tools_write_it() {
    let texts = [
        format!("{VERTICES}f 1 2 3\nf 1 3 4\n"),
        format!(
            "# é\nmtllib C:\\a\\\n{VERTICES}o Plane\nvt 0 0\nvn 0 1 0\ns off\nl 1 2\nf 1/1/1 2/1/1 3/1/1\nf 1//1 3//1 4/1 # last\n"
        ),
        format!("{VERTICES}f -4 -3 -2\nf -4 \\\n -2 -1\n"),
        format!("{VERTICES}fo 1 \\\n 2 3\nf\\\n1 3 4\n\x1a"),
        format!("f 1 2 3\nf 1 3 4\n{VERTICES}"),
        "v -5. 0 -5e0 1\nv -5 0 +5 0.1 0.2 0.3\nv 5 0 5\nf 1 2 -1\nv 5 0 -5\nf 1 -2 -1\n".into(),
    ];
    texts.iter().flat_map(|text| encodings(text)).for_each(|bytes| assert_is_floor(Geometry::from_obj(&bytes)));
    assert_is_floor(Geometry::from_obj(&[b"g W\xfcrfel\n", texts[0].as_bytes()].concat()));
}

#[test]
fn a_bad_obj_is_refused_with_its_line() {
    let cases = [
        ("f 1 2 9\nf 1 2 3", "line 5: a face names vertex 9"),
        ("f 0 1 2", "line 5: a face names vertex 0"),
        ("\nf 1 2 -5", "line 6: a face names vertex -5"),
        ("f 1 2 x", "line 5: expected a vertex number"),
        ("v 1,5 2 3", "line 5: expected a number"),
        ("v 1 2", "line 5: a vertex needs three"),
        ("v 1 nan 2", "line 5: coordinate"),
        ("", "no faces"),
        ("f 1 1 2", "faces with an area"),
    ];
    for (ending, words) in cases {
        assert_refused(Geometry::from_obj(format!("{VERTICES}{ending}").as_bytes()), words);
    }
    assert_refused(Geometry::from_obj(b""), "empty");
}

#[test]
fn stl_is_read_as_text_or_binary_whatever_its_header_says() {
    let texts = [
        text_stl(),
        text_stl().to_uppercase(),
        text_stl().replace("my facet", &"floor\0".repeat(20)) + "\0\0\x1a",
        text_stl().replace("endfacet\nfacet", "endfacet\nendsolid\nsolid\nfacet"),
    ];
    let binaries = [
        binary_stl("export", 2),
        binary_stl("solid floor", 2),
        binary_stl("solid", 0),
        binary_stl("solid facet vertex", 1),
        [binary_stl("", 2), vec![b'\n']].concat(),
        [binary_stl("", 1), vec![b'\n']].concat(),
        [binary_stl("", 2), vec![b' '; 50]].concat(),
        [binary_stl("", 2), vec![0xff; 100]].concat(),
        [binary_stl("", 0), vec![0; 100]].concat(),
        [binary_stl("", 2), b"Made by a tool 1234. ".repeat(50)].concat(),
        [b"solid \xe4\xff\n", text_stl().split_once('\n').unwrap().1.as_bytes()].concat(),
    ];
    texts
        .iter()
        .flat_map(|text| encodings(text))
        .chain(binaries)
        .for_each(|bytes| assert_is_floor(Geometry::from_stl(&bytes)));
}

#[test]
fn a_bad_stl_is_refused() {
    assert_refused(Geometry::from_stl(&binary_stl("solid", u32::MAX)), "claims 4294967295 triangles");
    assert_refused(Geometry::from_stl(&binary_stl("export", 2)[..150]), "cut short");
    assert_refused(
        Geometry::from_stl(text_stl().split("endloop").next().unwrap().as_bytes()),
        "line 2: this facet never ends",
    );
    assert_refused(Geometry::from_stl(VERTICES.as_bytes()), "line 1: expected");
    assert_refused(Geometry::from_stl(&[&b"\x89PNG\0"[..], &[7; 200]].concat()), "no STL file");
    let pointer = b"version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 12\n";
    assert_refused(Geometry::from_stl(pointer), "Git LFS pointer");
    assert_refused(Geometry::from_obj(pointer), "Git LFS pointer");
}

#[test]
fn a_text_stl_is_refused_wherever_it_is_cut_short() {
    let text = text_stl();
    for length in text.find("\nfacet").unwrap()..text.find("\nendsolid").unwrap() + 3 {
        assert_refused(Geometry::from_stl(&text.as_bytes()[..length]), "cut short");
    }
}

#[test]
fn a_closed_text_stl_needs_no_last_line() {
    let facet = |[a, b, c]: [&str; 3]| format!("facet vertex {a} vertex {b} vertex {c} endfacet\n");
    let [o, x, y, z] = ["0 0 0", "1 0 0", "0 1 0", "0 0 1"];
    let facets = [[o, y, x], [o, x, z], [o, z, y], [x, y, z]].map(facet).concat();
    assert_eq!(Geometry::from_stl(format!("solid\n{facets}").as_bytes()).unwrap().face_count(), 4);
}

#[test]
fn a_warped_quad_is_cut_from_its_first_corner_even_when_mirrored() {
    // The shorter diagonal is the other one, at a height of 1.
    let quad = Geometry::from_obj(b"v -3 0 0\nv 0 1 1\nv 3 0 0\nv 0 1 -1\nf 1 2 3 4").unwrap();
    let mirrored = quad.scaled([-1.0, 1.0, 1.0]).unwrap();
    for shape in [Geometry::from_description(&mirrored.describe()).unwrap(), mirrored, quad] {
        let hit = scruff_geom::query::cast_ray(&shape, &Default::default(), [0.0, 2.0, 0.25], [0.0, -2.0, 0.0], 1.0);
        crate::assert_near(hit.unwrap().fraction, 0.875, 1e-6, &shape);
    }
}

#[test]
fn damaged_files_give_a_sound_mesh_or_an_error() {
    let rng = &mut Rng::with_seed(1);
    let files = [
        format!("{VERTICES}v 1 1 1\nf 1 2 3 5 4\nf 1 3 4 2\n").into_bytes(),
        text_stl().into_bytes(),
        binary_stl("solid", 2),
    ];
    for mut bytes in files.into_iter().cycle().take(9000) {
        for _ in 0..rng.usize(1..4) {
            let (to, from) = (rng.usize(..bytes.len()), rng.usize(..bytes.len()));
            bytes[to] = if rng.bool() { bytes[from] } else { rng.u8(..) };
        }
        bytes.truncate(rng.usize(..4 * bytes.len()));
        for mesh in [Geometry::from_obj(&bytes), Geometry::from_stl(&bytes)].into_iter().flatten() {
            assert!(random::triangles(&mesh).concat().iter().flat_map(|point| point.0).all(f32::is_finite));
        }
    }
}
