//! `check` and `rules`, run as a user runs them. Nothing here needs a cluster.

mod memory;
mod support;

mod cases;
mod changes;
mod chart_recordings;
mod corpus;
mod docs;
mod examples;
mod exemptions;
mod fix;
mod flux;
mod formats;
mod gaps;
mod images;
mod kustomizations;
mod leaks;
mod limits;
mod makers;
mod marks;
mod mounts;
mod pipeline;
mod plugin;
mod properties;
mod refusals;
mod releases;
mod repositories;
mod saved_files;
mod unchecked;
mod verdicts;
