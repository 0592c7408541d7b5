"""The usual mistakes of a port. Each is named only if undoing it removes a difference."""
