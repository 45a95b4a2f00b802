"""dateparser and parsedatetime as readers. They lend their words; what they would guess is never asked for."""
