"""The methods that solve a model, and the scheduler that chooses among them."""
