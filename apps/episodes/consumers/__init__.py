"""The workbench's sockets: an episode's state, each of its terminals, and its systems."""
