"""What is taught: the stages, their rules and hints, and the learner's workspace."""
