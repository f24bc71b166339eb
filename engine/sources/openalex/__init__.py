"""Growing a collection from OpenAlex."""
