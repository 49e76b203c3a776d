"""Every feature through each interface that offers it, on generated collections of two sizes."""
