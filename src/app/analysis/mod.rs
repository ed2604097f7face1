//! All that needs only frame records. It imports nothing from `demo`.

pub mod logs;
pub mod measure;
pub mod report;
