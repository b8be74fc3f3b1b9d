"""The stage `features` of a pipeline, which fills FEATS."""
