//! Maps as JSON: output = matrix · inputs + offset + noise.

use anyhow::{Context, Result, bail, ensure};
use ndarray::Axis;

use super::{Keys, Spread, Structure, check_ignored, covariance_entries, names_entry};
use crate::format::json::{self, Documents, Value};
use crate::format::{Grid, GridOptions, Input};
use crate::{Map, Variables};

const MAP_KEYS: &[&str] =
    &["inputs", "names", "matrix", "offset", "cov", "sd", "corr", "precision", "factor", "residual"];

/// Reads an input that holds one map.
pub fn read_map(input: Input) -> Result<Map> {
    read_step(input, None)
}

/// The same for a map that may move a `state`. If it has no names, the keys of its offset and noise are those of the state.
pub fn read_step(input: Input, state: Option<&Variables>) -> Result<Map> {
    let name = input.name.clone();
    let read = || {
        let mut documents = Documents::of_whole(input)?;
        let (bytes, position) = documents.wait()?.context("expected a map, but the input is empty")?;
        let text = json::quote_non_finite(bytes)?;
        let keys = Keys::new(json::parse_object(&text, position)?, MAP_KEYS, r#"a map such as {"matrix":[[1,-1]]}"#)?;
        let map = from_keys(&keys, state)?;
        ensure!(documents.wait()?.is_none(), "expected one map, but there are several");
        Ok(map)
    };
    read().context(name)
}

fn from_keys(keys: &Keys, state: Option<&Variables>) -> Result<Map> {
    let matrix = keys.part("matrix")?.ok_or_else(|| keys.missing("`matrix`", &["matrix"]))?;
    if let Some(slip) = keys.slip_for(&["inputs", "names", "offset", "cov", "mean"]) {
        bail!("`{slip}` would be ignored; a map has the keys `inputs`, `names`, `matrix`, `offset` and `cov`");
    }
    check_terms(keys)?;
    let (inputs, outputs) = (keys.names("inputs")?, keys.names("names")?);
    let mut map = matrix.read(|mut grid| {
        let mut variables = |axis, names: Option<Variables>| match names {
            Some(names) => grid.align(axis, &names).map(|()| names),
            None => Grid::variables(&grid, axis),
        };
        let (inputs, outputs) = (variables(Axis(1), inputs)?, variables(Axis(0), outputs)?);
        Ok(Map::of_matrix(grid.into_matrix())?.with_inputs(inputs)?.with_outputs(outputs)?)
    })?;
    let fits = |own: &&Variables| own.is_named() && own.count() == map.outputs().count();
    let candidates = [Some(map.outputs()), state.and(Some(map.inputs())), state];
    let outputs = candidates.into_iter().flatten().find(fits).unwrap_or(map.outputs()).clone();
    check_ignored(keys, &outputs)?;
    if let Some(offset) = keys.part("offset")? {
        map = offset.read(|grid| Ok(map.with_offset(&grid.into_filled_vector(&outputs)?)?))?;
    }
    if let Some(spread) = keys.spread()? {
        let is_precision = matches!(spread, Spread::Precision(_));
        let given = spread.read(&outputs, &mut Ok)?;
        let noise = if is_precision {
            given.inverse()?.context("the `precision` of noise must not be singular")?
        } else {
            given
        };
        map = map.with_noise(noise)?;
    }
    Ok(map)
}

/// Noise and offset may be left out, so another name for one would pass for a note.
fn check_terms(keys: &Keys) -> Result<()> {
    let has_noise = ["cov", "sd", "precision", "factor"].iter().any(|key| keys.get(key).is_some());
    for (key, value) in keys.others() {
        let meant = match key.to_lowercase().rsplit(['_', '-']).next().unwrap_or_default() {
            word if keys.get("offset").is_none() && (key == "b" || ["bias", "intercept"].contains(&word)) => "`offset`",
            "noise" | "cov" | "var" | "variance" | "sd" | "std" if !has_noise => "`cov` or `sd`",
            _ if !has_noise && ["Q", "R"].contains(&key) => "`cov`",
            _ => continue,
        };
        ensure!(
            Grid::from_json(value, GridOptions::default(), None).is_err(),
            "`{key}` would be ignored; call it {meant}, or remove it"
        );
    }
    Ok(())
}

/// The document for a map.
pub fn map_value(map: &Map, structure: Structure) -> Result<Value<'_>> {
    let mut entries = Vec::from_iter(names_entry("inputs", map.inputs()));
    entries.extend(names_entry("names", map.outputs()));
    entries.extend([("matrix", Value::plain_matrix(map.matrix())), ("offset", Value::Vector(map.offset(), None))]);
    if let Some(noise) = map.noise() {
        entries.extend(covariance_entries(noise, structure)?);
    }
    Ok(Value::Object(entries))
}
