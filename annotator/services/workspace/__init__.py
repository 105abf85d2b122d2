"""What the annotator's page reads and writes."""
