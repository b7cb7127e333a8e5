"""Exact figures from ledgers, sheets and the tables of reports: one relation, one planner, one interpreter."""
