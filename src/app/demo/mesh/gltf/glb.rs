//! The GLB container: a header, a chunk of JSON, and perhaps a chunk of binary data.

pub const MAGIC: &[u8; 4] = b"glTF";
const VERSION: u32 = 2;

pub struct Glb<'a> {
    pub json: &'a [u8],
    /// Empty if the file has no binary chunk.
    pub binary: &'a [u8],
}

struct Chunk<'a> {
    kind: &'a [u8],
    contents: &'a [u8],
}

/// `None` if it is not GLB 2, or is cut short.
pub fn split(file: &[u8]) -> Option<Glb<'_>> {
    let mut rest = file.strip_prefix(MAGIC)?;
    let version = take_u32(&mut rest)?;
    let file_length = take_u32(&mut rest)? as usize;
    if version != VERSION {
        return None;
    }
    // Some tools leave padding after the declared length.
    let mut rest = file.get(file.len() - rest.len()..file_length)?;

    let json = take_chunk(&mut rest).filter(|chunk| chunk.kind == b"JSON")?.contents;
    if rest.is_empty() {
        return Some(Glb { json, binary: &[] });
    }
    let second = take_chunk(&mut rest)?;
    // The format says to ignore a chunk of an unknown kind.
    let binary = if second.kind == b"BIN\0" { second.contents } else { &[] };
    Some(Glb { json, binary })
}

fn take_chunk<'a>(rest: &mut &'a [u8]) -> Option<Chunk<'a>> {
    let length = take_u32(rest)? as usize;
    let kind = rest.split_off(..4)?;
    let contents = rest.split_off(..length)?;
    Some(Chunk { kind, contents })
}

fn take_u32(rest: &mut &[u8]) -> Option<u32> {
    let bytes = rest.split_off(..4)?;
    Some(u32::from_le_bytes(bytes.try_into().ok()?))
}

#[cfg(test)]
mod tests {
    use super::split;

    const FILE: &[u8] =
        b"glTF\x02\0\0\0\x24\0\0\0\x04\0\0\0JSON{}  \x04\0\0\0BIN\0\x01\x02\x03\x04";

    #[test]
    fn the_two_chunks_are_found_and_a_file_cut_anywhere_is_refused() {
        let glb = split(FILE).unwrap();
        assert_eq!((glb.json, glb.binary), (&b"{}  "[..], &[1, 2, 3, 4][..]));
        assert!((0..FILE.len()).all(|length| split(&FILE[..length]).is_none()));
    }

    #[test]
    fn what_follows_the_declared_length_is_ignored() {
        let only_json = b"glTF\x02\0\0\0\x18\0\0\0\x04\0\0\0JSON{}  \r\n";
        assert_eq!(split(only_json).unwrap().json, b"{}  ");
    }

    #[test]
    fn version_1_and_a_chunk_that_claims_too_much_are_refused() {
        for (index, byte) in [(4, 1), (15, 0xff), (27, 0xff)] {
            let mut file = FILE.to_vec();
            file[index] = byte;
            assert!(split(&file).is_none(), "byte {index}");
        }
    }
}
