"""What only a declared form gets: filling, reading words, respelling and widening."""
