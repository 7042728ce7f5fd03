// Some LAMMPS classes keep to themselves what they will read, and when. An explicit instantiation
// may name a private member, so this reaches one without patching LAMMPS, and fails to compile if a
// version renames it. In one source file:
//
//   struct Next { friend auto member(Next); };
//   template struct Expose<Next, &FixPrint::next_print>;
//   ...  fix.*member(Next{})
#pragma once

namespace tessera {

template <class Tag, auto pointer>
struct Expose {
  friend auto member(Tag /*tag*/) { return pointer; }
};

}  // namespace tessera
