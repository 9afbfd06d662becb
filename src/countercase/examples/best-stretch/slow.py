"""Tries every stretch: right, and far too slow."""

n, k = map(int, input().split())
a = list(map(int, input().split()))
print(max(sum(a[start : start + days]) for start in range(n) for days in range(1, k + 1)))
