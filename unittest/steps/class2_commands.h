// A class 2 force field with every cross term, for any number of types.
#pragma once

namespace tessera::test {

inline const char* const kClass2Bonds = R"(
    bond_style class2
    bond_coeff * 1.09 345 -690 840
    bond_coeff 1 1.48 300 -500 680
)";

inline const char* const kClass2Angles = R"(
    angle_style class2
    angle_coeff * 110 41 -10 5
    angle_coeff * bb 3.4 1.5 1.1
    angle_coeff * ba 20 11 1.5 1.1
)";

inline const char* const kClass2Dihedrals = R"(
    dihedral_style class2
    dihedral_coeff * 0.3 20 0.2 -70 -0.15 0
    dihedral_coeff * mbt -1.5 -0.4 0.3 1.5
    dihedral_coeff * ebt 0.2 0.25 -0.1 0.08 0.06 0.2 1.1 1.4
    dihedral_coeff * at -0.25 0.1 -0.1 0.3 0.45 -0.2 111 108
    dihedral_coeff * aat -1.6 111 108
    dihedral_coeff * bb13 2.5 1.1 1.4
)";

inline const char* const kClass2Impropers = R"(
    improper_style class2
    improper_coeff * 7 10
    improper_coeff * aa 0.3 -0.5 1.2 108 110 112
)";

}  // namespace tessera::test
