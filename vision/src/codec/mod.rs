//! What saves and packets are made of: a magic, a version byte, little-endian fields and a CRC-32 of it all.

pub(crate) mod mask;
mod quadtree;

use crate::bits::BitGrid;
use crate::error::{Error, Result};
use crate::grid::Grid;

const CUT_SHORT: Error = Error::Damaged("it is cut short");

pub(crate) struct Writer(Vec<u8>);

impl Writer {
    pub fn new(magic: &[u8], version: u8) -> Self {
        Self([magic, &[version]].concat())
    }

    pub fn byte(&mut self, value: u8) {
        self.0.push(value);
    }

    pub fn flag(&mut self, value: bool) {
        self.byte(value.into());
    }

    /// Seven bits a byte, lowest first.
    pub fn number(&mut self, mut value: u64) {
        while value >= 0x80 {
            self.byte(value as u8 | 0x80);
            value >>= 7;
        }
        self.byte(value as u8);
    }

    pub fn count(&mut self, count: usize) {
        self.number(count as u64);
    }

    pub fn floats<const N: usize>(&mut self, values: [f32; N]) {
        self.0.extend(values.map(f32::to_le_bytes).as_flattened());
    }

    pub fn grid(&mut self, grid: &Grid) {
        self.number(grid.width().into());
        self.number(grid.height().into());
        self.floats(grid.origin());
        self.floats(grid.cell_size());
    }

    pub fn block(&mut self, bytes: &[u8]) {
        self.count(bytes.len());
        self.0.extend(bytes);
    }

    pub fn mask(&mut self, cells: &BitGrid) {
        self.block(&mask::encode(cells));
    }

    pub fn finish(mut self) -> Vec<u8> {
        self.0.extend(crc32fast::hash(&self.0).to_le_bytes());
        self.0
    }
}

pub(crate) struct Reader<'a> {
    rest: &'a [u8],
    version: u8,
}

impl<'a> Reader<'a> {
    pub fn open(bytes: &'a [u8], magic: &[u8], newest: u8) -> Result<Self> {
        if !bytes.starts_with(magic) {
            return Err(Error::Damaged("it is empty or of another kind"));
        }
        let (body, checksum) = bytes.split_last_chunk().ok_or(CUT_SHORT)?;
        if crc32fast::hash(body) != u32::from_le_bytes(*checksum) {
            return Err(Error::Damaged("its checksum does not match, so it was cut short or altered"));
        }
        match body.get(magic.len()..).and_then(<[u8]>::split_first).ok_or(CUT_SHORT)? {
            (0, _) => Err(Error::Damaged("its version is 0")),
            (&version, _) if version > newest => Err(Error::NewerFormat(version)),
            (&version, rest) => Ok(Self { rest, version }),
        }
    }

    pub fn version(&self) -> u8 {
        self.version
    }

    fn take<const N: usize>(&mut self) -> Result<[u8; N]> {
        let (taken, rest) = self.rest.split_first_chunk().ok_or(CUT_SHORT)?;
        self.rest = rest;
        Ok(*taken)
    }

    pub fn byte(&mut self) -> Result<u8> {
        self.take().map(u8::from_le_bytes)
    }

    pub fn flag(&mut self) -> Result<bool> {
        Ok(self.count(1)? == 1)
    }

    pub fn number(&mut self) -> Result<u64> {
        let mut value = 0;
        for shift in (0..64).step_by(7) {
            let byte = self.byte()?;
            value |= u64::from(byte & 0x7f) << shift;
            if byte < 0x80 {
                return Ok(value);
            }
        }
        Err(Error::Damaged("a number is too long"))
    }

    pub fn count(&mut self, most: usize) -> Result<usize> {
        let count = self.number()?;
        if count <= most as u64 { Ok(count as usize) } else { Err(Error::Damaged("a count is out of range")) }
    }

    pub fn floats<const N: usize>(&mut self) -> Result<[f32; N]> {
        let mut values = [0.0; N];
        for value in &mut values {
            *value = f32::from_le_bytes(self.take()?);
        }
        Ok(values)
    }

    pub fn grid(&mut self) -> Result<Grid> {
        let most = Grid::MAX_SIDE as usize;
        Grid::new(self.count(most)? as u32, self.count(most)? as u32)?.placed(self.floats()?, self.floats()?)
    }

    pub fn block(&mut self) -> Result<&'a [u8]> {
        let length = self.count(usize::MAX)?;
        self.rest.split_off(..length).ok_or(CUT_SHORT)
    }

    pub fn mask(&mut self, grid: &Grid) -> Result<BitGrid> {
        mask::decode(self.block()?, grid)
    }

    pub fn finish(self) -> Result<()> {
        if self.rest.is_empty() { Ok(()) } else { Err(Error::Damaged("there are bytes after its end")) }
    }
}
