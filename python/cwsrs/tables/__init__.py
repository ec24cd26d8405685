"""Adding a segmented column to CSV, TSV and JSON Lines, with every other value left as it was."""
