"""The figures of impact reports and rankings."""
