"""The `lpr-agent` command, one file a subcommand."""
