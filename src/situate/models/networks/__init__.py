"""The models, defined once in torch. Only export, training and models other than the defaults import this package."""
