//! numpy's format, against files that are built here from its specification.

use std::fs;

use crate::harness::{Run, gauss, scratch, shell_in};

fn npy(version: u8, descr: &str, fortran: &str, shape: &str, data: &[u8]) -> Vec<u8> {
    let header = format!("{{'descr': {descr}, 'fortran_order': {fortran}, 'shape': {shape}, }}   \n");
    let length = (header.len() as u32).to_le_bytes();
    [b"\x93NUMPY", &[version, 0][..], &length[..if version == 1 { 2 } else { 4 }], header.as_bytes(), data].concat()
}

fn doubles(shape: &str, values: &[f64]) -> Vec<u8> {
    npy(1, "'<f8'", "False", shape, &Vec::from_iter(values.iter().flat_map(|value| value.to_le_bytes())))
}

/// Runs a script in which `a.npy` holds these bytes.
fn with_file(bytes: &[u8], script: &str) -> Run {
    let folder = scratch();
    fs::write(folder.path().join("a.npy"), bytes).unwrap();
    shell_in(folder.path(), script)
}

fn from_file_and_pipe(bytes: &[u8]) -> [Run; 2] {
    [with_file(bytes, "gauss fit a.npy"), gauss(&["fit"], bytes)]
}

#[test]
fn every_version_type_and_order_gives_the_same_rows() {
    let rows = [1_i8, -2, 3, 6];
    let files = [
        doubles("(2, 2)", &rows.map(f64::from)),
        npy(2, "'>f8'", "False", "(2, 2)", rows.map(|x| f64::from(x).to_be_bytes()).as_flattened()),
        npy(3, "'<f4'", "False", "(2, 2)", rows.map(|x| f32::from(x).to_le_bytes()).as_flattened()),
        npy(1, "'<i8'", "False", "(2L, 2L)", rows.map(|x| i64::from(x).to_le_bytes()).as_flattened()),
        npy(1, "'>i2'", "False", "(2, 2)", rows.map(|x| i16::from(x).to_be_bytes()).as_flattened()),
        npy(1, "'|i1'", "True", "(2, 2)", &[1, 3, 254, 6]),
    ];
    for run in files.iter().flat_map(|file| from_file_and_pipe(file)) {
        run.is(r#"{"mean":[2,2],"cov":[[2,8],[8,32]]}"#);
    }
    gauss(&["fit"], npy(1, "'|u1'", "False", "(2,)", &[255, 253])).is(r#"{"mean":[254]}"#);
}

#[test]
fn column_major_order_holds_across_blocks() {
    let columns = (0..3).flat_map(|column| (0..40_000).map(move |row| f64::from(row * (column + 1))));
    let file = npy(1, "'<f8'", "True", "(40000, 3)", &Vec::from_iter(columns.flat_map(f64::to_le_bytes)));
    for run in from_file_and_pipe(&file) {
        gauss(&["describe", "--fields", "rank,mean"], run.text()).is(r#"{"rank":1,"mean":[19999.5,39999,59998.5]}"#);
    }
}

#[test]
fn either_order_gives_some_columns_their_text_and_the_place_of_a_blank() {
    for (fortran, cells) in
        [("False", [1.0, 2.0, 3.0, 4.0, f32::NAN, 8.0]), ("True", [1.0, 4.0, 2.0, f32::NAN, 3.0, 8.0])]
    {
        let file = npy(1, "'>f4'", fortran, "(2, 3)", cells.map(f32::to_be_bytes).as_flattened());
        gauss(&["fit", "--keep", "2,0"], &file).is(r#"{"mean":[5.5,2.5]}"#);
        gauss(&["fit"], &file).refuses(3, &["row 2, column 2"]);
        let filled =
            gauss(&["condition", r#"{"mean":[0,7],"cov":1}"#, "--points", "-", "--id", "0", "--format", "csv"], &file);
        assert_eq!(filled.text(), "id,x0,x1\n1,2.0,3.0\n4,0.0,8.0\n");
    }
}

#[test]
fn a_damaged_or_unsupported_file_is_refused() {
    let whole = doubles("(2, 2)", &[1.0, 2.0, 3.0, 4.0]);
    let cases = [
        (whole[..whole.len() - 8].to_vec(), "truncated"),
        (whole[..20].to_vec(), "truncated"),
        (whole.repeat(2), "goes on"),
        (doubles("(0, 2)", &[]), "no rows"),
        (doubles("(1, 1, 2)", &[1.0, 2.0]), "3 axes"),
        (doubles("(2, 1)", &[1.0, f64::NAN]), "row 2, column 1"),
        (doubles("(1000000000000, 2)", &[1.0, 2.0]), "truncated"),
        (doubles("(2, 1000000000000)", &[1.0, 2.0]), "limit"),
        (npy(1, "'<f8'", "True", "(1000000000000, 2)", &[0; 16]), "truncated"),
        (npy(1, "'<c16'", "False", "(1,)", &[0; 16]), "astype"),
        (npy(1, "[('a', '<f8')]", "False", "(1,)", &[0; 8]), "to_numpy"),
        (npy(4, "'<f8'", "False", "(1,)", &[0; 8]), "version 4"),
    ];
    for (file, piece) in cases {
        from_file_and_pipe(&file).iter().for_each(|run| run.refuses(3, &[piece]));
    }
}

#[test]
fn an_array_is_a_vector_a_matrix_or_points() {
    with_file(&doubles("(2,)", &[3.0, 4.0]), "gauss new --mean a.npy --cov a.npy")
        .is(r#"{"mean":[3,4],"cov":[[3,0],[0,4]]}"#);
    with_file(&doubles("(2, 2)", &[2.0, 1.0, 1.0, 2.0]), "gauss new --cov a.npy").is(r#"{"cov":[[2,1],[1,2]]}"#);
    with_file(&doubles("(2,)", &[3.0, 4.0]), "gauss new --dim 2 | gauss pdf --points a.npy")
        .is(r#"{"mahalanobis_sq":25}"#);
}

#[test]
fn output_has_an_aligned_header_and_real_infinities() {
    let folder = scratch();
    let script = r"printf '3,0\n0,1\n' | gauss pdf <(gauss new --cov 1,0) --points - --fields mahalanobis_sq --format npy > b.npy";
    shell_in(folder.path(), script).text();
    let file = fs::read(folder.path().join("b.npy")).unwrap();
    let (header, data) = file.split_at(128);
    assert!(header.starts_with(b"\x93NUMPY\x01\x00v\x00{'descr': '<f8', 'fortran_order': False, 'shape': (2, 1), }"));
    assert_eq!((header[127], data), (b'\n', [9.0, f64::INFINITY].map(f64::to_le_bytes).as_flattened()));
}
