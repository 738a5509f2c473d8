"""Wording that tells two kinds of recurring text apart: a page's furniture, and a speaker's formulas.

"Sign up here." and "I yield back." have the same shape and place, and recur alike. A cue alone marks nothing.
Cues are RE2 expressions. They are sought in lower-cased tokens joined by spaces, with * for a number or a link
and @* for a handle.
"""


def _any_of(*alternatives: str) -> str:
    return f"(?:^| )(?:{'|'.join(alternatives)})(?: |$)"


# The credit of a picture or video, which takes its caption with it.
_CREDITS = (
    r"captions?|getty|shutterstock|profimedia|imagoeconomica|lapresse|hide caption|enlarge this",
    r"(?:photos?|photograph|image|illustration|credit|foto|video|immagine|snímek) (?:[:/)\]]|by|credit|copyright)",
    r"(?:ap|afp|file|pool) photo|[/|] (?:ap|afp|epa|reuters|ansa|čtk)|reuters /",
)
CREDIT = _any_of(*_CREDITS)
# Text that speaks of the page, its makers or its other pages.
PAGE = _any_of(
    *_CREDITS,
    r"©|\( @\* \)|copyright|newsletters?|cookies|podcast|slideshow|javascript|e-?mail (?:us|address)|inbox",
    r"click|subscribe\S*|subscription|sign up|log in|advertisement|sponsored|rights reserved|our app",
    r"read (?:more|also|on|next)|also read|see also|continue reading|story (?:continue[sd]|highlights)",
    r"related (?:stories|articles?|coverage)|more (?:videos|on this)|just watched|must watch|play video|playback",
    r"contributed (?:to this|reporting)|(?:additional )?(?:reporting|editing) by|staff writer",
    r"share this|follow (?:us|him|her|@\*)|on (?:twitter|facebook|instagram) (?::|at|@\*)",
    r"(?:related|read|watch|more|also|contributing|gallery|correlati|guarda|leggi|související) :",
    r"clicca|iscriviti|abbonati|registrati|seguici|pubblicità|riproduzione riservata|diritti riservati",
    r"(?:leggi|guarda|vedi) (?:anche|tutto|qui)|continua a leggere|(?:potrebbe|può) interessar\S+",
    r"klikněte|předplaťte|předplatné|odebírejte|přihlaste se k|reklama|inzerce|sdílejte|sledujte nás",
    r"čtěte|přečtěte si|vás zajímat|práva vyhrazena|psali jsme",
)
# The first person singular, thanks and forms of address.
_FORMULAS = (
    r"i [a-z'’]+|me|my|thanks?|bless|amen|applause|laughter|madam|speaker|chairman|gentle\S+|hon|honou?rable",
    r"io|mi|mi[oa]|ho|grazie|ringrazio|prego|signora?|onorevol[ei]|colleghi|applausi",
    r"já|jsem|bych|m[ěn]ě?|\S+uji|prosím|ptám|táži|pane|paní|vážen[ýáéí]|potlesk",
)
SPEECH = _any_of(*_FORMULAS)
# What shows a transcript when it recurs: the above, a question, or a speaker's label.
TURN = _any_of(*_FORMULAS, r"\?", r"^(?:\S+ ){1,4}:")
