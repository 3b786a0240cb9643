"""The mirror's own source as typed records, joined with the index of the C."""
