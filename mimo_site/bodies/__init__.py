"""Request bodies: how long one may be, and refusing a longer one before it is stored."""
