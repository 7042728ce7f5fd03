#include "src/run/edits/linked_cells.h"

#include <utility>

namespace tessera {

void LinkedCells::reset(const Box& box, double cutoff, int atoms) {
  box_ = box;
  cutoff_sq_ = square(cutoff);
  const Vec3d margin = box.fractional_margin(cutoff);
  // Room for the atoms of a gas that is just starting to fill the box.
  const double most_cells = 8.0 * atoms + 32768;
  for (double width = 1;; width *= 1.26) {
    for (int axis = 0; axis < 3; ++axis) {
      const double fit = clamp(1 / (margin[axis] * width), 1.0, 1024.0);
      cells_.set(axis, static_cast<int>(fit));
      const int layers = static_cast<int>(std::ceil(margin[axis] * cells_[axis]));
      reach_.set(axis, box.periodic[axis] != 0 ? layers : 1);
    }
    if (cells_.x * cells_.y * cells_.z <= most_cells) break;
  }
  heads_.assign(index_of(cells_ - Vec3i{1, 1, 1}) + 1, none);
  links_.resize(atoms);
}

Vec3i LinkedCells::cell_of(Vec3d position) const {
  const Vec3d at = box_.fractional(position);
  // fmin and fmax give a coordinate that is not a number a cell, too.
  const auto along = [](double share, int cells) {
    return static_cast<int>(std::fmax(std::fmin(share * cells, cells - 1.0), 0.0));
  };
  return {along(at.x, cells_.x), along(at.y, cells_.y), along(at.z, cells_.z)};
}

void LinkedCells::add(int atom, Vec3d position) {
  const Vec3d at = box_.fractional(position);
  if (min(min(at.x, at.y), at.z) < 0 || max(max(at.x, at.y), at.z) >= 1) {
    position -= box_.cell * (Vec3d{std::floor(at.x), std::floor(at.y), std::floor(at.z)} *
                             box_.periodic.as<double>());
  }
  if (atom >= static_cast<int>(links_.size())) links_.resize(atom + 1);
  links_[atom] = {position, std::exchange(heads_[index_of(cell_of(position))], atom)};
}

void LinkedCells::remove(int atom) {
  int* link = &heads_[index_of(cell_of(position(atom)))];
  while (*link != atom) link = &links_[*link].next;
  *link = links_[atom].next;
}

}  // namespace tessera
