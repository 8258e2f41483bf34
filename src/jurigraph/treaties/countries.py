"""The names of States and their adjectives. Commas set the States apart."""

NAMES = """
afghanistan afghan, albania albanian, algeria algerian, andorra, angola angolan, antigua_and_barbuda antigua,
argentina argentine argentinian argentinean, armenia armenian, aruba, australia australian, austria austrian,
azerbaijan azerbaijani, bahamas, bahrain bahraini, bangladesh bangladeshi, barbados, belarus belarusian,
belgium belgian, belgo belgo_luxembourg_economic_union belgium_luxembourg_economic_union, belize, benin beninese,
bhutan, bolivia bolivian, bosnia_and_herzegovina bosnia bosnian, botswana, brazil brazilian, brunei_darussalam brunei,
bulgaria bulgarian, burkina_faso, burundi, cambodia cambodian, cameroon cameroonian, canada canadian,
cape_verde cabo_verde, central_african, chad, chile chilean, china chinese prc, colombia colombian, comoros,
congo congolese, costa_rica costa_rican, côte_d_ivoire cote_d_ivoire ivory_coast, croatia croatian, cuba cuban,
cyprus cypriot, czech czechia, czechoslovakia czechoslovak czech_and_slovak, denmark danish, djibouti,
dominica, dominican, ecuador ecuadorian, egypt egyptian, el_salvador, equatorial_guinea, eritrea, estonia estonian,
eswatini swaziland, ethiopia ethiopian, fiji, finland finnish, france french, gabon gabonese, gambia, georgia georgian,
germany german, ghana ghanaian, greece greek hellenic, grenada, guatemala guatemalan, guinea_bissau, guinea guinean,
guyana, haiti, honduras, hong_kong, hungary hungarian, iceland icelandic, india indian, indonesia indonesian,
iran iranian, iraq iraqi, ireland irish, israel israeli, italy italian, jamaica jamaican, japan japanese,
jordan jordanian, kazakhstan kazakh, kenya kenyan, korea korean, south_korea, north_korea, kosovo, kuwait kuwaiti,
kyrgyzstan kyrgyz, laos lao, latvia latvian, lebanon lebanese, lesotho, liberia, libya libyan, liechtenstein,
lithuania lithuanian, luxembourg luxemburg, macao macau, macedonia macedonian north_macedonia, madagascar malagasy,
malawi, malaysia malaysian, maldives, mali, malta maltese, marshall_islands, mauritania mauritanian,
mauritius mauritian, mexico mexican united_mexican_states, moldova moldovan, monaco, mongolia mongolian, montenegro,
morocco moroccan, mozambique, myanmar burma, namibia, nepal, netherlands dutch, new_zealand, nicaragua nicaraguan,
niger, nigeria nigerian, norway norwegian, oman omani, pakistan pakistani, palestine palestinian, panama panamanian,
papua_new_guinea, paraguay, peru peruvian, philippines philippine, poland polish, portugal portuguese, qatar qatari,
romania romanian, russia russian, rwanda, saint_lucia, saint_vincent_and_the_grenadines, samoa, san_marino,
sao_tome_and_principe, saudi_arabia saudi, senegal senegalese, serbia serbian, serbia_and_montenegro, seychelles,
sierra_leone, singapore, slovakia slovak, slovenia slovenian, somalia, south_africa south_african, south_sudan,
soviet ussr, spain spanish, sri_lanka, sudan sudanese, suriname, sweden swedish, switzerland swiss, syria syrian,
taiwan, tajikistan tajik, tanzania, thailand thai, timor_leste, togo togolese, tonga, trinidad_and_tobago,
tunisia tunisian, turkey türkiye turkish, turkmenistan, uganda, ukraine ukrainian, united_arab_emirates uae,
united_kingdom united_kingdom_of_great_britain_and_northern_ireland great_britain british uk,
united_states united_states_of_america usa american, uruguay, uzbekistan uzbek, vanuatu, venezuela venezuelan,
viet_nam vietnam vietnamese, yemen yemeni, yugoslavia, zaire, zambia, zimbabwe
"""
COUNTRY_NAMES = [name.replace("_", " ") for name in NAMES.replace(",", " ").split()]
STYLES_OF_STATE = set(
    """
    arab argentine bolivarian commonwealth confederation cooperative democratic duchy federal federation
    federative government grand hashemite independent islamic kingdom majesty oriental people peoples
    plurinational principality republic republics royal socialist state states sultanate union united s
    of the
    """.split()
)
"""Words that, next to a country's name, are part of that name."""
