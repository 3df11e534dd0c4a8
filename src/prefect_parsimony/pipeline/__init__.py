"""The procedure, from a spec to a record, written once."""
