"""From the ledger and the times sent to a decision. It is pure: the conversation records the result."""
