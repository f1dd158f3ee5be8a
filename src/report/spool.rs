//! Output that must wait for what goes before it.

use std::io::{self, BufReader, BufWriter, Seek, Write};
use std::path::Path;

use tempfile::SpooledTempFile;

/// A long one spills into a file without a name, which no interruption can leave behind.
pub type Spool = BufWriter<SpooledTempFile>;

pub fn new(folder: &Path) -> Spool {
    BufWriter::with_capacity(1 << 16, tempfile::spooled_tempfile_in(4 << 20, folder))
}

pub fn copy(spool: &mut Spool, out: &mut (impl Write + ?Sized)) -> io::Result<()> {
    spool.rewind()?;
    io::copy(&mut BufReader::with_capacity(1 << 18, spool.get_mut()), out).map(drop)
}
