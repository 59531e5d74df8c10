"""How much one import takes."""

FILE_BYTES = 100 * 2**20
ARCHIVE_BYTES = 1000 * 2**20
UNPACKED_BYTES = 20_000 * 2**20  # of an archive's JSON
LISTING_BYTES = 32 * 2**20  # an archive's central directory: some 200,000 files
TRAJECTORIES = 100_000  # in one file
STEPS = 10_000
FILES = 10_000
DEPTH = 100  # of JSON

IN_WORDS = (
    f"{FILE_BYTES // 2**20} MB a file, {ARCHIVE_BYTES // 2**20:,} MB a zip archive, "
    f"{STEPS:,} steps a trajectory and {FILES:,} files an import"
)
