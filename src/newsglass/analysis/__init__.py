"""What is learnt from documents: arrays in, arrays out."""
