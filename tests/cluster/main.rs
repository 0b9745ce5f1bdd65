//! Tests against real control planes, in one binary so that they share the limit on how many run.

mod actions;
mod admission;
mod audit;
mod changes;
mod chart;
mod check;
mod delivery;
mod discovery;
mod doctor;
mod harness;
mod image;
mod keeping;
mod kubeconfig;
mod placement;
mod releases;
mod survival;
mod trial;
