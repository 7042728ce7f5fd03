// One thread takes one atom.
#include "lib/regions/dynamic_group.h"

#include "lib/runtime/kernel.h"

namespace tessera {
namespace {

struct ChooseMembers {
  AtomStore::View atoms;
  GroupSelection selection;
  const double* variable;  // may be null

  TESSERA_DEVICE void operator()(int atom) const {
    const int old = atoms.groups[atom];
    // A group that excludes itself is empty.
    const bool member = (old & selection.parent) != 0 &&
                        ((old | selection.group) & selection.excluded) == 0 &&
                        (variable == nullptr || load(variable + atom) != 0) &&
                        selection.region.contains(load(atoms.position + atom));
    const int groups = member ? old | selection.group : old & ~selection.group;
    if (groups != old) atoms.groups[atom] = groups;
  }
};

}  // namespace

void DynamicGroup::configure(const GroupSelection& selection, int every,
                             std::function<void()> on_change) {
  selection_ = selection;
  every_ = every;
  on_change_ = std::move(on_change);
}

int DynamicGroup::prepare(std::int64_t step, Reports /*reports*/) {
  due_ = step % every_ == 0;
  if (due_) on_change_();
  return due_ ? 1 + formulas_.variant() : 0;
}

void DynamicGroup::compute(Stream& stream, const Outputs& /*outputs*/) {
  if (!due_) return;
  // Again, since the host may have taken the bits earlier in this step.
  on_change_();
  if (!formulas_.empty()) formulas_.evaluate(stream);
  const double* variable = formulas_.empty() ? nullptr : formulas_.outputs().of_atom[0];
  for_each(stream, system_.atoms.count(),
           ChooseMembers{system_.atoms.view(), selection_, variable});
}

}  // namespace tessera
