"""The statistics: from a dataset to a ledger of quantities, with no prose."""
