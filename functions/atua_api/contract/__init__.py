"""The contract, made from the routes, the models and the installed games."""
