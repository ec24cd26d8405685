"""What comes in and goes out: files, folders, batches and progress."""
