# Families of plates. Pairs are ranges; lone numbers under `odds` are probabilities.
#   aspect       the plate's width over its height
#   text_height  and text_centre: a row's, as shares of the plate's height
#   pitch        from one character to the next, over their height
# In a format, L is a letter, D a digit, A either, and V a word. "_" is a gap, "-" a dash, "." a dot, "*" an emblem,
# "#" a large picture, ":" stacked seals, "^" small stacked letters (not read), and "/" starts the second row.
north_america:
  weight: 46
  aspect: [1.85, 2.15]
  text_height: [0.38, 0.55]
  text_centre: [0.49, 0.59]
  pitch: [0.45, 0.6]
  odds: {header: 0.95, footer: 0.75, picture: 0.55, stickers: 0.7, frame: 0.4, dark: 0.12, coloured_ink: 0.7, even_pitch: 0.8}
  formats: [DLLLDDD, DLLLDDD, DLLLDDD, LLL-DDDD, LLL_DDDD, LLL*DDDD, LLLDDDD, LLL_DDD, LLL-DDD, LLL*DDD, DDD_LLL,
    DDD-LLL, DDD*LLL, DDDLLL, LLD*LDL, LLD_LDL, LLD*LDDD, LDD_DDDD, LDD-LLL, DDD_DDDD, DDD*DDD, DDDDDD, DDD-DDD,
    LL-DDDDD, LL*DDDD, LL_DDDD, DLL_DDD, DLLDDDD, DDDD_LL, LLL#DDD, DDD#LLL, AAA#AAA, D#DDDA, DD#DDDD, "#AAAAA",
    "#DDDDL", "#DDDD^", "DDDDD#", "#LL_DD", "#DDDDD", "^#AAAA", "#AAAA", ^DDDDD, ^AAAA, "#^DDDD", DDDD^, DDD^DDD, DL_LDDDD, DDLDDD, LDDDDDD, DLDDDDD, DDDDDLD,
    LLL.DDDD, DDD.LLL, L.DDDDD, AAA*AAA, AAA_AAAA, AAAAAAA, AAAAAA, AAAAAAAA, AAAAA, AAAA, DDDDD, DDDD, DDD, AAA, AA,
    LL-DDD, V, V, V, V, V, LLL_LLLL, LLLLLLL]
europe:
  weight: 22
  aspect: [4.1, 4.9]
  text_height: [0.6, 0.76]
  text_centre: [0.47, 0.53]
  pitch: [0.55, 0.85]
  odds: {band: 0.75, holder: 0.6, dark: 0.06, coloured_ink: 0.1, even_pitch: 0.4}
  formats: [LL-DDDLL, LL*DDDLL, LL_DDDLL, LL-DDD-LL, DLD_DDDD, "DLD:DDDD", "DLL:DDDD", "L:LL_DDDD", "LL:LL_DDD", "LL:L_DDDD",
    "LLL:LL_DD", "LLL:L_DDD", LLL-LLDD, LL_DDDDD, LL_DDDDL, LLL_DDAA, LLL_AAAAA, LLDD_LLL, LLDD_LLL, LDDD_LLL, DDDD_LLL,
    L_DD_LLL, L_DDD_LLL, LL_DD_LLL, DD-LL-DD, DD-LLL-D, LL-DD-LL, D-LLL-DDD, LLL-DDD, LLL_DDD, L*DDDDDL, LL*DDD-LL,
    LL_DDDD_LL, DDD_LLL_DD, DDDD_LL_DD, DDD-L-DDDDD, LL.DDD_DDD, LDDDLL_DD, LL_DD_LL_DDDD, DD_LLL_DDD, AAAAAAA, AAA_AAAA, V]
brazil:
  weight: 9
  aspect: [2.9, 3.25]
  text_height: [0.44, 0.54]
  text_centre: [0.57, 0.65]
  pitch: [0.72, 0.9]
  odds: {header: 1.0, holder: 0.3, dark: 0.1, coloured_ink: 0.05, even_pitch: 0.9, bare_ones: 0.7}
  formats: [LLL.DDDD, LLL.DDDD, LLL-DDDD]
mercosur:
  weight: 3
  aspect: [2.9, 3.25]
  text_height: [0.46, 0.54]
  text_centre: [0.58, 0.64]
  pitch: [0.68, 0.85]
  odds: {header: 1.0, banner: 1.0, holder: 0.3, coloured_ink: 0.2, even_pitch: 0.9}
  formats: [LLLDLDD, LL_DDD_LL, LLL_DDDD]
two_rows:
  weight: 13
  aspect: [1.1, 2.0]
  text_height: [0.3, 0.41]
  text_centre: [0.48, 0.53]
  pitch: [0.5, 0.85]
  odds: {band: 0.5, holder: 0.2, dark: 0.1, coloured_ink: 0.12, even_pitch: 0.5}
  formats: [LL/DDDDD, LLL/DDDD, LLL/LLDD, LLDD/LLL, "LL:/L_DDDD", "L:/LL_DD", "LLL:/LL_DDD", L*/DDLLL, L*D/DDDL, DD/LL-LL,
    LL/DD-LL, DDDD/LLL, DLD/DDDD, "DL:/DDDD", LL-/DDD-LL, D-LLL/DDD, LL_DD/DDD, DDDD/LL_DD, "*LL*/DDDDD", LL*/DDD_LL,
    LL**/DDDDD, L**/LL_DDD, "LL#/DLLL", "L#/DDLLL", "#LL#/DDD_DDD", LLL*/LLDD, "LLL/*DDD",
    LLL/DDD, LL_DD/LL_DDDD, L_DD/LLL, AAA/AAAA, AAAA/AAA, AA/AAAAA, AAAAA/AAAA, AAA/AAA]
elsewhere:
  weight: 6
  aspect: [2.2, 4.2]
  text_height: [0.45, 0.74]
  text_centre: [0.45, 0.55]
  pitch: [0.45, 0.85]
  odds: {header: 0.2, footer: 0.4, band: 0.1, holder: 0.4, picture: 0.15, dark: 0.3, coloured_ink: 0.4, even_pitch: 0.5}
  formats: [LLL.DDD, DLL.DLL, LL.DD.LL, LLLDDD, "*L.AAAAA", LLDDLLDDDD, LL_DDDD, DD-DDD-DD, DDD_LLL, AAAAAA, AAA-AAAA, A, AA, AAA,
    AAAAAAAAA, AAAA_AAAAAA, AAAAAAAAAAAA, DDDDD, V]
