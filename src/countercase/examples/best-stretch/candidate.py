"""Passes both samples, and is wrong."""

n, k = map(int, input().split())
a = list(map(int, input().split()))
best, total, start = a[0], 0, 0
for end in range(n):
    total += a[end]
    if end - start == k:
        total -= a[start]
        start += 1
    best = max(best, total)
    if total < 0:
        total, start = 0, end + 1
print(best)
