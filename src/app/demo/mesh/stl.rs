//! STL, binary or text. Its normals are often wrong or zero, so they are worked out afresh.
//!
//! This is not left to a crate. stl_io drops all solids but the first. mesh-loader refuses a solid
//! whose name is absent or not ASCII, and accepts a binary file that is cut between two triangles.
//! Both read text as `f32`, which spoils a model far from the origin.

use super::file::{numbered_lines, text};
use super::soup::{Corner, Soup, check_count};
use anyhow::{Context, Result, ensure};
use nalgebra::Vector3;

const HEADER_BYTES: usize = 84;
const TRIANGLE_BYTES: usize = 50;
/// Binary files can begin with "solid" too, but they have a zero byte within this many bytes: the
/// top byte of their triangle count.
const SNIFFED_BYTES: usize = 512;

pub fn read(bytes: &[u8], soup: &mut Soup) -> Result<()> {
    let start = text(&bytes[..bytes.len().min(SNIFFED_BYTES)]);
    if start.contains('\0') { read_binary(bytes, soup) } else { read_text(&text(bytes), soup) }
}

fn corner(position: [f64; 3]) -> Corner {
    Corner { position: Vector3::from(position), normal: None, colour: None }
}

fn read_binary(bytes: &[u8], soup: &mut Soup) -> Result<()> {
    let (header, body) =
        bytes.split_first_chunk::<HEADER_BYTES>().context("the file is cut short in its header")?;
    let [.., a, b, c, d] = *header;
    let claimed = u32::from_le_bytes([a, b, c, d]) as usize;
    let (records, _) = body.as_chunks::<TRIANGLE_BYTES>();
    let held = records.len();
    ensure!(
        claimed <= held,
        "the file is cut short: its header claims {claimed} triangles, but it holds {held}"
    );
    // Some writers never go back to put the count right. Others add a trailer.
    let records = if claimed == 0 || body.len() == held * TRIANGLE_BYTES {
        records
    } else {
        &records[..claimed]
    };
    check_count(records.len() as u64)?;
    records.iter().try_for_each(|record| {
        // A record is twelve floats: a normal, which is skipped, and three corners.
        let number = |index: usize| f64::from(f32::from_le_bytes(record.as_chunks().0[index]));
        soup.add_triangle([3, 6, 9].map(|first| corner([first, first + 1, first + 2].map(number))))
    })
}

fn read_text(text: &str, soup: &mut Soup) -> Result<()> {
    let mut corners = Vec::new();
    let mut is_in_solid = false;
    let mut any_solid = false;
    for (line, number) in numbered_lines(text) {
        let mut words = line.split_whitespace();
        while let Some(word) = words.next() {
            let is = |keyword| word.eq_ignore_ascii_case(keyword);
            if is("solid") || is("endsolid") {
                is_in_solid = is("solid");
                any_solid = true;
                break; // The rest of the line is a name.
            } else if is("vertex") {
                let mut next_number = || words.next()?.parse().ok();
                let [Some(x), Some(y), Some(z)] = [next_number(), next_number(), next_number()]
                else {
                    anyhow::bail!(
                        "line {number} is malformed or cut short: a vertex needs three numbers"
                    );
                };
                corners.push(corner([x, y, z]));
            } else if is("endloop") {
                ensure!(corners.len() >= 3, "line {number}: a facet has fewer than three vertices");
                soup.add_polygon(&corners).with_context(|| format!("line {number}"))?;
                corners.clear();
            }
        }
    }
    ensure!(any_solid, "this is not STL: it is text, but has no \"solid\"");
    ensure!(
        !is_in_solid && corners.is_empty(),
        "the file is cut short: it does not end with \"endsolid\""
    );
    Ok(())
}
