"""Boosted trees and random forests, stored as plain arrays."""
