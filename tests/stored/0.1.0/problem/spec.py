SKIPPED = []


def spec(s):
    n = s.size("n", 1, 100)
    s.newline()
    s.ints("a", n, -100, 100)
