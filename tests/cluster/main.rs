//! Tests against real control planes, in one binary so that they share the limit on how many run, and the API servers.
//!
//! They start in the order of their names. Those that wait for a minute sort early, so that others run meanwhile.
//! `waiting_crowd` needs the machine to itself, and sorts last.

mod actions;
mod admission;
mod adversity;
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
mod manual;
mod placement;
mod plan;
mod releases;
mod trial;
mod waiting_crowd;
