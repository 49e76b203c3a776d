"""What every page and endpoint shares: the admin's look, paging and the shape of errors."""
