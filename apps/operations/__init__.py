"""The operator's page. It reads rows and never asks an engine, so a dead one cannot hold it up."""
