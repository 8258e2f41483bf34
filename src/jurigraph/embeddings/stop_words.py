"""Function words of English and of French, the Court's working language. One-letter words are never indexed."""

_ENGLISH = """
about above after again against all also although am among an and another any are as at be because been before
being below between both but by can cannot could did do does doing down during each either even ever few for from
further had has have having he her here hereby hers herself him himself his how however if in into is it its itself
just may me might more moreover most must my neither no nor not now of off on once only onto or other others our out
over own same shall she should since so some such than that the their them themselves then there thereby therefore
therein thereof thereto these they this those though through thus to too under until up upon us very was we were
what when where whereas whereby whether which while who whom whose why will with within without would yet you your
"""
_FRENCH = """
ainsi au aussi aux avec avoir ce celle celles celui ces cet cette ceux comme dans de des donc dont du elle elles en
entre est et été être il ils la le les leur leurs lors lui mais même ne ni ont ou où par pas pour qu que qui sa sans
se selon ses si soit son sont sous sur tel telle tous tout toute toutes un une
"""
STOP_WORDS = sorted({*_ENGLISH.split(), *_FRENCH.split()})
