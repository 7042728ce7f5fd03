#include "lib/regions/shape_store.h"

#include <cstring>
#include <utility>

namespace tessera {

int ShapeStore::add(const ShapeParts& parts, Changes changes) {
  static_assert(sizeof(ShapePart) % sizeof(double) == 0);
  system_.device.activate();
  List list{static_cast<int>(parts.size()), nullptr, nullptr};
  if (changes == Changes::never) {
    list.fixed = std::make_unique<Buffer<ShapePart>>(system_.device, "regions");
    list.fixed->upload(system_.stream, parts);
  } else {
    const std::size_t bytes = parts.size() * sizeof(ShapePart);
    list.planned = std::make_unique<StepValues>(system_, static_cast<int>(bytes / sizeof(double)));
    // A sample may read it before any step does.
    list.planned->set_current(parts.data());
  }
  lists_.push_back(std::move(list));
  return static_cast<int>(lists_.size()) - 1;
}

void ShapeStore::plan(int list, std::int64_t step, const ShapeParts& parts) {
  std::memcpy(lists_[list].planned->row(step), parts.data(), parts.size() * sizeof(ShapePart));
}

Shape ShapeStore::shape(int list) const {
  const auto& [part_count, fixed, planned] = lists_[list];
  Shape shape{};
  shape.kind = Shape::Kind::parts;
  shape.parts = fixed ? fixed->data() : reinterpret_cast<const ShapePart*>(planned->current());
  shape.part_count = part_count;
  return shape;
}

int ShapeStore::prepare(std::int64_t /*step*/, Reports /*reports*/) {
  fetched_ = false;
  return static_cast<int>(lists_.size());
}

void ShapeStore::fetch(Stream& stream) {
  if (std::exchange(fetched_, true)) return;
  for (const List& list : lists_) {
    if (list.planned) list.planned->fetch(stream);
  }
}

}  // namespace tessera
