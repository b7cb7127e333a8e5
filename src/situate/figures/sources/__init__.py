"""Ledgers, sheets and the tables of reports, each as a relation."""
