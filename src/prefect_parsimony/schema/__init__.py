"""What goes in and what comes out: the spec, the record, messages and errors. Nothing here is numerical."""
