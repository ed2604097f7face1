//! On a Windows laptop with two GPUs, asks for the one that games use. NVIDIA's and AMD's drivers
//! each look for a variable of theirs among the program's exports.

#[unsafe(no_mangle)]
#[used]
static NvOptimusEnablement: u32 = 1;

#[unsafe(no_mangle)]
#[used]
static AmdPowerXpressRequestHighPerformance: u32 = 1;

/// Rust exports nothing from a program, but a linker takes options from a section of this name.
#[unsafe(link_section = ".drectve")]
#[used]
static EXPORTS: [u8; 83] =
    *b" -export:NvOptimusEnablement,data -export:AmdPowerXpressRequestHighPerformance,data";
