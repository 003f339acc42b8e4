"""What a trainee sees before and during a drill."""
