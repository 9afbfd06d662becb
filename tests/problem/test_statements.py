import pytest
from support.packages import STATEMENT

from countercase.errors import UserError
from countercase.problem.load import problem_from_statement
from countercase.problem.model import SOLUTION_METHOD, Test


def sections(text, markup):
    return problem_from_statement(text, markup).statement.sections


def samples(text, markup):
    return [(test.input, test.answer) for test in problem_from_statement(text, markup).samples]


@pytest.mark.parametrize(
    "style",
    ["{}", "{}:", "## {}", "**{}**", "-----{}-----", "{} Format", "### {} specification:", "{}\n-----", "【{}】"],
)
@pytest.mark.parametrize("case", [str, str.upper])
def test_headings_in_any_style(style, case):
    text = f"Story.\n\n{case(style.format('Input'))}\nOne number.\n\n{case(style.format('Output'))}\nAnother.\n"
    assert sections(text, "md") == {"story": "Story.", "input": "One number.", "output": "Another."}


def test_a_heading_may_run_into_its_text():
    found = sections("Story.\n**Input:** One number.\nNote: it is odd.\nOutput: Another.", "md")
    assert (found["input"], found["output"]) == ("One number.\nNote: it is odd.", "Another.")


@pytest.mark.parametrize(
    "save", [lambda text: text.replace("\n", "\r\n"), lambda text: "\ufeff" + text, lambda text: text.rstrip()]
)
def test_ways_of_saving_make_no_difference(save):
    assert problem_from_statement(save(STATEMENT), "md") == problem_from_statement(STATEMENT, "md")


def test_wrapped_sentences_are_joined_and_formats_are_not():
    wrapped = "The first line holds the number of boxes that stand in the\nyard, and comes in this format:"
    found = sections(f"Input\n{wrapped}\nN\nA_1 A_2 \\ldots A_N\n\nConstraints\n* N < 9\n* A_i < 5", "md")
    assert found["input"].split("\n") == [wrapped.replace("\n", " "), "N", "A_1 A_2 \\ldots A_N"]
    assert found["constraints"] == "- N < 9\n- A_i < 5"


def test_markdown_is_removed_from_prose_but_not_from_formulas_or_samples():
    text = "Input\n**Two** of `*` with a_i &lt; 10<sup>5</sup>, 2*a*b\nSample Input\n**a** &lt;\nSample Output\n# #\n"
    assert sections(text, "md")["input"] == "Two of `*` with a_i < 10^{5}, 2*a*b"
    assert samples(text, "md") == [(b"**a** &lt;\n", b"# #\n")]


@pytest.mark.parametrize(
    ("after", "answer"),
    [
        ("\n3\n4\n\nThe two boxes hold three and four.\n", b"3\n4\n"),
        ("\n3\n\n(1+2)^1=3.\n", b"3\n"),
        ("\nCase 1: ok\n\nCase 2: ok\n", b"Case 1: ok\n\nCase 2: ok\n"),
        ("\n#.\n\n.#\n", b"#.\n\n.#\n"),
        ("\n\n\nThe answer may be an empty line.\n", b"\n"),
        ("\n    3\n     4\n", b"3\n 4\n"),
    ],
)
def test_an_unfenced_answer_ends_where_its_explanation_begins(after, answer):
    assert samples(f"Sample Input 1\n\n1\n\n2\n\nSample Output 1\n{after}", "txt") == [(b"1\n\n2\n", answer)]


def test_a_page_pasted_as_text():
    text = (
        "B. Boxes\ntime limit per test2 seconds\nmemory limit per test512 megabytes\ninput\nstandard input\noutput\n"
        "standard output\nCount.\nInput\nA number.\nOutput\nIts half.\nExamples\ninputCopy\n4\noutputCopy\n2\n"
        "inputCopy\n6\noutputCopy\n3\nNote\nEasy.\n"
    )
    problem = problem_from_statement(text, "txt")
    assert (problem.limits.time, problem.limits.memory) == (2, 512)
    assert problem.statement.sections["input"] == "A number."
    assert samples(text, "txt") == [(b"4\n", b"2\n"), (b"6\n", b"3\n")]


