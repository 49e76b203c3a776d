"""The endpoints that draw on several apps."""
