"""The formats in which links leave. Each writer yields bytes as it reads its rows, so a file is never held whole."""
