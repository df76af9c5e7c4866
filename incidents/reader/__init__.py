"""An optional language model that picks the cause and remedies of a thread, by sentence number."""
