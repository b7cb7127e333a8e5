"""A bank's statements in OFX and CAMT."""
