"""Statements about the future, after Sakai, Sato, Kawashima and Okuda."""
