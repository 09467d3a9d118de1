//! Tests of the real binary. They are one crate, so that they are linked once.

mod harness;
mod references;
