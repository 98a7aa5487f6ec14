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
        text_stl().replace("endfacet\nfacet", "endfacet\nendsolid\nsolid\nfacet"),
    ];
    let binaries = [
        binary_stl("export", 2),
        binary_stl("solid floor", 2),
        binary_stl("solid", 0),
        [binary_stl("", 2), vec![b'\n']].concat(),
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
