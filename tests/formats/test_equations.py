import pytest
from formats.office_builder import article, docx, pptx, run, text_box


def office(tag, settings="", **parts):
    inner = "".join(f"<{name}>{part if part.startswith('<') else run(part)}</{name}>" for name, part in parts.items())
    return f"<{tag}><{tag}Pr>{settings}</{tag}Pr>{inner}</{tag}>"


HALF = office("f", num="1", den="2")


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        (run("1") + HALF, "1 1/2"),
        (HALF + run("x"), "(1/2)x"),
        (run("2") + office("f", num="a+b", den="2c"), "2((a+b)/(2c))"),
        (office("f", num="distance", den="time"), "distance/time"),
        (office("sSup", e=HALF, sup="n+1"), "(1/2)^(n+1)"),
        (office("sSup", e="10", sup="−3") + run("5"), "10^−3 5"),
        (office("sSubSup", e="x", sub="i", sup="2"), "x_i^2"),
        (office("sSub", e="x", sub=" "), "x"),
        (office("sSub", e="CO", sub="2"), "CO2"),
        (office("sPre", sub="6", sup="14", e="C"), "_6^14 C"),
        (office("rad", deg="3", e="27"), "∛27"),
        (office("rad", deg="5", e="x+1"), "(x+1)^(1/5)"),
        (office("rad", '<degHide w:val="1"/>', deg="3", e="2") + run("x"), "√2 x"),
        (office("nary", '<chr w:val="∑"/>', sub="i=1", sup="10", e="2i"), "∑_(i=1)^10 2i"),
        (office("nary", sub="0", sup="1", e="x+1"), "∫_0^1 (x+1)"),
        (office("func", fName="sin", e="x"), "sin x"),
        (office("limLow", e="lim", lim="n→∞"), "lim_(n→∞)"),
        (f'<d><dPr><begChr w:val="["/><endChr w:val=""/></dPr><e>{run("1")}</e><e>{run("2")}</e></d>', "[1|2"),
        (office("d", e=office("f", '<type w:val="noBar"/>', num="5", den="2")), "(5; 2)"),
        ("<m>" + f"<mr><e>{run('1')}</e><e>{run('2')}</e></mr>" * 2 + "</m>", "1, 2; 1, 2"),
        (office("bar", e="x"), "x\u0304"),
        (run("𝑥=") + run("4", "<strike/>") + f"<del>{run('5')}</del>" + run("1") + run("2"), "x=12"),
    ],
)
def test_office_math_in_word_and_powerpoint(parse, markup, text):
    assert parse("a.docx", docx(f"<p><oMath>{markup}</oMath></p>")).text == text
    slide = text_box(f"<p><m><oMathPara><oMath>{markup}</oMath></oMathPara></m></p>")
    assert parse("a.pptx", pptx(slide)).text == text


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("<mn>1</mn><mfrac><mn>2</mn><mn>3</mn></mfrac>", "1 2/3"),
        ("<mfrac><mn>2</mn><msup><mn>3</mn><mn>4</mn></msup></mfrac>", "2/(3^4)"),
        ("<mn>2</mn><mfenced><mn>3</mn><mn>4</mn></mfenced>", "2(3, 4)"),
        ('<mfenced open="[" separators=";"><mn>3</mn><mn>4</mn><mn>5</mn></mfenced>', "[3; 4; 5)"),
        ("<mn>2</mn><mo>&#x2062;</mo><mn>3</mn>", "2×3"),
        ("<mn>2</mn><msup><mn>3</mn><mn>4</mn></msup>", "2×3^4"),
        ("<mroot><mn>27</mn><mn>3</mn></mroot>", "∛27"),
        ("<msqrt><mi>a</mi><mo>+</mo><mn>1</mn></msqrt>", "√(a+1)"),
        ("<munderover><mo>∑</mo><mn>1</mn><mn>9</mn></munderover><mi>k</mi>", "∑_1^9 k"),
        ("<mmultiscripts><mi>C</mi><mprescripts/><none/><mn>14</mn></mmultiscripts>", "^14 C"),
        ("<mover><mi>x</mi><mo>^</mo></mover><mphantom><mn>0</mn></mphantom>", "x\u0302"),
        ("<mtable>" + "<mtr><mtd><mn>1</mn></mtd><mtd><mn>2</mn></mtd></mtr>" * 2 + "</mtable>", "1, 2; 1, 2"),
        ("<semantics><mi>sin</mi><annotation>\\sin</annotation></semantics><mi>x</mi>", "sin x"),
    ],
)
def test_mathml_in_html_and_jats(parse, markup, text):
    assert parse("a.html", f"<p><math>{markup}</math>").text == text
    assert parse("a.xml", article(f"<p><inline-formula><math>{markup}</math></inline-formula></p>")).text == text


def test_a_digit_before_an_equation_stays_apart(parse):
    assert parse("a.docx", docx(f"<p>{run('1')}<oMath>{HALF}</oMath></p>")).text == "1 1/2"


def test_a_fraction_typed_as_raised_and_lowered_digits(parse):
    up, down = (f'<vertAlign w:val="{name}script"/>' for name in ("super", "sub"))
    assert parse("a.docx", docx(f"<p>{run('1')}{run('1', up)}{run('/')}{run('2', down)}</p>")).text == "1 1/2"
    assert parse("a.html", "1<sup>1</sup>&frasl;<sub>2</sub>").text == "1 1⁄2"


def test_formulas_that_a_script_draws(parse):
    katex = '<span><span><math><mn>1</mn></math></span><span aria-hidden="true">1</span></span>'
    assert parse("a.html", f'{katex} and <script type="math/tex">x^2</script>').text == "1 and x^2"


def test_an_equation_of_the_old_editor_is_named(parse):
    document = parse("a.docx", docx(f'<p>{run("So ")}<r><object><OLEObject ProgID="Equation.3"/></object></r></p>'))
    assert document.text == "So [equation]"
    assert "Equation Editor" in document.gaps[0].reason
