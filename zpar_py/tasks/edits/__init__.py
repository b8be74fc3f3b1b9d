"""What the stages share that rewrite a word by choosing an edit: `lemma` and `expand`."""
