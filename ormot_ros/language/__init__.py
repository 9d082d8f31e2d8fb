"""What a sentence asks for, and who fits it."""
