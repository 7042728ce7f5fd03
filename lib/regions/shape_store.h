#pragma once

#include <memory>
#include <vector>

#include "lib/actions/step_action.h"
#include "lib/actions/step_values.h"
#include "lib/atoms/shape.h"

namespace tessera {

using ShapeParts = std::vector<ShapePart>;

// Owns the lists of parts that shapes point to. As the first action of each step it fetches those
// that change with time, so all of the step's kernels, and the samples after it, see the same.
class ShapeStore final : public StepAction {
 public:
  using StepAction::StepAction;

  enum class Changes { never, with_time };
  // Returns the number of a new list. Blocks.
  int add(const ShapeParts& parts, Changes changes);
  // For a list that changes, call this for every step before it is queued.
  void plan(int list, std::int64_t step, const ShapeParts& parts);
  Shape shape(int list) const;
  // Ends the life of all shapes.
  void clear() { lists_.clear(); }

  int prepare(std::int64_t step, Reports reports) override;
  // The fused kick calls no initial_integrate(), but then nothing needs a shape before compute().
  bool acts_only_after_forces() const override { return true; }
  void initial_integrate(Stream& stream) override { fetch(stream); }
  void compute(Stream& stream, const Outputs& /*outputs*/) override { fetch(stream); }

 private:
  // It has one of the two arrays.
  struct List {
    int part_count;
    std::unique_ptr<Buffer<ShapePart>> fixed;
    std::unique_ptr<StepValues> planned;
  };

  void fetch(Stream& stream);

  std::vector<List> lists_;
  bool fetched_ = false;  // in the step that is being queued
};

}  // namespace tessera
