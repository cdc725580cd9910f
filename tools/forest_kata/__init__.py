"""Forest Kata: learn random forests by writing one."""
