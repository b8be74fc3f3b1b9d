"""Why a model chose an analysis."""
