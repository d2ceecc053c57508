"""Worksheets and quizzes from a LaTeX source: the author's own file, changed in a few places."""