@pytest.mark.parametrize(
    ("line", "time", "memory", "defaulted"),
    [
        ("Time Limit: 2.5 sec / Memory Limit: 1024 MiB", 2.5, 1024, ()),
        ("**Time limit:** 1,500 ms, **memory limit:** 65536 KB", 1.5, 64, ()),
        ("CPU time limit 0,5 s", 0.5, 256, ("memory",)),
        ("Memory limit: 1 GB. There is no time limit on the race.", 2, 1024, ("time",)),
    ],
)
def test_limits(line, time, memory, defaulted):
    limits = problem_from_statement(line, "md").limits
    assert (limits.time, limits.memory, limits.defaulted) == (time, memory, defaulted)


def test_html_indices_lists_and_formats():
    page = (
        "<h2>Input</h2><p>Each <i>a</i><sub>i</sub>\n &le; 10<sup>9</sup> or <tt>?</tt>.</p>"
        "<ul><li><p>One</p><li>Two</ul><pre><var>N</var>\n<var>A<sub>1</sub></var> ...</pre>"
    )
    assert sections(page, "html")["input"] == "Each a_{i} ≤ 10^{9} or `?`.\n- One\n- Two\nN\nA_{1} ..."


MATHML = "<math><msup><mi>n</mi><mn>2</mn></msup></math>"


@pytest.mark.parametrize(
    "formula",
    [
        "$$$n^{2}$$$",
        f'<span class="MathJax_Preview">n2</span><span class="MathJax"><nobr>n2</nobr>{MATHML}</span>'
        '<script type="math/tex">n^{2}</script>',
        f'<mjx-container class="MathJax"><mjx-math>n2</mjx-math><mjx-assistive-mml>{MATHML}</mjx-container>',
        '<span class="katex"><span class="katex-mathml"><math><semantics><mi>n2</mi>'
        '<annotation encoding="application/x-tex">n^{2}</annotation></semantics></math></span>'
        '<span class="katex-html">n2</span></span>',
    ],
)
def test_a_drawn_formula_gives_its_tex_once(formula):
    assert sections(f"<p>Print {formula} now.</p>", "html") == {"story": "Print $n^{2}$ now."}


def test_a_whole_bilingual_page_gives_its_english_statement_and_limits():
    page = (
        "<html><head><title>Site</title><script>var x</script></head><body><nav>Home</nav><div>Sign in</div>"
        "<p>Time Limit: 3 sec / Memory Limit: 128 MB</p><div id='task-statement'>"
        "<span class='lang-ja'><h3>入力</h3><p>整数</p></span><span class='lang-en'><h3>Input</h3><p>A number.</p>"
        "<h3>Sample Input 1 <span class='btn-copy'>Copy</span></h3><pre>\n 1\n</pre>"
        "<h3>Sample Output 1</h3><pre>2\n</pre><p>Why.</p></span></div><div>Terms</div></body></html>"
    )
    problem = problem_from_statement(page, "html")
    assert (problem.limits.time, problem.limits.memory) == (3, 128)
    assert not any(word in problem.statement.text for word in ("Home", "Sign", "整数", "Terms", "Copy", "var"))
    assert problem.statement.sections["notes"] == "Why."
    assert samples(page, "html") == [(b" 1\n", b"2\n")]


@pytest.mark.parametrize(
    "page",
    [
        "<table><tr><th>Sample Input 1<th>Sample Output 1<tr><td><pre>1\n2</pre><td><pre>3</pre></table>",
        "<div>Example</div><div>Input</div><pre><div>1</div><div>2</div></pre><div>Output</div><pre>3<br></pre>",
        "<h3>Example</h3><pre><b>Input:</b>\n1\n2\n\n<b>Output:</b>\n3</pre>",
        "<h2>Sample Input</h2><pre>1\n2</pre><h2>Output for the Sample Input</h2><pre>3</pre><h2>Source</h2>A cup",
    ],
)
def test_html_sample_layouts(page):
    assert samples(page, "html") == [(b"1\n2\n", b"3\n")]


