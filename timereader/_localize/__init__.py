"""Tool results with the weekday and the person's time beside each of their times."""
