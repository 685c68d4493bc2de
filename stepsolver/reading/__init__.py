"""From a file to a dataset, in stages: text, cells, table, numbers and labels, roles."""
