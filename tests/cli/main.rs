//! Tests of the real binary. They are one crate, so that they are linked once.

mod arguments;
mod boxes;
mod comparisons;
mod descriptions;
mod formulas;
mod harness;
mod limits;
mod manual;
mod models;
mod npy;
mod operations;
mod pictures;
mod properties;
mod references;
mod sampling;
mod scoring;
mod specs;
mod tables;
