"""What staff have said about pairs of records. It is only ever added to, and outranks every model."""
