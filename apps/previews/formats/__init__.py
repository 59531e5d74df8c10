"""The readers of each format. They parse untrusted bytes, so only the worker imports them."""
