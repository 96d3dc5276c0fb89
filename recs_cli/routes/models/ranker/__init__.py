"""The default method: conditional logits over counts of visits."""
