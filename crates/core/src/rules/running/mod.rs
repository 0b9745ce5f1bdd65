//! Rules for what an app does with its volumes once they are mounted.

mod app;
mod obstacle;
mod subfolder;

pub use app::App;
pub use obstacle::{Obstacle, WhyIgnored, user_of};
pub use subfolder::lost_and_found_fix;
