"""The pages of colleagues and of API tokens."""
