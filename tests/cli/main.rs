//! Tests of the real binary. They are one crate, so that they are linked once.

mod arguments;
mod boxes;
mod calculator;
mod checks;
mod comparisons;
mod descriptions;
mod filters;
mod formulas;
mod harness;
mod large;
mod limits;
mod manual;
mod matrices;
mod models;
mod npy;
mod operations;
mod pictures;
mod promises;
mod properties;
mod references;
mod rows;
mod sampling;
mod scoring;
mod specs;
mod storages;
mod tables;
