"""What a picture shows, apart from its wording: numbers in, one of a few findings out."""
