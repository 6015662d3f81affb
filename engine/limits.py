"""The sizes past which Slopewise refuses. docs/files.md states them."""

MAX_CELLS = 200_000_000
MAX_COLUMNS = 20_000
MAX_TERMS = 2_000
MAX_LEVELS = 1_000
MAX_DEGREE = 15
MAX_FILE_BYTES = 4 * 10**9
MAX_WORKBOOK_BYTES = 2 * 10**9  # unpacked
MAX_PROJECT_BYTES = 4 * 10**9  # unpacked
MAX_SHEET_CELLS = 50_000_000  # from A1 to the last filled row and column
