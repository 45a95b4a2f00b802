"""What every stage shares: data files, locales, zones, limits and the public record."""
