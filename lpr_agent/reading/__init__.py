"""What `lpr-agent read` takes in and writes out: files, folders, video, tables and annotated copies."""
