"""The built-in reader: one engine, with each language as data in locales/."""
