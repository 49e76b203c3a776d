"""Reading files and guessing what their columns are for."""
