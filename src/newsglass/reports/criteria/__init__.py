"""What experts said of a criterion, and the scores that follow from it."""
