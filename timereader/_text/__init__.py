"""The shape of a text, for all who need it: Markdown blocks, sentences, clauses and listed phrases."""
