"""What all the exercises share."""
