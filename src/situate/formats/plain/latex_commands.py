"""What LaTeX's common commands and environments print, as HTML.

A signature lists the arguments: `{` is required, and `[`, `(`, `<` and `*` are optional. A template numbers them: #1.
"""


def _each(signature: str, template: str, names: str) -> dict[str, tuple[str, str]]:
    return dict.fromkeys(names.split(), (signature, template))


def _wrapped(signature: str, tag: str, names: str) -> dict[str, tuple[str, str]]:
    return _each(signature, f"<{tag}>#{len(signature)}</{tag.partition(' ')[0]}>", names)


_PRINTED = "LaTeX TeX log ln exp sin cos tan cot sinh cosh tanh arctan min max lim sup inf det arg gcd Pr"
COMMANDS = {
    **_wrapped("*[{", "h1", "part"),
    **_wrapped("*[{", "h2", "chapter addchap"),
    **_wrapped("*<[{", "h3", "section addsec"),
    **_wrapped("*<[{", "h4", "subsection frametitle"),
    **_wrapped("*[{", "h5", "subsubsection"),
    **_wrapped("*[{", "h6", "paragraph subparagraph"),
    **_wrapped("*[{", "p", "caption subcaption"),
    **_wrapped("[{", "title-text", "title"),
    **_wrapped("*[{", "author-text", "author"),
    **_wrapped("{", "date-text", "date"),
    **_wrapped("{", "sup", "textsuperscript ^"),
    **_wrapped("{", "sub", "textsubscript _"),
    **_each("{{", "C(#1, #2)", "binom"),
    **_each("[{", "<sup>#1</sup>√(#2)", "sqrt"),
    **_each("{{{", "<td colspan=#1>{#3}", "multicolumn"),
    **_each("[{[{[{", "{#6}", "multirow"),
    **_each("<[", "<li>#2 ", "item"),
    **_each("[{", "<p>[#2] ", "bibitem"),
    **_each("*[[{", "[#4]", "cite citep citet citealp citeauthor parencite textcite autocite footcite"),
    **_each("*{", "#2", "ref eqref autoref cref Cref pageref nameref operatorname"),
    **_each("{", "“#1”", "enquote"),
    **_each("[{{", "#2 #3", "SI qty"),
    **_each("[{{", "#2–#3", "numrange"),
    **_each("[{", "#2°", "ang"),
    **_each("{", " (mod #1)", "pmod"),
    **_each("{", "#1\u0304", "bar overline"),
    **_each("{", "€#1", "EUR"),
    **_each("", " mod ", "bmod mod"),
    **_each("", " choose ", "choose"),
    **_each("[{{{", "#2–#3 #4", "SIrange qtyrange"),
    **_each("[{", "{#2}", "num si unit hyperref added highlight makecell thead shortstack"),
    **_each("[{{", "#3", "textcolor colorbox rotatebox scalebox raisebox foreignlanguage href captionof"),
    **_each("[[[{{", "{#5}", "parbox"),
    **_each("*{{{", "#4", "resizebox fcolorbox"),
    **_each("[{{", "#2", "replaced texorpdfstring"),
    **_wrapped("{", "s", "sout xout st soutthick DIFdel DIFdelFL cancel bcancel xcancel"),
    # What is deleted or takes up blank space, and then what only sets up the page.
    **_each("[{", "", "deleted removed"),
    **_each("{", "", "phantom hphantom vphantom"),
    **_each("*[({", " ", "hspace vspace cline cmidrule includegraphics"),
    **_each("*[{", "", "label index color cellcolor rowcolor pagestyle thispagestyle pagenumbering nocite tag"),
    **_each("[{", "", "documentclass usepackage bibliography bibliographystyle addbibresource selectlanguage"),
    **_each("[{", "", "hypersetup captionsetup lstset graphicspath noalign linespread markright"),
    **_each("[{{", " ", "setlength addtolength setcounter addtocounter rule fontsize markboth"),
    **_each("*{[{[", "", "newtheorem"),
    **_each("{{{", "", "addcontentsline definecolor specialrule"),
    **_each("*{[[{{", "", "newenvironment renewenvironment"),
    **_each("[", "", "toprule midrule bottomrule addlinespace linebreak pagebreak footnotemark printbibliography"),
    **_each("", "", "maketitle today left right - / @ ! ( )"),
    **_each("", "<p>", "par newpage clearpage [ ]"),
    **_each("", "<br>", "newline"),
    **_each("", "</author-text><author-text>", "and And AND"),
    **_each("", " ", ", ; : quad qquad hfill xspace"),
    **{name: ("", name) for name in _PRINTED.split()},
}

# The units of siunitx, and the signs that pylatexenc lacks.
_UNITS = (
    "kilo k mega M giga G centi c milli m micro µ nano n gram g kilogram kg metre m meter m litre L liter L second s"
)
_UNITS += " minute min hour h day d mole mol kelvin K celsius °C degreeCelsius °C hertz Hz watt W volt V ampere A"
_UNITS += " joule J newton N pascal Pa percent % per / squared ² cubed ³ euro € texteuro € pounds £"
_UNITS += " textless &lt; textgreater > S § P ¶ ne ≠ neq ≠ checkmark ✓ | ‖ textbar | circ °"
_UNITS += " neg ¬ lt &lt; gt > ncong ≇ nsim ≁ land ∧ lor ∨ implies ⇒ iff ⇔ gets ← coloneqq ≔ colon : over / slash /"
_UNITS += " textminus − permil ‰ degree ° yen ¥ cent ¢ upmu µ ohm Ω"
COMMANDS |= {name: ("", sign) for name, sign in zip(_UNITS.split()[::2], _UNITS.split()[1::2], strict=True)}

# A signature, and what opens and closes it. Any other environment is a block.
ENVIRONMENTS = {
    "abstract": ("", "<h3>Abstract</h3>", "<p>"),
    "thebibliography": ("{", "<h3>References</h3>", "<p>"),
    "enumerate": ("[", "<ol>", "</ol>"),
    "minipage": ("[[[{", "<p>", "<p>"),
    "frame": ("<[", "<p>", "<p>"),
    "wrapfigure": ("[{[{", "<p>", "<p>"),
    **dict.fromkeys(("itemize", "description"), ("[", "<ul>", "</ul>")),
    **dict.fromkeys(("figure", "table", "algorithm"), ("[", "<p>", "<p>")),
    **dict.fromkeys(("subfigure", "subtable", "multicols", "column", "adjustbox", "spacing"), ("[{", "<p>", "<p>")),
    **dict.fromkeys(("tabular", "longtable", "tblr"), ("[{", "<table><tr><td>", "</table>")),
    **dict.fromkeys(("tabular*", "tabularx", "tabulary"), ("{[{", "<table><tr><td>", "</table>")),
    "array": ("[{", " ", " "),
    **dict.fromkeys(("math", "matrix", "pmatrix", "bmatrix", "cases", "aligned", "split"), ("", " ", " ")),
}
