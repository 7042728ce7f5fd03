// Some LAMMPS classes keep to themselves what they will read, and when. An explicit instantiation
// may name a private member, so this reaches one without patching LAMMPS, and fails to compile if a
// version renames it. In one source file, directly inside namespace tessera:
//
//   TESSERA_EXPOSE(Next, FixPrint::next_print);
//   ...  fix.*member(Next{})
#pragma once

namespace tessera {

template <class Tag, auto pointer>
struct Expose {
  friend auto member(Tag /*tag*/) { return pointer; }
};

}  // namespace tessera

// NOLINTBEGIN(bugprone-macro-parentheses)
#define TESSERA_EXPOSE(Tag, name) \
  struct Tag {                    \
    friend auto member(Tag);      \
  };                              \
  template struct Expose<Tag, &name>
// NOLINTEND(bugprone-macro-parentheses)
