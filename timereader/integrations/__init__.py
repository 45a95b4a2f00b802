"""The gate in agent frameworks. Each module needs its own extra; see docs/frameworks.md."""
