"""The generated parts of docs/performance.md. Each module's `measure` yields its lines."""
