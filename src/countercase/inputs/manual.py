"""The spec API in one page, for prompts and for coding agents."""

MANUAL = """\
A spec is a Python file with `def spec(s):`. The same function generates inputs (`s` draws values), validates them (`s`
parses them) and shrinks them. Tokens on a line are separated by one space, and bounds are inclusive.

    SKIPPED = []  # Sentences that restrict the input and are not enforced below. Empty means complete.

    def spec(s):
        t = s.size("t", 1, 10**4)
        s.newline()

        def case(_):
            n = s.size("n", 1, 2 * 10**5, total=2 * 10**5)
            k = s.int("k", 0, n)
            s.newline()
            a = s.ints("a", n, 1, 10**9, distinct=True)
            s.require(sum(a) >= k, "the sum of a is at least k")

        s.cases(t, case)

s.int(name, lo, hi, step=1, where=None, digits=None): lo, lo+step, ...; `where` is a predicate; `digits` pads with 0.
s.size(name, lo, hi, step=1, total=None): an integer that sets how much input follows; `total` bounds its sum.
s.real(name, lo, hi, decimals, exact=False): a Fraction with at most, or exactly, that many decimals.
s.choice(name, options): one token from a list of words or numbers.
s.ints(name, count, lo, hi, step=1, distinct=False, order=None, sum=None, where=None, sep=" "): a list. `order` is
    "<", "<=", ">" or ">="; `sum` is (least, most), either may be None; sep="\\n" puts one on each line.
s.permutation(name, n, first=1, sep=" ")
s.string(name, alphabet, lo, hi=None, total=None, counts=None, distinct=False): its length is lo..hi, or exactly lo.
    counts={"S": (1, 1), "#": (1, None)} bounds how often letters occur.
s.pattern(name, regex, lo=1, hi=100): a string of that length that matches (classes, groups, | and repeats).
s.grid(name, height, width, alphabet, counts=None, sep=""): a list of strings, one a line.
s.rows(count, row, distinct=False, order=None, sep="\\n"): calls row(i) for each line, and returns the results.
    `distinct` and `order` apply to those results. A failed `require` draws that row again, so keep state between rows
    in a bag. sep=" " puts all rows on one line.
s.cases(count, case): rows that are independent test cases.
s.tree(name, n, first=1, ordered=False, rest=None): n-1 lines "u v". `ordered` means u < v. rest(u, v) reads the rest of
    each line, such as a weight.
s.graph(name, n, m, first=1, directed=False, loops=False, multi=False, connected=False, acyclic=False, ordered=False,
    rest=None): m lines "u v".
s.parents(name, n, first=1, ordered=True, sep=" "): the parents of every vertex but the first.
s.bag(name, items=(), distinct=False, unordered=False): state that rows change, with add(item), remove(item), `in` and
    len. Removing what is absent, or adding twice to a distinct bag, is illegal; add() and remove() only count, as for a
    stack. `unordered` makes (u, v) and (v, u) one item. A row that is drawn again takes its changes back.
s.member(name, bag): a token that is in the bag, or with a tuple of names a tuple: bag.remove(s.member("x", bag)).
s.more(name, lo, hi): how many lines are left, for input that runs to the end of the file.
s.literal(text): a fixed token. s.newline(): ends the line. s.glue(): no space before the next token.
s.total(name, amount, limit): the sum of `amount` over the whole input is at most `limit`.
s.guess(narrow, wide): for a bound that the statement omits: `narrow` when generating, `wide` when validating.
s.require(condition, reason): anything else. It works by rejection, so prefer bounds, which always generate.

For a function-call task put FORMAT = "json" at the top, and give each argument its own line. Strings are then quoted.
s.array(name, lo, hi, items) is a JSON list of length lo..hi, whose items(n) reads the n items:

    s.array("nums", 1, 10**5, lambda n: s.ints("num", n, -100, 100))
"""
