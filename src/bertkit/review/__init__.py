"""Judge models and labels: reports, review thresholds, audits, suggestions and comparisons."""
