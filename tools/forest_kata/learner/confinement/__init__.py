"""Keeps other people's code away from files, the network and other processes."""
