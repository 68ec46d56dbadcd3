"""Make a trained model faster, within a budget of accuracy."""