def test_latex_text_is_resolved_and_formulas_are_kept():
    source = r"""
        \newcommand{\most}{10\,000} \def\atmost#1{\le #1}
        \problemname{Boxes} \illustration{.3}{box.jpg}{A photo}
        It is \emph{50\%} full~--- say ``\texttt{yes\_no}''. % Not this.

        \begin{figure}\caption{Nor this.}\end{figure}
        \section*{Input}
        A line with $1 \le n \atmost{\most}$
        and \verb|%|: \begin{itemize} \item \(a_i\) \item {\bf b} \end{itemize}
    """
    assert sections(source, "tex") == {
        "story": 'Boxes\nIt is 50% full — say "`yes_no`".',
        "input": "A line with $1 \\le n \\le 10\\,000$ and `%`:\n- $a_i$\n- b",
    }


def test_latex_samples():
    olymp = "\\Examples\\begin{example}\\exmp{1\n2\n}{3\n}%\n\\end{example}"
    verbatim = "\\section{Sample input}\\begin{verbatim}\n1\n2\n\\end{verbatim}\\section{Sample output}\n3"
    assert samples(olymp, "tex") == samples(verbatim, "tex") == [(b"1\n2\n", b"3\n")]


@pytest.mark.parametrize(
    ("text", "markup"),
    [
        ('Example 1:\n\nInput: nums = [2,7], s = "a, b = 1"\nOutput: true\nExplanation: So.\n', "txt"),
        ('**Example 1:**\n\n**Input:** nums = \\[2,7\\], s = "a, b = 1"\n**Output:** `true`\n', "md"),
        ('<p>Example 1:</p><pre><b>Input:</b> nums = [2,7], s = "a, b = 1"\n<b>Output:</b> true</pre>', "html"),
    ],
)
def test_function_call_examples(text, markup):
    problem = problem_from_statement(text, markup)
    assert (problem.function, problem.parameters) == (SOLUTION_METHOD, ("nums", "s"))
    assert samples(text, markup) == [(b'[2, 7]\n"a, b = 1"\n', b"true\n")]


def test_starter_code_names_the_function():
    text = "Example:\nInput: n = 1\nOutput: 2\n\n```python\nclass Solution:\n    def double(self, n):\n```"
    assert problem_from_statement(text, "md").function == "double"


def test_an_input_that_looks_like_a_call_is_still_input_when_its_format_is_described():
    problem = problem_from_statement("Input\nA line.\nOutput\nIts value.\nExample\nInput\na = 5\nOutput\n5", "txt")
    assert (problem.function, problem.samples[0].input) == (None, b"a = 5\n")


def test_given_samples_replace_the_statements():
    hidden, sample = Test("big", b"9\n", b"18\n"), Test("one", b"1\n", b"2\n", sample=True)
    assert problem_from_statement(STATEMENT, "md", tests=[hidden, sample]).tests == (sample, hidden)
    assert [test.input for test in problem_from_statement(STATEMENT, "md", tests=[hidden]).tests] == [b"4\n", b"9\n"]


@pytest.mark.parametrize(
    ("text", "markup", "cause"),
    [
        (" \n", "md", "empty"),
        ("<html><script>draw()</script></html>", "html", "empty"),
        ("word " * 300_000, "txt", "too long"),
        (r"\newcommand{\a}{\a\a}\a", "tex", "without end"),
    ],
    ids=["blank", "script", "long", "macro"],
)
def test_refusals(text, markup, cause):
    with pytest.raises(UserError, match=cause):
        problem_from_statement(text, markup)


def test_the_last_word_of_a_wrapped_sentence_is_no_heading():
    assert list(sections("Input\nThe lines come in the order of the\noutput.\nEach is short.", "txt")) == ["input"]


def test_a_page_is_not_cut_where_it_nests_too_deep():
    assert sections("<p>Story.</p>" + "<div>" * 250 + "End.", "html") == {"story": "Story.\nEnd."}
    with pytest.raises(UserError, match="255 deep"):
        problem_from_statement("<p>Story.</p>" + "<div>" * 300 + "End.", "html")


def test_an_unknown_markup_is_refused():
    with pytest.raises(UserError, match="md, txt, html, tex"):
        problem_from_statement(STATEMENT, "markdown")
